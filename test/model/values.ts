import fc from "fast-check";
import type { Literal, Term, Test } from "../../server/src/model/term";

export const PLAIN: Term = { scope: "state", text: "state.mode", fields: ["mode"] };
export const COUNT: Term = { ...PLAIN, text: "state.mode.length", counts: true };

const BOUNDS = [0, 1, 2];
const CONSTANTS: Literal[] = [...BOUNDS, "a", "b", "", true, false, null, undefined];

export const tests: fc.Arbitrary<Test> = fc.oneof(
  fc.constant({ kind: "truthy" as const }),
  fc.record({ kind: fc.constant("equals" as const), value: fc.constantFrom(...CONSTANTS) }),
  fc.record({ kind: fc.constantFrom("below", "above"), value: fc.constantFrom(...BOUNDS) }),
);

/** At least one value for each way of answering all of `tests`. */
export function valuesOf(term: Term): Literal[] {
  return term.counts ? [0, 1, 2, 3] : [...CONSTANTS, -1, 0.5, 1.5, 3, "c"];
}
