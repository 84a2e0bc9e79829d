import {
  allOf,
  anyOf,
  exists,
  type Guard,
  GuardTooLarge,
  implies,
  satisfiable,
} from "../model/guard";

/** Whether these conditions of one task can hold together. */
export function canAll(guards: readonly Guard[]): boolean {
  return withinBudget(() => satisfiable(allOf(guards)), true);
}

/** The same for the conditions of different tasks of one step, which share the state and nothing else. */
export function canAllInStep(guards: readonly Guard[]): boolean {
  const shared = (guard: Guard): Guard => exists(guard, ({ scope }) => scope === "task");
  return withinBudget(() => canAll(guards.map(shared)), true);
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
