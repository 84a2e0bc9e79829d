import ts from "typescript";
import { and, type Guard, not, or } from "../model/guard";
import { declare } from "./assignments";
import { defineClass } from "./classes";
import { declareType, valueOfType } from "./declared-types";
import { evaluate, makeClosure } from "./expressions";
import { type Interpreter, isPending } from "./interpreter";
import { LIMITS } from "./limits";
import { executeLoop } from "./loops";
import { defineAlias, defineEnum, defineNamespace } from "./namespaces";
import { equality, truthiness } from "./operators";
import { Scope } from "./scope";
import { hasModifier } from "./syntax";
import { type Option, UNDEFINED, type Value } from "./values";
import { hoistVars } from "./vars";

/** Where the statements of one function can jump to. */
export interface Flow {
  readonly returns: Exit[];
  readonly targets: JumpTarget[];
}

export interface Exit extends Option {
  /** It leaves a loop of unknown length, or is made in one. */
  readonly isInLoop?: boolean;
}

export interface JumpTarget {
  readonly statement: ts.Statement;
  broken: Guard;
  continued: Guard;
}

/** Runs the statements of a function or module, and gives what they return and when. */
export function executeBody(
  run: Interpreter,
  statements: readonly ts.Statement[],
  scope: Scope,
): Exit[] {
  const flow: Flow = { returns: [], targets: [] };
  hoistVars(statements, scope);
  executeAll(run, statements, scope, flow);
  return flow.returns;
}

export function execute(run: Interpreter, node: ts.Statement, scope: Scope, flow: Flow): void {
  if (run.nesting > LIMITS.nesting) return void run.giveUp("nesting", node);
  run.nesting++;
  dispatch(run, node, scope, flow);
  run.nesting--;
}

/** Runs `body`, which `break` can leave. */
export function breakable(
  run: Interpreter,
  statement: ts.Statement,
  flow: Flow,
  body: (target: JumpTarget) => void,
): void {
  const target: JumpTarget = { statement, broken: false, continued: false };
  flow.targets.push(target);
  body(target);
  flow.targets.pop();
  run.path = or(run.path, target.broken);
}

export function declareVariables(
  run: Interpreter,
  list: ts.VariableDeclarationList,
  scope: Scope,
): void {
  const isVar = !(list.flags & ts.NodeFlags.BlockScoped);
  const isAmbient = hasModifier(list.parent, ts.SyntaxKind.DeclareKeyword);
  for (const declaration of list.declarations) {
    const { initializer } = declaration;
    const unset = isAmbient ? valueOfType(run, declaration, scope) : UNDEFINED;
    if (isVar && !initializer && !isAmbient) continue;
    declare(
      run,
      declaration,
      initializer ? evaluate(run, initializer, scope) : unset,
      scope,
      isVar,
    );
  }
}

export function evaluateReturned(run: Interpreter, expression: ts.Expression, scope: Scope): Value {
  const value = evaluate(run, expression, scope);
  if (value.kind === "object") value.returnedAt ??= expression;
  return value;
}

/** Functions and types can be used above their declaration. */
export function hoist(run: Interpreter, statements: readonly ts.Statement[], scope: Scope): void {
  for (const node of statements) {
    if (ts.isFunctionDeclaration(node)) {
      scope.declare(
        node.name?.text ?? "default",
        node.body ? makeClosure(run, node, scope) : valueOfType(run, node, scope),
      );
    } else if (ts.isTypeAliasDeclaration(node) || ts.isInterfaceDeclaration(node)) {
      declareType(run, node, scope);
    }
  }
}

function executeAll(
  run: Interpreter,
  statements: readonly ts.Statement[],
  scope: Scope,
  flow: Flow,
): void {
  hoist(run, statements, scope);
  for (const statement of statements) {
    if (run.path === false) return;
    if (run.exhausted) return void run.giveUp("evaluation steps", statement);
    execute(run, statement, scope, flow);
  }
}

function dispatch(run: Interpreter, node: ts.Statement, scope: Scope, flow: Flow): void {
  if (ts.isExpressionStatement(node)) evaluate(run, node.expression, scope);
  else if (ts.isVariableStatement(node)) declareVariables(run, node.declarationList, scope);
  else if (ts.isReturnStatement(node)) executeReturn(run, node, scope, flow);
  else if (ts.isIfStatement(node)) executeIf(run, node, scope, flow);
  else if (ts.isBlock(node))
    executeAll(run, node.statements, new Scope("block", scope, run.birth()), flow);
  else if (ts.isIterationStatement(node, false)) executeLoop(run, node, scope, flow);
  else if (ts.isSwitchStatement(node)) executeSwitch(run, node, scope, flow);
  else if (ts.isTryStatement(node)) executeTry(run, node, scope, flow);
  else if (ts.isBreakOrContinueStatement(node)) jump(run, node, flow);
  else if (ts.isLabeledStatement(node))
    breakable(run, node, flow, () => execute(run, node.statement, scope, flow));
  else if (ts.isThrowStatement(node)) run.throw(evaluate(run, node.expression, scope));
  else if (ts.isClassDeclaration(node)) defineClass(run, node, scope);
  else if (ts.isEnumDeclaration(node)) defineEnum(run, node, scope);
  else if (ts.isImportEqualsDeclaration(node)) defineAlias(run, node, scope);
  else if (ts.isModuleDeclaration(node)) defineNamespace(run, node, scope);
  else if (ts.isExportAssignment(node))
    scope.declare("default", evaluate(run, node.expression, scope));
}

