import { expect, test } from "vitest";
import { temporaryProject } from "../support/temporary-project";
import {
  checkBothWays,
  conflictsIn,
  graphWith,
  inParallel,
  runCapped,
  times,
  WRITER,
} from "./both-ways";

const LARGE = {
  "a node with 60 independent ifs": inParallel(
    `(state) => { const update = {}; ${times(60, (n) => `if (state.flags[${n}]) update.out = ${n};\n`)} return update; }`,
    WRITER,
  ),
  "1,000 nodes in a row, in one expression":
    times(
      1000,
      (n) => `\n.addNode("n${n}", ${WRITER}).addEdge(${n ? `"n${n - 1}"` : "START"}, "n${n}")`,
    ) + `.addNode("beside", ${WRITER}).addEdge("n998", "beside")`,
  "1,000 nodes in parallel, in one expression": inParallel(...Array<string>(1000).fill(WRITER)),
  "40 routers in parallel":
    inParallel(...Array<string>(40).fill("() => ({})")) +
    times(
      40,
      (n) => `
      .addNode("left${n}", ${WRITER}).addNode("right${n}", () => ({}))
      .addConditionalEdges("n${n}", (state) => (state.flags[${n}] ? "left${n}" : "right${n}"))`,
    ),
};

test.each(Object.entries(LARGE))("%s has its conflict found", async (_name, calls) => {
  const root = temporaryProject({ "graph.ts": graphWith(calls) });
  const reported = await checkBothWays(root);
  expect(conflictsIn(reported)).toEqual(["graph.ts out"]);
  expect(reported).toHaveLength(1);
  expect(runCapped(root, "graph")).toContain("out");
});
