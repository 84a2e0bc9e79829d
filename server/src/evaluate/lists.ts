import { and, anyOf, type Guard, or, satisfiable, tested } from "../model/guard";
import type { Carried } from "./carried";
import { either, firstOf, identityOf } from "./choice";
import type { Interpreter } from "./interpreter";
import { LIMITS } from "./limits";
import { loosen } from "./outline";
import { itemsBetween, numberOf, positionsIn } from "./positions";
import { itemShape, lazyShape, type LazyShape } from "./shape";
import { forAllTurns } from "./steered-turns";
import { differsByItem, somePresent, tallyOf, tallyOfTurns } from "./tallies";
import { outlivedLoop } from "./turns";
import { DATA, derive, lengthAbove, likeIt, newTerm, shapeOfUnknown } from "./unknowns";
import {
  certain,
  type Item,
  type ListValue,
  type Option,
  primitive,
  type Single,
  type Symbolic,
  UNDEFINED,
  type Unknown,
  type Value,
} from "./values";

export function newList(
  run: Interpreter,
  items: Item[],
  collection: ListValue["collection"] = "array",
): ListValue {
  const kept =
    items.length > LIMITS.size
      ? anyNumberOf(run, run.giveUp("the length of a list", undefined))
      : items;
  return { kind: "list", collection, items: kept, birth: run.birth() };
}

export function listOf(run: Interpreter, values: readonly Value[]): ListValue {
  return newList(run, values.map(certain));
}

/** What iterating over the value gives. An unknown is a list of any length. */
export function itemsOf(run: Interpreter, value: Value): Item[] {
  const options = run.options(value);
  const [first] = options;
  if (first && options.length === 1) return itemsOfSingle(run, first.value);
  // Lists that grew from one another share items, which must not be counted once for each.
  const merged: Item[] = [];
  const places = new Map<Value, number[]>();
  for (const option of options) {
    const used = new Map<Value, number>();
    for (const item of narrowItems(itemsOfSingle(run, option.value), option.when)) {
      const nth = used.get(item.value) ?? 0;
      used.set(item.value, nth + 1);
      const known = places.get(item.value) ?? [];
      const place = (known[nth] ??= merged.length);
      places.set(item.value, known);
      const same = merged[place];
      merged[place] = same
        ? { ...same, when: or(same.when, item.when), twice: or(same.twice, item.twice) }
        : item;
    }
  }
  return merged;
}

export function narrowItems(items: readonly Item[], when: Guard): Item[] {
  if (when === true) return [...items];
  return items
    .map((item) => ({ ...item, when: and(item.when, when), twice: and(item.twice, when) }))
    .filter((item) => item.when !== false);
}

/** One item that stands for all those of an unknown list. */
export function anyNumberOf(
  run: Interpreter,
  list: Unknown,
  distinct = false,
  shape?: LazyShape,
): Item[] {
  const { scope } = run.unknown().term;
  const term = newTerm({
    scope,
    text: `${list.term.text}[…]`,
    perItem: true,
    distinct,
    itemOf: list.term,
  });
  const value: Unknown = {
    kind: "unknown",
    term,
    cause: list.cause,
    shape: shape ?? lazyShape(() => itemShape(shapeOfUnknown(list))),
    from: { owner: list, args: [] },
  };
  const when = list.isNeverEmpty === true || lengthAbove(list, 0);
  return [{ value, when, twice: !list.hasOneAtMost && lengthAbove(list, 1), whole: list }];
}

/** What one loop finds out about an item, as by returning at it, must not bind the next loop. */
export function drawnAnew(item: Item): Item {
  const { value, twice } = item;
  if (twice === false || value.kind !== "unknown" || !value.term.perItem || differsByItem(twice))
    return item;
  return { ...item, value: likeIt(value, {}) };
}

