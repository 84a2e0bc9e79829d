import { anyOf } from "../model/guard";
import { choose } from "./choice";
import type { Interpreter } from "./interpreter";
import { itemsOf, newList, repeated } from "./lists";
import { copyOf } from "./objects";
import { type Option, UNDEFINED, type Value } from "./values";

/** Options of one variable that are kept apart. Names always are, since they decide routes. */
const SEPARATE_OPTIONS = 6;

/** Keeps a variable that is assigned under many conditions from growing with each. */
export function widen(run: Interpreter, value: Value): Value {
  if (value.kind !== "choice" || value.options.length <= SEPARATE_OPTIONS) return value;
  const merge = (
    options: readonly Option[],
    isAlike: (value: Value) => boolean,
    combine: (all: Value) => Value,
  ): readonly Option[] => {
    const alike = options.filter((option) => isAlike(option.value));
    if (alike.length <= SEPARATE_OPTIONS) return options;
    const merged = run.within(run.activity, () => combine(choose(alike)), run.repetition);
    return [
      ...options.filter((option) => !isAlike(option.value)),
      { when: anyOf(alike.map(({ when }) => when)), value: merged },
    ];
  };
  let options = merge(
    value.options,
    (held) => held.kind === "object" && !held.class,
    (all) => copyOf(run, all),
  );
  options = merge(
    options,
    (held) => held.kind === "list" && held.collection === "array",
    (all) => newList(run, itemsOf(run, all)),
  );
  options = merge(options, isNumber, () => run.unknown(undefined, () => ({ kind: "number" })));
  options = merge(
    options,
    (held) => held.kind === "unknown" && held.cause.kind === "data",
    (all) => ({ ...run.unknown(), parts: [all] }),
  );
  return options === value.options ? value : choose(options);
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
