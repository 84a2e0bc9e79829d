import ts from "typescript";
import { anyOf } from "../model/guard";
import { withAllowance } from "./allowance";
import { declare, withDefault } from "./assignments";
import { itemsGiven } from "./builtins/array-changes";
import { lodashResult } from "./builtins/lodash";
import { callOnUnknown } from "./builtins/unknown-methods";
import { mayCallBack, mayChangeArgument } from "./callbacks";
import { choose } from "./choice";
import { instantiateClass, instantiateFunction } from "./classes";
import type { Frame } from "./context";
import { withType } from "./declared-types";
import type { Interpreter } from "./interpreter";
import { declaredType } from "./jsdoc";
import { LIMITS } from "./limits";
import { listOf, newList } from "./lists";
import { getComputed } from "./members";
import { reusing } from "./reuse";
import { type Receiver, Scope, YIELDED } from "./scope";
import { asSearch } from "./searches";
import { lazyShape, resultShape } from "./shape";
import { evaluateReturned, executeBody } from "./statements";
import { declaredName, lastName } from "./syntax";
import { shapeOfUnknown } from "./unknowns";
import {
  argument,
  type Call,
  type Closure,
  isNullish,
  type Single,
  UNDEFINED,
  type Unknown,
  type Value,
} from "./values";
import { answerToQuestion, injectedShape, passedOnResult } from "./well-known-calls";
import { widenData } from "./widening";

/** How often a function may call itself on conditions that the code does not decide. */
const UNDECIDED_RECURSION = 2;
/** One that works through a list needs a call for each of two items, and one to find the end. */
const RECURSION_OVER_DATA = 3;

export function callValue(callee: Value, call: Call): Value {
  const { run, node } = call;
  return run.each(callee, (single) => {
    if (single.kind === "closure")
      return withAllowance(single, call, () =>
        reusing(run, single, call.args, () => callClosure(single, call)),
      );
    if (single.kind === "native" && single.call) return single.call(call);
    if (single.kind === "unknown") return callUnknown(single, undefined, call);
    if (!isNullish(single)) return run.unknown();
    if (ts.isOptionalChain(node)) return UNDEFINED;
    // A function that is certainly missing is half-typed code, or set by code that is not followed.
    return run.single(callee)
      ? run.unknown({
          kind: "missing",
          reason: "the function is not defined where it is called",
          node,
        })
      : run.throw();
  });
}

export function callMethod(self: Single, key: Value, call: Call, keyNode?: ts.Node): Value {
  const name = call.run.single(key);
  if (name?.kind === "primitive" && name.value === "match" && isResultMatch(self, call)) {
    const arm = (index: number) => (): Value =>
      callBack(argument(call, index), call, call.run.unknown());
    return call.run.branch(call.run.chance(), arm(0), arm(1));
  }
  if (self.kind === "unknown" && name?.kind === "primitive")
    return callOnUnknown(self, String(name.value), call);
  return callValue(getComputed(call.run, self, key, keyNode), { ...call, self });
}

/** `result.match(ifOk, ifError)`, as libraries of result types have it. Their `map` reads as a list's. */
function isResultMatch({ kind }: Single, { args }: Call): boolean {
  return (
    (kind === "unknown" || kind === "list") &&
    args.length === 2 &&
    args.every((arm) => arm.kind === "closure")
  );
}

/** Calls a function that the code handed to a built-in. */
export function callBack(callee: Value, call: Call, ...args: Value[]): Value {
  return callValue(callee, { run: call.run, node: call.node, args });
}

export function construct(callee: Value, call: Call): Value {
  const { run, node } = call;
  return run.each(callee, (single) => {
    if (single.kind === "class")
      return withAllowance(single, call, () => instantiateClass(single, call));
    if (single.kind === "native" && single.construct) return single.construct(call);
    if (single.kind === "closure") return instantiateFunction(single, call);
    if (single.kind !== "unknown") return run.unknown();
    const made = callUnknown(single, undefined, call);
    const name = ts.isNewExpression(node) ? lastName(node.expression) : undefined;
    return made.kind === "unknown" && name
      ? { ...made, isTruthy: true, shape: () => ({ kind: "named", name }) }
      : made;
  });
}

