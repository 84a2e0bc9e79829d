import { steps, withImports } from "./programs";
import { type Scenario, testScenarios } from "./scenarios";

const APPEND = "Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] })";
const STATE = `const State = Annotation.Root({
  notes: ${APPEND},
  total: Annotation<number>({ reducer: (a, b) => a + b, default: () => 0 }),
  title: Annotation<string>,
  summary: Annotation<string>,
});\n`;
const FIRST = { first: '() => ({ notes: ["x"], total: 5 })' };

function scenario(
  name: string,
  code: string,
  titles: RegExp,
  result: Scenario["result"],
  more: Partial<Scenario> = {},
): Scenario {
  return { name, source: withImports(code), titles, result, ...more };
}

const after = (node: string) => STATE + steps("State", FIRST, { second: node });
const wired = (node: string, wiring: string) => `${STATE}export const graph = new StateGraph(State)
  .addNode("first", ${node})
  .addNode("review", () => ({ title: "reviewed" }))
  .addEdge(START, "first")
  ${wiring}
  .compile();`;

function reducing(type: string, reducer: string, write: string, initial: string): string {
  return `const State = Annotation.Root({ value: Annotation<${type}>({ reducer: ${reducer}, default: () => (${initial}) }) });
${steps("State", { add: `() => ({ value: ${write} })` }).replace(".compile", '.addConditionalEdges("add", () => END).compile')}`;
}

const guarded = (state: string) =>
  `${state}\n${steps("State", { a: '() => ({ hint: "a" })', b: '() => ({ hint: "b" })' })}`;
const GUARD = /^Set `guard: false` on `hint`, .*drops/;
const UNSURE = { preferred: false };
const PURE = /^Make the reducer of `value` return a new value/;
const REGISTERED =
  "z.array(z.string()).register(registry, { reducer: { fn: (a: string[], b: string[]) => a.concat(b) } })";