function executeReturn(run: Interpreter, node: ts.ReturnStatement, scope: Scope, flow: Flow): void {
  const value = node.expression ? evaluateReturned(run, node.expression, scope) : UNDEFINED;
  if (run.path !== false)
    flow.returns.push({ when: run.path, value, isInLoop: run.repetition !== undefined });
  run.path = false;
}

function executeIf(run: Interpreter, node: ts.IfStatement, scope: Scope, flow: Flow): void {
  // A ladder of `else if` is a loop here, so that its length does not count as nesting.
  const ends: Guard[] = [];
  let rung: ts.Statement | undefined = node;
  for (; rung && ts.isIfStatement(rung) && run.path !== false; rung = rung.elseStatement) {
    const tested = evaluate(run, rung.expression, scope);
    // Whether a check fails decides no key and no route, so it is not worth running more code for.
    const isCheck =
      isPending(tested) && run.activity.taskSince !== undefined && onlyThrows(rung.thenStatement);
    const condition = isCheck ? run.chance() : truthiness(run, tested);
    const otherwise = run.can(not(condition)) && and(run.path, not(condition));
    if (run.can(condition)) {
      if (otherwise !== false) run.path = and(run.path, condition);
      execute(run, rung.thenStatement, scope, flow);
      ends.push(run.path);
      run.path = otherwise;
    }
  }
  if (rung && run.path !== false) execute(run, rung, scope, flow);
  run.path = ends.reduceRight(or, run.path);
}

function onlyThrows(statement: ts.Statement): boolean {
  if (!ts.isBlock(statement)) return ts.isThrowStatement(statement);
  const last = statement.statements.at(-1);
  const isSimple = (part: ts.Statement): boolean =>
    part === last || ts.isVariableStatement(part) || ts.isExpressionStatement(part);
  return last !== undefined && ts.isThrowStatement(last) && statement.statements.every(isSimple);
}

function executeSwitch(run: Interpreter, node: ts.SwitchStatement, outer: Scope, flow: Flow): void {
  const subject = evaluate(run, node.expression, outer);
  const scope = new Scope("block", outer, run.birth());
  const { clauses } = node.caseBlock;
  let unmatched = run.path;
  const entries = clauses.map((clause) => {
    if (!ts.isCaseClause(clause)) return undefined;
    const matches = equality(run, subject, evaluate(run, clause.expression, scope));
    const entry = and(unmatched, matches);
    unmatched = and(unmatched, not(matches));
    return entry;
  });
  breakable(run, node, flow, () => {
    let fallingThrough: Guard = false;
    clauses.forEach((clause, index) => {
      run.path = or(fallingThrough, entries[index] ?? unmatched);
      if (!run.can(true)) run.path = false;
      executeAll(run, clause.statements, scope, flow);
      fallingThrough = run.path;
    });
    run.path = or(fallingThrough, entries.includes(undefined) ? false : unmatched);
  });
}

function executeTry(run: Interpreter, node: ts.TryStatement, scope: Scope, flow: Flow): void {
  const { tryBlock, catchClause, finallyBlock } = node;
  const entry = run.path;
  const earlierReturns = flow.returns.length;
  const block = (body: ts.Block, within: Scope): Value => {
    execute(run, body, within, flow);
    return UNDEFINED;
  };
  if (catchClause) {
    run.attempt(
      () => block(tryBlock, scope),
      (error) => {
        const inner = new Scope("block", scope, run.birth());
        if (catchClause.variableDeclaration)
          declare(run, catchClause.variableDeclaration, error, inner);
        return block(catchClause.block, inner);
      },
    );
  } else block(tryBlock, scope);
  if (!finallyBlock) return;
  const goesOn = run.path;
  const pending = flow.returns.splice(earlierReturns);
  // Every way into the `try` leads through here, also one that throws or jumps out.
  run.path = entry;
  block(finallyBlock, scope);
  flow.returns.push(...pending.map(({ when, value }) => ({ when: and(when, run.path), value })));
  run.path = and(goesOn, run.path);
}

function jump(run: Interpreter, node: ts.BreakOrContinueStatement, flow: Flow): void {
  const isBreak = ts.isBreakStatement(node);
  const target = flow.targets.findLast(({ statement }) => {
    const labelled = isBreak ? statement : statement.parent;
    if (node.label)
      return ts.isLabeledStatement(labelled) && labelled.label.text === node.label.text;
    return (
      ts.isIterationStatement(statement, false) || (isBreak && ts.isSwitchStatement(statement))
    );
  });
  if (target && isBreak) target.broken = or(target.broken, run.path);
  else if (target) target.continued = or(target.continued, run.path);
  run.path = false;
}
