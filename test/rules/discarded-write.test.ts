import { expect, test } from "vitest";
import { judge, stateOf } from "./judge";

test.each([
  ["is no output and is not read", "done", "() => ({ done: true })", []],
  ["is output", "draft", "() => ({ done: true })", ["draft"]],
  ["is read", "done", "(s) => ({ done: s.draft })", ["draft"]],
])("a field that %s", async (_, output, last, places) => {
  const outcome = await judge(
    "discarded-write",
    `${stateOf("draft: Annotation({ reducer: (_, b) => b }), done: Annotation")}
    export const graph = new StateGraph(State, { output: Annotation.Root({ ${output}: Annotation }) })
      .addNode("one", () => ({ draft: 1 })).addNode("two", () => ({ draft: 2 })).addNode("last", ${last})
      .addEdge(START, "one").addEdge(START, "two").addEdge("two", "last").compile();`,
  );
  expect(outcome.places).toEqual(places);
  expect(Object.values(outcome.result)).toEqual([places.length > 0 ? 2 : true]);
});
