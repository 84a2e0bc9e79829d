import { steps, withImports } from "./programs";
import { type Scenario, testScenarios } from "./scenarios";

const STATE = `const State = Annotation.Root({
  notes: Annotation<string[]>,
  count: Annotation<number>,
  best: Annotation<number>,
  byName: Annotation<Record<string, number>>,
  text: Annotation<string>,
  failed: Annotation<boolean>,
  messages: Annotation<BaseMessage[]>,
});
export type S = typeof State.State;
export const input = { notes: ["in"], count: 10, best: 1, byName: { a: 0, b: 0 }, text: ">", failed: false, messages: [] };
`;

/** Two nodes in one step, with `$` for their names, and then perhaps one more. */
function parallel(
  name: string,
  node: string,
  result: Scenario["result"],
  more: Partial<Scenario> & { then?: string } = {},
): Scenario {
  const pair = { a: node.replaceAll("§", "a"), b: node.replaceAll("§", "b") };
  const graph = more.then ? steps("State", pair, { last: more.then }) : steps("State", pair);
  return { name, source: withImports(STATE + graph), titles: /^Add a reducer to/, result, ...more };
}

const ADDS = '(state) => ({ notes: [...state.notes, "§"] })';
const BOTH = { notes: ["in", "a", "b"] };

const ZOD_STATES = {
  "Zod 3": "const State = z.object({ notes: z.array(z.string()) });",
  "Zod 4": "const State = z.object({ notes: z.array(z.string()).default([]) });",
  "Zod 4 with an optional default":
    "const State = z.object({ notes: z.array(z.string()).optional().default([]) });",
  StateSchema: "const State = new StateSchema({ notes: z.array(z.string()).default([]) });",
};

