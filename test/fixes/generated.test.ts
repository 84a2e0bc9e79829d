import { expect, test } from "vitest";
import { fixGenerated } from "./generated";

test.each([20430, 40127, 40344, 50195, 70167, 70464, 80344, 80499, 90054])(
  "fixes keep listed nodes, reassigned updates and old Zod schemas valid: seed %i",
  async (seed) => {
    expect(await fixGenerated(seed, 1)).toMatchObject([{ failures: [] }]);
  },
);

test("first fixes settle on generated programs, add no type error and leave them running clean", async () => {
  const trials = await fixGenerated(1, 25);
  const failures = trials.flatMap(({ seed, failures }) =>
    failures.map((it) => `seed ${seed}: ${it}`),
  );
  expect(failures).toEqual([]);
});
