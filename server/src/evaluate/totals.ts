/** A loop of unknown length is evaluated for one turn. These make what it builds up stand for many. */
import { choose } from "./choice";
import type { Interpreter } from "./interpreter";
import { itemsOf, newList, repeated } from "./lists";
import { getMember } from "./members";
import { outlivedLoop } from "./turns";
import { type Birth, type ListValue, UNDEFINED, type Value } from "./values";
import { isNumber } from "./widening";

/** Containers within a total in which lists and numbers are seen to grow. */
const DEPTH = 2;

/** What a value carried from turn to turn is after any number of turns, given one turn. */
export function afterManyTurns(run: Interpreter, value: Value, before: Value): Value {
  return run.after([value], () =>
    run.each(value, (single) => (isNumber(single) ? run.unknown() : grown(run, single, before, 0))),
  );
}

/** An empty list that a turn puts into an older container is there for the later turns to fill. */
export function keepForLaterTurns(run: Interpreter, value: Value, owner: Birth): void {
  if (!outlivedLoop(run, owner)) return;
  const parts = value.kind === "object" ? [...value.properties.values()].flat() : [{ value }];
  for (const { value: list } of parts) {
    if (list.kind === "list" && list.items.length === 0 && list.birth.serial > owner.serial)
      Object.assign(list, { birth: { ...list.birth, serial: owner.serial } });
  }
}

/** A list that a turn makes from the last one gains its new items in every turn. */
export function grown(run: Interpreter, value: Value, before: Value, depth: number): Value {
  if (!run.repetition || value === before || depth > DEPTH) return value;
  if (value.kind === "choice")
    return choose(
      value.options.map((option) => ({
        ...option,
        value: grown(run, option.value, before, depth),
      })),
    );
  if (value.kind !== "list" && value.kind !== "object") return value;
  if (before === UNDEFINED && depth === 0) return value;
  const isNew = value.birth.serial >= run.repetition.since;
  if (value.kind === "list")
    return isNew || depth === 0 ? grownList(run, value, before, depth) : value;
  if (!isNew) return value;
  for (const [key, entries] of value.properties)
    value.properties.set(
      key,
      entries.map((entry) => grownPart(run, entry, before, key, depth)),
    );
  value.open.forEach((part, index) => {
    if (part.value)
      value.open[index] = { ...part, value: grown(run, part.value, UNDEFINED, depth + 1) };
  });
  return value;
}

function grownList(run: Interpreter, list: ListValue, before: Value, depth: number): Value {
  if (list.literal === "plain" && list.birth.serial >= (run.repetition?.since ?? 0))
    return newList(
      run,
      list.items.map((item, index) => grownPart(run, item, before, String(index), depth)),
    );
  // Only a spread shows that a key which is not there yet is built on, as in `[...(all[key] ?? []), item]`.
  if (before === UNDEFINED && list.literal !== "spreading") return list;
  const old = new Set(itemsOf(run, before).map((item) => item.value));
  const twice = run.repetition?.twice ?? false;
  return newList(
    run,
    list.items.map((item) => (old.has(item.value) ? item : repeated(item, twice))),
    list.collection,
  );
}

function grownPart<Part extends { readonly value: Value }>(
  run: Interpreter,
  part: Part,
  whole: Value,
  key: string,
  depth: number,
): Part {
  if (part.value.kind === "unknown" || part.value.kind === "closure") return part;
  const before =
    whole.kind === "lazy" || whole.kind === "unknown" ? UNDEFINED : getMember(run, whole, key);
  const isCount = isNumber(before) && part.value !== before;
  return {
    ...part,
    value: isCount
      ? afterManyTurns(run, part.value, before)
      : grown(run, part.value, before, depth + 1),
  };
}
