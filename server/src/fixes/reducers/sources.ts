import ts from "typescript";
import { isAssigned, isChangedInPlace } from "../current-value";
import { declarationOf, isUse, referencesTo } from "../edit/scope";
import { descendants, enclosingFunction, isMethodCall } from "../edit/syntax";

/** The expressions in a value, and those that go into the local variables that it uses. */
export function sourcesOf(value: ts.Node | undefined): ts.Node[] {
  const sources = new Set<ts.Node>(value ? descendants(value, ts.isExpression) : []);
  const followed = new Set<ts.Node>();
  for (const node of sources) {
    const name = ts.isIdentifier(node) && isUse(node) ? declarationOf(node) : undefined;
    if (!name || followed.has(name) || !enclosingFunction(name)) continue;
    followed.add(name);
    for (const input of inputsOf(name)) {
      for (const part of descendants(input, ts.isExpression)) sources.add(part);
    }
  }
  return [...sources];
}

/** The code that gives a variable its first value, and the code that changes it. */
function inputsOf(name: ts.Identifier): ts.Node[] {
  const changes = referencesTo(name)
    .filter((use) => isAssigned(use) || isChangedInPlace(use))
    .map((use) => ts.findAncestor(use, (it) => ts.isStatement(it) || ts.isArrowFunction(it)));
  return [originOf(name), ...changes].filter((input) => input !== undefined);
}

function originOf(name: ts.Identifier): ts.Node | undefined {
  const holder = ts.findAncestor(name, (it) => ts.isVariableDeclaration(it) || ts.isParameter(it));
  if (!holder) return undefined;
  if (ts.isParameter(holder)) {
    const call = holder.parent.parent;
    return isMethodCall(call) ? call.expression.expression : undefined;
  }
  const loop = holder.parent.parent;
  const isLoop = ts.isForOfStatement(loop) || ts.isForInStatement(loop);
  return isLoop ? loop.expression : holder.initializer;
}
