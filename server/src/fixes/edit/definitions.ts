import ts from "typescript";
import { importsOf } from "./imports";
import type { Patch } from "./patch";
import { declarationOf, lookUp } from "./scope";
import { bare, fileOf, type FunctionNode, isFunction } from "./syntax";

/** Re-exports that are followed from one import. */
const MOST_HOPS = 8;

/** The declaration that a name stands for, in whichever file of the project that is. */
export function definitionOf(patch: Patch, name: ts.Node): ts.Node | undefined {
  const declaration = ts.isIdentifier(name) ? declarationOf(name)?.parent : undefined;
  const origin = declaration && importOf(declaration);
  if (!origin) return declaration;
  const exported = (origin.element.propertyName ?? origin.element.name).getText();
  return exportOf(patch, origin.specifier, origin.element, exported, MOST_HOPS);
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

/** For one of the names that an `import` or a `require` lists, the module that it comes from. */
function importOf(
  element: ts.Node,
): { element: ts.ImportSpecifier | ts.BindingElement; specifier: string } | undefined {
  if (!ts.isImportSpecifier(element) && !ts.isBindingElement(element)) return undefined;
  const statement = ts.findAncestor(element, ts.isStatement);
  const found = importsOf(element).find((each) => each.statement === statement);
  return found && { element, specifier: found.specifier };
}

function exportOf(
  patch: Patch,
  specifier: string,
  from: ts.Node,
  name: string,
  hops: number,
): ts.Node | undefined {
  const file = hops > 0 ? patch.project.resolve(specifier, fileOf(from)) : undefined;
  const source = file === undefined ? undefined : patch.project.parse(file);
  if (!source || "problem" in source) return undefined;
  const own = lookUp(name, source)?.parent;
  if (own && !ts.isImportSpecifier(own)) return own;
  const passedOn = source.statements.filter(
    (statement) => ts.isExportDeclaration(statement) || ts.isImportDeclaration(statement),
  );
  for (const statement of passedOn) {
    const isAll = ts.isExportDeclaration(statement) && !statement.exportClause;
    const module = statement.moduleSpecifier;
    if (!module || !ts.isStringLiteral(module)) continue;
    if (!isAll && !statement.getText().includes(name)) continue;
    const found = exportOf(patch, module.text, module, name, hops - 1);
    if (found) return found;
  }
  return undefined;
}
