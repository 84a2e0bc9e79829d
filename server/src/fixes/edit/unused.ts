import ts from "typescript";
import { cutRemovedItems, removeStatement } from "./lists";
import type { Patch } from "./patch";
import { declarationOf, exportedName, isUse, referencesTo } from "./scope";
import { bare, descendants, isFallback, isReference } from "./syntax";

/** Deals with the names whose last use the patch removes, which strict compilers refuse. */
export function tidyUnusedNames(patch: Patch): void {
  const tidied = new Set<ts.Identifier>();
  for (let count = -1; count !== tidied.size;) {
    count = tidied.size;
    for (const name of orphanedNames(patch)) {
      if (!tidied.has(name)) retire(patch, name);
      tidied.add(name);
    }
  }
  cutRemovedItems(patch);
}

function orphanedNames(patch: Patch): ts.Identifier[] {
  const cuts = [
    ...patch.changes.filter(({ start, end }) => start < end),
    ...[...patch.removedItems].map((item) => ({
      source: item.getSourceFile(),
      start: item.pos,
      end: item.end,
    })),
  ];
  const isCut = (node: ts.Node): boolean =>
    cuts.some(
      ({ source, start, end }) =>
        start < node.end && node.end <= end && source === node.getSourceFile(),
    );
  const names = cuts
    .flatMap(({ source, start, end }) =>
      descendants(source, ts.isIdentifier, (node) => node.pos < end && start < node.end),
    )
    .filter((use) => isCut(use) && isUse(use))
    .flatMap((use) => declarationOf(use) ?? []);
  return [...new Set(names)].filter(
    (name) => !isCut(name) && !isWrittenAgain(patch, name) && referencesTo(name).every(isCut),
  );
}

function isWrittenAgain(patch: Patch, name: ts.Identifier): boolean {
  const scope = ts.findAncestor(name, ts.isFunctionLike) ?? name.getSourceFile();
  return patch.changes.some(
    ({ source, start, text }) =>
      source === name.getSourceFile() &&
      scope.pos <= start &&
      start <= scope.end &&
      text.split(/[^\p{ID_Continue}$]+/u).includes(name.text),
  );
}

function retire(patch: Patch, name: ts.Identifier): void {
  const declaration = name.parent;
  if (ts.isParameter(declaration)) {
    // Callers may still pass the argument, so the parameter stays.
    if (!name.text.startsWith("_")) patch.replace(name, `_${name.text}`);
  } else if (ts.isImportSpecifier(declaration) || ts.isBindingElement(declaration)) {
    retireBinding(patch, declaration);
  } else if (ts.isVariableDeclaration(declaration)) {
    removeIfInert(patch, declaration);
  }
}

function retireBinding(patch: Patch, binding: ts.ImportSpecifier | ts.BindingElement): void {
  const list = binding.parent;
  if (ts.isArrayBindingPattern(list)) return;
  const others = [...list.elements].filter(
    (item) => item !== binding && !patch.removedItems.has(item),
  );
  // Beside a rest element, an unused name still keeps its key out of the rest.
  if (others.some((item) => ts.isBindingElement(item) && item.dotDotDotToken)) return;
  const isIdle = (item: ts.ImportSpecifier | ts.BindingElement): boolean =>
    ts.isIdentifier(item.name) && referencesTo(item.name).length === 0;
  const owner = list.parent;
  if (others.every(isIdle) && ts.isVariableDeclaration(owner) && removeIfInert(patch, owner))
    return;
  if (others.length === 0 && ts.isImportClause(owner) && ts.isImportDeclaration(owner.parent)) {
    const gainsName = patch.changes.some(({ start }) => list.pos <= start && start < list.end);
    if (!owner.name && !gainsName) return removeStatement(patch, owner.parent);
  }
  if (others.length === 0 && ts.isParameter(owner)) {
    for (const item of list.elements) patch.removedItems.delete(item);
    return patch.replace(list, "_state");
  }
  patch.removedItems.add(binding);
}

function removeIfInert(patch: Patch, declaration: ts.VariableDeclaration): boolean {
  const statement = declaration.parent.parent;
  const isRemovable =
    ts.isVariableStatement(statement) &&
    !statement.modifiers &&
    statement.declarationList.declarations.length === 1 &&
    declaration.initializer !== undefined &&
    isInert(bare(declaration.initializer));
  if (isRemovable) removeStatement(patch, statement);
  return isRemovable;
}

function isInert(node: ts.Node): boolean {
  if (isFallback(node)) return isInert(node.left);
  if (ts.isCallExpression(node))
    return /^(require|getCurrentTaskInput)$/.test(exportedName(node.expression) ?? "");
  if (ts.isArrayLiteralExpression(node)) return node.elements.every(isInert);
  return ts.isLiteralExpression(node) || isReference(node) || ts.isArrowFunction(node);
}
