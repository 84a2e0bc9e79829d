import ts from "typescript";
import { weakMemo } from "../model/memo";
import { isReturned } from "./allowance";
import type { Interpreter } from "./interpreter";
import { changedBy, excerpt, isFunctionNode, lastName, sourceOf, unwrap, walk } from "./syntax";
import { either } from "./choice";
import { type ExportedVariable, isNullish, type ObjectValue, type Value } from "./values";

/**
 * What a task sees in a variable or property that outlives it. Where some function changes that
 * name, the value from when the graph was built says little: a counter is not always 0.
 */
export function readShared(
  run: Interpreter,
  value: Value,
  name: string,
  node: ts.Node | undefined,
  owner?: ObjectValue,
  home?: ts.SourceFile,
): Value {
  const held = value.kind === "lazy" ? value.result : value;
  if (node && held?.kind === "object") noteFillings(run, held, name, node);
  if (!node || (held?.kind !== "primitive" && held?.kind !== "list")) return value;
  const changes = (changesIn(home ?? sourceOf(node)).get(name) ?? []).filter(
    (change) => !run.configured.has(change) && mayReach(change, owner),
  );
  const canCache = held.kind === "list" ? held.collection === "map" : isNullish(held);
  if (changes.length === 0 || (canCache && isCache(node, changes))) return value;
  const changed = run.unknown({
    kind: "data",
    reason: `\`${name}\` changes while the program runs`,
    node,
  });
  if (held.kind === "list") return held.items.length > 0 ? value : changed;
  // An empty slot may be filled on first use, and then the filling is what tells its value.
  return isNullish(held) ? either(run.chance(), held, changed) : changed;
}

/** An imported variable is the exporting module's own, as it is now. */
export function readExported(
  run: Interpreter,
  { binding, name, home }: ExportedVariable,
  node: ts.Node,
): Value {
  return run.isShared(binding.birth)
    ? readShared(run, binding.value, name, node, undefined, home)
    : binding.value;
}

/** A call that only fills a shared object is put off for ever, so its keys are not all seen. */
function noteFillings(run: Interpreter, object: ObjectValue, name: string, read: ts.Node): void {
  if (object.class || object.filledElsewhere) return;
  const isUnseen = ({ change, key }: Filling): boolean =>
    !run.configured.has(change) &&
    (key === undefined || !object.properties.has(key)) &&
    ts.findAncestor(change, isFunctionNode) !== ts.findAncestor(read, isFunctionNode);
  if (fillingsIn(sourceOf(read)).get(name)?.some(isUnseen))
    object.filledElsewhere = {
      kind: "data",
      reason: `\`${name}\` is filled while the program runs`,
      node: read,
    };
}

/** An assignment that stores what its caller gives while the graph is built is a setting, and stays. */
export function noteAssignment(run: Interpreter, assignment: ts.BinaryExpression): void {
  if (run.activity.taskSince !== undefined) return;
  if (ts.isIdentifier(unwrap(assignment.right)) || ts.isElementAccessExpression(assignment.left))
    run.configured.add(assignment);
}

/** What a class does to `this` leaves object literals alone. */
function mayReach(change: ts.Node, owner: ObjectValue | undefined): boolean {
  const target = unwrap(changedBy(change) ?? (change as ts.Expression));
  const isOfThis =
    ts.isPropertyAccessExpression(target) && target.expression.kind === ts.SyntaxKind.ThisKeyword;
  const isLiteral = owner?.origin !== undefined && ts.isObjectLiteralExpression(owner.origin);
  return !isOfThis || !isLiteral || !ts.findAncestor(change, ts.isClassLike);
}

/** Only the function that hands it out fills it, so it holds what that function makes. */
function isCache(read: ts.Node, changes: readonly ts.Node[]): boolean {
  const holder = ts.findAncestor(read, isFunctionNode);
  const fillings = changes.filter((change) => !empties(change));
  return (
    ts.isMemberName(read) &&
    isReturned(read) &&
    fillings.length > 0 &&
    fillings.every((change) => ts.findAncestor(change, isFunctionNode) === holder)
  );
}

function empties(change: ts.Node): boolean {
  if (ts.isPropertyAccessExpression(change)) return ["clear", "delete"].includes(change.name.text);
  return ts.isBinaryExpression(change) && ["null", "undefined"].includes(excerpt(change.right));
}

/** The places in functions that change something that outlives the function, by its last name. */
const changesIn = weakMemo((source: ts.SourceFile): ReadonlyMap<string, readonly ts.Node[]> => {
  const changes = new Map<string, ts.Node[]>();
  walk(source, (node) => {
    const target = changedBy(node);
    const name = target && lastName(target);
    if (name === undefined || !target || !outlivesFunction(target)) return;
    if (!changes.get(name)?.push(node)) changes.set(name, [node]);
  });
  return changes;
});

interface Filling {
  readonly change: ts.Node;
  readonly object: ts.Expression;
  readonly key?: string;
}

/** The places in functions that set keys of an object that outlives the function, by its last name. */
const fillingsIn = weakMemo((source: ts.SourceFile): ReadonlyMap<string, readonly Filling[]> => {
  const fillings = new Map<string, Filling[]>();
  walk(source, (node) => {
    const filling = fillingBy(node);
    const name = filling && lastName(filling.object);
    if (name === undefined || !filling || !outlivesFunction(filling.object)) return;
    if (!fillings.get(name)?.push(filling)) fillings.set(name, [filling]);
  });
  return fillings;
});

function fillingBy(change: ts.Node): Filling | undefined {
  if (ts.isCallExpression(change)) {
    const [object] = change.arguments;
    return object && lastName(change.expression) === "assign" ? { change, object } : undefined;
  }
  const target = ts.isBinaryExpression(change) && changedBy(change);
  if (!target) return undefined;
  if (ts.isElementAccessExpression(target)) return { change, object: target.expression };
  return ts.isPropertyAccessExpression(target)
    ? { change, object: target.expression, key: target.name.text }
    : undefined;
}

/** Whether the target is changed inside a function, other than its own constructor or declarer. */
function outlivesFunction(target: ts.Expression): boolean {
  const owner = ts.findAncestor(target, isFunctionNode);
  if (!owner || ts.isConstructorDeclaration(owner)) return false;
  const isConstructorFunction =
    ts.isFunctionDeclaration(owner) && /^\p{Lu}/u.test(owner.name?.text ?? "");
  let root = unwrap(target);
  while (ts.isPropertyAccessExpression(root)) root = unwrap(root.expression);
  if (!ts.isIdentifier(root)) return !isConstructorFunction;
  const { text } = root;
  const declares = ({ name }: ts.NamedDeclaration): boolean =>
    name !== undefined && ts.isIdentifier(name) && name.text === text;
  for (let at: ts.Node = target; at !== owner; at = at.parent) {
    const statements = ts.isBlock(at) ? at.statements.filter(ts.isVariableStatement) : [];
    if (statements.some(({ declarationList }) => declarationList.declarations.some(declares)))
      return false;
  }
  return !owner.parameters.some(declares);
}
