import ts from "typescript";
import { and, anyOf, type Guard, not, or, tested } from "../model/guard";
import { replaceItems } from "./builtins/array-changes";
import { sliceBetween } from "./builtins/array-slices";
import { functionMember } from "./builtins/functions";
import { listMember } from "./builtins/arrays";
import { promiseMember } from "./builtins/promises";
import { stringMember } from "./builtins/strings";
import { objectMethod } from "./builtins/objects";
import { callOnUnknown } from "./builtins/unknown-methods";
import { callValue } from "./calls";
import { either, firstOf, identityOf } from "./choice";
import { classMember, findMethod, findSetter, inheritedMember, staticsOf } from "./classes";
import { assignInPlace, currentMember } from "./in-place";
import type { Interpreter } from "./interpreter";
import { anyItem, exactValues, inserted, itemAt } from "./lists";
import {
  keyOptions,
  newObject,
  ownValue,
  presence,
  putComputed,
  putEntry,
  removeKey,
} from "./objects";
import { applyOperator, equality } from "./operators";
import { lazyShape, memberShape } from "./shape";
import { declaredName, excerpt } from "./syntax";
import { keepForLaterTurns } from "./totals";
import { inOtherTurns } from "./turns";
import { DATA, derive, equalsLiteral, shapeOfUnknown, unknownMember } from "./unknowns";
import {
  certain,
  type Entry,
  isNullish,
  type ListValue,
  type ObjectValue,
  primitive,
  type Single,
  UNDEFINED,
  type Unknown,
  type Value,
} from "./values";
import { readShared } from "./volatility";

/** `owner.key`. `node` is the key in the code. */
export function getMember(run: Interpreter, owner: Value, key: string, node?: ts.Node): Value {
  return run.each(owner, (single) => memberOfSingle(run, single, key, node));
}

/** `owner[key]`. An unknown key picks among the known ones by its value. */
export function getComputed(run: Interpreter, owner: Value, key: Value, node?: ts.Node): Value {
  const back = distanceFromEnd(node);
  if (back !== undefined && run.options(owner).every(({ value }) => value.kind === "list"))
    return run.each(owner, (one) => (one.kind === "list" ? itemAt(run, one.items, -back) : one));
  return run.each(key, (name) => {
    if (name.kind === "primitive") return getMember(run, owner, String(name.value), node);
    const unknownKey = name.kind === "unknown" ? name : run.unknown();
    return run.each(owner, (single) =>
      memberByUnknownKey(run, withOwnKeys(run, single), unknownKey, node),
    );
  });
}

/** The `n` of the key in `list[list.length - n]`, which picks one item however long the list is. */
function distanceFromEnd(key: ts.Node | undefined): number | undefined {
  if (!key || !ts.isBinaryExpression(key) || !ts.isElementAccessExpression(key.parent))
    return undefined;
  const { left, operatorToken, right, parent } = key;
  const isOwnLength = excerpt(left, 200) === `${excerpt(parent.expression, 200)}.length`;
  const isBack = operatorToken.kind === ts.SyntaxKind.MinusToken && ts.isNumericLiteral(right);
  return isOwnLength && isBack && Number(right.text) > 0 ? Number(right.text) : undefined;
}

/** `owner[key] = entry.value`. */
export function setMember(
  run: Interpreter,
  owner: Value,
  key: Value,
  entry: Omit<Entry, "when">,
  assignment: ts.Node,
): void {
  run.each(owner, (target) => {
    const name = run.single(key);
    if (target.kind === "list") setItem(run, target, name, entry.value, assignment);
    if (target.kind === "unknown") assignInPlace(run, target, name, entry.value);
    const inner = (target.kind === "object" && target.base) || target;
    if (inner.kind === "native" && name?.kind === "primitive")
      inner.assign?.(String(name.value), entry.value, run, entry.expression ?? assignment);
    const object =
      target.kind === "class" || target.kind === "closure"
        ? staticsOf(run, target)
        : target.kind === "native" && target.isOpen
          ? (target.assigned ??= newObject(run))
          : target;
    if (object.kind !== "object") return UNDEFINED;
    const setter = name?.kind === "primitive" && findSetter(run, object, String(name.value));
    if (setter)
      return callValue(setter, { run, node: assignment, args: [entry.value], self: object });
    if (name?.kind === "primitive") object.onAssign?.(String(name.value), assignment);
    object.onChange?.(assignment);
    keepForLaterTurns(run, entry.value, object.birth);
    const when = run.pathSince(object.birth);
    putComputed(run, object, key, { ...entry, when });
    for (const option of run.repetition ? keyOptions(run, key) : []) {
      const { key: known } = option;
      if (typeof known !== "string") continue;
      inOtherTurns(run, object.birth, and(when, option.when), (further) =>
        putEntry(object, known, { ...entry, when: further }),
      );
    }
    return UNDEFINED;
  });
}

