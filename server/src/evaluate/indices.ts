import {
  and,
  type Atom,
  atomsOf,
  compatible,
  type Guard,
  not,
  satisfiable,
  substitute,
  tested,
} from "../model/guard";
import type { Interpreter } from "./interpreter";
import { newTerm } from "./unknowns";
import type { Item, Symbolic, Unknown, Value } from "./values";

/** A test that only one turn of a loop, or one item of a set, can answer in this way. */
interface Pin {
  /** Equal for tests that pick the same one. */
  readonly picks: unknown;
  readonly answer: boolean;
}

/** The index of a turn of the running loop, which takes two where `turnsTwice` holds. */
export function unknownIndex(run: Interpreter, turnsTwice: Guard): Unknown {
  const index = run.unknown();
  return { ...index, term: newTerm({ ...index.term, distinct: true, counts: true, turnsTwice }) };
}

/** The item of a list in which no two have the same key. */
export function uniqueBy(run: Interpreter, item: Item, key: Value): Item {
  const held = item.twice === false ? undefined : run.single(key);
  if (held?.kind !== "unknown" || !held.term.perItem) return item;
  const fact = newTerm({ ...run.unknown().term, perItem: true, uniqueKey: held.term });
  return { ...item, twice: and(item.twice, tested(fact)) };
}

/** Whether two items can both meet the condition, which is not so for `index === 0`. */
export function canHoldTwice(twice: Guard): boolean {
  const terms = atomsOf(twice).flatMap(({ term }) => sidesOf(term as Symbolic));
  return (
    satisfiable(twice) &&
    [...new Set(terms)].every((term) => {
      if (term.uniqueKey)
        return compatible(twice, not(tested(term))) || fitsTwo(twice, term.uniqueKey);
      const repeatsInOtherLoop =
        term.turnsTwice !== undefined && compatible(twice, not(term.turnsTwice));
      return !term.distinct || repeatsInOtherLoop || fitsTwo(twice, term);
    })
  );
}

/** Whether the condition can hold for two values of the term. */
function fitsTwo(condition: Guard, term: Symbolic): boolean {
  const holdsFor = (chosen: Pin | undefined): boolean =>
    satisfiable(
      substitute(condition, (atom) => {
        const pin = pinOf(atom, term);
        return pin && pin.answer === (chosen !== undefined && pin.picks === chosen.picks);
      }),
    );
  if (holdsFor(undefined)) return true;
  const pins = atomsOf(condition).flatMap((atom) => pinOf(atom, term) ?? []);
  return new Set(pins.filter(holdsFor).map(({ picks }) => picks)).size > 1;
}

function pinOf({ term, test }: Atom, subject: Symbolic): Pin | undefined {
  if (term !== subject) {
    const sides = sidesOf(term as Symbolic);
    const fixed = sides.find((side) => side !== subject && !side.perItem);
    return fixed && sides.includes(subject) ? { picks: fixed, answer: true } : undefined;
  }
  if (test.kind === "equals") return { picks: test.value, answer: true };
  const asksForFirst = test.kind === "truthy" || test.value === (test.kind === "below" ? 1 : 0);
  return term.counts && asksForFirst ? { picks: 0, answer: test.kind === "below" } : undefined;
}

/** Both sides of a comparison, and any other term itself. */
function sidesOf(term: Symbolic): Symbolic[] {
  const { derivation } = term;
  return derivation?.operation === " === " ? [derivation.base, ...derivation.others] : [term];
}
