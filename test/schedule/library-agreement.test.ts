import { expect, test } from "vitest";
import { holdAgainstLibrary } from "./agreement";

const MOST_RUNS = 24;

test.each([
  ["1.7.5", 40],
  ["0.4.10", 12],
  ["0.2.74", 12],
] as const)("random graphs run on %s as the scheduler says", async (version, count) => {
  const kinds = new Set<string>();
  let exhausted = 0;
  for (let seed = 1; seed <= count; seed++) {
    const { source, facts, missed, invented, exhaustive } = await holdAgainstLibrary(
      seed,
      version,
      MOST_RUNS,
    );
    expect({ seed, source, missed, invented }).toEqual({ seed, source, missed: [], invented: [] });
    for (const fact of facts) kinds.add(fact.split(" ")[0]!);
    exhausted += Number(exhaustive);
  }
  expect(kinds).toEqual(new Set(["beside", "conflict", "stall", "repeat"]));
  expect(exhausted).toBeGreaterThanOrEqual(count / 4);
});
