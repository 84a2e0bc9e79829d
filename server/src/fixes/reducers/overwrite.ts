import ts from "typescript";
import type { Field } from "../../model/field";
import { aliasTarget } from "../causes/return-types";
import { imported } from "../edit/imports";
import type { Patch } from "../edit/patch";
import { declarationOf } from "../edit/scope";
import { descendants, isMethodCall, isTypeScript } from "../edit/syntax";
import { zodImport } from "./zod-syntax";

/**
 * Makes a written value replace the field's value in spite of its reducer. `isTyped` tells whether
 * the library's type of the field admits an `Overwrite`; the channel always does.
 */
export function overwrite(patch: Patch, value: ts.Node, isTyped: boolean): void {
  const fits = !isTypeScript(value) || (isTyped && admitOverwrite(patch, value));
  patch.wrap(value, `new ${imported(patch, value, "Overwrite")}(`, fits ? ")" : ") as never");
}

/** For a field that has its reducer. With `.register`, it takes a program that imports `zod/v4`. */
export function isTypedForOverwrite(patch: Patch, { declaration }: Field): boolean {
  if (!declaration?.style.startsWith("zod")) return declaration?.style !== "channels";
  const definition = patch.nodeAt(declaration.definition);
  if (!isMethodCall(definition, "register", "reducer")) return true;
  return zodImport(definition)?.module === "zod/v4";
}

/**
 * An update that is typed as a part of the state admits no `Overwrite`. Changes
 * `Partial<typeof S.State>` to `typeof S.Update`, and returns false for any other such type.
 */
function admitOverwrite(patch: Patch, value: ts.Node): boolean {
  const type = declaredTypeAround(value);
  if (!type || /Update|\bany\b|\bunknown\b/.test(type.getText())) return true;
  const partials = descendants(type, ts.isTypeReferenceNode).filter(
    ({ typeName }) => typeName.getText() === "Partial",
  );
  const [partial] = partials;
  if (!partial) return /^(Promise<)?Command\b|\.Node$|^GraphNode</.test(type.getText());
  const [state] = partial.typeArguments ?? [];
  const schema = state && /^typeof (.+)\.State$/.exec(aliasTarget(state).getText())?.[1];
  if (schema === undefined || !ts.isFunctionLike(type.parent)) return false;
  if (patch.isFirstAt(partial)) patch.replace(partial, `typeof ${schema}.Update`);
  return true;
}

/** The type that the update around a value has to have, where the code states one. */
function declaredTypeAround(value: ts.Node): ts.TypeNode | undefined {
  const holder = ts.isBinaryExpression(value.parent) && value.parent.left;
  const [target] = holder ? descendants(holder, ts.isIdentifier) : [];
  const variable = target && declarationOf(target)?.parent;
  if (variable && ts.isVariableDeclaration(variable)) return variable.type;
  for (let node: ts.Node = value.parent; !ts.isSourceFile(node); node = node.parent) {
    const type =
      (ts.isFunctionLike(node) ||
        ts.isVariableDeclaration(node) ||
        ts.isSatisfiesExpression(node) ||
        ts.isAssertionExpression(node)) &&
      node.type;
    if (type) return type;
  }
  return undefined;
}
