import ts from "typescript";
import type { Field } from "../../model/field";
import { memberText, stringText } from "../edit/layout";
import type { Patch } from "../edit/patch";
import { lookUp } from "../edit/scope";
import { isFunction, isMethodCall, isReference, lastName } from "../edit/syntax";
import { sourcesOf } from "./sources";

/** Whether the value comes out of another graph's or node's result, with their additions in it. */
export function isChildResult(value: ts.Node): boolean {
  return sourcesOf(value).some(runsChild);
}

/** Makes `result.x` only what the child added to the node's own `state.x`. */
export function writeOnlyChildAddition(
  patch: Patch,
  value: ts.Node,
  field: Field,
  kind: string,
): boolean {
  const call = sourcesOf(value).find(runsChild);
  const state = ts.findAncestor(call, isFunction)?.parameters[0]?.name;
  const isWhole = isReference(value) && lastName(value) === field.name;
  if (!isWhole || !state || !ts.isIdentifier(state) || lookUp(state.text, value) !== state) {
    return false;
  }
  patch.wrap(value, ...takingOff(value, field, state.text, kind));
  patch.certain = false;
  return true;
}

function runsChild(node: ts.Node): boolean {
  if (isMethodCall(node, "invoke")) return true;
  const state = ts.findAncestor(node, isFunction)?.parameters[0]?.name.getText();
  const isAwaited = ts.isCallExpression(node) && ts.isAwaitExpression(node.parent);
  return isAwaited && state !== undefined && node.arguments[0]?.getText() === state;
}

/** The text around a total that takes off what the state holds of it, by the kind of reducer. */
export function takingOff(
  at: ts.Node,
  { name }: Field,
  state: string,
  kind: string,
): [before: string, after: string] {
  const given = memberText(at, state, name);
  // The child's schema and a `Send` payload can both lack the field, even if it has a default.
  if (kind === "sum") return ["(", ` ?? 0) - (${given} ?? 0)`];
  const nothing = kind === "concat" || kind === "join" ? stringText(at, "") : "[]";
  return ["(", ` ?? ${nothing}).slice(${given}?.length)`];
}
