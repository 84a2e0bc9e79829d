import ts from "typescript";
import { and, type Guard, not, or } from "../model/guard";
import { assign, declare } from "./assignments";
import { entriesOf } from "./builtins/objects";
import { carriedBy, forgetCounters } from "./carried";
import { evaluate } from "./expressions";
import { unknownIndex } from "./indices";
import type { Interpreter } from "./interpreter";
import { LIMITS } from "./limits";
import { drawnAnew, forEachItem, itemsOf } from "./lists";
import { truthiness } from "./operators";
import { type Binding, Scope } from "./scope";
import { breakable, declareVariables, execute, type Flow, type JumpTarget } from "./statements";
import { changedBy, changesSomething, excerpt, unwrap, walk } from "./syntax";
import type { Option, Single } from "./values";

/** Turns of `while (true)` that are followed once run-time data decides when it ends. */
const ENDLESS_TURNS = 2;

type Turn = (scope: Scope) => void;

export function executeLoop(
  run: Interpreter,
  node: ts.IterationStatement,
  scope: Scope,
  flow: Flow,
): void {
  breakable(run, node, flow, (target) => {
    const turn: Turn = (within) => {
      run.step();
      execute(run, node.statement, within, flow);
      run.path = or(run.path, target.continued);
      target.continued = false;
    };
    if (ts.isForOfStatement(node) || ts.isForInStatement(node)) iterate(run, node, scope, turn);
    else
      repeatWhile(
        run,
        node as ts.ForStatement | ts.WhileStatement | ts.DoStatement,
        scope,
        turn,
        target,
      );
  });
}

function iterate(run: Interpreter, node: ts.ForInOrOfStatement, outer: Scope, turn: Turn): void {
  const subject = evaluate(run, node.expression, outer);
  const items = ts.isForOfStatement(node)
    ? itemsOf(run, subject).map(drawnAnew)
    : entriesOf(run, subject, (key) => key);
  const { initializer } = node;
  forEachItem(
    run,
    items,
    ({ value }) => {
      const scope = new Scope("block", outer, run.birth());
      if (!ts.isVariableDeclarationList(initializer)) assign(run, initializer, value, scope, node);
      else
        for (const declaration of initializer.declarations) declare(run, declaration, value, scope);
      turn(scope);
    },
    () => carriedBy(node.statement, outer),
  );
}

/** Unrolls the loop while the code decides its condition, then takes the rest as one repetition. */
function repeatWhile(
  run: Interpreter,
  node: ts.ForStatement | ts.WhileStatement | ts.DoStatement,
  outer: Scope,
  turn: Turn,
  target: JumpTarget,
): void {
  let scope = new Scope("block", outer, run.birth());
  const { initializer, incrementor, condition } = ts.isForStatement(node)
    ? node
    : { initializer: undefined, incrementor: undefined, condition: node.expression };
  if (initializer && ts.isVariableDeclarationList(initializer))
    declareVariables(run, initializer, scope);
  else if (initializer) evaluate(run, initializer, scope);
  const test = (): Guard => !condition || truthiness(run, evaluate(run, condition, scope));
  const advance = (): void => {
    turn(scope);
    scope = nextTurnScope(run, scope);
    if (incrementor && run.path !== false) evaluate(run, incrementor, scope);
  };
  const isEndless = !condition || condition.kind === ts.SyntaxKind.TrueKeyword;
  if (ts.isDoStatement(node)) advance();
  for (let turns = 0, uncertain = 0; run.path !== false; turns++) {
    if (turns > LIMITS.turns || run.exhausted) return void run.giveUp("turns of a loop", node);
    const goesOn = test();
    if (!run.can(goesOn)) return;
    if (isEndless && uncertain >= ENDLESS_TURNS) return void (run.path = false);
    if (!run.must(goesOn) && condition && comparesConstants(run, condition, scope)) {
      target.broken = or(target.broken, and(run.path, not(goesOn)));
      run.path = and(run.path, goesOn);
    } else if (!run.must(goesOn) || uncertain >= LIMITS.uncertainTurns)
      return repeatRest(run, node, goesOn, scope, advance);
    const before = run.path;
    advance();
    if (run.path !== before) uncertain++;
  }
}

