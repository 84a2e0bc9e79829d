import ts from "typescript";
import { dressed } from "../../evaluate/syntax";
import { unique } from "../../model/collections";
import type { Graph } from "../../model/graph";
import type { Task } from "../../model/task";
import type { TaskWrite } from "../../rules/finding";
import {
  isAssigned,
  isChangedInPlace,
  isChangedThroughAlias,
  isMemberOf,
  isOneOf,
  usesOfField,
} from "../current-value";
import { inlineObjectText, keyText, memberText } from "../edit/layout";
import { need, needKind, type Patch } from "../edit/patch";
import { referencesTo } from "../edit/scope";
import {
  bare,
  descendants,
  enclosingFunction,
  holds,
  isFallback,
  isFunction,
  isMethodCall,
  isReference,
  isTypeScript,
  keyOf,
  lastName,
  operandText,
} from "../edit/syntax";
import { usesFor, type Writer } from "../reducers/writers";
import { isOnlyReturned, isReturned } from "./callers";
import { alwaysChanges, keysChangedBy } from "./echo";
import { allowPartialResult, allowPartialValue, makePartial } from "./return-types";

/** Makes a node or tool that passes on its state return only what it changes. */
export function stopPassingState(patch: Patch, made: TaskWrite, graph: Graph): void {
  const passed = patch.nodeAt(made.write.span);
  const state = needKind(
    ts.isSpreadAssignment(passed) ? passed.expression : passed,
    ts.isExpression,
  );
  if (patch.isFirstAt(state)) takeOut(patch, state, made.task);
  const body = graph.nodes.find(({ name }) => name === made.task.node)?.body;
  const node = body && patch.nodeAt(body);
  const fn = enclosingFunction(state);
  if (fn) {
    need(isOnlyReturned(patch, fn, node));
    allowPartialResult(patch, fn);
  }
  if (!node || !isFunction(node) || node === fn) return;
  // A generic wrapper's type follows that of the function which it wraps.
  const isGeneric = node.typeParameters ?? enclosingFunction(node)?.typeParameters;
  if (!isGeneric) allowPartialResult(patch, node);
}

/**
 * Takes the state's spread out of the update that a value is written in. It would hand back any
 * input that the code does not show. Returns whether there was one.
 */
export function stopSpreadingBeside(patch: Patch, { value, uses, writes }: Writer): boolean {
  const update = value && dressed(value).parent.parent;
  const fn = update && enclosingFunction(update);
  const [first] = update && ts.isObjectLiteralExpression(update) ? update.properties : [];
  if (!fn || !first || !ts.isSpreadAssignment(first)) return false;
  const states = [
    fn.parameters[0]?.name,
    ...uses.map((use) => ts.isPropertyAccessExpression(use) && use.expression),
  ];
  const isState = states.some((state) => state && state.getText() === first.expression.getText());
  const task = need(writes[0]).task;
  const passes = writes.every((made) =>
    made.graph.nodes.some(({ body }) => made.write.tool ?? (body && holds(fn, body))),
  );
  if (
    !isState ||
    !passes ||
    !isOnlyReturned(patch, fn) ||
    changedInPlace(patch, task, first.expression).length > 0
  )
    return false;
  return patch.attempt(() => {
    if (patch.isFirstAt(first.expression)) takeOut(patch, first.expression, task);
    allowPartialResult(patch, fn);
  });
}

function takeOut(patch: Patch, state: ts.Node, task: Task): void {
  const item = ts.isSpreadAssignment(state.parent) ? state.parent : dressed(state);
  const update = isCopiedInto(item) ? item.parent : state;
  const holder = dressed(update).parent;
  const changed = changedInPlace(patch, task, state);
  if (ts.isVariableDeclaration(holder) && ts.isIdentifier(holder.name)) {
    trimVariable(patch, { holder, item, state, task, changed });
  } else {
    need(isReturned(update));
    leaveOut(
      patch,
      item,
      changed.map((key) => changeProperty(state, key, operandText(state))),
    );
    allowPartialValue(patch, update);
  }
}

/** Takes `x: state.x` out of an update, also where it is one of two choices. */
export function stopRepeatingKey(patch: Patch, made: TaskWrite): void {
  const key = patch.nodeAt(made.write.span);
  const property = ts.isObjectLiteralElementLike(key) ? key : key.parent;
  const uses = usesFor(patch, made);
  need(!uses.some(isChangedThroughAlias) && ts.isObjectLiteralExpression(property.parent));
  if (!patch.isFirstAt(property)) return;
  const value = ts.isPropertyAssignment(property) ? bare(property.initializer) : key;
  const fn = enclosingFunction(property);
  if (fn) allowPartialResult(patch, fn);
  if (isOneOf(uses, ts.isShorthandPropertyAssignment(value) ? value.name : value)) {
    return void patch.removedItems.add(property);
  }
  const { name } = needKind(property, ts.isPropertyAssignment);
  const branch = (node: ts.Node): string =>
    isOneOf(uses, node) ? "{}" : `{ ${name.getText()}: ${node.getText()} }`;
  if (ts.isConditionalExpression(value)) {
    const { condition, whenTrue, whenFalse } = value;
    return patch.replace(
      property,
      `...(${condition.getText()} ? ${branch(whenTrue)} : ${branch(whenFalse)})`,
    );
  }
  const { left, right, operatorToken } = needKind(value, isFallback);
  need(isReference(left) && isOneOf(uses, right));
  const test = operatorToken.getText() === "??" ? `${left.getText()} != null` : left.getText();
  patch.replace(property, `...(${test} ? ${branch(left)} : {})`);
}

