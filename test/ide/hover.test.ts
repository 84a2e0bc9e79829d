import { describe, expect, test } from "vitest";
import { hoverAt } from "../../server/src/ide/hover";
import { CHANNEL_ROWS } from "../../server/src/model/channel-facts";
import { IMPORTS, open, RESEARCH, withCursor } from "./cursor";

function hover(source) {
  const { analysis, file, offset } = open(source);
  return hoverAt(analysis, file, offset)?.markdown;
}

const research = (...place) => hover(withCursor(RESEARCH, ...place));
const graphOf = (state) =>
  `new StateGraph(${state}).addNode("a", () => ({})).addEdge(START, "a").compile();`;
const annotation = (value) => graphOf(`Annotation.Root({ ‸x: ${value} })`);
const stateSchema = (value) => graphOf(`new StateSchema({ ‸x: ${value} })`);
const zod = (value) => graphOf(`z.object({ ‸x: ${value} })`);

describe("a field", () => {
  test("says what two writes do, how the value lives and who writes it", () => {
    expect(research("state.ts", "notes")).toBe(`**\`notes\`** · \`LastValue\` channel

- **Two writes in one step** throw \`InvalidUpdateError\` (\`INVALID_CONCURRENT_GRAPH_UPDATE\`).
- **Lifetime:** kept from step to step.
- **Initial value:** none (absent until written).
- **With a checkpointer:** saved in the checkpoint; survives a resume; carries over to the next run on the thread.
- **Written by** \`web\`, \`wiki\`; \`report\` (passing on the whole state).

Two writes meet in the last step of this run:

\`\`\`superstep-trace
START → plan → web + wiki
\`\`\``);
  });

  test.each([
    ["a read", "state.topic", "topic"],
    ["a destructured read", "({ topic })", "topic"],
    ["the key of an update", 'topic: "bees"', "topic"],
  ])("has the same hover on %s", (_, context, word) => {
    expect(research("nodes.ts", context, word)).toBe(research("state.ts", "topic"));
    expect(research("nodes.ts", context, word)).toContain("**`topic`**");
  });

  test.each([
    [
      annotation("Annotation({ reducer: (a, b) => a.concat(b), default: () => [] })"),
      "BinaryOperatorAggregate",
      "by the reducer `(a, b) => a.concat(b)`, which appends",
      "**Initial value:** `[]`",
    ],
    [
      annotation("Annotation({ reducer: (_, b) => b })"),
      "BinaryOperatorAggregate",
      "keep the newest and drop the other",
      "the first write skips the reducer",
    ],
    [
      annotation("Annotation({ default: () => 7 })"),
      "LastValue",
      "throw",
      "ignores the default `7`",
    ],
    [
      annotation("new DeltaChannel((all, writes) => all.concat(...writes))"),
      "DeltaChannel",
      "merged as one list",
      "saved as its writes",
    ],
    [
      annotation("new EphemeralValue()"),
      "EphemeralValue",
      "throw `InvalidUpdateError`.",
      "saved in the checkpoint, for the one step",
    ],
    [annotation("new EphemeralValue(false)"), "EphemeralValue", "`guard: false`", "drop the other"],
    [annotation("new AnyValue()"), "AnyValue", "drop the other", "the next step only"],
    [
      annotation("new Topic({ accumulate: true })"),
      "Topic",
      "`accumulate: true`",
      "kept from step to step",
    ],
    [
      stateSchema("new UntrackedValue(z.string())"),
      "UntrackedValue",
      "not saved in the checkpoint; lost on a resume",
      "does get stored when it travels as the input",
    ],
    [
      stateSchema("z.string().optional()"),
      "LastValue",
      "throw",
      "`undefined`, with the key present",
    ],
    [stateSchema("z.date()"), "LastValue", "throw", "`Date` comes back as a string"],
    [
      annotation("Annotation<{ at: Date }[]>"),
      "LastValue",
      "throw",
      "`Date` comes back as a string",
    ],
    [zod("z.number().default(7)"), "LastValue", "`7`", "written again by every `invoke`"],
    [
      zod("z.number().register(registry, { reducer: { fn: Math.max } }).optional()"),
      "LastValue",
      "throw",
      "is not in effect: a later call",
    ],
  ])("%s is a %s", (source, channel, ...phrases) => {
    const text = hover(source);
    const named = CHANNEL_ROWS.map((row) => row.class).filter((name) => text.includes(name));
    expect(new Set(named)).toEqual(new Set([channel]));
    for (const phrase of phrases) expect(text).toContain(phrase);
  });

  test.each([
    '(state) => { use(state["‸x"]); }',
    "(s) => { use(s?.‸x); }",
    "({ ‸x: renamed = 1 }) => { use(renamed); }",
    "({ ‸x: { inner } }) => { use(inner); }",
    "(state) => { const { ‸x, ...rest } = state; }",
    "(state) => { const { y, ...rest } = state; use(rest.‸x); }",
    "(state) => { const alias = state as any; use(alias.‸x); }",
    "(state) => { const describe = (s) => `on ${s.‸x}`; use(describe(state)); }",
    "(state) => { const ask = (text) => use(); ask(state.‸x); }",
    "(state) => { items.forEach((item) => use(item, state.‸x)); }",
    "async (state) => { await fetchAll().then(() => use(state.‸x)); }",
    "(state) => { retry(() => use(state.‸x)); }",
    "(state) => { use(state.y ?? state.‸x); }",
    "(state) => { try { use(); } catch { use(state.‸x); } }",
    '(state) => { const prompt = "a {b}".replace("a", state.y ? "c" : "d").replace("{b}", state.‸x.slice(-3).join()); use(prompt); }',
    "(state) => { throw new Error(state.‸x); }",
    "(state) => { state.‸x = 1; }",
    "(state) => { state.‸x.push(1); }",
    '(state) => { if (false) use(state["‸x"]); }',
    "(state) => { retry(() => { const { ‸x: renamed } = state as any; }); }",
    "(state) => { const log = (s) => { use(s.y); later(() => s.‸x); }; log(state); }",
    "((model) => (state) => { retry(() => model(state.‸x)); })(use)",
    "(state) => { if (state.y { use(state.‸x) }",
    "() => { const x = 1; return { ‸x }; }",
    '() => ({ "‸x": 1 })',
    '() => { const key = "x"; return { [‸key]: 1 }; }',
    "() => { const update = {}; update.‸x = 1; return update; }",
    "(state) => ({ ...(state.y && { ‸x: 1 }) })",
    "(state) => ({ ...state, ‸x: 1 })",
    "() => new Command({ update: { ‸x: 1 } })",
    '() => new Command({ update: [["‸x", 1]] })',
  ])("has a hover in the node %s", (node) => {
    const text = hover(`new StateGraph({ x: Annotation(), y: Annotation() })
      .addNode("a", ${node}).addEdge(START, "a").compile();`);
    expect(text).toContain("**`x`** · `LastValue`");
  });

  test.each([
    "(state) => { retry((state) => use(state.‸x)); }",
    "(state, config) => { retry(() => use(config.‸x)); }",
    "(state) => { retry(() => use(state.y.‸x)); }",
    "(state: any) => { retry((other: any) => use(state.y, other.‸x)); }",
  ])("has none on another object's key in %s", (node) => {
    const text = hover(`new StateGraph({ x: Annotation(), y: Annotation() })
      .addNode("a", ${node}).addEdge(START, "a").compile();`);
    expect(text).toBeUndefined();
  });

  test("has a hover in a node that is not added yet", () => {
    const text = hover(`const State = Annotation.Root({ x: Annotation() });
      const old = (state: typeof State.State) => ({});
      const next = (state: typeof State.State) => ({ x: state.‸x });
      new StateGraph(State).addNode("a", old).addEdge(START, "a").compile();`);
    expect(text).toContain("**`x`** · `LastValue`");
  });

  test("of an agent has a hover where a tool writes it", () => {
    const text = hover(`import { createAgent, tool } from "langchain";
      const add = tool(() => new Command({ update: { ‸cart: [] } }), { name: "add" });
      createAgent({ model: "m", tools: [add], stateSchema: z.object({ cart: z.array(z.string()) }) });`);
    expect(text).toMatch(/LastValue.*Written by\*\* `tools` \(tool `add`\)/s);
  });

  test("may have any name, in a file saved any way", () => {
    const source = `// 😀 資料
      new StateGraph({ "<b>\`*": Annotation() }).addNode("__proto__", () => ({ "‸<b>\`*": 1 })).addEdge(START, "__proto__");`;
    const text = hover({ "graph.ts": (IMPORTS + source).replaceAll("\n", "\r\n") });
    expect(text).toContain("**`` <b>`* ``**");
    expect(text).toContain("**Written by** `__proto__`.");
  });

  test("an untracked Date is not said to come back changed", () => {
    expect(hover(stateSchema("new UntrackedValue(z.date())"))).toMatch(
      /^(?!.*comes back).*not saved/s,
    );
  });

  test("the project's version decides", () => {
    const manifest = JSON.stringify({ dependencies: { "@langchain/langgraph": "1.0.15" } });
    const text = hover({
      "graph.ts": IMPORTS + annotation("new AnyValue()"),
      "package.json": manifest,
    });
    expect(text).toContain("no node ever sees a value");
  });

  test("a key for which there is no channel says so", () => {
    expect(
      hover(graphOf("Annotation.Root({ id: Annotation, ‸x: { reducer: Math.max } })")),
    ).toContain("no channel");
  });

  test("a field that the library declares has a hover where it is read", () => {
    const text = hover(`new StateGraph(MessagesAnnotation)
      .addNode("a", (state) => ({ messages: [reply(state.‸messages)] })).addEdge(START, "a").compile();`);
    expect(text).toContain("replaces those with the same id");
  });

  test("a read of a Send's payload is told from a read of the channel", () => {
    const text = hover(`new StateGraph(Annotation.Root({ item: Annotation }))
      .addNode("a", (state) => { use(state.‸item); return {}; })
      .addConditionalEdges(START, () => new Send("a", { item: 1 })).compile();`);
    expect(text).toContain("read from the `Send` payload");
  });

  test("one declaration in two graphs gets one card with the writers of each", () => {
    const text = hover(`const State = Annotation.Root({ ‸x: Annotation });
      const one = new StateGraph(State).addNode("a", () => ({ x: 1 })).addEdge(START, "a").compile();
      const two = new StateGraph(State).addNode("b", () => ({ x: 2 })).addEdge(START, "b").compile();`);
    expect(text).toContain("**Written by** these nodes:\n  - in `one`: `a`\n  - in `two`: `b`");
    expect(text).not.toContain("---");
  });

  test("one node in two graphs gets a card for each channel", () => {
    const text = hover(`const node = () => ({ ‸x: 1 });
      new StateGraph({ x: Annotation() }).addNode("a", node).addEdge(START, "a").compile();
      new StateGraph({ x: new AnyValue() }).addNode("a", node).addEdge(START, "a").compile();`);
    expect(text).toMatch(/LastValue.*---.*AnyValue/s);
  });

  test("a read in a subgraph has the subgraph's channel, not its parent's", () => {
    const text = hover(`const inner = new StateGraph({ x: Annotation(), y: Annotation() })
        .addNode("i", (state) => ({ y: state.‸x })).addEdge(START, "i").compile();
      new StateGraph({ x: new AnyValue() }).addNode("a", inner).addEdge(START, "a").compile();`);
    expect(text).toMatch(/^(?!.*AnyValue).*LastValue/s);
  });

  test("a key declared again in the output schema has the channel of the first", () => {
    const schemas =
      "{ state: Annotation.Root({ x: new AnyValue() }), output: Annotation.Root({ ‸x: Annotation }) }";
    expect(hover(graphOf(schemas))).toContain("`AnyValue` channel");
  });

  test("a channel that only a node's input adds says so", () => {
    const text = hover(`new StateGraph({ x: Annotation() })
      .addNode("a", () => ({}), { input: Annotation.Root({ ‸y: Annotation }) }).addEdge(START, "a").compile();`);
    expect(text).toContain("a node's `input` option adds it");
  });

  test("the writers of every variant are named", () => {
    const text = hover(`const State = Annotation.Root({ ‸x: Annotation });
      const build = (name) => new StateGraph(State).addNode(name, () => ({ x: 1 })).addEdge(START, name).compile();
      export const one = build("a"), two = build("b");`);
    expect(text).toContain("**Written by** `a`, `b`.");
  });

  test("code that could not be followed is not said to write nothing", () => {
    const text = hover(`import { run } from "agent-kit";
      new StateGraph({ ‸x: Annotation() }).addNode("a", run).addEdge(START, "a").compile();`);
    expect(text).toContain("perhaps by code that could not be followed");
  });
});

