import { describe, expect, test } from "vitest";
import { findingsOf, type Sketch, tryOnLibrary } from "./graphs";

const WRITE = "() => ({ out: 1 })";
const BOTH = "START>a START>b";

/** The severity of the conflict on `out`, once the library has agreed that there is one or none. */
async function severityOf(sketch: Sketch) {
  const finding = findingsOf("concurrent-write", sketch).find(({ fields }) => fields[0] === "out");
  const outcomes = await tryOnLibrary(sketch);
  const isRefused = outcomes.some(({ refusals }) => refusals.some(({ field }) => field === "out"));
  expect(isRefused).toBe(finding !== undefined);
  return finding?.severity;
}

describe("concurrent-write", () => {
  test("stands on the declaration, marks each write and tells the whole story", () => {
    const [finding, ...others] = findingsOf("concurrent-write", {
      nodes: { plan: WRITE, web: WRITE, wiki: WRITE },
      edges: "START>plan plan>web plan>wiki",
    });
    expect(others).toEqual([]);
    expect(finding).toMatchObject({
      at: "out",
      nodes: ["web", "wiki"],
      message:
        "`out` gets two writes in one step, from `web` and `wiki`. Then LangGraph throws `InvalidUpdateError` (INVALID_CONCURRENT_GRAPH_UPDATE). Shortest run: START → plan → web + wiki.",
      related: [
        { at: "out", marked: true, message: "Node `web` writes `out`" },
        { at: "out", marked: true, message: "Node `wiki` writes `out`" },
      ],
    });
  });

  test("shows the surest pair, and names the writers that collide elsewhere", () => {
    const sometimes = '() => (decide("a") ? { out: 1 } : {})';
    const [finding] = findingsOf("concurrent-write", {
      nodes: { a: sometimes, b: WRITE, c: WRITE, d: WRITE },
      edges: `${BOTH} b>c b>d`,
    });
    expect(finding?.severity).toBe("error");
    expect(finding?.message).toContain(
      "START → a + b → c + d. It can also happen with `a` and `b`.",
    );
  });

  test.each([
    ["both arms write", '() => (decide("a") ? { out: 1 } : { out: 2 })', "error"],
    ["one arm writes", '() => (decide("a") ? { out: 1 } : {})', "warning"],
    [
      "the other arm throws",
      '() => { if (decide("a")) throw new Error(); return { out: 1 }; }',
      "error",
    ],
    [
      "a handler takes over",
      '() => { if (decide("a")) throw new Error(); return { out: 1 }; }, { errorHandler: idle }',
      "error",
    ],
    [
      "only the handler writes",
      '() => { if (decide("a")) throw new Error(); return {}; }, { errorHandler: () => ({ out: 1 }) }',
      "warning",
    ],
  ])("beside a sure writer, where %s", async (_, a, severity) => {
    expect(await severityOf({ nodes: { a, b: WRITE }, edges: BOTH })).toBe(severity);
  });

  test.each([
    ["x", "error"],
    ["y", undefined],
  ])("a router's test of the state decides a later `mode === %j`", async (mode, severity) => {
    const sketch = {
      fields: "out: Annotation(), mode: Annotation()",
      nodes: {
        wait: "idle",
        a: `(state) => (state.mode === "${mode}" ? { out: 1 } : {})`,
        b: WRITE,
      },
      edges: "wait>a wait>b",
      routers: { START: '(state) => (state.mode === "x" ? "wait" : END)' },
      more: 'export const run = () => graph.invoke({ mode: decide("mode") ? "x" : "y" });',
    };
    expect(await severityOf(sketch)).toBe(severity);
  });

  test.each([
    ["a constant", "Annotation()", '() => ({ mode: "x" })', undefined],
    ["the other constant", "Annotation()", '() => ({ mode: "y" })', "error"],
    ["a constant under a keep-newest reducer", "newest()", '() => ({ mode: "x" })', undefined],
    [
      "an unknown value",
      "Annotation()",
      '() => ({ mode: listOf("m").length ? "y" : "x" })',
      "error",
    ],
    ["the value that it had", "Annotation()", "(state) => ({ mode: state.mode })", undefined],
    ["nothing, and it is ephemeral", "new EphemeralValue()", "idle", "error"],
  ])("a later router, after a node writes %s", async (_, channel, middle, severity) => {
    const sketch = {
      fields: `out: Annotation(), mode: ${channel}`,
      nodes: { first: '() => ({ mode: "x" })', middle, last: "idle", a: WRITE, b: WRITE },
      edges: "START>first first>middle middle>last",
      routers: { last: '(state) => (state.mode === "x" ? "a" : ["a", "b"])' },
    };
    expect(await severityOf(sketch)).toBe(severity);
  });

  test("`updateState` at a breakpoint can change what a node has set", async () => {
    const sketch = {
      fields: "out: Annotation(), approved: Annotation()",
      nodes: { draft: "() => ({ approved: false })", review: "idle", a: WRITE, b: WRITE },
      edges: "START>draft draft>review",
      routers: { review: '(state) => (state.approved ? ["a", "b"] : END)' },
      compile: '{ checkpointer: new MemorySaver(), interruptBefore: ["review"] }',
      more: `export async function run() {
        const config = { configurable: { thread_id: "1" } };
        await graph.invoke({}, config);
        await graph.updateState(config, { approved: true });
        return graph.invoke(null, config);
      }`,
    };
    expect(await severityOf(sketch)).toBe("error");
  });

  test.each([
    ["holds its default", "list()", BOTH, "error"],
    ["is still empty", "newest()", BOTH, undefined],
    ["was written before", "newest()", "START>seed seed>a seed>b", "error"],
  ])("two Overwrites on a reducer field that %s", async (_, channel, edges, severity) => {
    const overwrite = "() => ({ out: new Overwrite([1]) })";
    const sketch = {
      fields: `out: ${channel}`,
      nodes: { seed: "() => ({ out: [0] })", a: overwrite, b: overwrite },
      edges,
      routers: { START: "() => END" },
    };
    expect(await severityOf(sketch)).toBe(severity);
  });

  test("three copies of a task can fill a list edge of three", async () => {
    const sketch = {
      nodes: { work: "idle", x: "idle", y: "idle", z: "idle", a: WRITE, b: WRITE },
      edges: "x+y+z>a x>b",
      routers: {
        START: '() => listOf("items").map(() => new Send("work", {}))',
        work: '() => (decide("x") ? "x" : decide("y") ? "y" : "z")',
      },
    };
    expect(await severityOf(sketch)).toBe("error");
  });
});

