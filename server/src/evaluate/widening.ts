import { anyOf } from "../model/guard";
import { choose } from "./choice";
import type { Interpreter } from "./interpreter";
import { itemsOf, newList } from "./lists";
import { copyOf } from "./objects";
import type { Value } from "./values";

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

export function isNumber(value: Value): boolean {
  return value.kind === "primitive" && typeof value.value === "number";
}
