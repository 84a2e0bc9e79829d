import ts from "typescript";
import { weakMemo } from "../model/memo";
import { boundNames } from "./module-links";
import type { Scope } from "./scope";
import { UNDEFINED } from "./values";

/** A `var` is one variable for its whole function, wherever and however often it is declared. */
export function hoistVars(statements: readonly ts.Statement[], scope: Scope): void {
  for (const name of varsIn(statements)) {
    if (!scope.bindings.has(name)) scope.declare(name, UNDEFINED, scope.birth, false);
  }
}

const varsIn = weakMemo((statements: readonly ts.Statement[]): string[] => {
  const names: string[] = [];
  const pending: ts.Node[] = [...statements];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (ts.isVariableDeclarationList(node)) {
      if (node.flags & ts.NodeFlags.BlockScoped) continue;
      names.push(...node.declarations.flatMap(({ name }) => boundNames(name)));
    } else if (!ts.isExpression(node) && !ts.isFunctionLike(node) && !ts.isModuleBlock(node))
      ts.forEachChild(node, (child) => void pending.push(child));
  }
  return names;
});
