import { and, type Guard, not, or, tested } from "../../model/guard";

import { callBack, callMethod } from "../calls";
import { booleanOf, either, firstOf } from "../choice";
import type { Interpreter } from "../interpreter";
import { LIMITS } from "../limits";
import {
  anyItem,
  anyPresent,
  exactValues,
  forEachItem,
  itemAt,
  itemsOf,
  lengthOf,
  listOf,
  namedLists,
  narrowItems,
  newList,
} from "../lists";
import { getMember, setMember } from "../members";
import { Builtin, builtin, lookUp } from "../natives";
import { objectOf, putEntry } from "../objects";
import { applyOperator, equality, truthiness } from "../operators";
import { numberOf, positionsIn } from "../positions";
import { presentAlternatives } from "../shape";
import { sourceOf } from "../syntax";
import { somePresent } from "../tallies";
import { afterManyTurns } from "../totals";
import { inOtherTurns } from "../turns";
import { asPosition, derive, derivedTerm, shapeOfUnknown } from "../unknowns";
import {
  argument,
  type Birth,
  type Call,
  certain,
  type Item,
  type ListValue,
  Native,
  type ObjectValue,
  type Option,
  primitive,
  type Single,
  UNDEFINED,
  type Value,
} from "../values";
import { filtered, forEach, mapItems, passing, searched } from "./array-callbacks";
import {
  atIndex,
  insert,
  itemsGiven,
  replaceItems,
  sorted,
  splice,
  takeOut,
} from "./array-changes";
import { slice } from "./array-slices";
import { collectionMethod } from "./collections";
import { builtinMutators } from "./mutators";
import { pureText } from "./unknown-methods";

export type ListMethod = (list: ListValue, call: Call) => Value;

/** Lists within lists that `flat(Infinity)` opens. */
const FLATTENED_DEPTH = 4;

const ARRAY_METHODS: Readonly<Record<string, ListMethod>> = {
  map: (list, call) => newList(call.run, mapItems(list, call)),
  flatMap: (list, call) => newList(call.run, flatten(call.run, mapItems(list, call))),
  flat,
  filter: (list, call) => newList(call.run, filtered(list, call)),
  forEach,
  find,
  findLast: (list, call) => itemAt(call.run, passing(list, call), -1),
  some: (list, call) => booleanOf(anyPresent(call.run, searched(list, call))),
  every: (list, call) => booleanOf(not(anyPresent(call.run, searched(list, call, not)))),
  includes: (list, call) =>
    call.run.lazy(() => booleanOf(anyPresent(call.run, equalTo(list, call)))),
  indexOf: (list, call) => positionOf(call.run, list, equalTo(list, call)),
  lastIndexOf: (list, call) => positionOf(call.run, list, equalTo(list, call).toReversed()),
  findIndex: (list, call) => positionOf(call.run, list, searched(list, call)),
  findLastIndex: (list, call) => positionOf(call.run, list, passing(list, call).toReversed()),
  reduce,
  reduceRight: (list, call) => reduce({ ...list, items: list.items.toReversed() }, call),
  concat: (list, call) =>
    newList(call.run, [...list.items, ...flatten(call.run, itemsGiven(call), true)]),
  slice,
  at: (list, call) =>
    atIndex(call, (index) => itemAt(call.run, list.items, index)) ?? anyItem(call.run, list.items),
  join,
  values: (list, { run }) => newList(run, [...list.items]),
  keys: (list, call) =>
    newList(
      call.run,
      indexed(call.run, list, (index) => index),
    ),
  entries: (list, call) =>
    newList(
      call.run,
      indexed(call.run, list, (index, value) => listOf(call.run, [index, value])),
    ),
  toSorted: (list, call) => newList(call.run, sorted(list, call)),
  toReversed: (list, { run }) => newList(run, list.items.toReversed()),
  toSpliced: (list, call) => changedCopy(list, call, (copy) => splice(copy, call)),
  with: (list, call) =>
    changedCopy(list, call, (copy) =>
      setMember(call.run, copy, argument(call, 0), { value: argument(call, 1) }, call.node),
    ),
  toArray: (list) => list,
  next: advance,
  throw: (_, call) => call.run.throw(argument(call, 0)),
  sort: (list, call) => replaceItems(call.run, list, sorted(list, call)),
  reverse: (list, { run }) => replaceItems(run, list, list.items.toReversed()),
  fill: (list, call) =>
    replaceItems(
      call.run,
      list,
      list.items.map(({ when, twice }) => ({ value: argument(call, 0), when, twice })),
    ),
  push: (list, call) => insert(list, call, list.items.length),
  unshift: (list, call) => insert(list, call, 0),
  pop: (list, call) => takeEnd(list, call, -1),
  shift: (list, call) => takeEnd(list, call, 0),
  splice,
};