testScenarios([
  scenario(
    "a list that is fed back",
    after('(state) => ({ notes: [...state.notes, "y"] })'),
    /^Write only what is added/,
    { notes: ["x", "y"] },
  ),
  scenario(
    "a total that is fed back",
    after("(state) => ({ total: state.total + 1 })"),
    /^Write only what is added/,
    { total: 6 },
  ),
  scenario(
    "a state that is fed back",
    after('(state) => ({ ...state, title: "t" })'),
    /^Return only the changed keys/,
    { notes: ["x"], total: 5, title: "t" },
  ),
  scenario(
    "a subgraph that only reads the list",
    `${STATE}const inner = new StateGraph(State).addNode("count", (state) => ({ title: state.notes.join() })).addEdge(START, "count").compile();\n${steps("State", FIRST, { inner: "inner" })}`,
    /output schema/,
    { notes: ["x"], total: 5, title: "x" },
  ),
  scenario(
    "an invoked subgraph that adds to the list",
    `const State = Annotation.Root({ notes: ${APPEND} });\nconst inner = new StateGraph(State).addNode("add", () => ({ notes: ["y"] })).addEdge(START, "add").compile();\n${steps("State", { first: '() => ({ notes: ["x"] })' }, { inner: "(state) => inner.invoke(state)" })}`,
    /only what is added/,
    { notes: ["x", "y"] },
  ),
  scenario(
    "a Zod subgraph that adds to the list",
    `const State = z.object({ id: z.string(), notes: ${REGISTERED} });\nconst inner = new StateGraph(State).addNode("add", () => ({ notes: ["y"] })).addEdge(START, "add").compile();\n${steps("State", { first: '() => ({ notes: ["x"] })' }, { inner: "inner" })}`,
    /input schema without `notes`/,
    { notes: ["x", "y"] },
  ),
  scenario("a reset", after("() => ({ notes: [] })"), /^Clear `notes`/, { notes: [] }),
  scenario(
    "a reset of a registered Zod field",
    `const State = z.object({ notes: ${REGISTERED} });\n${steps("State", { first: '() => ({ notes: ["x"] })' }, { clear: "() => ({ notes: [] })" })}`,
    /^Clear `notes`/,
    { notes: [] },
  ),
  scenario(
    "a reset beside a type named Overwrite",
    "",
    /^Clear `notes`/,
    { notes: [] },
    {
      source: withImports(after("() => ({ notes: [] })")) + "export type Overwrite<T> = T;\n",
      contains: ["Overwrite as langGraphOverwrite"],
    },
  ),
  scenario(
    "two Overwrites",
    STATE +
      steps("State", {
        a: '() => ({ notes: new Overwrite(["a"]) })',
        b: '() => ({ notes: new Overwrite(["b"]) })',
      }),
    /^Remove `Overwrite`/,
    { notes: ["a", "b"] },
    UNSURE,
  ),

  scenario(
    "a reducer that pushes in a loop",
    reducing(
      "number[]",
      "(all, more) => { for (const it of more) all.push(it); return all; }",
      "[1]",
      "[]",
    ),
    PURE,
    { value: [1] },
  ),
  scenario(
    "a reducer that assigns",
    reducing("Record<string, number>", "(all, more) => Object.assign(all, more)", "{ a: 1 }", "{}"),
    PURE,
    { value: { a: 1 } },
    { contains: ["Object.assign({ ...all }, more)"] },
  ),
  scenario(
    "a reducer that changes a nested list",
    reducing(
      "{ items: number[] }",
      "(all, more) => { all.items.push(...more.items); return all; }",
      "{ items: [1] }",
      "{ items: [] }",
    ),
    PURE,
    { value: { items: [1] } },
  ),

  scenario(
    "a misspelt key",
    after('() => ({ title: "t", sumary: "s" })'),
    /^Write `summary` instead of `sumary`$/,
    { summary: "s" },
  ),
  scenario(
    "a misspelt key that is assigned",
    after(
      '() => { const update: Record<string, string> = {}; update.sumary = "s"; return update; }',
    ),
    /^Write `summary`/,
    { summary: "s" },
  ),
  scenario(
    "a key that is missing from the state",
    after('() => ({ title: "t", language: "nl" })'),
    /^Declare `language`/,
    { language: "nl" },
    { ...UNSURE, contains: ["language: Annotation<string>,"] },
  ),

  scenario(
    "an assignment in a node",
    after('(state) => { state.summary = "s"; return { title: "t" }; }'),
    /^Return `summary` from `second`$/,
    { summary: "s", title: "t" },
  ),
  scenario(
    "an assignment in a node that returns nothing",
    after('(state): any => {\n    state.summary = "s";\n  }'),
    /^Return `summary`/,
    { summary: "s" },
  ),
  scenario(
    "an assignment before a Command",
    after('(state) => { state.summary = "s"; return new Command({ goto: END }); }'),
    /^Return `summary`/,
    { summary: "s" },
  ),

  scenario(
    "an ephemeral value that is read too late",
    `const State = Annotation.Root({ hint: () => new EphemeralValue<string>(), seen: Annotation<string> });\n${steps("State", { give: '() => ({ hint: "h" })' }, { wait: "() => ({})" }, { use: "(state) => ({ seen: state.hint })" })}`,
    /^Make `hint` an ordinary/,
    { seen: "h" },
  ),
  scenario(
    "a guarded ephemeral value",
    guarded("const State = Annotation.Root({ hint: new EphemeralValue<string>() });"),
    GUARD,
    { hint: "b" },
    { ...UNSURE, contains: ["new EphemeralValue<string>(false)"] },
  ),
  scenario(
    "a guarded untracked channel",
    guarded("const State = Annotation.Root({ hint: () => new UntrackedValueChannel<string>() });"),
    GUARD,
    { hint: "b" },
    UNSURE,
  ),
  scenario(
    "a guarded untracked value",
    guarded(
      "const State = new StateSchema({ hint: new UntrackedValue(z.string(), { guard: true }) });",
    ),
    GUARD,
    { hint: "b" },
    UNSURE,
  ),
  scenario(
    "one without a schema",
    guarded("const State = new StateSchema({ hint: new UntrackedValue<string>() });"),
    GUARD,
    { hint: "b" },
    UNSURE,
  ),
  scenario(
    "an untracked list",
    `const State = new StateSchema({ notes: new UntrackedValue(z.array(z.string())) });\n${steps("State", { a: '() => ({ notes: ["a"] })', b: '() => ({ notes: ["b"] })' })}`,
    /appends \(it will then be checkpointed\)$/,
    { notes: ["a", "b"] },
    { ...UNSURE, lacks: ["UntrackedValue"] },
  ),
  scenario(
    "an ephemeral list",
    `const State = Annotation.Root({ notes: () => new EphemeralValue<string[]>() });\n${steps("State", { a: '() => ({ notes: ["a"] })', b: '() => ({ notes: ["b"] })' })}`,
    /no longer be cleared\)$/,
    { notes: ["a", "b"] },
    UNSURE,
  ),

  scenario(
    "a node that runs twice",
    `${STATE}${steps("State", { a: "() => ({})" }, { b: "() => ({})" }, { c: "() => ({ total: 1 })" }).replace(".compile", '.addEdge("a", "c")\n  .compile')}`,
    /^Make `c` wait for `\w` and `\w`/,
    { total: 1 },
  ),
  scenario(
    "a misspelt goto",
    wired('() => new Command({ goto: "reveiw" }), { ends: ["review"] }', ""),
    /^Change to `review`$/,
    { title: "reviewed" },
  ),
  scenario(
    "END in quotes",
    wired(
      '() => ({ title: "t" })',
      '.addConditionalEdges("first", (state) => (state.summary ? "review" : "END"))',
    ),
    /^Change to `END`$/,
    { title: "t" },
  ),
  scenario(
    "a result that the path map lacks",
    wired(
      '() => ({ title: "t" })',
      '.addConditionalEdges("first", (state) => (state.summary ? "review" : END), ["review"])',
    ),
    /^Add `END` to the path map$/,
    { title: "t" },
  ),
  scenario(
    "a goto without ends",
    wired('() => new Command({ goto: "review" })', ""),
    /^Add `review` to the `ends` of `first`$/,
    { title: "reviewed" },
  ),
  scenario(
    "a misspelt edge",
    wired("() => ({})", '.addEdge("first", "reveiw")'),
    /^Change to `review`$/,
    { title: "reviewed" },
  ),
  scenario(
    "a list edge to END",
    wired("() => ({})", '.addEdge(START, "review")\n  .addEdge(["first", "review"], END)'),
    /separate edges$/,
    { title: "reviewed" },
  ),
  scenario(
    "a reducer that only a later schema has",
    `const State = Annotation.Root({ notes: Annotation<string[]> });\nconst Input = Annotation.Root({ notes: ${APPEND} });\n${steps("State", { a: '() => ({ notes: ["a"] }), { input: Input }' })}`,
    /^Move the reducer of `notes`/,
    { notes: ["a"] },
  ),
  scenario(
    "a field that the library declares",
    `const set = tool(
  ({ text }, config) => new Command({ update: { todos: [{ content: text, status: "pending" }], messages: [new ToolMessage({ content: "ok", tool_call_id: config.toolCall.id })] } }),
  { name: "set", description: "Sets the list.", schema: z.object({ text: z.string() }) },
);
const calls = ["a", "b"].map((text) => ({ id: text, name: "set", args: { text } }));
export const graph = createAgent({
  model: new FakeToolCallingModel({ toolCalls: [calls, []] }),
  tools: [set],
  middleware: [todoListMiddleware()],
});
export const input = { messages: [new HumanMessage("Go")] };`,
    /^Keep the newest write to `todos` by declaring it/,
    { todos: [{ content: "b", status: "pending" }] },
    UNSURE,
  ),
]);
