import ts from "typescript";
import { evaluate } from "./expressions";
import type { Interpreter } from "./interpreter";
import type { Scope } from "./scope";
import { lastName, unwrap } from "./syntax";
import type { Value } from "./values";

const COMBINING = new Set(["all", "race", "any"]);
const CHAINING = new Set(["then", "finally"]);

/** A call is taken to fail where it is made, but a promise that was kept fails where it is awaited. */
export function evaluateAwaited(run: Interpreter, promise: ts.Expression, scope: Scope): Value {
  if (isKept(promise)) run.mayThrow("code");
  return evaluate(run, promise, scope);
}

function isKept(promise: ts.Expression): boolean {
  const bare = unwrap(promise);
  if (ts.isSpreadElement(bare)) return isKept(bare.expression);
  if (ts.isArrayLiteralExpression(bare)) return bare.elements.some(isKept);
  if (!ts.isCallExpression(bare))
    return lastName(bare) !== undefined || ts.isElementAccessExpression(bare);
  if (!ts.isPropertyAccessExpression(bare.expression)) return false;
  const { expression: receiver, name } = bare.expression;
  return COMBINING.has(name.text)
    ? bare.arguments.some(isKept)
    : CHAINING.has(name.text) && isKept(receiver);
}
