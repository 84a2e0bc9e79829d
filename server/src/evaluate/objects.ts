import type ts from "typescript";
import { and, anyOf, type Guard, not, or } from "../model/guard";
import { callValue } from "./calls";
import { choose, either } from "./choice";
import { assignedKeys, currentMember } from "./in-place";
import type { Interpreter } from "./interpreter";
import { enumerate, isDefined, shapeOfUnknown, unknownMember } from "./unknowns";
import { isNullishShape, alternativesOf, presentAlternatives } from "./shape";
import {
  type Entry,
  type ObjectValue,
  type OpenPart,
  type Single,
  UNDEFINED,
  type Unknown,
  type Value,
} from "./values";

export function newObject(run: Interpreter, origin?: ts.Node): ObjectValue {
  return { kind: "object", properties: new Map(), open: [], birth: run.birth(), origin };
}

export function objectOf(
  run: Interpreter,
  members: Readonly<Record<string, Value>>,
  origin?: ts.Node,
): ObjectValue {
  const object = newObject(run, origin);
  for (const [key, value] of Object.entries(members)) putEntry(object, key, { when: true, value });
  return object;
}

/** Sets a key where `entry.when` holds and leaves it as it was elsewhere. */
export function putEntry(object: ObjectValue, key: string, entry: Entry): void {
  if (entry.when === false) return;
  const earlier = object.properties.get(key);
  if (!earlier) object.properties.set(key, [entry]);
  else if (entry.when === true) object.properties.set(key, [{ ...entry, replaces: earlier[0] }]);
  else object.properties.set(key, [...narrow(earlier, not(entry.when)), entry]);
}

/** Sets a key that may be one of several, or not known at all. */
export function putComputed(run: Interpreter, object: ObjectValue, key: Value, entry: Entry): void {
  const options = keyOptions(run, key);
  for (const option of options) {
    // A table that misses has usually covered every key that the code can ask for.
    if (option.key === "undefined" && options.length > 1) continue;
    const when = and(entry.when, option.when);
    if (typeof option.key === "string") putEntry(object, option.key, { ...entry, when });
    else object.open.push({ when, source: option.key, node: entry.key, value: entry.value });
  }
}

export function removeKey(object: ObjectValue, key: string, when: Guard): void {
  const left = narrow(object.properties.get(key) ?? [], not(when));
  if (left.length > 0) object.properties.set(key, left);
  else object.properties.delete(key);
  if (when !== true) return;
  object.open.forEach((part, index) => {
    object.open[index] = { ...part, without: [...(part.without ?? []), key] };
  });
}

export function keyOptions(run: Interpreter, key: Value): { when: Guard; key: string | Unknown }[] {
  const listed = run.each(key, (single) =>
    single.kind === "unknown" ? enumerate(single) : single,
  );
  return run.options(listed).map(({ when, value }) => {
    if (value.kind === "primitive") return { when, key: String(value.value) };
    return { when, key: value.kind === "unknown" ? value : run.unknown() };
  });
}

/** `{ ...source }`, into `target`, where `when` holds. */
export function spreadInto(
  run: Interpreter,
  target: ObjectValue,
  source: Value,
  via: ts.Node | undefined,
  when: Guard = true,
): void {
  // The options exclude each other, so their entries for one key go in together.
  const incoming = new Map<string, Entry[]>();
  for (const option of run.options(source)) {
    const holds = and(when, option.when);
    const object = asObject(run, option.value, via);
    if (!object) continue;
    for (const [key, entries] of object.properties) {
      const copies = narrow(entries, holds).map((entry) => copied(run, entry, object, via));
      incoming.set(key, mergeEntries(incoming.get(key) ?? [], copies));
    }
    for (const part of openPartsOf(run, object)) {
      const open = { ...part, when: and(holds, part.when) };
      if (!part.value && !part.exported) letOverride(run, target, part.source, open.when);
      target.open.push(open);
    }
  }
  for (const [key, entries] of incoming) {
    const [only] = entries;
    if (!only) continue;
    const earlier = target.properties.get(key) ?? [];
    if (entries.length === 1) putEntry(target, key, only);
    else target.properties.set(key, [...narrow(earlier, not(presence(entries))), ...entries]);
  }
}