describe("discarded-write", () => {
  test.each([
    "newest()",
    "new EphemeralValue(false)",
    "new AnyValue()",
    "new UntrackedValueChannel({ guard: false })",
  ])("%s keeps only the last", async (channel) => {
    const nodes = { a: WRITE, b: "() => ({ out: 2 })" };
    const sketch = { fields: `out: ${channel}`, nodes, edges: BOTH };
    expect(findingsOf("discarded-write", sketch)).toMatchObject([
      { at: "out", severity: "info", nodes: ["a", "b"] },
    ]);
    expect(await tryOnLibrary(sketch)).toMatchObject([{ result: { out: 2 } }]);
  });

  test("is quiet on `undefined`, which a keep-newest reducer takes for no change", async () => {
    const fields = "out: Annotation({ reducer: (old, next) => next ?? old })";
    const sketch = { fields, nodes: { a: WRITE, b: "() => ({ out: undefined })" }, edges: BOTH };
    expect(findingsOf("discarded-write", sketch)).toEqual([]);
    expect(await tryOnLibrary(sketch)).toMatchObject([{ result: { out: 1 } }]);
  });

  test.each([
    ["equal constants", "newest()", WRITE, BOTH],
    ["two copies of the state", "newest()", "(state) => ({ ...state, seen: [state.out] })", BOTH],
    ["writes in turn", "newest()", '() => ({ out: listOf("x") })', "START>a a>b"],
    ["a reducer that merges", "list()", '() => ({ out: listOf("x") })', BOTH],
  ])("is quiet on %s", (_, channel, node, edges) => {
    const sketch = { fields: `out: ${channel}, seen: list()`, nodes: { a: node, b: node }, edges };
    expect(findingsOf("discarded-write", sketch)).toEqual([]);
  });
});

