import {
  allOf,
  and,
  anyOf,
  exists,
  type Guard,
  GuardTooLarge,
  implies,
  satisfiable,
} from "../model/guard";

/** Whether two conditions of one task can hold together. */
export function canBoth(left: Guard, right: Guard): boolean {
  return withinBudget(() => satisfiable(and(left, right)), true);
}

/** The same for two tasks of one step, which share the state and nothing else. */
export function canBothInStep(left: Guard, right: Guard): boolean {
  const shared = (guard: Guard): Guard => exists(guard, ({ scope }) => scope === "task");
  return withinBudget(() => canBoth(shared(left), shared(right)), true);
}

/** Whether one of `cases` holds whenever all that is `given` does. */
export function surelyOne(given: readonly Guard[], cases: readonly Guard[]): boolean {
  return withinBudget(() => implies(allOf(given), anyOf(cases)), false);
}

function withinBudget(decide: () => boolean, otherwise: boolean): boolean {
  try {
    return decide();
  } catch (error) {
    if (error instanceof GuardTooLarge) return otherwise;
    throw error;
  }
}
