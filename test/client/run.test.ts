import { expect, test } from "vitest";
import { highlightsOf, rowsOf, runWithPick, shownWrites } from "../../client/panel/run";

function step(nodes, { collides = false, choice = "" } = {}) {
  return {
    tasks: nodes.map((node) => ({ node })),
    edges: nodes.map((node) => `to ${node}`),
    choices: choice ? [{ id: choice, picked: `${choice} as it was` }] : [],
    cells: [{ effect: collides ? "collides" : "merged", writes: nodes.map((node) => ({ node })) }],
  };
}

const timeline = {
  findingStep: 2,
  steps: [
    step(["start"], { choice: "first" }),
    step(["plan"], { choice: "second" }),
    step(["web", "wiki"], { collides: true, choice: "third" }),
    step(["plan"]),
  ],
};

test("the whole run shows each node's steps and the nodes that collide", () => {
  const { stepsOf, current, flagged } = highlightsOf(timeline, undefined, undefined);
  expect(Object.fromEntries(stepsOf)).toEqual({ start: [0], plan: [1, 3], web: [2], wiki: [2] });
  expect(current).toEqual([]);
  expect(Object.fromEntries(flagged)).toEqual({ web: "error", wiki: "error" });
});

test("a step shows nothing that comes after it", () => {
  const { current, edges, flagged } = highlightsOf(timeline, 1, undefined);
  expect(current).toEqual(["plan"]);
  expect([...edges]).toEqual(["to start", "to plan"]);
  expect(flagged.size).toBe(0);
});

test("a finding's nodes light up, in its severity, when its run arrives", () => {
  const finding = { nodes: ["plan"], severity: "warning" };
  expect(highlightsOf(timeline, 1, finding).flagged.size).toBe(0);
  expect([...highlightsOf(timeline, 2, finding).flagged]).toEqual([["plan", "warning"]]);
});

test.each([
  ["abcd", "abcd"],
  ["abcdefghijkl", "cabdefghijkl"],
])("of the fields %s, with a write to c, the rows are %s", (names, order) => {
  const fields = names.split("");
  const cells = fields.map((name) => ({ writes: name === "c" ? [{ node: "plan" }] : [] }));
  const rows = rowsOf(fields, { steps: [{ cells }] });
  expect(rows.map(([, name]) => name).join("")).toBe(order);
  expect(rows.map(([position]) => fields[position]).join("")).toBe(order);
});

test.each([
  ["written", "a a a", "a"],
  ["collides", "a a b", "a b"],
  ["collides", "a a", "a a"],
])("where a field is %s on the paths %s, the cell shows %s", (effect, nodes, shown) => {
  const writes = nodes.split(" ").map((node, place) => ({ node, place, conditional: true }));
  expect(shownWrites({ effect, writes }).map(({ node }) => node)).toEqual(shown.split(" "));
});

test("picking a route keeps the routes before it and frees those after", () => {
  expect(runWithPick(timeline, 1, { choice: "second", option: "other" }).picks).toEqual([
    { choice: "first", option: "first as it was" },
    { choice: "second", option: "other" },
  ]);
});