interface Copy {
  readonly holder: ts.VariableDeclaration;
  /** The spread or argument by which the state gets into the variable. */
  readonly item: ts.Node;
  readonly state: ts.Node;
  readonly task: Task;
  readonly changed: readonly string[];
}

/** `const next = { ...state }`, changed and then returned. */
function trimVariable(patch: Patch, copy: Copy): void {
  const { holder, item, state, changed } = copy;
  const name = needKind(holder.name, ts.isIdentifier);
  const references = referencesTo(name);
  const exits = references.filter(isReturned);
  const others = references.filter((use) => !exits.includes(use));
  need(exits.length > 0 && !others.some(isAssigned));
  const hasOwnKeys = ts.isObjectLiteralExpression(item.parent) && item.parent.properties.length > 1;
  const canStartEmpty = others.every(isOnlyWrittenTo) && changed.length === 0 && isCopiedInto(item);
  const needsType = isTypeScript(holder) && !holder.type && others.length > 0;
  if (!canStartEmpty || (needsType && (hasOwnKeys || !isReference(state)))) {
    const properties = changesOf(copy, name, others);
    // The compiler refuses a variable that is no longer read.
    need(properties.length > 0 || others.length === 0 || !others.every(isOnlyWrittenTo));
    for (const exit of exits) {
      leaveOut(patch, ts.isSpreadAssignment(exit.parent) ? exit.parent : exit, properties);
    }
    return;
  }
  leaveOut(patch, item, []);
  if (holder.type) makePartial(patch, holder.type);
  else if (needsType) patch.wrap(name, "", `: Partial<typeof ${state.getText()}>`);
}

/** The properties that return what was changed in a copy that the code also reads. */
function changesOf(copy: Copy, name: ts.Identifier, uses: readonly ts.Node[]): string[] {
  const { holder, state, task, changed } = copy;
  const inPlace = [...changed, ...uses.flatMap((use) => memberChangedInPlace(use) ?? [])];
  const given = descendants(holder, ts.isObjectLiteralExpression)[0]?.properties.map(keyOf) ?? [];
  const assigned = uses.map((use) => isMemberOf(use, use.parent) && lastName(use.parent));
  const isOpen =
    uses.some((use) => !isMemberOf(use, use.parent)) || given.filter((key) => !key).length > 1;
  const written = keysChangedBy(task).filter(
    (key) => isOpen || given.includes(key) || assigned.includes(key),
  );
  return unique([...written, ...inPlace]).map((key) => {
    const isSure = inPlace.includes(key) || given.includes(key) || alwaysChanges(task, key);
    return changeProperty(
      name,
      key,
      name.text,
      isSure ? undefined : givenText(state, operandText(state), task, key),
    );
  });
}

/** `key: next.key`; where an `old` value is given, only if it differs from that. */
export function changeProperty(at: ts.Node, key: string, next: string, old?: string): string {
  const value = memberText(at, next, key);
  const property = `${keyText(at, key)}: ${value}`;
  return old ? `...(${value} !== ${old} && { ${property} })` : property;
}

/** The value that a task is given under a key, which its state may not have at all. */
export function givenText(at: ts.Node, state: string, task: Task, key: string): string {
  const isGiven = task.writes.some((write) => write.key === key && write.carrier?.kind === "state");
  // A payload can hold more than its type says.
  const isUntyped = task.sent && isTypeScript(at);
  return isGiven ? memberText(at, isUntyped ? `Object(${state})` : state, key) : "undefined";
}

/** The fields that the code changes in the state object itself, and so relies on passing on. */
function changedInPlace(patch: Patch, task: Task, state: ts.Node): string[] {
  const scope = enclosingFunction(state) ?? state;
  const assigned = task.mutations.filter(({ span }) => holds(scope, span) && span.end <= state.end);
  const altered = unique(task.reads.map(({ field }) => field)).filter((field) =>
    usesOfField(patch, task, field).some(isChangedThroughAlias),
  );
  const overridden = ts.isSpreadAssignment(state.parent)
    ? state.parent.parent.properties.map(keyOf)
    : [];
  const keys = unique([...assigned.map(({ field }) => field), ...altered]);
  return keys.filter((key) => !overridden.includes(key));
}

function memberChangedInPlace(use: ts.Node): string | undefined {
  return isMemberOf(use, use.parent) && isChangedInPlace(use.parent)
    ? lastName(use.parent)
    : undefined;
}

/** Puts the properties in place of a whole object, be it spread, copied or returned as it is. */
export function leaveOut(patch: Patch, item: ts.Node, properties: readonly string[]): void {
  const isFirstArgument = isMethodCall(item.parent) && item.parent.arguments[0] === item;
  if (properties.length === 0 && isCopiedInto(item) && !isFirstArgument) {
    patch.removedItems.add(item);
  } else if (ts.isSpreadAssignment(item)) {
    patch.replace(item, properties.join(", "));
  } else {
    const object = inlineObjectText(properties);
    patch.replace(item, ts.isArrowFunction(item.parent) ? `(${object})` : object);
  }
}

function isCopiedInto(item: ts.Node): boolean {
  return ts.isSpreadAssignment(item) || isMethodCall(item.parent, "assign");
}

function isOnlyWrittenTo(use: ts.Node): boolean {
  const { parent } = use;
  if (isMethodCall(parent, "assign")) return parent.arguments[0] === use;
  const assignment = parent.parent;
  return (
    isMemberOf(use, parent) &&
    isAssigned(parent) &&
    ts.isBinaryExpression(assignment) &&
    assignment.operatorToken.kind === ts.SyntaxKind.EqualsToken
  );
}