/** `delete owner[key]`. */
export function removeMember(run: Interpreter, owner: Value, key: Value): void {
  run.each(owner, (object) => {
    if (object.kind === "unknown") assignInPlace(run, object, run.single(key), UNDEFINED);
    if (object.kind !== "object") return UNDEFINED;
    for (const { when, key: name } of keyOptions(run, key)) {
      if (typeof name === "string") removeKey(object, name, and(when, run.pathSince(object.birth)));
    }
    return UNDEFINED;
  });
}

/** `key in owner`. */
export function hasMember(run: Interpreter, owner: Value, key: Value): Guard {
  return run.where(owner, (given) =>
    run.where(key, (name) => {
      const object = withOwnKeys(run, given);
      if (object.kind === "unknown" && name.kind === "primitive") {
        return not(equality(run, currentMember(run, object, String(name.value)), UNDEFINED));
      }
      if (object.kind !== "object") return run.chance();
      const elsewhere = hasUnlistedKey(run, object, name);
      if (name.kind === "primitive")
        return or(presence(object.properties.get(String(name.value))), elsewhere);
      if (name.kind !== "unknown") return false;
      const matches = [...object.properties].map(([known, entries]) =>
        and(namesKey(name, known), presence(entries)),
      );
      return or(anyOf(matches), elsewhere);
    }),
  );
}

/** A module or a library's value as the object of its keys. */
function withOwnKeys(run: Interpreter, value: Single): Single {
  return (value.kind === "native" && value.own?.(run)) || value;
}

function hasUnlistedKey(run: Interpreter, object: ObjectValue, name: Single): Guard {
  const { class: type, base, prototype, open, birth } = object;
  if (type && name.kind === "primitive" && findMethod(run, type, String(name.value))) return true;
  const mayGrow = type !== undefined && (name.kind !== "primitive" || run.isShared(birth));
  return (open.length > 0 || mayGrow || (base ?? prototype) !== undefined) && run.chance();
}

function memberOfSingle(
  run: Interpreter,
  owner: Single,
  key: string,
  node: ts.Node | undefined,
): Value {
  switch (owner.kind) {
    case "object":
      return objectMember(run, owner, key, node);
    case "unknown":
      run.mayThrow();
      return currentMember(run, owner, key);
    case "list":
      if (/^-\d+$/.test(key)) return UNDEFINED;
      return /^\d+$/.test(key)
        ? itemAt(run, owner.items, Number(key))
        : (listMember(run, owner, key) ?? promiseMember(owner, key) ?? unmodelled(run, node));
    case "primitive":
      return (
        promiseMember(owner, key) ?? (isNullish(owner) ? UNDEFINED : stringMember(run, owner, key))
      );
    case "class":
      return classMember(run, owner, key, node);
    case "closure":
      return (
        (owner.statics?.properties.has(key)
          ? undefined
          : (functionMember(owner, key) ?? promiseMember(owner, key))) ??
        getMember(run, staticsOf(run, owner), key, node)
      );
    case "native":
      return ownValue(
        run,
        owner.assigned?.properties.get(key) ?? [],
        () =>
          owner.member?.(key, run, node) ??
          (owner.call && functionMember(owner, key)) ??
          promiseMember(owner, key) ??
          unmodelled(run, node),
      );
  }
}

