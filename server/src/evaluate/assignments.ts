import ts from "typescript";
import { and, type Guard } from "../model/guard";
import { sliced } from "./builtins/array-slices";
import { either, identityOf } from "./choice";
import { withType } from "./declared-types";
import { evaluate, shortCircuit } from "./expressions";
import type { Interpreter } from "./interpreter";
import { declaredType } from "./jsdoc";
import { itemAt, itemsOf, newList } from "./lists";
import { propertyKey } from "./literals";
import { getComputed, removeMember, setMember } from "./members";
import { copyOf, keyOptions, removeKey } from "./objects";
import { applyOperator, equality, operatorText } from "./operators";
import type { Binding, Scope } from "./scope";
import { unwrap } from "./syntax";
import { afterManyTurns } from "./totals";
import { inOtherTurns, outlivedLoop } from "./turns";
import { certain, primitive, UNDEFINED, type Value } from "./values";
import { noteAssignment } from "./volatility";
import { widen } from "./widening";

type Store = (target: ts.Node, value: Value) => void;

export function evaluateAssignment(
  run: Interpreter,
  node: ts.BinaryExpression,
  scope: Scope,
): Value {
  const operator = operatorText(node.operatorToken.kind).slice(0, -1);
  const store = (value: Value): Value => {
    assign(run, node.left, value, scope, node);
    return value;
  };
  if (operator === "") {
    noteAssignment(run, node);
    return store(evaluate(run, node.right, scope));
  }
  const current = evaluate(run, node.left, scope);
  if (operator === "&&" || operator === "||" || operator === "??") {
    return shortCircuit(run, operator, current, () => store(evaluate(run, node.right, scope)));
  }
  const result = applyOperator(run, operator, current, evaluate(run, node.right, scope));
  const birth = ts.isIdentifier(node.left) ? scope.find(node.left.text)?.birth : undefined;
  const isGrowingText =
    result.kind === "primitive" &&
    typeof result.value === "string" &&
    birth &&
    outlivedLoop(run, birth);
  return store(
    isGrowingText
      ? { ...run.unknown(undefined, () => ({ kind: "string" })), isTruthy: result.value !== "" }
      : result,
  );
}

export function assign(
  run: Interpreter,
  target: ts.Expression,
  value: Value,
  scope: Scope,
  assignment: ts.Node,
): void {
  const bare = unwrap(target);
  if (ts.isIdentifier(bare)) {
    const binding = scope.find(bare.text);
    if (binding) assignVariable(run, binding, value);
  } else if (ts.isPropertyAccessExpression(bare) || ts.isElementAccessExpression(bare)) {
    const { owner, name, key } = resolveTarget(run, bare, scope);
    const expression = ts.isBinaryExpression(assignment) ? assignment.right : undefined;
    const isBuiltOn =
      run.repetition &&
      expression &&
      value.kind === "list" &&
      expression.getText().includes(bare.getText());
    const before = isBuiltOn
      ? newList(run, itemsOf(run, getComputed(run, owner, name)))
      : UNDEFINED;
    const stored = run.repetition ? afterManyTurns(run, value, before) : value;
    setMember(run, owner, name, { value: stored, key, expression }, assignment);
  } else if (ts.isObjectLiteralExpression(bare) || ts.isArrayLiteralExpression(bare)) {
    destructure(run, bare, value, scope, (part, held) =>
      assign(run, part as ts.Expression, held, scope, assignment),
    );
  }
}

/** Declares the names of a variable, a parameter or a pattern. */
export function declare(
  run: Interpreter,
  declaration: ts.VariableDeclaration | ts.ParameterDeclaration,
  value: Value,
  scope: Scope,
  isHoisted = false,
): void {
  const constant = (declaration.parent.flags & ts.NodeFlags.Const) !== 0;
  const store: Store = (name, held) => {
    if (!ts.isIdentifier(name))
      return destructure(run, name as ts.BindingPattern, held, scope, store);
    const hoisted = isHoisted && scope.enclosingFunction().bindings.get(name.text);
    if (hoisted) assignVariable(run, hoisted, held);
    else scope.declare(name.text, held, run.birth(), constant);
  };
  store(declaration.name, withType(run, value, declaredType(declaration), scope));
}

export function withDefault(
  run: Interpreter,
  value: Value,
  fallback: ts.Expression | undefined,
  scope: Scope,
): Value {
  if (!fallback) return value;
  return run.after([value], () =>
    run.branch(
      equality(run, value, UNDEFINED),
      () => evaluate(run, fallback, scope),
      () => value,
    ),
  );
}

