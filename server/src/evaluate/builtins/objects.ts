import { and, or } from "../../model/guard";
import { callBack } from "../calls";
import { booleanOf } from "../choice";
import { staticsOf } from "../classes";
import { changeInPlace } from "../in-place";
import type { Interpreter } from "../interpreter";
import {
  anyNumberOf,
  anyPresent,
  forEachItem,
  itemAt,
  itemsOf,
  listOf,
  narrowItems,
  newList,
} from "../lists";
import { getMember, hasMember, setMember } from "../members";
import { Builtin, builtin } from "../natives";
import {
  copyOf,
  keyOptions,
  newObject,
  ownValue,
  presence,
  putComputed,
  spreadInto,
} from "../objects";
import { equality } from "../operators";
import { lazyShape, memberShape } from "../shape";
import { argumentsOf, valueBeside } from "../syntax";
import { forAnyItem } from "../tallies";
import { derive, likeIt, shapeOfUnknown } from "../unknowns";
import {
  argument,
  type Call,
  type Entry,
  type Item,
  type ObjectValue,
  type OpenPart,
  primitive,
  type Unknown,
  type Value,
} from "../values";
import { itemsGiven } from "./array-changes";
import { byKey } from "./collections";
import { globalValue } from "./globals";
import { defineProperty, describe, inheriting, prototypeOf, typeTag } from "./reflection";

type View = (key: Value, value: Value) => Value;

/** The entry that a pair of `Object.entries` came from, so that `fromEntries` can keep its source. */
const pairedEntries = new WeakMap<Value, Entry>();

export function objectClass(): Builtin {
  const same = (call: Call): Value => argument(call, 0);
  const view =
    (show: (call: Call) => View) =>
    (call: Call): Value =>
      newList(call.run, entriesOf(call.run, argument(call, 0), show(call)));
  const hasOwn = (call: Call): Value =>
    booleanOf(hasMember(call.run, argument(call, 0), argument(call, 1)));
  return new Builtin({
    recognises: (value) => value.kind !== "primitive",
    members: {
      assign,
      fromEntries,
      defineProperty,
      groupBy,
      hasOwn,
      freeze: same,
      seal: same,
      preventExtensions: same,
      is: (call) => booleanOf(equality(call.run, argument(call, 0), argument(call, 1))),
      create: (call) => inheriting(call, argument(call, 0)),
      getPrototypeOf: (call) => prototypeOf(call.run, argument(call, 0)),
      getOwnPropertyDescriptor: describe,
      getOwnPropertyNames: ownKeys,
      keys: ownKeys,
      values: view(() => (_, value) => value),
      entries: view(
        ({ run }) =>
          (key, value) =>
            listOf(run, [key, value]),
      ),
      prototype: new Builtin({
        members: {
          hasOwnProperty: new Builtin({ members: { call: hasOwn } }),
          toString: new Builtin({ members: { call: typeTag } }),
        },
      }),
    },
  });
}

export function ownKeys(call: Call): Value {
  return newList(
    call.run,
    entriesOf(call.run, argument(call, 0), (key) => key),
  );
}

export function objectMethod(run: Interpreter, owner: ObjectValue, key: string): Value | undefined {
  if (key === "constructor") return globalValue(run, "Object");
  return key === "hasOwnProperty"
    ? builtin((call) => booleanOf(hasMember(call.run, owner, argument(call, 0))))
    : undefined;
}

/** One item for each own key. */
export function entriesOf(run: Interpreter, value: Value, view: View): Item[] {
  const single = run.single(value);
  if (single?.kind === "list")
    return single.items.map((item, index) => ({
      ...item,
      value: view(primitive(String(index)), item.value),
    }));
  const object = copyOf(run, value);
  const known = [...object.properties].map(([key, entries]) => {
    const [entry] = entries;
    const name = primitive(key, entry?.key);
    if (entry) pairedEntries.set(name, entry);
    return { value: view(name, ownValue(run, entries)), when: presence(entries), twice: false };
  });
  return [...known, ...object.open.flatMap((part) => openEntries(run, part, view))];
}

function openEntries(run: Interpreter, { source, when, value }: OpenPart, view: View): Item[] {
  if (value && !source.term.perItem) return [{ value: view(source, value), when, twice: false }];
  if (value) {
    const key = likeIt(source, { distinct: true });
    const further = and(forAnyItem(when), run.chance());
    return [{ value: view(key, value), when: or(when, further), twice: further }];
  }
  const keys = anyNumberOf(run, derive(source, " keys"), true, () => ({ kind: "string" }));
  const held = run.unknown(
    source.cause,
    lazyShape(() => memberShape(shapeOfUnknown(source), "")),
  );
  return narrowItems(keys, when).map((key) => ({
    value: view(key.value, held),
    when: key.when,
    twice: key.twice,
  }));
}

function assign(call: Call): Value {
  const { run, node } = call;
  const sources = itemsGiven(call).slice(1);
  return run.each(argument(call, 0), (first) => {
    const owner =
      first.kind === "closure" || first.kind === "class" ? staticsOf(run, first) : first;
    if (owner.kind === "native") for (const source of sources) assignEach(call, owner, source);
    if (owner.kind !== "object" && owner.kind !== "unknown") return first;
    const target = owner.kind === "object" ? owner : copyOf(run, owner, node);
    sources.forEach(({ value, when }, index) => {
      const source = copyOf(run, value, argumentsOf(node)[index + 1] ?? node);
      for (const key of source.properties.keys()) target.onAssign?.(key, node);
      spreadInto(run, target, source, node, and(when, run.pathSince(target.birth)));
    });
    if (first.kind === "unknown") changeInPlace(run, first);
    return first.kind === "unknown" ? target : first;
  });
}

function assignEach({ run, node }: Call, target: Value, source: Item): void {
  for (const [key, entries] of copyOf(run, source.value, node).properties) {
    for (const entry of entries)
      run.under(and(source.when, entry.when), () =>
        setMember(run, target, primitive(key), entry, node),
      );
  }
}

export function groupBy(call: Call): Value {
  const { run, node } = call;
  const groups = new Map<string | Unknown, Item[]>();
  forEachItem(run, itemsOf(run, argument(call, 0)), (item, index) => {
    const label = callBack(argument(call, 1), call, item.value, index);
    for (const { when, key } of keyOptions(run, label))
      groups.set(key, [
        ...(groups.get(key) ?? []),
        ...narrowItems([{ ...item, whole: undefined }], when),
      ]);
  });
  const object = newObject(run, node);
  for (const [key, items] of groups) {
    const entry = { when: anyPresent(run, items), value: newList(run, items) };
    putComputed(run, object, typeof key === "string" ? primitive(key) : key, entry);
  }
  return object;
}

function fromEntries(call: Call): Value {
  const { run, node } = call;
  const object = newObject(run, node);
  for (const item of itemsOf(run, argument(call, 0)).flatMap((pair) => byKey(run, pair))) {
    for (const { when, value: pair } of run.options(item.value)) {
      const [key, value] = [0, 1].map((index) =>
        pair.kind === "list" ? itemAt(run, pair.items, index) : getMember(run, pair, String(index)),
      );
      if (!key || !value) continue;
      const original = pairedEntries.get(key);
      const origin = key.kind === "primitive" ? key.origin : undefined;
      const kept =
        original?.value === value
          ? { ...original, via: original.via ?? node }
          : { key: origin ?? node, expression: valueBeside(origin) };
      putComputed(run, object, key, { ...kept, when: and(item.when, when), value });
    }
  }
  return object;
}
