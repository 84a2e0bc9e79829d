import ts from "typescript";
import { dressed } from "../../evaluate/syntax";
import { weakMemo } from "../../model/memo";
import { bare, descendants, lastName } from "./syntax";

/** The name in the declaration that an identifier refers to, within its file. */
export function declarationOf(identifier: ts.Identifier): ts.Identifier | undefined {
  return lookUp(identifier.text, identifier);
}

export function lookUp(name: string, from: ts.Node): ts.Identifier | undefined {
  for (let scope: ts.Node | undefined = from; scope; scope = scope.parent) {
    const found = namesDeclaredIn(scope).find(({ text }) => text === name);
    if (found) return found;
  }
  return undefined;
}

/** Every use in its file of a declared name. */
export function referencesTo(name: ts.Identifier): ts.Identifier[] {
  const scope = ts.findAncestor(name, (node) => namesDeclaredIn(node).includes(name));
  return descendants(scope ?? name, ts.isIdentifier).filter(
    (use) => use.text === name.text && use !== name && isUse(use) && declarationOf(use) === name,
  );
}

/** The declaration of the variable that an expression names, if it has an initial value. */
export function variableOf(
  node: ts.Node,
): (ts.VariableDeclaration & { name: ts.Identifier; initializer: ts.Expression }) | undefined {
  const declaration = ts.isIdentifier(node) ? declarationOf(node)?.parent : undefined;
  return declaration && isInitialised(declaration) ? declaration : undefined;
}

/** The expression behind any casts and constants of its file. */
export function resolved(node: ts.Node): ts.Node {
  const seen = new Set<ts.Node>();
  let at = bare(node);
  for (let variable = variableOf(at); variable && !seen.has(at); variable = variableOf(at)) {
    if (!(variable.parent.flags & ts.NodeFlags.Const)) break;
    seen.add(at);
    at = bare(variable.initializer);
  }
  return at;
}

/** The name under which a module exports it: `Command` for an alias and for `lg.Command`. */
export function exportedName(node: ts.Node): string | undefined {
  const declaration = ts.isIdentifier(node) ? declarationOf(node)?.parent : undefined;
  const isBinding =
    declaration && (ts.isImportSpecifier(declaration) || ts.isBindingElement(declaration));
  return lastName((isBinding && declaration.propertyName) || node);
}

export function isNew(node: ts.Node, ...classes: string[]): node is ts.NewExpression {
  return ts.isNewExpression(node) && classes.includes(exportedName(node.expression) ?? "");
}

/** Whether the names in a piece of code mean the same where `at` stands. */
export function isWritableAt(code: ts.Node, at: ts.Node): boolean {
  return descendants(code, ts.isIdentifier)
    .filter(isUse)
    .every((use) => {
      const declaration = declarationOf(use);
      const isOwn = declaration && code.pos <= declaration.pos && declaration.end <= code.end;
      return isOwn || declaration === lookUp(use.text, at);
    });
}

/** The name by which code at `at` can refer to the schema that lists a field's value. */
export function schemaNameAt(value: ts.Node, at: ts.Node): string | undefined {
  const holder = dressed(dressed(value).parent.parent.parent).parent;
  if (!isInitialised(holder)) return undefined;
  const { name } = holder;
  const found = lookUp(name.text, at);
  const isVisible =
    found === name
      ? name.pos < at.pos
      : found && (ts.isImportSpecifier(found.parent) || ts.isBindingElement(found.parent));
  return isVisible ? name.text : undefined;
}

/** The wanted name, numbered if the code around `at` already has one like it. */
export function freshName(wanted: string, at: ts.Node): string {
  let name = wanted;
  for (let number = 2; lookUp(name, at); number++) name = `${wanted}${number}`;
  return name;
}

/** False for the `b` of `a.b`, `{ b: 1 }` and other places where a name refers to no variable. */
export function isUse(identifier: ts.Identifier): boolean {
  const { parent } = identifier;
  if (ts.isShorthandPropertyAssignment(parent) || ts.isExportSpecifier(parent)) return true;
  if (ts.isQualifiedName(parent)) return parent.left === identifier;
  if ("propertyName" in parent && parent.propertyName === identifier) return false;
  return !("name" in parent && parent.name === identifier);
}

function isInitialised(
  node: ts.Node,
): node is ts.VariableDeclaration & { name: ts.Identifier; initializer: ts.Expression } {
  return ts.isVariableDeclaration(node) && ts.isIdentifier(node.name) && !!node.initializer;
}

const namesDeclaredIn = weakMemo((scope: ts.Node) => declarationsIn(scope).flatMap(boundNames));

function declarationsIn(scope: ts.Node): readonly ts.Node[] {
  if (ts.isFunctionLike(scope)) return [...(scope.typeParameters ?? []), ...scope.parameters];
  if (ts.isCatchClause(scope)) return scope.variableDeclaration ? [scope.variableDeclaration] : [];
  if (ts.isForStatement(scope) || ts.isForOfStatement(scope) || ts.isForInStatement(scope)) {
    return scope.initializer ? [scope.initializer] : [];
  }
  const hasStatements =
    ts.isSourceFile(scope) ||
    ts.isBlock(scope) ||
    ts.isModuleBlock(scope) ||
    ts.isCaseClause(scope);
  return hasStatements ? scope.statements : [];
}

function boundNames(node: ts.Node | undefined): ts.Identifier[] {
  if (!node) return [];
  if (ts.isVariableStatement(node)) return boundNames(node.declarationList);
  if (ts.isVariableDeclarationList(node)) return node.declarations.flatMap(boundNames);
  if (ts.isImportDeclaration(node)) {
    return [...boundNames(node.importClause), ...boundNames(node.importClause?.namedBindings)];
  }
  if (ts.isNamedImports(node)) return node.elements.flatMap(boundNames);
  const name = ts.isExpression(node) ? undefined : ts.getNameOfDeclaration(node as ts.Declaration);
  if (name && (ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name))) {
    return [...name.elements].flatMap(boundNames);
  }
  return name && ts.isIdentifier(name) ? [name] : [];
}
