import { unique } from "../model/collections";
import { and, anyOf, atomsOf, exists, type Guard, not, satisfiable, tested } from "../model/guard";
import type { Term } from "../model/term";

/** The guards that a search needs of one task, in a form that is cheaper to work with. */
export interface Condensed {
  readonly guards: ReadonlyMap<Guard, Guard>;
  readonly finishes: Guard;
}

/** All ways through a task on which the same guards hold. */
interface Outcome {
  readonly when: Guard;
  readonly holding: readonly Guard[];
}

const FEW_TERMS = 3;
const MOST_OUTCOMES = 32;

/**
 * A real node can test a hundred things of its own and still have only five outcomes that matter.
 * Then one term that numbers the outcomes takes the place of the hundred.
 */
export function condense(guards: readonly Guard[], finishes: Guard): Condensed {
  const unchanged = new Map(guards.map((guard) => [guard, guard]));
  const terms = unique(guards.flatMap(atomsOf).map(({ term }) => term)).filter(isOwnCondition);
  if (terms.length === 0) return { guards: unchanged, finishes: exists(finishes, isOwnCondition) };
  const isSimple = terms.length <= FEW_TERMS && atomsOf(finishes).length <= FEW_TERMS;
  const outcomes = isSimple ? undefined : outcomesOf([finishes, ...guards]);
  if (!outcomes) return { guards: unchanged, finishes };
  const outcome: Term = { scope: "task", text: "outcome", fields: [], counts: true };
  const numbered = outcomes.map(({ when, holding }, value) => ({
    holding,
    when: and(exists(when, isOwnCondition), tested(outcome, { kind: "equals", value })),
  }));
  const restate = (guard: Guard): Guard =>
    anyOf(numbered.filter(({ holding }) => holding.includes(guard)).map(({ when }) => when));
  return {
    guards: new Map(guards.map((guard) => [guard, restate(guard)])),
    finishes: restate(finishes),
  };
}

/** Each guard as a condition of its own, which allows all that the task can do and more. */
export function loosen(guards: readonly Guard[], finishes: Guard): Condensed {
  const draw = (): Guard => tested({ scope: "task", text: "", fields: [] });
  return { guards: new Map(guards.map((guard) => [guard, draw()])), finishes: finishes !== false };
}

function outcomesOf(guards: readonly Guard[]): Outcome[] | undefined {
  let outcomes: Outcome[] = [{ when: true, holding: [] }];
  for (const guard of guards) {
    outcomes = outcomes
      .flatMap(({ when, holding }) => [
        { when: and(when, guard), holding: [...holding, guard] },
        { when: and(when, not(guard)), holding },
      ])
      .filter(({ when }) => satisfiable(when));
    if (outcomes.length > MOST_OUTCOMES) return undefined;
  }
  return outcomes.filter(({ holding }) => holding.length > 0);
}

/** What a payload holds is drawn for each task too, but is no branch that the task takes. */
function isOwnCondition({ scope, holds, copies }: Term): boolean {
  return scope === "task" && holds === undefined && !copies;
}
