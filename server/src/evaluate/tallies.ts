import {
  and,
  type Atom,
  atomsOf,
  type Decision,
  exists,
  given,
  type Guard,
  isLargerThan,
  or,
  substitute,
  tested,
} from "../model/guard";
import type { Term } from "../model/term";
import type { Interpreter } from "./interpreter";
import { DATA, derivedTerm } from "./unknowns";
import type { Item, Symbolic, Unknown } from "./values";

/**
 * How many items of an unknown list pass a test. The list is evaluated for one item, which says
 * little of the others: two tests that exclude each other can each be passed by some item.
 */
export interface Tally {
  /** When at least one passes, and when at least two do. */
  readonly some: Guard;
  readonly many: Guard;
  /** Their number, where `many` holds. */
  readonly count: Unknown;
  /** The item, there only as often as the tally says. */
  readonly occurs: Occurs;
}

type Occurs = Pick<Item, "when" | "twice">;

/** A test with more parts than this is not compared with those of other tasks. */
const COMPARED_TESTS = 6;

const tallies = new WeakMap<Decision, Tally & { readonly of: Guard }>();

/** Nothing where the item does not repeat, or is there whatever it is. `shown` is the test as written. */
export function tallyOf(run: Interpreter, item: Occurs, shown = "…"): Tally | undefined {
  return tallyBy(run, item, (test) => (run.repetition ? undefined : passingItems(test, shown)));
}

/** How many turns of a loop have an effect. The turn that was evaluated has had it, so it counts. */
export function tallyOfTurns(run: Interpreter, effect: Occurs): Tally | undefined {
  return tallyBy(run, effect, () => undefined);
}

function tallyBy(
  run: Interpreter,
  { when, twice }: Occurs,
  name: (test: Guard) => Symbolic | undefined,
): Tally | undefined {
  if (typeof twice === "boolean" || !differsByItem(twice)) return undefined;
  const known = tallies.get(twice);
  if (known && (known.of === when || known.occurs.when === when)) return known;
  const possible = forAnyItem(when);
  const named = name(given(when, possible));
  const term = lengthTerm(named ?? run.unknown().term);
  const above = (value: number): Guard => tested(term, { kind: "above", value });
  const many = and(forAnyItem(twice), above(1));
  const tally = {
    of: when,
    some: named ? and(possible, above(0)) : or(when, many),
    many,
    count: { kind: "unknown", term, cause: DATA } as const,
    occurs: { when: named ? and(when, above(0)) : when, twice: and(twice, above(1)) },
  };
  for (const key of [twice, tally.occurs.twice])
    if (typeof key !== "boolean") tallies.set(key, tally);
  return tally;
}

/** Where any item passes the test that the evaluated one does, if other tasks can ask the same. */
export function whereSomePasses(when: Guard): Guard | undefined {
  const possible = forAnyItem(when);
  const passing = passingItems(given(when, possible), "…");
  return passing && and(possible, tested(lengthTerm(passing), { kind: "above", value: 0 }));
}

function lengthTerm(base: Symbolic): Symbolic {
  return derivedTerm({ base, operation: ".length", others: [], key: "length" });
}

/** When the item, or any other that it stands for, is there. */
export function somePresent(run: Interpreter, item: Item): Guard {
  return tallyOf(run, item)?.some ?? item.when;
}

export function differsByItem(guard: Guard): boolean {
  return atomsOf(guard).some(({ term }) => isPerItem(term));
}

/** Where some item can make the guard true. */
export function forAnyItem(guard: Guard): Guard {
  return exists(guard, isPerItem);
}

function isPerItem(term: Term): boolean {
  return (term as Symbolic).perItem === true;
}

/** The items of an unknown list that pass. Tests that mean the same give one term, in any task. */
function passingItems(test: Guard, shown: string): Symbolic | undefined {
  if (isLargerThan(test, COMPARED_TESTS)) return undefined;
  const atoms = atomsOf(test);
  const inputs = [...new Set(atoms.flatMap(({ term }) => inputsOf(term as Symbolic)))];
  const [item, ...unrelated] = inputs.filter(isPerItem);
  if (!item?.itemOf || item.distinct || unrelated.length > 0) return undefined;
  const others = inputs.filter((term) => term !== item).toSorted((a, b) => a.id - b.id);
  const nameOf = (term: Symbolic): unknown => {
    if (!term.perItem || !term.derivation) return others.indexOf(term);
    const { base, operation, others: operands } = term.derivation;
    return [operation, ...[base, ...operands].map(nameOf)];
  };
  const parts = atoms
    .map((atom) => ({ atom, name: JSON.stringify([nameOf(atom.term as Symbolic), atom.test]) }))
    .toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const table = truthTable(
    test,
    parts.map(({ atom }) => atom),
  );
  const operation = `${parts.map(({ name }) => name).join()} ${table}`;
  return derivedTerm({ base: item.itemOf, operation, others, shown: `.filter(${shown})` });
}

/** The item and the other terms that a term of one item is computed from. */
function inputsOf(term: Symbolic): Symbolic[] {
  const { perItem, derivation } = term;
  if (!perItem || !derivation) return [term];
  return [derivation.base, ...derivation.others].flatMap(inputsOf);
}

function truthTable(guard: Guard, [first, ...rest]: readonly Atom[]): string {
  if (typeof guard === "boolean") return String(Number(guard));
  const answered = (answer: boolean): string =>
    truthTable(
      substitute(guard, (atom) => (atom === first ? answer : undefined)),
      rest,
    );
  return `(${answered(true)}${answered(false)})`;
}
