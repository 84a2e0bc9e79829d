import { expect, test } from "vitest";
import { fixGenerated } from "./generated";

test("first fixes settle on generated programs, add no type error and leave them running clean", async () => {
  const trials = await fixGenerated(1, 25);
  const failures = trials.flatMap(({ seed, failures }) =>
    failures.map((it) => `seed ${seed}: ${it}`),
  );
  expect(failures).toEqual([]);
});
