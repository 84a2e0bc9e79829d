import ts from "typescript";
import { changedBy } from "../../evaluate/syntax";
import type { Field } from "../../model/field";
import { aliasTarget } from "../causes/return-types";
import { imported } from "../edit/imports";
import type { Patch } from "../edit/patch";
import { declarationOf, resolved } from "../edit/scope";
import { bare, choices, descendants, isMethodCall, isTypeScript, lastName } from "../edit/syntax";
import { zodImport } from "./zod-syntax";

/** How a reducer gets at the value that `replaceWithout` wraps; `undefined` for any other write. */
export function replacementText(next: string): string {
  return `Object(${next}).replaceWith`;
}

/** What goes before a reducer's result, so that an empty list clears the field. */
export function clearingText(next: string): string {
  return `${next}?.length === 0 ? [] : `;
}

/** What `overwrite` does, for a version without `Overwrite`. It takes a reducer that looks for it. */
export function replaceWithout(patch: Patch, value: ts.Node): void {
  patch.wrap(value, "{ replaceWith: ", isTypeScript(value) ? " } as never" : " }");
}

/**
 * Makes a written value replace the field's value in spite of its reducer. `isTyped` tells whether
 * the library's type of the field admits an `Overwrite`; the channel always does.
 */
export function overwrite(patch: Patch, value: ts.Node, isTyped: boolean): void {
  const fits =
    !isTypeScript(value) || (isTyped && !mayBeUndefined(value) && admitOverwrite(patch, value));
  patch.wrap(value, `new ${imported(patch, value, "Overwrite")}(`, fits ? ")" : ") as never");
}

/** An update takes `undefined` for any key, but an `Overwrite` only where the field's type has it. */
function mayBeUndefined(value: ts.Node): boolean {
  return choices(resolved(value))
    .map(bare)
    .some((choice) => lastName(choice) === "undefined" || ts.isOptionalChain(choice));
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
  const isPartialAlias = (node: ts.TypeReferenceNode): boolean =>
    aliasTarget(patch, node) !== node && aliasTarget(patch, node).getText().startsWith("Partial<");
  if (type && descendants(type, ts.isTypeReferenceNode).some(isPartialAlias)) return false;
  if (!type || /Update|\bany\b|\bunknown\b/.test(type.getText())) return true;
  const partials = descendants(type, ts.isTypeReferenceNode).filter(
    ({ typeName }) => typeName.getText() === "Partial",
  );
  const [partial] = partials;
  if (!partial) return /^(Promise<)?Command\b|\.Node$|^GraphNode</.test(type.getText());
  const [state] = partial.typeArguments ?? [];
  const target = state && aliasTarget(patch, state);
  const isInScope = target?.getSourceFile() === value.getSourceFile();
  const schema = isInScope ? /^typeof (.+)\.State$/.exec(target.getText())?.[1] : undefined;
  if (schema === undefined || !ts.isFunctionLike(type.parent)) return false;
  if (patch.isFirstAt(partial)) patch.replace(partial, `typeof ${schema}.Update`);
  return true;
}

/** The type that the update around a value has to have, where the code states one. */
function declaredTypeAround(value: ts.Node): ts.TypeNode | undefined {
  for (let node: ts.Node = value.parent; !ts.isSourceFile(node); node = node.parent) {
    const stored = changedBy(node);
    const [target] = stored ? descendants(stored, ts.isIdentifier) : [];
    const variable = target && declarationOf(target)?.parent;
    if (variable && ts.isVariableDeclaration(variable)) return variable.type;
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
