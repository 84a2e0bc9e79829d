import type { Symbolic } from "../../evaluate/values";
import { unique } from "../../model/collections";
import { and, atomsOf, type Guard, not, satisfiable, tested } from "../../model/guard";
import type { Route, ValueAnswer } from "../../model/task";

/** More cases than this are not told apart. */
const MOST_CASES = 16;

interface Case {
  readonly when: Guard;
  readonly answers: readonly ValueAnswer[];
}

/**
 * The cases of an unknown value that a task's routes tell apart. A node that they lead to finds
 * the same answers in the field that the value was written to.
 */
export function casesOf(written: Symbolic, routes: readonly Route[]): Case[] {
  const whole: Case[] = [{ when: true, answers: [] }];
  let cases = whole;
  for (const { term, test } of unique(routes.flatMap(({ when }) => atomsOf(when)))) {
    const members = membersFrom(written, term as Symbolic);
    if (!members) continue;
    cases = cases
      .flatMap(({ when, answers }) =>
        [true, false].map((passed) => ({
          when: and(when, passed ? tested(term, test) : not(tested(term, test))),
          answers: [...answers, { members, test, passed }],
        })),
      )
      .filter(({ when }) => satisfiable(when));
    if (cases.length > MOST_CASES) return whole;
  }
  return cases;
}

/** `["a", "b"]` where the term is `owner.a.b`. */
function membersFrom(owner: Symbolic, term: Symbolic): string[] | undefined {
  if (term === owner) return [];
  const { base, key } = term.derivation ?? {};
  const outer = base && key !== undefined ? membersFrom(owner, base) : undefined;
  return outer && key !== undefined ? [...outer, key] : undefined;
}
