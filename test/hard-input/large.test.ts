import { expect, test } from "vitest";
import { temporaryProject } from "../support/temporary-project";
import { checkBothWays, conflictsIn, runCapped } from "./both-ways";
import { graphWith, LARGE } from "./inputs";

test.each(Object.entries(LARGE))("%s has its conflict found", async (_name, calls) => {
  const root = temporaryProject({ "graph.ts": graphWith(calls) });
  const reported = await checkBothWays(root);
  expect(conflictsIn(reported)).toEqual(["graph.ts out"]);
  expect(reported).toHaveLength(1);
  expect(runCapped(root, "graph")).toContain("out");
});
