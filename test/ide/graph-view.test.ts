import { describe, expect, test } from "vitest";
import { viewOfGraph } from "../../server/src/ide/view-of-graph";
import { open, RESEARCH } from "./cursor";

/** The view of the file's last graph. A place is the text at it. */
function view(source, request = {}) {
  const { workspace, analysis } = open(source);
  const { site } = analysis.graphs
    .toSorted((left, right) => left.site.start - right.site.start)
    .at(-1);
  return viewOfGraph(analysis, site, request, (span) => workspace.textAt(span));
}

/** One field through the run, as `effect/checkpoint` for each step. */
function row({ fields, timeline }, name) {
  const index = fields.findIndex((field) => field.name === name);
  return timeline.steps
    .map(({ cells }) => `${cells[index].effect}/${cells[index].checkpoint}`)
    .join(" ");
}

const ROUTED = `const idle = () => ({});
  new StateGraph({ x: Annotation() })
    .addNode("short", idle).addNode("long", idle).addNode("longer", idle)
    .addConditionalEdges(START, () => (Math.random() > 0.5 ? "quick" : "long"), { quick: "short", long: "long" })
    .addEdge("long", "longer").compile();`;

describe("the drawing", () => {
  test("survives JSON", () => {
    expect(JSON.parse(JSON.stringify(view(RESEARCH)))).toEqual(view(RESEARCH));
  });

  test("tells the kinds of edge and node apart", () => {
    const { nodes, edges } = view(`const State = Annotation.Root({ items: Annotation });
      const inner = new StateGraph(State).addNode("i", () => ({})).addEdge(START, "i").compile();
      new StateGraph(State)
        .addNode("a", () => new Command({ goto: "b" }), { ends: ["b"] })
        .addNode("b", inner).addNode("c", () => ({})).addNode("d", () => ({}), { defer: true })
        .addEdge(START, "a")
        .addConditionalEdges("b", (state) => state.items.map((item) => new Send("c", item)))
        .addEdge(["b", "c"], "d")
        .addConditionalEdges("d", (state) => (state.items ? "done" : "again"), { done: END, again: "a" })
        .compile();`);
    expect(
      nodes.map(({ label, kind, deferred }) => `${label} ${kind}${deferred ? " deferred" : ""}`),
    ).toEqual([
      "START start",
      "a function",
      "b subgraph",
      "c function",
      "d function deferred",
      "END end",
    ]);
    expect(nodes[2].subgraph).toEqual({ name: "inner", place: "new StateGraph(State)" });
    expect(
      edges
        .map(({ from, to, kind, label, many }) =>
          [from, to, kind, label, many && "many"].filter(Boolean).join(" "),
        )
        .toSorted(),
    ).toEqual([
      "__start__ a static",
      "a b goto",
      "b c send many",
      "b d join",
      "c d join",
      "d __end__ route done",
      "d a route again",
    ]);
  });

  test("shows what was not followed and what does not exist", () => {
    const { nodes, edges, gaps } = view(`import { pick } from "agent-kit";
      new StateGraph({ x: Annotation() }).addNode("a", () => ({})).addEdge(START, "ghost").addEdge(START, "a")
        .addConditionalEdges("a", pick).compile();`);
    expect(nodes.find(({ id }) => id === "ghost").kind).toBe("missing");
    expect(nodes.find(({ id }) => id === "a").complete).toBe(false);
    expect(edges.map(({ kind }) => kind)).toContain("guessed");
    expect(gaps).toMatchObject([{ hides: "routes", node: "a" }]);
  });

  test("leads to the source", () => {
    const { nodes, edges, fields, timeline } = view(RESEARCH);
    expect(nodes[1]).toMatchObject({ place: '() => ({ topic: "bees" })', writes: ["topic"] });
    expect(edges[0].place).toBe('addEdge(START, "plan")');
    expect(fields[2]).toEqual({
      name: "log",
      channel: "BinaryOperatorAggregate",
      hint: "append",
      place: "log",
    });
    expect(timeline.steps[3].cells[0].writes).toMatchObject([
      { node: "report", place: "...state", hidden: true, conditional: false },
    ]);
  });
});

