import fc from "fast-check";
import { expect, test } from "vitest";
import { canAnswer, passes, witnessesOf } from "../../server/src/model/term";
import { COUNT, PLAIN, tests, valuesOf } from "./values";

test.each([
  [0, { kind: "truthy" }, false],
  ["0", { kind: "truthy" }, true],
  [null, { kind: "equals", value: undefined }, false],
  [1, { kind: "equals", value: "1" }, false],
  [1, { kind: "below", value: 1 }, false],
  [null, { kind: "below", value: 1 }, true],
  [undefined, { kind: "below", value: 1 }, false],
  [2, { kind: "above", value: 1 }, true],
] as const)("%j under %j gives %j, as in JavaScript", (value, tested, passed) => {
  expect(passes(value, tested)).toBe(passed);
});

test.each([
  ["any value", PLAIN],
  ["a count", COUNT],
])("%s can give a set of answers exactly when some value does", (_, term) => {
  const answers = fc.array(fc.record({ test: tests, passed: fc.boolean() }), { maxLength: 4 });
  fc.assert(
    fc.property(answers, (given) => {
      const expected = valuesOf(term).some((value) =>
        given.every((answer) => passes(value, answer.test) === answer.passed),
      );
      expect(canAnswer(term, given)).toBe(expected);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("the witnesses of a count are whole numbers from zero up", () => {
  const witnesses = witnessesOf(COUNT, [{ kind: "below", value: 1.5 }]);
  expect(new Set(witnesses)).toEqual(new Set([0, 1, 2]));
});
