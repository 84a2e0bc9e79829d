import {
  allOf,
  anyOf,
  type Decision,
  exists,
  type Guard,
  implies,
  satisfiable,
  substitute,
} from "../model/guard";
import { weakMemo } from "../model/memo";
import { withinLimits } from "../schedule/budget";

/** Whether these conditions of one task can hold together. */
export function canAll(guards: readonly Guard[]): boolean {
  return withinLimits(() => satisfiable(allOf(guards))) ?? true;
}

/** The same for the conditions of different tasks of one step, which share the state and nothing else. */
export function canAllInStep(guards: readonly Guard[]): boolean {
  return withinLimits(() => canAll(guards.map(sharedPart))) ?? true;
}

/** Whether one of `cases` is true whenever all that is `given` is, with these fields set. */
export function surelyOne(
  given: readonly Guard[],
  cases: readonly Guard[],
  holdsValue: (field: string) => boolean,
): boolean {
  const known = (guard: Guard): Guard =>
    substitute(guard, ({ term: { holds, scope } }) =>
      holds !== undefined && scope === "state" && holdsValue(holds) ? true : undefined,
    );
  return withinLimits(() => implies(allOf(given), known(anyOf(cases)))) ?? false;
}

function sharedPart(guard: Guard): Guard {
  return typeof guard === "boolean" ? guard : withoutTaskTerms(guard);
}

const withoutTaskTerms = weakMemo((guard: Decision) =>
  exists(guard, ({ scope }) => scope === "task"),
);
