import { describe, expect, test } from "vitest";
import { findingsOf, type Sketch, tryOnLibrary } from "./graphs";

const NODES = { a: "idle", b: "idle", b2: "idle", c: '() => ({ out: ["c"] })' };

/** In how many ways `c` runs never, once, twice… on the library. */
async function turnsOfC(sketch: Sketch) {
  const outcomes = await tryOnLibrary(sketch);
  expect(outcomes.filter(({ error }) => error)).toEqual([]);
  // A run that writes nothing has no result.
  const turns = outcomes.map(({ result }) => result?.out.length ?? 0);
  return [...new Set(turns)].toSorted((x, y) => x - y);
}

function sketchOf(edges: string, routers: Sketch["routers"] = {}, nodes = {}): Sketch {
  const open = { START: "() => END", ...routers };
  return {
    fields: "out: list(), wide: Annotation()",
    nodes: { ...NODES, ...nodes },
    edges,
    routers: open,
  };
}

describe("stalled-join", () => {
  test("names the member that a router can skip, and the run", async () => {
    const sketch = sketchOf("START>a a+b>c", { START: '() => (decide("b") ? "b" : END)' });
    expect(findingsOf("stalled-join", sketch)).toMatchObject([
      {
        at: 'addEdge(["a", "b"], "c")',
        nodes: ["c", "b"],
        related: [{ at: '"b"' }],
        message: expect.stringContaining("without running `c`: START → a → END."),
      },
    ]);
    expect(await turnsOfC(sketch)).toEqual([0, 1]);
  });

  test("an empty list of Sends skips its target", async () => {
    const sketch = sketchOf("START>a a+b>c", {
      START: '() => listOf("b").map(() => new Send("b", {}))',
    });
    expect(findingsOf("stalled-join", sketch)).toHaveLength(1);
    expect(await turnsOfC(sketch)).toEqual([0, 1]);
  });

  test.each([
    ["branches of unequal length", sketchOf("START>a START>b b>b2 a+b2>c"), [1]],
    [
      "Sends over a list that an earlier node fills",
      sketchOf(
        "START>b2 b2>a a+b>c",
        { a: '(state) => state.wide.map(() => new Send("b", {}))' },
        { b2: '() => ({ wide: ["one", "two"] })' },
      ),
      [1],
    ],
    [
      "all members or none",
      sketchOf("a+b>c", { START: '() => (decide("x") ? ["a", "b"] : END)' }),
      [0, 1],
    ],
    [
      "two routers that test the same state",
      {
        ...sketchOf("START>b2 a+b>c", {
          START: '(state) => (state.wide ? "a" : END)',
          b2: '(state) => (state.wide ? "b" : END)',
        }),
        more: 'export const run = () => graph.invoke({ wide: decide("wide") });',
      },
      [0, 1],
    ],
  ])("is quiet on %s", async (_, sketch, turns) => {
    expect(findingsOf("stalled-join", sketch)).toEqual([]);
    expect(await turnsOfC(sketch)).toEqual(turns);
  });

  test("is quiet where another list edge runs the target", async () => {
    const sketch = sketchOf("START>a a+b>c a+b2>c", { START: '() => (decide("x") ? "b" : "b2")' });
    expect(findingsOf("stalled-join", sketch)).toEqual([]);
    expect(await turnsOfC(sketch)).toEqual([1]);
  });

  test("a target that ran only before the arrival is still left waiting", () => {
    const sketch = sketchOf("START>b2 b2>a a+b>c", { START: '() => (decide("x") ? "b" : "c")' });
    expect(findingsOf("stalled-join", sketch)).toMatchObject([{ nodes: ["c", "b"] }]);
  });

  test("is quiet where an unknown router may start the member", () => {
    expect(findingsOf("stalled-join", sketchOf("START>a a+b>c", { START: "opaque" }))).toEqual([]);
  });
});

describe("repeated-join", () => {
  test("names the node, its steps and its ways in", async () => {
    const sketch = sketchOf("START>a START>b b>b2 a>c b2>c");
    const [finding, ...others] = findingsOf("repeated-join", sketch);
    expect(others).toEqual([]);
    expect(finding).toMatchObject({ at: '"c"', nodes: ["c", "a", "b2"] });
    expect(finding?.message).toContain("in steps 2 and 3");
    expect(finding?.message).toContain("START → a + b → b2 + c → c.");
    expect(await turnsOfC(sketch)).toEqual([2]);
  });

  test("a loop on one branch makes it the longer one", async () => {
    const sketch = sketchOf("START>a START>b a>c", { b: '() => (again("b") ? "b" : "c")' });
    expect(findingsOf("repeated-join", sketch)).toHaveLength(1);
    expect(await turnsOfC(sketch)).toEqual([1, 2]);
  });

  test.each([
    ["equal branches", sketchOf("START>a START>b a>c b>c")],
    ["a list edge", sketchOf("START>a START>b b>b2 a+b2>c")],
    [
      "a deferred node",
      sketchOf("START>a START>b b>b2 a>c b2>c", {}, { c: `${NODES.c}, { defer: true }` }),
    ],
    [
      "a shared router that waits for the longer branch",
      {
        ...sketchOf(
          "START>a START>b b>b2",
          { a: "gate", b2: "gate" },
          { b2: "() => ({ wide: true })" },
        ),
        more: 'function gate(state) { return state.wide ? "c" : END; }',
      },
    ],
    [
      "branches that exclude each other",
      sketchOf("b>b2 a>c b2>c", { START: '() => (decide("x") ? "a" : "b")' }),
    ],
  ])("is quiet on %s", async (_, sketch) => {
    expect(findingsOf("repeated-join", sketch)).toEqual([]);
    expect(await turnsOfC(sketch)).toEqual([1]);
  });

  test.each([
    [
      "in a loop",
      sketchOf("START>a START>b b>b2 a>c b2>c", { c: '() => (again("c") ? "a" : END)' }),
    ],
    [
      "that each lap of a loop leads to",
      sketchOf("START>a a>b a>c b>c", { b: '() => (again("b") ? "a" : END)' }),
    ],
  ])("is quiet on a node %s", (_, sketch) => {
    expect(findingsOf("repeated-join", sketch)).toEqual([]);
  });
});
