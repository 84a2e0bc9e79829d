import { and, decisionsOf, exists, type Guard, isLargerThan } from "../model/guard";
import { firstOf } from "./choice";
import type { Interpreter } from "./interpreter";
import { LIMITS } from "./limits";
import type { Value } from "./values";

/** Tests of a task's own data in one condition. They matter far less than tests of the state. */
const OWN_TESTS = 12;

export function isIntricate(guard: Guard): boolean {
  if (!isLargerThan(guard, OWN_TESTS)) return false;
  const decisions = decisionsOf(guard, LIMITS.conditionSize + 1);
  return (
    decisions.length > LIMITS.conditionSize ||
    decisions.filter(({ atom }) => atom.term.scope === "task").length > OWN_TESTS
  );
}

/** An intricate condition as what it needs of the state, and chance for the rest. */
export function loosen(run: Interpreter, guard: Guard): Guard {
  return isIntricate(guard) ? and(neededOfState(guard), run.guess()) : guard;
}

export function neededOfState(guard: Guard): Guard {
  const needed = exists(guard, ({ scope }) => scope === "task");
  return isIntricate(needed) || needed;
}

/** Where they are intricate, the same options picked by what they need of the state and otherwise by chance. */
export function outline(run: Interpreter, value: Value): Value {
  if (value.kind !== "choice" || !value.options.some(({ when }) => isIntricate(when))) return value;
  const needs = value.options.map((option) => ({ ...option, when: neededOfState(option.when) }));
  const last = needs.at(-1)?.value ?? value;
  return firstOf(
    [
      ...needs.slice(0, -1).map((option) => ({ ...option, when: and(option.when, run.guess()) })),
      ...needs.toReversed(),
    ],
    last,
  );
}