testScenarios([
  parallel("a spread of the list", ADDS, BOTH, { contains: ['(_state) => ({ notes: ["a"] })'] }),
  parallel("with a fallback", '(state) => ({ notes: [...(state.notes ?? []), "§"] })', BOTH),
  parallel("destructured", '({ notes }) => ({ notes: [...notes, "§"] })', BOTH),
  parallel(
    "destructured beside another field",
    '(state) => { const { notes, text } = state; return { notes: [...notes, text + "§"] }; }',
    { notes: ["in", ">a", ">b"] },
  ),
  parallel(
    "through a constant",
    '(state) => { const old = state.notes || []; const notes = [...old, "§"]; return { notes }; }',
    BOTH,
  ),
  parallel("concat of an item", '(state) => ({ notes: state.notes.concat("§") })', BOTH, {
    contains: ['notes: ["a"]'],
  }),
  parallel("concat of a list", '(state) => ({ notes: state.notes.concat(["§"]) })', BOTH, {
    contains: ['notes: ["a"]'],
  }),
  parallel("concat of either", '(state) => ({ notes: state.notes.concat(String("§")) })', BOTH),
  parallel(
    "a copy that is pushed to",
    '(state) => { const notes = [...state.notes]; notes.push("§"); return { notes }; }',
    BOTH,
  ),
  parallel(
    "a push on the state",
    '(state) => { state.notes.push("§"); return { notes: state.notes }; }',
    BOTH,
  ),
  parallel(
    "one of two choices",
    '(state) => ({ notes: state.count > 5 ? [...state.notes, "§"] : state.notes })',
    BOTH,
    { titles: /^(Add a reducer|Return only)/ },
  ),
  parallel(
    "a Command",
    '(state) => new Command({ update: { notes: [...state.notes, "§"] } })',
    BOTH,
  ),
  parallel(
    "items put in front",
    '(state) => ({ notes: ["§", ...state.notes] })',
    { notes: ["b", "a", "in"] },
    { titles: /prepends/ },
  ),
  parallel(
    "a list without repeats",
    '(state) => ({ notes: [...new Set([...state.notes, "§", "x"])] })',
    { notes: ["in", "a", "x", "b"] },
    { titles: /without repeats/ },
  ),
  parallel(
    "a counter",
    "(state) => ({ count: state.count + 1 })",
    { count: 12 },
    { contains: ["count: 1 }"] },
  ),
  parallel(
    "a counter that goes down",
    "(state) => ({ count: (state.count ?? 0) - state.best * 2 + 1 })",
    { count: 8 },
  ),
  parallel("a counter on the right", "(state) => ({ count: 2 + state.count })", { count: 14 }),
  parallel(
    "a maximum",
    '(state) => ({ best: Math.max(state.best, "§".charCodeAt(0)) })',
    { best: 98 },
    { titles: /maximum$/ },
  ),
  parallel("a record", "(state) => ({ byName: { ...state.byName, §: 1 } })", {
    byName: { a: 1, b: 1 },
  }),
  parallel(
    "a record in a variable that is read",
    "(state) => { const byName = { ...state.byName, §: 1 }; void byName.§; return { byName }; }",
    { byName: { a: 1, b: 1 } },
  ),
  parallel(
    "a record that is copied and assigned to",
    '(state) => { const byName = { ...state.byName }; byName["§"] = 1; return { byName }; }',
    { byName: { a: 1, b: 1 } },
  ),
  parallel(
    "a text",
    "(state) => ({ text: `${state.text}§` })",
    { text: ">ab" },
    { titles: /concatenates/ },
  ),
  parallel("messages", '(state) => ({ messages: [...state.messages, new AIMessage("§")] })', {
    messages: ["ai:a", "ai:b"],
  }),
  parallel(
    "a later node that adds",
    ADDS,
    { notes: ["in", "a", "b", "z"] },
    { then: ADDS.replace("§", "z") },
  ),
  parallel(
    "a later reset",
    ADDS,
    { notes: [] },
    { then: "() => ({ notes: [] })", contains: ["new Overwrite([])"] },
  ),
  parallel(
    "a later filter",
    ADDS,
    { notes: ["in", "b"] },
    { then: '(state) => ({ notes: state.notes.filter((it) => it !== "a") })' },
  ),
  parallel(
    "a later sort, in a shorthand",
    '() => ({ notes: ["§"] })',
    { notes: ["b", "a", "in"].toSorted() },
    { then: "(state) => { const notes = [...state.notes].sort(); return { notes }; }" },
  ),
  parallel(
    "a later window",
    ADDS,
    { notes: ["b", "z"] },
    { then: '(state) => ({ notes: [...state.notes, "z"].slice(-2) })' },
  ),
  parallel(
    "a later node that only adds too",
    '() => ({ notes: ["§"] })',
    { notes: ["in", "a", "b", "z"] },
    { then: '() => ({ notes: ["z"] })' },
  ),
  parallel(
    "a reset of a counter",
    "(state) => ({ count: state.count + 1 })",
    { count: 0 },
    { then: "() => ({ count: 0 })" },
  ),
  parallel(
    "a reset of a flag",
    "() => ({ failed: true })",
    { failed: false },
    { then: "() => ({ failed: false })" },
  ),
  parallel(
    "a reset typed as part of the state",
    ADDS,
    { notes: [] },
    {
      then: "async (): Promise<Partial<S>> => ({ notes: [] })",
      contains: ["Promise<typeof State.Update>"],
    },
  ),
  parallel(
    "a reset with a type of its own",
    ADDS,
    { notes: [] },
    { then: "(): { notes: string[] } => ({ notes: [] })" },
  ),
  parallel(
    "a later node that spreads the state",
    ADDS,
    { ...BOTH, count: 0 },
    {
      then: "(state) => ({ ...state, count: 0 })",
      titles: /^Add a reducer .*; return only the changed keys from `last`$/,
    },
  ),
  parallel(
    "a reset where there is no Overwrite",
    ADDS,
    { notes: [] },
    {
      then: "() => ({ notes: [] })",
      version: "0.4.10",
      lacks: ["Overwrite"],
    },
  ),
  parallel(
    "a reset of a flag there",
    "() => ({ failed: true })",
    { failed: true },
    {
      then: "() => ({ failed: false })",
      version: "0.4.10",
      preferred: false,
      titles: /`last` will be merged too/,
    },
  ),
  ...Object.entries(ZOD_STATES).map(([style, state]): Scenario => ({
    name: `a reset in ${style}`,
    source: withImports(
      `${state}\n${steps("State", { a: '() => ({ notes: ["a"] })', b: '() => ({ notes: ["b"] })' }, { clear: "() => ({ notes: [] })" }, { last: ADDS })}`,
      style === "Zod 3" ? "zod/v3" : "zod",
    ),
    titles: /adapt the writes of `clear` and `last`$/,
    result: { notes: ["§"] },
  })),
  {
    name: "an object of fixed keys, of which each writer changes one",
    source:
      withImports(`const State = Annotation.Root({ done: Annotation<{ a: boolean; b: boolean }> });
export const input = { done: { a: false, b: false } };
${steps("State", { a: "(state) => ({ done: { ...state.done, a: true } })", b: "({ done }) => ({ done: { ...done, b: true } })" })}`),
    titles: /merges the keys/,
    result: { done: { a: true, b: true } },
  },
  {
    name: "the same under a schema, which would refuse a part",
    source:
      withImports(`const State = new StateSchema({ done: z.object({ a: z.boolean(), b: z.boolean() }) });
export const input = { done: { a: false, b: false } };
${steps("State", { a: "(state) => ({ done: { ...state.done, a: true } })", b: "(state) => ({ done: { ...state.done, b: true } })" })}`),
    titles: /merges the keys/,
    result: { done: { a: true, b: true } },
  },
  {
    name: "a reset in legacy channels",
    source: withImports(
      steps(
        "new StateGraph<{ notes: string[] }>({ channels: { notes: null } })",
        { a: '() => ({ notes: ["a"] })', b: '() => ({ notes: ["b"] })' },
        { clear: "() => ({ notes: [] })" },
      ),
    ),
    titles: /adapt the writes of `clear`$/,
    result: { notes: [] },
  },
  {
    name: "writers in other files and in another graph of the same state",
    source: {
      "state.ts": withImports(
        "export const State = Annotation.Root({ notes: Annotation<string[]> });\nexport type S = typeof State.State;",
      ),
      "nodes.ts":
        'import type { S } from "./state";\nexport const note = (text: string) => (state: S) => ({ notes: [...state.notes, text] });',
      "other.ts": withImports(
        `import { State, type S } from "./state";\nconst sign = (state: S) => ({ notes: state.notes.concat("signed") });\n${steps("State", { sign: "sign" })}`,
      ),
      "graph.ts": withImports(
        `import { note } from "./nodes";\nimport { graph as other } from "./other";\nimport { State } from "./state";\n${steps("State", { a: 'note("a")', b: 'note("b")' })}\nexport const run = async () => other.invoke(await graph.invoke({ notes: ["in"] }));`,
      ),
    },
    titles: /^Add a reducer/,
    result: { notes: ["in", "a", "b", "signed"] },
  },
  ...[
    ["does not read the list", '() => ({ notes: ["§"] })', /input schema without `notes`/],
    [
      "reads the list",
      '(state) => ({ notes: [...state.notes, "§".repeat(state.notes.length)] })',
      /only what is added/,
    ],
  ].map(([name, node, titles]): Scenario => ({
    name: `parallel subgraphs of the same state, where each ${name}`,
    source: withImports(`const State = Annotation.Root({ notes: Annotation<string[]> });
${["a", "b"].map((id) => steps("State", { work: String(node).replace("§", id) }).replace("export const graph", `const ${id}`)).join("")}
${steps("State", { first: '() => ({ notes: ["in"] })' }, { a: "a", b: "b" })}`),
    titles: titles as RegExp,
    result: BOTH,
  })),
]);
