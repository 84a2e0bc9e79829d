import ts from "typescript";
import { isReturned } from "./allowance";
import { isRunning } from "./calls";
import { type Interpreter, isPending } from "./interpreter";
import { argumentsOf, changesSomething, isStatement, lastName, unwrap } from "./syntax";
import type { Call, Value } from "./values";

/**
 * What a call can touch of the things that are being followed. One that reaches `nothing` can wait
 * until its result is needed: most of a node's work is like that and never runs. While a graph is
 * built, one that is handed none of the library's values reaches only its `own-values`.
 */
export function reachOf(
  callee: Value | undefined,
  receiver: Value | undefined,
  call: Call,
): "nothing" | "own-values" | "anything" {
  const { run, node, args } = call;
  const subject = callee ?? receiver;
  const written = argumentsOf(node);
  if (!subject || run.wanted.has(node) || written.length !== args.length) return "anything";
  const areInert = (): boolean => args.every((value, index) => isInert(run, value, written[index]));
  if (run.activity.taskSince === undefined) {
    // While a graph is built, a call can add to a builder in any module-level variable.
    if (callee && isForeign(callee) && !isStatement(node) && areInert()) return "nothing";
    return [subject, ...args].some(({ kind }) => kind === "native") ? "anything" : "own-values";
  }
  if (!isOutsideTask(run, subject)) return "anything";
  if (callee && changesPartOfState(callee, call)) return "anything";
  const isRecursive = isRunning(run, (subject.kind === "lazy" && subject.result) || subject);
  const isEffectful =
    ts.isCallExpression(node) && run.library.effectfulMethods.has(lastName(node.expression) ?? "");
  return !run.activity.eager && !isRecursive && !isEffectful && areInert() ? "nothing" : "anything";
}

/** Whether it is like `enqueue(state.tasks, task);`, which is called for what it does to the list. */
function changesPartOfState(callee: Value, { run, node, args }: Call): boolean {
  const isPart = (value: Value): boolean => value.kind === "unknown" && !!value.term.path;
  if (!isStatement(node) || !args.some(isPart)) return false;
  const helper = run.single(callee);
  return helper?.kind === "closure" && changesSomething(helper.node);
}

function isForeign(value: Value): boolean {
  return isPending(value) && value.foreign;
}

function isOutsideTask(run: Interpreter, value: Value): boolean {
  if (isForeign(value)) return true;
  const known = value.kind === "lazy" ? value.result : value;
  if (known?.kind === "closure") return run.isShared(known.scope.birth);
  if (known?.kind === "object") return run.isShared(known.birth);
  return known?.kind === "class";
}

/** Whether the callee can do nothing through this argument that the caller would notice. */
function isInert(run: Interpreter, value: Value, written: ts.Node | undefined): boolean {
  const expression = written && ts.isExpression(written) ? unwrap(written) : undefined;
  switch (value.kind) {
    case "primitive":
    case "unknown":
      return true;
    case "choice":
      return value.options.every((option) => isInert(run, option.value, undefined));
    case "lazy":
      if (value.result) return isInert(run, value.result, written);
      if (run.activity.taskSince === undefined)
        return expression !== undefined && isTemporary(expression);
      if (!value.isCall || !expression || isTemporary(expression)) return true;
      // What another call gave may be an update, which this one could add to.
      return (
        !isStatement(expression.parent) && !(ts.isIdentifier(expression) && isReturned(expression))
      );
    case "object":
      if (run.isShared(value.birth)) return true;
      if (expression === undefined || !ts.isObjectLiteralExpression(expression)) return false;
      return [...value.properties.values()]
        .flat()
        .every((entry) => !entry.source && isInert(run, entry.value, entry.expression));
    case "list":
      if (run.isShared(value.birth)) return true;
      if (expression === undefined || !ts.isArrayLiteralExpression(expression)) return false;
      return value.items.every((item, index) =>
        isInert(run, item.value, expression.elements[index]),
      );
    case "closure":
    case "class":
      return run.isShared(value.scope.birth);
    case "native":
      return run.activity.taskSince !== undefined;
  }
}

function isTemporary(expression: ts.Expression): boolean {
  return !ts.isIdentifier(expression) && !ts.isPropertyAccessExpression(expression);
}
