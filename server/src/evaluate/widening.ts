import { anyOf } from "../model/guard";
import { choose } from "./choice";
import type { Interpreter } from "./interpreter";
import { itemsOf, newList, repeated } from "./lists";
import { getMember } from "./members";
import { copyOf } from "./objects";
import { UNDEFINED, type Value } from "./values";

/** Options of one variable that are kept apart. Names always are, since they decide routes. */
const SEPARATE_OPTIONS = 6;
/** Containers within a loop's total in which lists are seen to grow. */
const TOTAL_DEPTH = 2;

/** Keeps a variable that is assigned under many conditions from growing with each. */
export function widen(run: Interpreter, value: Value): Value {
  const objects = merge(
    run,
    value,
    (held) => held.kind === "object" && !held.class,
    (all) => copyOf(run, all),
  );
  const lists = merge(
    run,
    objects,
    (held) => held.kind === "list" && held.collection === "array",
    (all) => newList(run, itemsOf(run, all)),
  );
  return widenData(run, lists);
}

/** Merges the many numbers, or unknowns, that a value can be. */
export function widenData(run: Interpreter, value: Value): Value {
  const numbers = merge(run, value, isNumber, () =>
    run.unknown(undefined, () => ({ kind: "number" })),
  );
  const isData = (held: Value): boolean =>
    held.kind === "unknown" && (held.cause.kind === "data" || held.cause.kind === "package");
  return merge(run, numbers, isData, (all) => ({ ...run.unknown(), parts: [all] }));
}

function merge(
  run: Interpreter,
  value: Value,
  isAlike: (value: Value) => boolean,
  combine: (all: Value) => Value,
): Value {
  if (value.kind !== "choice") return value;
  const alike = value.options.filter((option) => isAlike(option.value));
  if (alike.length <= SEPARATE_OPTIONS) return value;
  const merged = run.within(run.activity, () => combine(choose(alike)), run.repetition);
  const others = value.options.filter((option) => !isAlike(option.value));
  return choose([...others, { when: anyOf(alike.map(({ when }) => when)), value: merged }]);
}

/** What a value carried from turn to turn is after any number of turns, given one turn. */
export function afterManyTurns(run: Interpreter, value: Value, before: Value): Value {
  return run.after([value], () =>
    run.each(value, (single) => (isNumber(single) ? run.unknown() : grown(run, single, before, 0))),
  );
}

/** A list that a turn makes from the last one gains its new items in every turn, also as part of a total. */
function grown(run: Interpreter, value: Value, before: Value, depth: number): Value {
  const { repetition } = run;
  if (!repetition || before === UNDEFINED || value === before || depth > TOTAL_DEPTH) return value;
  if (value.kind === "choice")
    return choose(
      value.options.map((option) => ({
        ...option,
        value: grown(run, option.value, before, depth),
      })),
    );
  if (value.kind !== "list" && value.kind !== "object") return value;
  const isNew = value.birth.serial >= repetition.since;
  const part = <Part extends { readonly value: Value }>(held: Part, key: string): Part =>
    ["list", "object", "choice"].includes(held.value.kind)
      ? { ...held, value: grown(run, held.value, getMember(run, before, key), depth + 1) }
      : held;
  if (value.kind === "object") {
    for (const [key, entries] of isNew ? value.properties : [])
      value.properties.set(
        key,
        entries.map((entry) => part(entry, key)),
      );
    return value;
  }
  if (!isNew && depth > 0) return value;
  if (isNew && value.isWrittenOut)
    return newList(
      run,
      value.items.map((item, index) => part(item, String(index))),
    );
  const old = new Set(itemsOf(run, before).map((item) => item.value));
  const items = value.items.map((item) =>
    old.has(item.value) ? item : repeated(item, repetition.twice),
  );
  return newList(run, items, value.collection);
}

function isNumber(value: Value): boolean {
  return value.kind === "primitive" && typeof value.value === "number";
}
