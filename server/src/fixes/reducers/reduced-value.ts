import ts from "typescript";
import { argumentsOf } from "../../evaluate/syntax";
import type { Graph } from "../../model/graph";
import { definingValue } from "../edit/definitions";
import { imported } from "../edit/imports";
import { keyText, memberText, objectText } from "../edit/layout";
import { appendItem } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { isMethodCall, lastName } from "../edit/syntax";

/** A field of a `StateSchema`. */
export interface SchemaField {
  readonly name: string;
  readonly value: ts.Node;
  /** The `...X.shape` that brings it, if a Zod object declares it. */
  readonly spread: ts.SpreadAssignment | undefined;
}

export function shapeSpread(
  patch: Patch,
  value: ts.Node,
  graph: Graph,
): ts.SpreadAssignment | undefined {
  if (!isMethodCall(value.parent.parent.parent, "object", "extend")) return undefined;
  const schema = definingValue(patch, patch.nodeAt(graph.schemas.state.span));
  const [spread, another] = needKind(argumentsOf(schema)[0], ts.isObjectLiteralExpression)
    .properties.filter(ts.isSpreadAssignment)
    .filter(({ expression }) => lastName(expression) === "shape");
  return need(!another && spread);
}

/** A Zod object cannot hold a `ReducedValue`, so a field of one is given again after its spread. */
export function makeReducedValue(
  patch: Patch,
  { name, value, spread }: SchemaField,
  optionsAt: (at: ts.Node) => string[],
  suffix = "",
): void {
  const at = spread ?? value;
  const open = `new ${imported(patch, at, "ReducedValue")}(`;
  const close = `${suffix}, ${objectText(at, optionsAt(at))})`;
  if (!spread) return patch.wrap(value, open, close);
  const schema = memberText(spread, spread.expression.getText(), name);
  appendItem(patch, spread.parent, `${keyText(spread, name)}: ${open}${schema}${close}`);
}
