import fc from "fast-check";
import { expect, test } from "vitest";
import { allOf, and, anyOf, type Decision, not, tested } from "../../server/src/model/guard";
import {
  assuming,
  clustered,
  compatibilityWith,
  forcedBy,
  satisfy,
} from "../../server/src/schedule/diagram";

const VARIABLES = Array.from(
  { length: 6 },
  () => tested({ scope: "task", text: "", fields: [] }) as Decision,
);
const literal = fc.constantFrom(...VARIABLES, ...VARIABLES.map(not));
const guard = fc.array(fc.array(literal, { maxLength: 5 }).map(allOf), { maxLength: 3 }).map(anyOf);
const RUNS = { seed: 1, numRuns: 500 };

test("a variable is forced exactly when its other value is impossible", () => {
  fc.assert(
    fc.property(guard.filter(Boolean), (ways) => {
      const expected = VARIABLES.map((variable) => {
        if (and(ways, variable) === false) return false;
        return and(ways, not(variable)) === false || undefined;
      });
      expect(VARIABLES.map(({ atom }) => forcedBy(ways).get(atom))).toEqual(expected);
    }),
    RUNS,
  );
});

test("a satisfying assignment makes the guard true", () => {
  fc.assert(
    fc.property(guard.filter(Boolean), (ways) => {
      const values = new Map();
      satisfy(values, ways);
      expect(assuming(values, ways) === true).toBe(true);
    }),
    RUNS,
  );
});

test("compatibility is that the conjunction can hold", () => {
  fc.assert(
    fc.property(guard, guard, (large, small) => {
      expect(compatibilityWith(large)(small)).toBe(and(large, small) !== false);
    }),
    RUNS,
  );
});

test("clustering keeps the conjunction", () => {
  const clause = fc.array(literal, { minLength: 3, maxLength: 5 }).map(anyOf);
  fc.assert(
    fc.property(fc.array(clause, { minLength: 9, maxLength: 25 }), (clauses) => {
      expect(allOf(clustered(clauses)) === allOf(clauses)).toBe(true);
    }),
    RUNS,
  );
});
