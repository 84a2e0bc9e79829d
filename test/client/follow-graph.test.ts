import { expect, test } from "vitest";
import { followGraph } from "../../client/follow-graph";

/** `"a@3 b@9"` is graph `a` on line 3 and graph `b` on line 9. */
function graphs(text: string) {
  return [...text.matchAll(/(\w+)@(\d+)/g)].map(([, name, line]) => {
    const start = { line: Number(line), character: 0 };
    return { name: name!, site: { uri: "file:///graph.ts", range: { start, end: start } } };
  });
}

test.each([
  ["moved past another", "a@3", "a@3 b@9", "b@3 a@9", "a@9"],
  ["renamed", "b@9", "a@3 b@9", "a@3 c@9", "c@9"],
  ["moved, with a namesake now on its line", "a@9", "a@3 a@9", "a@9 a@15", "a@15"],
  ["given a namesake", "a@9", "a@9", "a@1 a@11", "a@11"],
  ["removed, beside one that stays", "b@9", "a@3 b@9", "a@3", ""],
  ["removed", "a@3", "a@3", "", ""],
])("follows a graph that was %s", (_, shown, before, after, expected) => {
  expect(followGraph(graphs(shown)[0]!, graphs(before), graphs(after))).toEqual(
    graphs(expected)[0],
  );
});
