import ts from "typescript";
import { weakMemo } from "../model/memo";
import { spoil } from "./callbacks";
import type { Activity } from "./context";
import { LIMITS } from "./limits";
import { isFunctionNode, isStatement, isWrapper, walk } from "./syntax";
import type { Call, Value } from "./values";

/** Of the keys of an object that is returned, only these have values that decide keys and routes. */
const DECIDING_KEYS = new Set(["update", "goto"]);
/** What a caller keeps of its steps, to finish with. */
const RESERVE = 0.1;

/**
 * Makes a call that a task's code spells out. A helper that is cut short costs only its result and
 * what it was handed, so the keys that a node returns are found however much else it does.
 */
export function withAllowance(
  callee: Value & { node: ts.Node },
  call: Call,
  perform: () => Value,
): Value {
  const { run, node, args, self, scope } = call;
  if (!scope || run.activity.taskSince === undefined) return perform();
  const left = run.activity.budget * (1 - RESERVE);
  const steps = Math.min(left, allowanceOf(node, run.activity));
  return run.contain(steps, node, perform, {
    subject: callee.node,
    onCut: (cause) => spoil(run, [callee, ...args, ...(self ? [self] : [])], cause),
  });
}

/** The more of its steps a task has used, the fewer each further helper gets. */
export function allowanceOf(call: ts.Node, { budget, isDeferred }: Activity): number {
  if (shapesResult(call)) return LIMITS.steps;
  const isCostly = !isDeferred && LIMITS.steps - budget > LIMITS.stepsForHelpers;
  return isCostly ? LIMITS.stepsPerLateHelper : LIMITS.stepsPerHelper;
}

/** Whether the call's result can be, or be spread into, what its function returns. */
const shapesResult = weakMemo((call: ts.Node): boolean => {
  const whole = outermostWhole(call);
  if (isResult(whole)) return true;
  const holder = whole.parent;
  const target = ts.isVariableDeclaration(holder)
    ? holder.name
    : ts.isBinaryExpression(holder) && holder.left;
  let isShaping = false;
  if (target) walk(target, (part) => (isShaping ||= ts.isIdentifier(part) && isReturned(part)));
  return isShaping;
});

/** Whether the variable can be, or be spread into, what the function around this mention returns. */
export function isReturned(name: ts.MemberName): boolean {
  const owner = ts.findAncestor(name, isFunctionNode);
  return owner !== undefined && returnedNames(owner).has(name.text);
}

const returnedNames = weakMemo((owner: ts.Node): ReadonlySet<string> => {
  const names = new Set<string>();
  walk(owner, (part) => {
    if (ts.isMemberName(part) && isResult(outermostWhole(part))) names.add(part.text);
  });
  return names;
});

function isResult({ parent }: ts.Node): boolean {
  return ts.isReturnStatement(parent) || ts.isArrowFunction(parent);
}

/** The largest expression whose keys or items those of this one can end up in. */
function outermostWhole(node: ts.Node): ts.Node {
  let at = node;
  while (isPartOfWhole(at, at.parent)) at = at.parent;
  return at;
}

function isPartOfWhole(part: ts.Node, whole: ts.Node): boolean {
  if (ts.isPropertyAssignment(whole) || ts.isShorthandPropertyAssignment(whole))
    return ts.isIdentifier(whole.name) && DECIDING_KEYS.has(whole.name.text);
  if (ts.isConditionalExpression(whole)) return whole.condition !== part;
  if (ts.isBinaryExpression(whole))
    return (
      LOGICAL.has(whole.operatorToken.kind) ||
      (FILLING.has(whole.operatorToken.kind) && !isStatement(whole))
    );
  return (
    isWrapper(whole) ||
    ts.isSpreadAssignment(whole) ||
    ts.isSpreadElement(whole) ||
    ts.isObjectLiteralExpression(whole) ||
    ts.isArrayLiteralExpression(whole) ||
    ts.isPropertyAccessExpression(whole) ||
    ts.isCallOrNewExpression(whole)
  );
}

const LOGICAL: ReadonlySet<ts.SyntaxKind> = new Set([
  ts.SyntaxKind.AmpersandAmpersandToken,
  ts.SyntaxKind.BarBarToken,
  ts.SyntaxKind.QuestionQuestionToken,
]);

const FILLING: ReadonlySet<ts.SyntaxKind> = new Set([
  ts.SyntaxKind.BarBarEqualsToken,
  ts.SyntaxKind.QuestionQuestionEqualsToken,
]);
