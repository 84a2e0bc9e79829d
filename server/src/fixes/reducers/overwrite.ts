import ts from "typescript";
import type { Graph } from "../../model/graph";
import { aliasTarget } from "../causes/return-types";
import { imported } from "../edit/imports";
import type { Patch } from "../edit/patch";
import { declarationOf } from "../edit/scope";
import { descendants, isTypeScript } from "../edit/syntax";

/** Makes a written value replace the field's value in spite of its reducer. */
export function overwrite(patch: Patch, value: ts.Node, graph: Graph, field: string): void {
  const style = graph.fields.find(({ name }) => name === field)?.declaration?.style;
  // The types of `{ channels }` know of no `Overwrite`, though the channels themselves do.
  const fits = !isTypeScript(value) || (style !== "channels" && admitOverwrite(patch, value));
  patch.wrap(value, `new ${imported(patch, value, "Overwrite")}(`, fits ? ")" : ") as never");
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