describe("the run", () => {
  test("is the longest by default", () => {
    const { timeline, edges } = view(ROUTED);
    expect(timeline.trace).toBe("START → long → longer");
    const taken = timeline.steps.flatMap((step) => step.edges);
    expect(edges.filter(({ id }) => taken.includes(id)).map(({ to }) => to)).toEqual([
      "long",
      "longer",
    ]);
  });

  test("lights an edge to END only in the step that takes it", () => {
    const source = `new StateGraph({ x: Annotation() }).addNode("a", () => ({})).addNode("b", () => ({})).addEdge(START, "a")
      .addConditionalEdges("a", (state) => (state.x ? "b" : END)).addEdge("b", END).compile();`;
    const ends = (request) => {
      const { timeline, edges } = view(source, request);
      const lit = timeline.steps.flatMap((step) => step.edges);
      return edges
        .filter(({ id, to }) => to === "__end__" && lit.includes(id))
        .map(({ from }) => from);
    };
    expect(ends({})).toEqual(["b"]);
    expect(ends({ picks: [{ choice: "1", option: "END" }] })).toEqual(["a"]);
  });

  test("follows a pick, also after an edit", () => {
    const [{ id, options }] = view(ROUTED).timeline.steps[0].choices;
    const picks = [{ choice: id, option: options.find(({ label }) => label === "short").id }];
    expect(view(ROUTED, { picks }).timeline.trace).toBe("START → short");
    const edited = ROUTED.replace(
      '.addNode("short"',
      '.addNode("first", idle).addEdge("short", "first").addNode("short"',
    );
    expect(view(edited, { picks }).timeline.trace).toBe("START → short → first");
    expect(view(ROUTED.replaceAll("short", "brief"), { picks }).timeline.trace).toBe(
      "START → long → longer",
    );
  });

  test("stops before a repeat, and goes round again when asked", () => {
    const source = `new StateGraph({ x: Annotation() }).addNode("a", () => ({})).addEdge(START, "a").addEdge("a", "a").compile();`;
    const { steps, ending } = view(source).timeline;
    expect(ending).toContain("repeat");
    const [{ id, options, picked }] = steps[1].choices;
    expect(picked).toBe("");
    expect(view(source, { picks: [{ choice: id, option: options[0].id }] }).timeline.trace).toBe(
      "START → a → a",
    );
  });

  test("of a conflict ends in it, although a longer run would avoid it", () => {
    const source = `new StateGraph({ x: Annotation() })
      .addNode("a", () => ({ x: 1 }))
      .addNode("b", () => (Math.random() > 0.5 ? { x: 2 } : new Command({ goto: "c" })), { ends: ["c"] })
      .addNode("c", () => ({})).addEdge(START, "a").addEdge(START, "b").compile();`;
    const played = view(source, { finding: view(source).findings[0].id });
    expect(row(played, "x")).toBe("empty/nothing collides/failed");
    expect(played.timeline.ending).toContain("throws");
  });

  test("of a finding leads to its collision", () => {
    const source = `const write = () => ({ x: 1 });
      new StateGraph({ x: Annotation() })
        .addNode("a", write).addNode("b", write).addSequence({ c: write, d: write, e: write })
        .addConditionalEdges(START, () => (Math.random() > 0.5 ? ["a", "b"] : "c")).compile();`;
    const { findings, timeline } = view(source);
    expect(timeline.trace).toBe("START → c → d → e");
    expect(findings).toMatchObject([
      { rule: "concurrent-write", nodes: ["a", "b"], trace: "START → a + b" },
    ]);
    const played = view(source, { finding: findings[0].id });
    expect(played.timeline).toMatchObject({
      finding: findings[0].id,
      findingStep: 1,
      trace: "START → a + b",
    });
    expect(row(played, "x")).toBe("empty/nothing collides/failed");
  });
});

