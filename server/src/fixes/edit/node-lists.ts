import ts from "typescript";
import { unique } from "../../model/collections";
import { isAtLeast } from "../../model/version";
import type { Patch } from "./patch";
import { bare, isMethodCall, nodeHolding } from "./syntax";

/**
 * In `addNode([[name, action], …])` the compiler takes one action's result for the type of all, so
 * a changed result can stop fitting. With the names as a type argument, each may be any update.
 */
export function loosenNodeLists(patch: Patch): void {
  const lists = patch.changes.flatMap(({ source, start, end }) => {
    if (!/\.[cm]?tsx?$/.test(source.fileName)) return [];
    const changed = nodeHolding(source, { file: source.fileName, start, end });
    return ts.findAncestor(changed, isNodeList) ?? [];
  });
  for (const list of unique(lists)) {
    const call = list.parent;
    const names = list.elements.map(typeOfName);
    const version = patch.project.libraryVersion(list.getSourceFile().fileName);
    if (!ts.isCallExpression(call) || call.typeArguments || !isAtLeast(version, [1, 0, 0]))
      continue;
    if (names.length > 1 && !names.includes(undefined))
      patch.insert(call, call.expression.end, `<${names.join(" | ")}>`);
  }
}

function isNodeList(node: ts.Node): node is ts.ArrayLiteralExpression {
  return (
    ts.isArrayLiteralExpression(node) &&
    isMethodCall(node.parent, "addNode", "addSequence") &&
    node.parent.arguments[0] === node
  );
}

function typeOfName(entry: ts.Expression): string | undefined {
  const [written] = ts.isArrayLiteralExpression(entry) ? entry.elements : [];
  const name = written && bare(written);
  if (!name) return undefined;
  if (ts.isStringLiteralLike(name)) return name.getText();
  const isPath = ts.isIdentifier(name) || ts.isPropertyAccessExpression(name);
  return isPath ? `typeof ${name.getText()}` : undefined;
}