function objectMember(
  run: Interpreter,
  owner: ObjectValue,
  key: string,
  node: ts.Node | undefined,
): Value {
  const absent = (): Value =>
    inheritedMember(run, owner, key, node) ??
    objectMethod(run, owner, key) ??
    promiseMember(owner, key) ??
    openMember(run, owner, key);
  const entries = owner.properties.get(key);
  if (!entries) return absent();
  for (const { source, when } of entries) {
    if (node && source?.onRead && (entries.length === 1 || run.can(when))) source.onRead(key, node);
  }
  const value = ownValue(run, entries, absent);
  if (node && entries[0]?.getter) return callValue(value, { run, node, args: [], self: owner });
  return run.isShared(owner.birth) ? readShared(run, value, key, node, owner) : value;
}

function openMember(run: Interpreter, owner: ObjectValue, key: string): Value {
  const parts = owner.open.filter(({ without }) => !without?.includes(key));
  const exported = parts.flatMap(({ when, exported: find }) => {
    const value = find?.(key);
    return value ? { when, value } : [];
  });
  const options = parts.map(({ when, source, value }) =>
    value
      ? { when: and(when, namesKey(source, key)), value }
      : { when, value: unknownMember(source, key) },
  );
  return firstOf(
    [...options, ...exported].toReversed(),
    isFilledElsewhere(run, owner) ? run.unknown() : UNDEFINED,
  );
}

/** A shared object that starts empty is there to be filled, perhaps by code that is not followed. */
function isFilledElsewhere(run: Interpreter, owner: ObjectValue): boolean {
  const isVariable =
    owner.origin !== undefined &&
    !ts.isParameter(owner.origin.parent) &&
    declaredName(owner.origin) !== undefined;
  return owner.properties.size === 0 && !owner.class && run.isShared(owner.birth) && isVariable;
}

function memberByUnknownKey(
  run: Interpreter,
  owner: Single,
  key: Unknown,
  node: ts.Node | undefined,
): Value {
  if (owner.kind === "list") {
    const exact = exactValues(run, owner.items);
    if (!exact) return anyItem(run, owner.items);
    return firstOf(
      exact.map((value, index) => ({ when: equalsLiteral(key, index), value })),
      UNDEFINED,
    );
  }
  if (owner.kind === "unknown") {
    const last = run.single(applyOperator(run, "-", unknownMember(owner, "length"), primitive(1)));
    if (node && last && identityOf(last) === key.term)
      return callOnUnknown(owner, "at", { run, node, args: [primitive(-1)] });
    return derive(
      owner,
      "[]",
      [key],
      lazyShape(() => memberShape(shapeOfUnknown(owner), "")),
    );
  }
  if (owner.kind !== "object") return isNullish(owner) ? UNDEFINED : run.unknown();
  const options = [...owner.properties].map(([name, entries]) => ({
    when: namesKey(key, name),
    value: ownValue(run, entries),
  }));
  const [part] = owner.open;
  const isOpen = part !== undefined || owner.class !== undefined || isFilledElsewhere(run, owner);
  const other = isOpen ? run.unknown(part?.source.cause ?? DATA) : UNDEFINED;
  return firstOf(options, part?.value ? either(run.chance(), part.value, other) : other);
}

/** Keys are strings, but `table[1]` and `table[true]` find them too. */
export function namesKey(key: Unknown, name: string): Guard {
  if (name === "true" || name === "false")
    return name === "true" ? tested(key.term) : not(tested(key.term));
  return equalsLiteral(key, /^\d+$/.test(name) ? Number(name) : name);
}

function setItem(
  run: Interpreter,
  list: ListValue,
  index: Single | undefined,
  value: Value,
  assignment: ts.Node,
): void {
  list.onChange?.(assignment);
  const when = run.pathSince(list.birth);
  const position = index?.kind === "primitive" ? index.value : undefined;
  if (position === "length") {
    replaceItems(run, list, sliceBetween(run, list.items, primitive(0), value));
    return;
  }
  const old = typeof position === "number" ? list.items[position] : undefined;
  list.items = old
    ? list.items.with(Number(position), { ...old, value: either(when, value, old.value) })
    : [...list.items, ...inserted(run, list, [certain(value)])];
}

function unmodelled(run: Interpreter, node: ts.Node | undefined): Unknown {
  const reason = node ? `\`${excerpt(node)}\` is not followed` : DATA.reason;
  return run.unknown({ kind: "data", reason, node });
}