export function listMember(run: Interpreter, list: ListValue, key: string): Value | undefined {
  if (key === (list.collection === "array" ? "length" : "size")) return lengthOf(run, list.items);
  const method = list.collection === "array" ? arrayMethod(key) : collectionMethod(key);
  if (!method) return undefined;
  return builtin((call) => {
    if (builtinMutators.has(key)) list.onChange?.(call.node);
    return method(list, call);
  });
}

export function arrayMethod(name: string): ListMethod | undefined {
  return lookUp(ARRAY_METHODS, name);
}

/** Its methods work on whatever `call` or `apply` gives them. */
class ArrayPrototype extends Native {
  override member(key: string): Value {
    return builtin((call) =>
      call.run.each(call.self ?? UNDEFINED, (self) => callMethod(self, primitive(key), call)),
    );
  }
}

export function arrayClass(): Builtin {
  const make = (call: Call): Value =>
    newList(
      call.run,
      call.args.length === 1 ? slots(call.run, argument(call, 0)) : itemsGiven(call),
    );
  return new Builtin({
    call: make,
    construct: make,
    recognises: (value) => value.kind === "list" && value.collection === "array",
    members: {
      from,
      fromAsync: from,
      prototype: new ArrayPrototype(),
      of: (call) => newList(call.run, itemsGiven(call)),
      isArray: (call) => booleanOf(call.run.where(argument(call, 0), isArray)),
    },
  });
}

function isArray(value: Single): Guard {
  if (value.kind !== "unknown") return value.kind === "list" && value.collection === "array";
  const kinds = presentAlternatives(shapeOfUnknown(value)).map(({ kind }) => kind);
  if (kinds.every((kind) => kind === "literal" || kind === "string")) return false;
  return kinds.every((kind) => kind === "list")
    ? tested(value.term)
    : tested(derive(value, " is an array").term);
}

function from(call: Call): Value {
  const { run } = call;
  const source = argument(call, 0);
  const isSized = run.single(source)?.kind === "object";
  const list = newList(
    run,
    isSized ? slots(run, getMember(run, source, "length")) : [...itemsOf(run, source)],
  );
  return call.args.length > 1
    ? newList(run, mapItems(list, { ...call, args: call.args.slice(1) }))
    : list;
}

/** The empty places of an array of the given length. */
function slots(run: Interpreter, length: Value): Item[] {
  const known = run.single(length);
  if (known?.kind === "primitive" && Number(known.value) <= LIMITS.size) {
    return Array.from({ length: Number(known.value) }, () => certain(UNDEFINED));
  }
  const above = (count: number): Guard =>
    truthiness(run, applyOperator(run, ">", length, primitive(count)));
  return [{ value: UNDEFINED, when: above(0), twice: above(1) }];
}

/** One search in a copy of a list of the state, such as a reversed one, finds the same in each task. */
function find(list: ListValue, call: Call): Value {
  const { run, node } = call;
  const found = searched(list, call);
  const whole = list.items.length === 1 ? list.items[0]?.whole : undefined;
  const test = whole?.term.scope === "state" ? pureText(call) : undefined;
  if (whole && test !== undefined) {
    const shown = `.filter(${test})`;
    const operation = `${shown} ${sourceOf(node).fileName} ${node.pos}`;
    namedLists.set(found, {
      ...whole,
      term: derivedTerm({ base: whole.term, operation, others: [], shown }),
    });
  }
  return itemAt(run, found, 0);
}

function takeEnd(list: ListValue, call: Call, index: 0 | -1): Value {
  const named = namedLists.has(list.items) ? itemAt(call.run, list.items, index) : undefined;
  const [taken] = takeOut(list, call, index, 1);
  return named ?? taken?.value ?? UNDEFINED;
}

function changedCopy(
  { items }: ListValue,
  { run }: Call,
  change: (copy: ListValue) => void,
): Value {
  const copy = newList(run, [...items]);
  change(copy);
  return copy;
}