/** `i < stages.length` where some stages are optional: the end is in doubt, but it is near. */
function comparesConstants(run: Interpreter, condition: ts.Expression, scope: Scope): boolean {
  let hasEffect = false;
  walk(
    condition,
    (part) => (hasEffect ||= ts.isCallExpression(part) || changedBy(part) !== undefined),
  );
  if (hasEffect || !ts.isBinaryExpression(condition)) return false;
  const isNumber = ({ value }: Option<Single>): boolean =>
    value.kind === "primitive" && typeof value.value === "number";
  return (
    run.activity.taskSince === undefined &&
    [condition.left, condition.right].every((side) =>
      run.options(evaluate(run, side, scope)).every(isNumber),
    )
  );
}

function repeatRest(
  run: Interpreter,
  node: ts.IterationStatement,
  goesOn: Guard,
  scope: Scope,
  advance: () => void,
): void {
  const carried = carriedBy(node.statement, scope.parent ?? scope).map(({ binding }) => binding);
  const counter = counterOf(run, node, scope);
  run.under(goesOn, () => {
    const twice = and(goesOn, counter ? holdsAfterTurn(run, counter.loop, scope) : run.chance());
    if (!run.can(twice)) return advance();
    run.repeat(twice, () => {
      forgetCounters(run, [...scope.bindings.values(), ...carried]);
      if (counter) counter.binding.value = unknownIndex(run, twice);
      advance();
    });
  });
}

type CountingLoop = ts.ForStatement & { condition: ts.Expression; incrementor: ts.Expression };

/** The `i` of a loop that counts up from a whole number to an end that its body leaves alone. */
function counterOf(
  run: Interpreter,
  loop: ts.IterationStatement,
  scope: Scope,
): { loop: CountingLoop; binding: Binding } | undefined {
  if (!isCounting(loop)) return undefined;
  const binding = scope.bindings.get(rootName(changedBy(loop.incrementor)) ?? "");
  const start = binding && run.single(binding.value);
  const isWhole =
    start?.kind === "primitive" && Number.isInteger(start.value) && Number(start.value) >= 0;
  return binding && isWhole ? { loop, binding } : undefined;
}

function isCounting(loop: ts.IterationStatement): loop is CountingLoop {
  if (!ts.isForStatement(loop) || !loop.condition || !loop.incrementor) return false;
  if (
    !/^(\+\+\w+|\w+\+\+|\w+ \+= \d+)$/.test(excerpt(loop.incrementor)) ||
    changesSomething(loop.condition)
  )
    return false;
  const changed = new Set<string | undefined>();
  walk(loop.statement, (part) => changed.add(rootName(changedBy(part))));
  let isSteady = true;
  walk(loop.condition, (part) => {
    if (ts.isCallExpression(part)) isSteady &&= rootName(part.expression) === "Math";
    if (ts.isIdentifier(part)) isSteady &&= !changed.has(part.text);
  });
  return isSteady;
}

function rootName(target: ts.Expression | undefined): string | undefined {
  const bare = target && unwrap(target);
  if (!bare || ts.isIdentifier(bare)) return bare?.text;
  return ts.isPropertyAccessExpression(bare) ? rootName(bare.expression) : undefined;
}

function holdsAfterTurn(
  run: Interpreter,
  { condition, incrementor }: CountingLoop,
  scope: Scope,
): Guard {
  const next = nextTurnScope(run, scope);
  evaluate(run, incrementor, next);
  return truthiness(run, evaluate(run, condition, next));
}

/** Each turn has its own `let` variables, so that closures made in it keep their values. */
function nextTurnScope(run: Interpreter, scope: Scope): Scope {
  const next = new Scope("block", scope.parent, run.birth());
  for (const [name, { value, constant }] of scope.bindings)
    next.declare(name, value, next.birth, constant);
  return next;
}