export function callUnknown(callee: Unknown, method: string | undefined, call: Call): Value {
  const { run, node, args } = call;
  run.mayThrow(callee.cause.kind === "data" ? "data" : "code");
  const known =
    run.library.unknownCall(callee, method, call) ??
    passedOnResult(callee, call) ??
    lodashResult(callee, call);
  if (known) return known;
  const answer = answerToQuestion(callee, call);
  if (answer) return answer;
  mayCallBack(call, callee.cause);
  mayChangeArgument(call, callee.cause, method);
  const shape =
    (callee.cause.kind === "data" ? undefined : injectedShape(callee, call)) ??
    (callee.shape && lazyShape(() => resultShape(shapeOfUnknown(callee))));
  return { ...run.unknown({ ...callee.cause, node }, shape), from: { owner: callee, args } };
}

export function callClosure(
  closure: Closure,
  call: Call,
  callSuper?: Receiver["callSuper"],
): Value {
  const { run } = call;
  const { node } = closure;
  const { body } = node;
  const caller = run.frame;
  const args = call.args.map((value) =>
    value.kind === "choice" ? choose(value.options.filter(({ when }) => run.can(when))) : value,
  );
  const frame: Frame = {
    closure,
    args,
    isConditional: run.path !== true,
    depth: (caller?.depth ?? 0) + 1,
    caller,
  };
  const refusal = refuse(frame, call);
  if (refusal || !body) return refusal ?? run.unknown();
  return run.enter(frame, () => {
    const scope = new Scope("function", closure.scope, run.birth());
    if (!ts.isArrowFunction(node)) {
      scope.receiver = { self: call.self ?? UNDEFINED, home: closure.home, callSuper };
      scope.declare("arguments", newList(run, itemsGiven(call)));
    }
    const yielded = node.asteriskToken && newList(run, []);
    if (yielded) scope.declare(YIELDED, yielded);
    bindParameters(node, { ...call, args }, scope);
    const result = ts.isBlock(body)
      ? runBlock(run, body, scope)
      : evaluateReturned(run, body, scope);
    return yielded
      ? Object.assign(yielded, { returned: result })
      : withType(run, result, declaredType(node), scope);
  });
}

export function isRunning(run: Interpreter, closure: Value): boolean {
  for (let frame = run.frame; frame; frame = frame.caller)
    if (frame.closure === closure) return true;
  return false;
}

function refuse(frame: Frame, { run, node }: Call): Value | undefined {
  const { closure, args } = frame;
  if (run.exhausted) return run.giveUp("evaluation steps", node);
  if (frame.depth > LIMITS.callDepth) return run.giveUp("calls within calls", node);
  const undecided: Frame[] = [];
  let isConditional = frame.isConditional;
  for (let at = frame.caller; at; at = at.caller) {
    if (isConditional && at.closure === closure) undecided.push(at);
    isConditional ||= at.isConditional;
  }
  const [last] = undecided;
  if (!last || undecided.length < UNDECIDED_RECURSION) return undefined;
  const isNothingNew = (value: Value, index: number): boolean => {
    const held = run.single(value);
    return (
      value === last.args[index] ||
      held?.kind === "unknown" ||
      (held?.kind === "primitive" && typeof held.value === "number")
    );
  };
  if (!args.every(isNothingNew)) {
    return run.unknown({
      kind: "limit",
      reason: `\`${declaredName(closure.node) ?? "the function"}\` calls itself`,
      node,
    });
  }
  const movesOn = args.some(
    (value, index) => value !== last.args[index] && run.single(value)?.kind === "unknown",
  );
  if (movesOn && undecided.length < RECURSION_OVER_DATA) return undefined;
  // A deeper call can only end in one of the ways that the calls above it already show.
  run.path = false;
  return UNDEFINED;
}

function bindParameters(node: ts.FunctionLikeDeclaration, call: Call, scope: Scope): void {
  const { run } = call;
  valueParameters(node).forEach((parameter, index) => {
    const passed = parameter.dotDotDotToken
      ? call.items
        ? newList(run, call.items.slice(index))
        : listOf(run, call.args.slice(index))
      : withDefault(run, argument(call, index), parameter.initializer, scope);
    declare(run, parameter, passed, scope);
  });
}

/** The parameters without TypeScript's `this`. */
export function valueParameters(node: ts.SignatureDeclaration): readonly ts.ParameterDeclaration[] {
  const [first] = node.parameters;
  return first && ts.isIdentifier(first.name) && first.name.text === "this"
    ? node.parameters.slice(1)
    : node.parameters;
}

function runBlock(run: Interpreter, body: ts.Block, scope: Scope): Value {
  const exits = executeBody(run, body.statements, scope);
  if (run.path !== false) exits.push({ when: run.path, value: UNDEFINED });
  const returns = asSearch(run, body, exits) ?? exits;
  run.path = anyOf(returns.map(({ when }) => when));
  return run.activity.isDeferred ? widenData(run, choose(returns)) : choose(returns);
}