describe("a hidden write", () => {
  test("a spread of the state lists what it writes", () => {
    expect(research("nodes.ts", "...state", "state")).toContain(
      "**Written back unchanged:** `topic`, `notes`",
    );
  });

  test("a subgraph's writes are told from what it hands back", () => {
    const text = hover(`const State = Annotation.Root({ city: Annotation, hotel: Annotation });
      const hotels = new StateGraph(State).addNode("find", (state) => ({ hotel: state.city })).addEdge(START, "find").compile();
      new StateGraph(State).addNode("pick", () => ({ city: "Oslo" })).addNode("hotels", ‸hotels)
        .addEdge(START, "pick").addEdge("pick", "hotels").compile();`);
    expect(text).toContain(
      "- **Set by the subgraph:** `hotel`\n- **Written back unchanged:** `city`",
    );
  });
});

describe("a node's name", () => {
  test.each([['addNode("web"'], ['"plan", "web"']])("in %s", (context) => {
    expect(research("graph.ts", context, "web")).toBe(`**\`web\`** · node of \`research\`

- **Reads** \`topic\`.
- **Writes** \`notes\`, \`log\`.
- **Goes to** \`report\` (list edge).
- **Can run beside** \`wiki\`.`);
  });

  test("exclusive routes do not run beside each other", () => {
    const text =
      hover(`new StateGraph({ x: Annotation() }).addNode("a", () => ({})).addNode("b", () => ({}))
      .addConditionalEdges(START, (state) => (state.x ? "‸a" : "b")).compile();`);
    expect(text).toContain("**Runs alone** in its step.");
  });

  test("a Send target runs beside copies of itself", () => {
    const text = hover(`new StateGraph({ items: Annotation() }).addNode("a", () => ({}))
      .addConditionalEdges(START, (state) => state.items.map((item) => new Send("‸a", item))).compile();`);
    expect(text).toContain("**Can run beside** copies of itself.");
  });
});

describe("a list edge", () => {
  test.each(["addEdge", "[", "web"])("explains its barrier on %s", (word) => {
    const text = research("graph.ts", 'addEdge(["web"', word);
    expect(text).toContain("`NamedBarrierValue` channel");
    expect(text).toContain("waits for all of `web`, `wiki`");
  });

  test("into a deferred node has the other barrier", () => {
    const text =
      hover(`new StateGraph({ x: Annotation() }).addNode("a", () => ({})).addNode("b", () => ({}), { defer: true })
      .addEdge(START, "a").‸addEdge(["a"], "b").compile();`);
    expect(text).toContain("`NamedBarrierValueAfterFinish` channel");
  });
});

test.each([
  ["other.ts", "topic"],
  ["other.ts", "plan"],
  ["nodes.ts", "bees"],
  ["state.ts", "concat"],
  ["graph.ts", "StateGraph(State)"],
  ["graph.ts", 'addEdge("plan"'],
  ["graph.ts", "compile"],
])("there is none in %s on %s", (...place) => {
  expect(research(...place)).toBeUndefined();
});