describe("unchecked-step", () => {
  const byName = "(state) => state.next";
  const withNext = "out: Annotation(), next: Annotation<string>()";

  test.each<[string, Sketch, string]>([
    [
      "unknown writes beside a writer",
      { nodes: { a: "opaque", b: WRITE }, edges: BOTH },
      "share a step with `b`",
    ],
    [
      "unknown writes beside each other",
      { nodes: { a: "opaque", b: "() => opaque(2)" }, edges: BOTH },
      "What `a` writes",
    ],
    [
      "unknown writes of many Sends",
      {
        nodes: { a: "opaque" },
        routers: { START: '() => listOf("x").map(() => new Send("a", {}))' },
      },
      "share a step with itself",
    ],
    [
      "an unknown router",
      { nodes: { a: WRITE, b: WRITE }, routers: { START: "opaque" } },
      "may start several tasks",
    ],
    [
      "a target of no type, which may be a list",
      {
        fields: "out: Annotation(), next: Annotation()",
        nodes: { a: WRITE, b: WRITE },
        routers: { START: byName },
      },
      "may start several tasks",
    ],
    [
      "a guessed route beside an edge",
      {
        fields: withNext,
        nodes: { a: WRITE, b: WRITE },
        edges: "START>a",
        routers: { START: byName },
      },
      "`out` gets two writes in one step, from `a` and `b`",
    ],
    [
      "a value that only unknown code can give to two copies of the state",
      {
        nodes: { first: "opaque", a: "(state) => state", b: "(state) => state" },
        edges: "START>first first>a first>b",
      },
      "What `first` writes",
    ],
    [
      "an unknown channel",
      { fields: "out: opaque()", nodes: { a: WRITE, b: WRITE }, edges: BOTH },
      "not known whether it merges",
    ],
    [
      "unknown fields",
      { fields: "...opaque.spec", nodes: { a: WRITE, b: WRITE }, edges: BOTH },
      "not known whether it merges",
    ],
  ])("reports %s, and blames nobody", (_, sketch, words) => {
    expect(findingsOf("unchecked-step", sketch)[0]?.message).toContain(words);
    expect(findingsOf("concurrent-write", sketch)).toEqual([]);
  });

  test.each<[string, Sketch]>([
    ["unknown writes in a chain", { nodes: { a: "opaque", b: WRITE }, edges: "START>a a>b" }],
    [
      "unknown writes beside a node that writes nothing",
      { nodes: { a: "opaque", b: "idle" }, edges: BOTH },
    ],
    [
      "unknown writes where every field merges",
      { fields: "out: list()", nodes: { a: "opaque", b: WRITE }, edges: BOTH },
    ],
    [
      "an unknown router where every field merges",
      { fields: "out: list()", nodes: { a: WRITE }, routers: { START: "opaque" } },
    ],
    [
      "one unknown name at a time",
      { fields: withNext, nodes: { a: WRITE, b: WRITE }, routers: { START: byName } },
    ],
    [
      "an unknown channel that is written in turn",
      { fields: "out: opaque()", nodes: { a: WRITE, b: WRITE }, edges: "START>a a>b" },
    ],
  ])("is quiet on %s", (_, sketch) => {
    expect(findingsOf("unchecked-step", sketch)).toEqual([]);
  });
});
