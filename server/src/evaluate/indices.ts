import {
  type Atom,
  atomsOf,
  compatible,
  type Guard,
  not,
  satisfiable,
  substitute,
} from "../model/guard";
import type { Interpreter } from "./interpreter";
import { newTerm } from "./unknowns";
import type { Symbolic, Unknown } from "./values";

/** A test that only one turn of a loop, or one item of a set, can answer in this way. */
interface Pin {
  readonly term: Symbolic;
  /** Equal for tests that pick the same one. */
  readonly picks: unknown;
  readonly answer: boolean;
}

/** The index of a turn of the running loop, which takes two where `turnsTwice` holds. */
export function unknownIndex(run: Interpreter, turnsTwice: Guard): Unknown {
  const index = run.unknown();
  return { ...index, term: newTerm({ ...index.term, distinct: true, counts: true, turnsTwice }) };
}

/** Whether two items can both meet the condition, which is not so for `index === 0`. */
export function canHoldTwice(twice: Guard): boolean {
  const pins = atomsOf(twice).flatMap((atom) => pinOf(atom) ?? []);
  return (
    [...new Set(pins.map(({ term }) => term))].every((term) => {
      const holdsFor = (chosen: Pin | undefined): boolean =>
        satisfiable(
          substitute(twice, (atom) => {
            const pin = pinOf(atom);
            return pin?.term === term
              ? pin.answer === (chosen !== undefined && pin.picks === chosen.picks)
              : undefined;
          }),
        );
      const picked = new Set(
        pins.filter((pin) => pin.term === term && holdsFor(pin)).map(({ picks }) => picks),
      );
      const repeatsInOtherLoop =
        term.turnsTwice !== undefined && compatible(twice, not(term.turnsTwice));
      return holdsFor(undefined) || picked.size > 1 || repeatsInOtherLoop;
    }) && satisfiable(twice)
  );
}

function pinOf({ term: tested, test }: Atom): Pin | undefined {
  const term = tested as Symbolic;
  if (term.derivation?.operation === " === " && test.kind === "truthy") {
    const sides = [term.derivation.base, ...term.derivation.others];
    const [own, fixed] = [
      sides.find(({ distinct }) => distinct),
      sides.find(({ perItem }) => !perItem),
    ];
    return own && fixed && own !== fixed ? { term: own, picks: fixed, answer: true } : undefined;
  }
  if (!term.distinct) return undefined;
  if (test.kind === "equals") return { term, picks: test.value, answer: true };
  const asksForFirst = test.kind === "truthy" || test.value === (test.kind === "below" ? 1 : 0);
  return term.counts && asksForFirst
    ? { term, picks: 0, answer: test.kind === "below" }
    : undefined;
}
