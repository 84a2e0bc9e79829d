import ts from "typescript";
import { spanOf } from "../../evaluate/syntax";
import { unique } from "../../model/collections";
import type { Graph } from "../../model/graph";
import { type Span, spanHolds } from "../../model/span";
import { isAtLeast } from "../../model/version";
import type { Patch } from "./patch";
import { bare, isMethodCall, isTypeScript } from "./syntax";

/**
 * In `addNode([[name, action], …])` the compiler takes one action's result for the type of all, so
 * a changed result can stop fitting. With the names as a type argument, each may be any update.
 */
export function loosenNodeLists(patch: Patch, graph: Graph): void {
  const changes = [
    ...patch.changes.map(({ source, start, end }) => ({ file: source.fileName, start, end })),
    ...Array.from(patch.removedItems, spanOf),
  ];
  const isChanged = (body: Span | undefined): boolean =>
    body !== undefined && changes.some(({ file, start }) => spanHolds(body, file, start));
  const callers = graph.nodes.filter(({ body }) => isChanged(body)).map(({ action }) => action);
  const lists = [...changes, ...callers]
    .flatMap((span) => ts.findAncestor(patch.nodeAt(span), isNodeList) ?? [])
    .filter(isTypeScript);
  for (const list of unique(lists)) {
    const call = list.parent;
    const names = list.elements.map(typeOfName);
    const version = patch.project.libraryVersion(list.getSourceFile().fileName);
    if (!ts.isCallExpression(call) || call.typeArguments || !isAtLeast(version, [1, 0, 0]))
      continue;
    if (names.length > 1 && !names.includes(undefined))
      patch.insert(
        call,
        call.expression.end,
        `<${names.join(" | ")}${list.elements.some(infersState) ? "" : ", any, any"}>`,
      );
  }
}

function isNodeList(node: ts.Node): node is ts.ArrayLiteralExpression {
  return (
    ts.isArrayLiteralExpression(node) &&
    isMethodCall(node.parent, "addNode", "addSequence") &&
    node.parent.arguments[0] === node
  );
}

/** Such an action would lose the type of its state if the list's input type were given too. */
function infersState(entry: ts.Expression): boolean {
  const action = ts.isArrayLiteralExpression(entry) ? entry.elements[1] : undefined;
  const [state] = action && ts.isFunctionLike(action) ? action.parameters : [];
  return state !== undefined && !state.type;
}

function typeOfName(entry: ts.Expression): string | undefined {
  const [written] = ts.isArrayLiteralExpression(entry) ? entry.elements : [];
  const name = written && bare(written);
  if (!name) return undefined;
  if (ts.isStringLiteralLike(name)) return name.getText();
  const isPath = ts.isIdentifier(name) || ts.isPropertyAccessExpression(name);
  return isPath ? `typeof ${name.getText()}` : undefined;
}