/** Runs `body` for each item, once for an item that repeats.  */
export function forEachItem(
  run: Interpreter,
  items: readonly Item[],
  body: (item: Item, index: Value) => void,
  carried: () => Carried[] = () => [],
): void {
  let counted = true;
  const indexAt = (position: number): Value =>
    run.lazy(() => {
      const counts = positionsIn(items.slice(0, position))?.at(-1);
      return counts ? numberOf(counts) : run.unknown();
    });
  for (const [position, item] of items.entries()) {
    if (run.path === false) return;
    if (run.exhausted) return void run.giveUp("evaluation steps", undefined);
    if (item.twice === false) {
      run.under(item.when, () => body(item, counted ? primitive(position) : indexAt(position)));
    } else {
      run.under(item.when, () => forAllTurns(run, item, body, carried()));
    }
    counted &&= item.twice === false && run.must(item.when);
  }
}

/** A single one of the items that a value stands for. */
export function anotherItem(run: Interpreter, value: Value): Value {
  return value.kind === "unknown"
    ? likeIt(value, { perItem: run.repetition !== undefined })
    : value;
}

/** The items that an insertion made here adds to the list. */
export function inserted(run: Interpreter, list: ListValue, items: readonly Item[]): Item[] {
  const { repetition } = run;
  const added = narrowItems(items, loosen(run, run.pathSince(list.birth)));
  run.additions?.set(
    list,
    anyOf([run.additions.get(list) ?? false, ...added.map(({ when }) => when)]),
  );
  const loop = outlivedLoop(run, list.birth);
  if (!repetition || !loop) return added;
  const repeats = added.map((item) => repeated(item, repetition.twice));
  // What is followed by `break` or `return` is added only once.
  loop.onEnd.push((goesOn) => {
    list.items = list.items.map((item) => {
      const index = repeats.indexOf(item);
      if (index < 0) return item;
      return satisfiable(and(item.when, goesOn))
        ? { ...item, ...tallyOfTurns(run, item)?.occurs }
        : (added[index] ?? item);
    });
  });
  return repeats;
}

export function repeated(item: Item, twice: Guard): Item {
  return { ...item, twice: or(item.twice, and(item.when, twice)) };
}

/** The values, if the list is exactly these here. */
export function exactValues(run: Interpreter, items: readonly Item[]): Value[] | undefined {
  const present = items.filter(({ when }) => when === true || run.can(when));
  const isExact = present.every(({ when, twice }) => twice === false && run.must(when));
  return isExact ? present.map(({ value }) => value) : undefined;
}

/** Items that are the same in every task of a step, with the unknown list that stands for them. */
export const namedLists = new WeakMap<readonly Item[], Unknown>();

export function itemAt(run: Interpreter, items: readonly Item[], index: number): Value {
  const named = namedLists.get(items);
  if (named && (index === 0 || index === -1)) {
    const item = derive(
      named,
      `.at(${index})`,
      [],
      lazyShape(() => itemShape(shapeOfUnknown(named))),
    );
    return either(anyPresent(run, items), item, UNDEFINED);
  }
  if (index < 0) return itemAt(run, items.toReversed(), -index - 1);
  if (items.some(({ isShuffled }) => isShuffled)) return anyItem(run, items);
  if (index === 0) return firstItem(run, items);
  const exact = exactValues(run, items.slice(0, index + 1));
  if (exact && (exact.length > index || items.length <= index + 1))
    return exact[index] ?? UNDEFINED;
  const candidates = itemsBetween(items, index, index + 1);
  if (candidates) return firstOf(candidates, UNDEFINED);
  const [only, other] = items;
  if (only?.value.kind === "unknown" && !other && only.twice !== false)
    return either(tallyOf(run, only)?.many ?? only.twice, anotherItem(run, only.value), UNDEFINED);
  return exactValues(run, items)?.[index] ?? anyItem(run, items);
}

/** Where the item that was evaluated is not there, another that it stands for may be. */
function firstItem(run: Interpreter, items: readonly Item[]): Value {
  const options = items.flatMap((item): Option[] => {
    const when = tallyOf(run, item)?.some;
    return when === undefined ? [item] : [item, { when, value: anotherItem(run, item.value) }];
  });
  return firstOf(options, UNDEFINED);
}

export function anyItem(run: Interpreter, items: readonly Item[]): Value {
  const last = items.length - 1;
  const options = items.map(({ when, value }, index) => ({
    when: index === last ? when : and(when, run.chance()),
    value,
  }));
  return firstOf(options, firstOf(items, UNDEFINED));
}