describe("the cells", () => {
  /** `a` and `b` share the first step, and `c` is idle in the second. */
  const parallel = (channel, a, b) =>
    view(`new StateGraph(Annotation.Root({ mode: Annotation, x: ${channel} }))
      .addNode("b", (state) => (${b})).addNode("a", (state) => (${a})).addNode("c", () => ({}))
      .addEdge(START, "b").addEdge(START, "a").addEdge(["a", "b"], "c").compile();`);
  const SUM = "Annotation({ reducer: (a, b) => a + b, default: () => 0 })";
  const ONE = "{ x: 1 }";
  const OVERWRITE = "{ x: new Overwrite(1) }";

  test.each([
    ["Annotation", ONE, "{}", "empty/nothing written/value kept/value"],
    ["Annotation", ONE, ONE, "empty/nothing collides/failed kept/failed"],
    ["Annotation", "state.mode ? { x: 1 } : {}", "{}", "empty/nothing written/maybe kept/maybe"],
    [
      "Annotation",
      "state.mode ? { x: 1 } : { x: 2 }",
      "{}",
      "empty/nothing written/value kept/value",
    ],
    [
      "Annotation",
      "state.mode ? { x: 1 } : {}",
      "state.mode ? {} : { x: 2 }",
      "empty/nothing written/maybe kept/maybe",
    ],
    ["Annotation", "state.mode ? { x: 1 } : {}", ONE, "empty/nothing collides/value kept/value"],
    [SUM, ONE, ONE, "initial/value merged/value kept/value"],
    [SUM, OVERWRITE, "{}", "initial/value written/value kept/value"],
    [SUM, OVERWRITE, ONE, "initial/value dropped/value kept/value"],
    [SUM, OVERWRITE, OVERWRITE, "initial/value collides/failed kept/failed"],
    ["Annotation({ reducer: (_, b) => b })", ONE, ONE, "empty/nothing dropped/value kept/value"],
    ["new EphemeralValue()", ONE, "{}", "empty/nothing written/value expired/nothing"],
    ["new Topic()", ONE, ONE, "empty/nothing merged/value expired/nothing"],
    [
      "new DeltaChannel((a, b) => a.concat(b))",
      ONE,
      "{}",
      "initial/writes merged/writes kept/writes",
    ],
    [
      "new StateSchema({ x: new UntrackedValue() }).getChannels().x",
      ONE,
      "{}",
      "empty/nothing written/untracked kept/untracked",
    ],
  ])("%s with %s and %s", (channel, a, b, expected) => {
    expect(row(parallel(channel, a, b), "x")).toBe(expected);
  });

  test("the write that is kept is the last by name, not the last added", () => {
    const { writes, description } = parallel("new AnyValue()", ONE, ONE).timeline.steps[1].cells[1];
    expect(writes.map(({ node, dropped }) => [node, dropped])).toEqual([
      ["a", true],
      ["b", false],
    ]);
    expect(description).toBe(
      "x is written by a, b; one write is kept and the rest are dropped. The checkpoint holds its value.",
    );
  });

  test("copies of one Send collide with each other", () => {
    const source = `new StateGraph({ items: Annotation(), x: Annotation() }).addNode("a", () => ({ x: 1 }))
      .addConditionalEdges(START, (state) => state.items.map((item) => new Send("a", item))).compile();`;
    const { timeline } = view(source, { finding: view(source).findings[0].id });
    expect(timeline.steps[1].tasks).toEqual([{ node: "a", sent: true, many: true }]);
    expect(timeline.steps[1].cells[1]).toMatchObject({
      effect: "collides",
      writes: [{ many: true }],
    });
  });
});

test("a very long run is cut off, and says so", () => {
  const { nodes, timeline } = view(`const builder = new StateGraph({ x: Annotation() });
    for (let n = 1; n <= 120; n++) builder.addNode("n" + n, () => ({})).addEdge(n > 1 ? "n" + (n - 1) : START, "n" + n);
    builder.compile();`);
  expect([nodes.length, timeline.steps.length]).toEqual([121, 101]);
  expect(timeline.ending).toContain("goes on");
});
