import ts from "typescript";
import type { Patch } from "./patch";
import { declarationOf, lookUp } from "./scope";
import { bare, fileOf, type FunctionNode, isFunction } from "./syntax";

/** Re-exports that are followed from one import. */
const MOST_HOPS = 8;

/** The declaration that a name stands for, in whichever file of the project that is. */
export function definitionOf(patch: Patch, name: ts.Node): ts.Node | undefined {
  const declaration = ts.isIdentifier(name) ? declarationOf(name)?.parent : undefined;
  if (!declaration || !ts.isImportSpecifier(declaration)) return declaration;
  const { moduleSpecifier } = declaration.parent.parent.parent;
  const exported = (declaration.propertyName ?? declaration.name).text;
  return exportOf(patch, moduleSpecifier, exported, MOST_HOPS);
}

/** The expression that a name was given, or the node itself if it is no such name. */
export function definingValue(patch: Patch, node: ts.Node): ts.Node {
  const definition = definitionOf(patch, bare(node));
  if (definition && isFunction(definition)) return definition;
  const value = definition && ts.isVariableDeclaration(definition) && definition.initializer;
  return bare(value || node);
}

export function calledFunction(patch: Patch, call: ts.CallExpression): FunctionNode | undefined {
  const callee = definingValue(patch, call.expression);
  return isFunction(callee) ? callee : undefined;
}

function exportOf(
  patch: Patch,
  module: ts.Node | undefined,
  name: string,
  hops: number,
): ts.Node | undefined {
  if (!module || !ts.isStringLiteral(module) || hops === 0) return undefined;
  const file = patch.project.resolve(module.text, fileOf(module));
  const source = file === undefined ? undefined : patch.project.parse(file);
  if (!source || "problem" in source) return undefined;
  const own = lookUp(name, source)?.parent;
  if (own && !ts.isImportSpecifier(own)) return own;
  const passedOn = source.statements.filter(
    (statement) => ts.isExportDeclaration(statement) || ts.isImportDeclaration(statement),
  );
  for (const statement of passedOn) {
    const isAll = ts.isExportDeclaration(statement) && !statement.exportClause;
    if (!isAll && !statement.getText().includes(name)) continue;
    const found = exportOf(patch, statement.moduleSpecifier, name, hops - 1);
    if (found) return found;
  }
  return undefined;
}