export function deleteTarget(run: Interpreter, node: ts.DeleteExpression, scope: Scope): Value {
  const bare = unwrap(node.expression);
  if (ts.isPropertyAccessExpression(bare) || ts.isElementAccessExpression(bare)) {
    const { owner, name } = resolveTarget(run, bare, scope);
    for (const { value } of run.options(owner)) if (value.kind === "object") value.onChange?.(node);
    removeMember(run, owner, name);
  }
  return primitive(true);
}

function assignVariable(run: Interpreter, binding: Binding, value: Value): void {
  const spansTurns = run.repetition !== undefined && binding.birth.serial < run.repetition.since;
  const stored = spansTurns ? afterManyTurns(run, value, binding.value) : value;
  const when = run.pathSince(binding.birth);
  const store = (where: Guard, held: Value): void => {
    binding.value = widen(run, either(where, held, binding.value));
  };
  const before = identityOf(binding.value);
  store(when, stored);
  if (!spansTurns) return;
  const held = (stored.kind === "lazy" && stored.result) || stored;
  for (const option of held.kind === "choice" ? held.options : [certain(held)]) {
    if (identityOf(option.value) === before) continue;
    inOtherTurns(run, binding.birth, and(when, option.when), (further) =>
      store(further, option.value),
    );
  }
}

function resolveTarget(
  run: Interpreter,
  target: ts.AccessExpression,
  scope: Scope,
): { owner: Value; name: Value; key: ts.Node } {
  const owner = evaluate(run, target.expression, scope);
  if (ts.isPropertyAccessExpression(target))
    return { owner, name: primitive(target.name.text), key: target.name };
  return {
    owner,
    name: evaluate(run, target.argumentExpression, scope),
    key: target.argumentExpression,
  };
}

interface PatternPart {
  readonly target: ts.Node;
  readonly name?: ts.PropertyName | undefined;
  readonly fallback?: ts.Expression | undefined;
  readonly isRest: boolean;
}

type Pattern = ts.BindingPattern | ts.ObjectLiteralExpression | ts.ArrayLiteralExpression;

function destructure(
  run: Interpreter,
  pattern: Pattern,
  value: Value,
  scope: Scope,
  store: Store,
): void {
  const isObject = ts.isObjectBindingPattern(pattern) || ts.isObjectLiteralExpression(pattern);
  const elements = ts.isObjectLiteralExpression(pattern) ? pattern.properties : pattern.elements;
  const taken: Value[] = [];
  elements.forEach((element, index) => {
    if (ts.isOmittedExpression(element)) return;
    const { target, name, fallback, isRest } = partOf(element);
    const key = isObject && name && !isRest ? propertyKey(run, name, scope) : primitive(index);
    if (!isRest) taken.push(key);
    const held = run.after([value], () => {
      if (isRest)
        return isObject
          ? without(run, value, taken)
          : newList(run, sliced(run, itemsOf(run, value), index, undefined));
      const single = run.single(value);
      if (isObject || single?.kind !== "list") return getComputed(run, value, key, name);
      return itemAt(run, single.items, index);
    });
    store(target, withDefault(run, held, fallback, scope));
  });
}

function without(run: Interpreter, value: Value, keys: readonly Value[]): Value {
  const rest = copyOf(run, value);
  for (const { when, key } of keys.flatMap((taken) => keyOptions(run, taken))) {
    if (typeof key === "string") removeKey(rest, key, when);
  }
  return rest;
}

function partOf(element: ts.Node): PatternPart {
  if (ts.isBindingElement(element)) {
    const name = element.propertyName ?? (ts.isIdentifier(element.name) ? element.name : undefined);
    return {
      target: element.name,
      name,
      fallback: element.initializer,
      isRest: element.dotDotDotToken !== undefined,
    };
  }
  if (ts.isSpreadElement(element) || ts.isSpreadAssignment(element))
    return { target: element.expression, isRest: true };
  if (ts.isShorthandPropertyAssignment(element)) {
    return {
      target: element.name,
      name: element.name,
      fallback: element.objectAssignmentInitializer,
      isRest: false,
    };
  }
  if (ts.isPropertyAssignment(element))
    return { ...partOf(element.initializer), name: element.name };
  if (ts.isBinaryExpression(element))
    return { target: element.left, fallback: element.right, isRest: false };
  return { target: element, isRest: false };
}