/** The length, as a choice where some items are in doubt. */
export function lengthOf(run: Interpreter, items: readonly Item[]): Value {
  const exact = exactValues(run, items);
  if (exact) return primitive(exact.length);
  return run.lazy(() => {
    const [only, other] = items;
    const counted = only && !other && lengthTestedBy(only);
    if (counted) return counted;
    const counts = positionsIn(items)?.at(-1);
    if (counts) return numberOf(counts);
    const tallies = items.map((item) => tallyOf(run, item));
    const repeats = anyOf(items.map(({ twice }, index) => tallies[index]?.many ?? twice));
    // `atLeast[n]` is when more than `n` items are there.
    const atLeast: Guard[] = [];
    for (const item of items) {
      const when = somePresent(run, item);
      for (let count = Math.min(atLeast.length, COUNTED_EXACTLY); count >= 0; count--) {
        atLeast[count] = or(atLeast[count] ?? false, and(when, atLeast[count - 1] ?? true));
      }
    }
    const many = (other ? undefined : tallies[0]?.count) ?? twoOrMore(run);
    const options = atLeast.map((when, count) => ({
      when,
      value: count < COUNTED_EXACTLY ? primitive(count + 1) : many,
    }));
    return firstOf([{ when: repeats, value: many }, ...options.toReversed()], primitive(0));
  });
}

function twoOrMore(run: Interpreter): Value {
  const count = run.unknown();
  return either(tested(count.term, { kind: "above", value: 2 }), count, primitive(2));
}

/** The length of an unknown list, where the item is there exactly as often as that list is long. */
function lengthTestedBy({ when, twice }: Item): Unknown | undefined {
  if (typeof when === "boolean" || !when.atom.term.counts) return undefined;
  const term = when.atom.term as Symbolic;
  const above = (value: number): Guard => tested(term, { kind: "above", value });
  return when === above(0) && twice === above(1)
    ? { kind: "unknown", term, cause: DATA }
    : undefined;
}

/** Lengths above this are unknown where some items are in doubt. */
const COUNTED_EXACTLY = 4;

/** Drops later copies of an item, as a set does. */
export function withoutRepeats(run: Interpreter, items: readonly Item[]): Item[] {
  const seen = new Map<unknown, Item>();
  for (const item of items.flatMap((given) => byConstant(run, given))) {
    const value = run.single(item.value) ?? item.value;
    const same = seen.get(identityOf(value));
    if (same) seen.set(identityOf(value), { ...same, when: or(same.when, item.when) });
    else if (value.kind !== "unknown") seen.set(identityOf(value), item);
    else if (item.twice === false) seen.set(value.term, item);
    else
      seen.set(value.term, {
        ...item,
        value: likeIt(value, { distinct: true }),
      });
  }
  return [...seen.values()];
}

/** One item for each constant that this one can be, however often it repeats. */
function byConstant(run: Interpreter, item: Item): Item[] {
  const options = run.options(item.value);
  if (!options.every(({ value }) => value.kind === "primitive")) return [item];
  return options.flatMap(({ when, value }) =>
    narrowItems([{ ...item, value, whole: undefined }], when).map((part) => onceIfAny(run, part)),
  );
}

/** The item as a set or a map keeps it: once, if it was there at all. */
export function onceIfAny(run: Interpreter, item: Item): Item {
  return { ...item, when: somePresent(run, item), twice: false };
}

function itemsOfSingle(run: Interpreter, value: Single): Item[] {
  if (value.kind === "list") return value.items;
  if (value.kind === "unknown") return anyNumberOf(run, value);
  if (value.kind !== "primitive") return anyNumberOf(run, run.unknown());
  return typeof value.value === "string"
    ? Array.from(value.value, (character) => certain(primitive(character)))
    : [];
}

export function anyPresent(run: Interpreter, items: readonly Item[]): Guard {
  return anyOf(items.map((item) => somePresent(run, item)));
}

/** What a generator returns at its end. Any other value is its own result. */
export function returnedBy(run: Interpreter, value: Value): Value {
  return run.each(value, (single) => (single.kind === "list" && single.returned) || single);
}
