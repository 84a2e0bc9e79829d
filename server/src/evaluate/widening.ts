import { anyOf } from "../model/guard";
import { choose } from "./choice";
import type { Interpreter } from "./interpreter";
import { itemsOf, newList, repeated } from "./lists";
import { copyOf } from "./objects";
import { UNDEFINED, type Value } from "./values";

/** Options of one variable that are kept apart. Names always are, since they decide routes. */
const SEPARATE_OPTIONS = 6;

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
  const twice = run.repetition?.twice ?? false;
  return run.after([value], () =>
    run.each(value, (single) => {
      if (isNumber(single)) return run.unknown();
      if (single.kind !== "list" || before === UNDEFINED) return single;
      const old = new Set(itemsOf(run, before).map((item) => item.value));
      const items = single.items.map((item) =>
        old.has(item.value) ? item : repeated(item, twice),
      );
      return newList(run, items, single.collection);
    }),
  );
}

function isNumber(value: Value): boolean {
  return value.kind === "primitive" && typeof value.value === "number";
}