/** The keys of the object that are not known. */
export function openPartsOf(
  run: Interpreter,
  { open, filledElsewhere }: ObjectValue,
): readonly OpenPart[] {
  return filledElsewhere
    ? [...open, { when: true, source: run.unknown(filledElsewhere), node: filledElsewhere.node }]
    : open;
}

/** A copy holds what a getter gives, and no getter. */
function copied(
  run: Interpreter,
  entry: Entry,
  self: ObjectValue,
  via: ts.Node | undefined,
): Entry {
  const { getter, value, expression: node } = entry;
  if (!getter || !node) return entry.via ? entry : { ...entry, via };
  return {
    ...entry,
    via,
    getter: false,
    value: run.lazy(() => callValue(value, { run, node, args: [], self })),
  };
}

/** A fresh object with the own keys of whatever the value can be. */
/** An object with these keys, and with whatever else `rest` has. */
export function objectWithRest(
  run: Interpreter,
  known: Readonly<Record<string, Value>>,
  rest: Unknown,
): ObjectValue {
  const object = objectOf(run, known);
  object.open.push({ when: true, source: rest, node: undefined });
  return object;
}

export function copyOf(run: Interpreter, value: Value, via?: ts.Node): ObjectValue {
  const copy = newObject(run, via);
  spreadInto(run, copy, value, via);
  return copy;
}

export function presence(entries: readonly Entry[] | undefined): Guard {
  return anyOf((entries ?? []).map(({ when }) => when));
}

/** The value of an own key, and `absent()` where the key is not there. */
export function ownValue(
  run: Interpreter,
  entries: readonly Entry[],
  absent: () => Value = () => UNDEFINED,
): Value {
  const [first] = entries;
  if (!first) return absent();
  if (entries.length === 1 && (first.when === true || first.source?.total)) return first.value;
  const missing = not(presence(entries));
  if (!run.can(missing)) return choose(entries);
  const total = entries.find((entry) => entry.source?.total);
  return choose([...entries, { when: missing, value: total?.value ?? absent() }]);
}

function asObject(
  run: Interpreter,
  value: Single,
  node: ts.Node | undefined,
): ObjectValue | undefined {
  if (value.kind === "object") return value;
  if (value.kind === "native") return value.own?.(run);
  if (value.kind !== "unknown") return undefined;
  const object = membersByType(run, value, node);
  for (const key of assignedKeys(run, value))
    putEntry(object, key, { when: true, value: currentMember(run, value, key), via: node });
  return object;
}

function membersByType(run: Interpreter, value: Unknown, node: ts.Node | undefined): ObjectValue {
  const object = newObject(run, node);
  const [shape, other] = presentAlternatives(shapeOfUnknown(value));
  // A type is trusted to list the keys only of data that the project itself shapes.
  const isListed =
    shape?.kind === "object" &&
    !other &&
    !shape.rest &&
    (shape.enforced ?? value.term.fields.length > 0);
  if (!isListed) {
    object.open.push({ when: true, source: value, node });
    return object;
  }
  for (const [key, member] of shape.members) {
    const held = unknownMember(value, key);
    const when = alternativesOf(member()).some(isNullishShape) ? isDefined(held) : true;
    putEntry(object, key, { when, value: held, via: node });
  }
  return object;
}

/** `{ a: 1, ...unknown }` certainly has `a`, but it may not be 1. */
function letOverride(run: Interpreter, target: ObjectValue, source: Unknown, when: Guard): void {
  for (const [key, entries] of target.properties) {
    const overriding = unknownMember(source, key);
    const overridden = entries.map((entry) => ({
      ...entry,
      value: run.lazy(() => either(and(when, isDefined(overriding)), overriding, entry.value)),
    }));
    target.properties.set(key, overridden);
  }
}

function narrow(entries: readonly Entry[], when: Guard): readonly Entry[] {
  if (when === true) return entries;
  return entries
    .map((entry) => ({ ...entry, when: and(entry.when, when) }))
    .filter((entry) => entry.when !== false);
}

/** Joins copies of one entry, or `update = { ...update, key }` would double at every `if`. */
function mergeEntries(entries: Entry[], more: readonly Entry[]): Entry[] {
  for (const entry of more) {
    const index = entries.findIndex(({ value, key }) => value === entry.value && key === entry.key);
    const same = entries[index];
    if (same) entries[index] = { ...same, when: or(same.when, entry.when) };
    else entries.push(entry);
  }
  return entries;
}
