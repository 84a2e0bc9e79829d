import { and, type Guard, or } from "../model/guard";
import { type Carried, forgetCounters } from "./carried";
import { identityOf } from "./choice";
import { unknownIndex } from "./indices";
import type { Interpreter } from "./interpreter";
import { anotherItem, repeated } from "./lists";
import type { Binding } from "./scope";
import type { Item, ListValue, Value } from "./values";

/** Where one turn steers the next, the first is evaluated apart from the others. */
export function forAllTurns(
  run: Interpreter,
  item: Item,
  body: (item: Item, index: Value) => void,
  carried: readonly Carried[],
): void {
  const repeat = (twice: Guard): void =>
    run.repeat(twice, () => body(item, unknownIndex(run, twice)));
  if (carried.length === 0) return repeat(item.twice);
  const turn = (): void => body({ ...item, value: anotherItem(run, item.value) }, run.unknown());
  const before = carried.map(({ binding: { value } }) =>
    value.kind === "list" ? value.items.length : 0,
  );
  const added = additionsBy(run, turn);
  const isSifting =
    item.value.kind === "unknown" &&
    carried.every((variable, index) => recordsConstants(run, variable, before[index]));
  const [only, other] = carried;
  const limit = !run.repetition && added.size > 0 && !other && !only?.isSearched && only?.binding;
  const states = limit ? statesOf(run, limit) : [];
  run.under(item.twice, () => {
    // A counter that goes on could set something off after many more turns.
    const fillsUp =
      limit &&
      excludesEachOther(run, added, additionsBy(run, turn)) &&
      statesOf(run, limit).every((state) => states.includes(state));
    if (fillsUp) run.under(run.chance(), turn);
    forgetCounters(
      run,
      carried.map(({ binding }) => binding),
    );
    if (fillsUp) return;
    if (limit) forgetLength(run, limit, added);
    if (!isSifting) return repeat(and(item.twice, run.chance()));
    // Three turns show all that turns can do twice, and each name gets through only once.
    turn();
    run.under(run.chance(), turn);
  });
}

/** A list that gains an item in turn after turn can reach any length. */
function forgetLength(run: Interpreter, binding: Binding, added: Map<ListValue, Guard>): void {
  const isLong = and(run.fullPath, run.chance());
  for (const { value: list } of run.options(binding.value)) {
    if (list.kind !== "list" || !added.has(list)) continue;
    const last = list.items.length - 1;
    list.items = list.items.map((item, index) => (index === last ? repeated(item, isLong) : item));
  }
}

/** The constants that the variable can hold. A list counts as one, since its growth is watched. */
function statesOf(run: Interpreter, { value }: Binding): unknown[] {
  return run
    .options(value)
    .map((option) => (option.value.kind === "list" ? "list" : identityOf(option.value)));
}

/** The lists from before the turn that it adds to, and when. */
function additionsBy(run: Interpreter, turn: () => void): Map<ListValue, Guard> {
  const { additions: outer } = run;
  const { serial } = run.birth();
  const additions = (run.additions = new Map<ListValue, Guard>());
  try {
    turn();
  } finally {
    run.additions = outer;
  }
  for (const [list, when] of additions) outer?.set(list, or(outer.get(list) ?? false, when));
  return new Map([...additions].filter(([list]) => list.birth.serial < serial));
}

/** Whether a turn that adds to a list keeps the next from doing so, as under a limit of one. */
function excludesEachOther(
  run: Interpreter,
  first: Map<ListValue, Guard>,
  second: Map<ListValue, Guard>,
): boolean {
  return [...first].every(([list, when]) => !run.can(and(when, second.get(list) ?? false)));
}

/** Whether it is a list of the names that were seen, to which the turn has added. */
function recordsConstants(
  run: Interpreter,
  { binding: { value }, isSearched }: Carried,
  before = 0,
): boolean {
  if (!isSearched || value.kind !== "list" || value.items.length <= before) return false;
  return value.items.every((item) =>
    run.options(item.value).every((option) => option.value.kind === "primitive"),
  );
}