/** An iterator is taken as the list of what it has left to give. */
function advance(list: ListValue, call: Call): Value {
  const { run } = call;
  const isDone = not(anyPresent(run, list.items));
  const value = either(isDone, list.returned ?? UNDEFINED, itemAt(run, list.items, 0));
  takeOut(list, call, 0, 1);
  return objectOf(run, { value, done: booleanOf(isDone) });
}

function flat(list: ListValue, call: Call): Value {
  const depth = Math.min(atIndex(call, (given) => given) ?? 1, FLATTENED_DEPTH);
  let { items } = list;
  for (let level = 0; level < depth; level++) items = flatten(call.run, items);
  return newList(call.run, [...items]);
}

function equalTo(list: ListValue, call: Call): Item[] {
  const matches = (item: Item): Guard => equality(call.run, item.value, argument(call, 0));
  return list.items.flatMap((item) => narrowItems([item], matches(item)));
}

function positionOf(run: Interpreter, list: ListValue, found: readonly Item[]): Value {
  const positions = positionsIn(list.items);
  const exact = exactValues(run, list.items);
  const options: Option[] = found.map((match) => {
    const { value } = match;
    const counts = positions?.[list.items.findIndex((item) => item.value === value)];
    return {
      when: somePresent(run, match),
      value: exact
        ? primitive(exact.indexOf(value))
        : counts
          ? numberOf(counts)
          : asPosition(run.unknown()),
    };
  });
  return firstOf(options, primitive(-1));
}

/** An unknown is spread when it is a list by its type; without a type, only if `unknownIsList`. */
function flatten(run: Interpreter, items: readonly Item[], unknownIsList = false): Item[] {
  const isSpread = (value: Single): boolean =>
    value.kind === "list" ||
    (value.kind === "unknown" &&
      presentAlternatives(shapeOfUnknown(value)).some(
        ({ kind }) => kind === "list" || (unknownIsList && kind === "any"),
      ));
  return items.flatMap((outer) => {
    const options = run.options(outer.value);
    if (!options.some(({ value }) => isSpread(value))) return outer;
    return options.flatMap(({ when, value }) =>
      narrowItems(
        isSpread(value) ? itemsOf(run, value) : [certain(value)],
        and(when, outer.when),
      ).map((inner) => ({
        ...inner,
        twice: or(inner.twice, and(inner.when, outer.twice)),
      })),
    );
  });
}

function reduce(list: ListValue, call: Call): Value {
  const { run } = call;
  const hasStart = call.args.length > 1;
  const [first] = list.items;
  const birth = run.birth();
  let total = hasStart ? argument(call, 1) : (first?.value ?? UNDEFINED);
  forEachItem(
    run,
    hasStart || first?.twice !== false ? list.items : list.items.slice(1),
    ({ value, twice }, index) => {
      const next = callBack(argument(call, 0), call, total, value, index, list);
      if (twice !== false && next.kind === "object") keepKeysOfOtherTurns(run, next, birth);
      total = either(
        run.pathSince(birth),
        twice === false ? next : afterManyTurns(run, next, total),
        total,
      );
    },
  );
  return total;
}

/** A total that each turn copies has the keys that any turn added. */
function keepKeysOfOtherTurns(run: Interpreter, total: ObjectValue, birth: Birth): void {
  if (total.birth.serial < (run.repetition?.since ?? 0)) return;
  for (const [key, entries] of total.properties) {
    for (const entry of entries)
      inOtherTurns(run, birth, entry.when, (when) => putEntry(total, key, { ...entry, when }));
  }
}

function join(list: ListValue, call: Call): Value {
  const { run } = call;
  const { items } = list;
  return run.lazy(() => {
    const parts = exactValues(run, items);
    if (!parts) return run.unknown(undefined, () => ({ kind: "string" }));
    const separator = call.args[0] ?? primitive(",");
    const separated = parts.flatMap((part, index) => (index > 0 ? [separator, part] : [part]));
    return separated.reduce(
      (text, part) => run.force(applyOperator(run, "+", text, part)),
      primitive(""),
    );
  });
}

function indexed(
  run: Interpreter,
  list: ListValue,
  view: (index: Value, value: Value) => Value,
): Item[] {
  const items: Item[] = [];
  forEachItem(run, list.items, ({ value, when, twice }, index) =>
    items.push({ value: view(index, value), when, twice }),
  );
  return items;
}
