import { steps, withImports } from "./programs";
import { type Scenario, testScenarios } from "./scenarios";

const FN = "(a: string[], b: string[]) => a.concat(b)";
const LIST = "z.array(z.string())";
const META = `{ reducer: { fn: ${FN} } }`;
const REGISTERED = `${LIST}.register(registry, ${META})`;
const WRAPPED = `withLangGraph(${LIST}, ${META})`;

function lost(
  name: string,
  state: string,
  more: Partial<Scenario> & { zod?: string; graph?: string; node?: string } = {},
): Scenario {
  const node = more.node ?? '() => ({ notes: ["§"] })';
  const graph = steps(more.graph ?? "State", {
    a: node.replace("§", "a"),
    b: node.replace("§", "b"),
  });
  const source = withImports(`${state}\n${graph}`, more.zod);
  return {
    name,
    source,
    titles: /^Put the reducer of `\w+` back in effect/,
    result: { notes: ["a", "b"] },
    ...more,
  };
}

const zod = (field: string, after = "") =>
  `const State = z.object({ notes: ${field}, title: z.string() })${after};`;
const root = (fields: string) => `const State = Annotation.Root({ ${fields} });`;
const MESSAGES = {
  node: '() => ({ messages: [new AIMessage("§")] })',
  result: { messages: ["ai:a", "ai:b"] },
};

testScenarios([
  lost("describe after register", zod(`${REGISTERED}.describe("Notes")`), {
    contains: [`${LIST}.describe("Notes").register(`],
  }),
  lost("several calls after withLangGraph", zod(`${WRAPPED}.max(9).describe("Notes")`), {
    zod: "zod/v3",
    contains: [`withLangGraph(${LIST}.max(9).describe("Notes"), `],
  }),
  lost("optional after register", zod(`${REGISTERED}.optional()`), {
    contains: [".optional().register("],
  }),
  lost("optional after withLangGraph", zod(`${WRAPPED}.optional()`), { zod: "zod/v3" }),
  lost(
    "nullable after a named reducer",
    `const append = ${FN};\n${zod(`${LIST}.register(registry, { reducer: { fn: append } }).nullable()`)}`,
  ),
  lost("a default after register", zod(`${REGISTERED}.default(["d"])`), {
    result: { notes: ["d", "a", "b"] },
  }),
  lost(
    "a default after the plugin",
    `import "@langchain/langgraph/zod";\n${zod(`${LIST}.langgraph.reducer(${FN}).default(["d"])`)}`,
    { version: "0.2.74", result: { notes: ["d", "a", "b"] } },
  ),
  lost(
    "a call on a schema made elsewhere",
    `const Notes = ${REGISTERED};\n${zod('Notes.describe("Notes")')}`,
  ),
  lost("partial", zod(REGISTERED, ".partial()"), { contains: [".partial({ title: true })"] }),
  lost("required", zod(REGISTERED, ".required()")),
  lost("meta", zod(`${LIST}.meta(${META})`)),
  lost("meta with other keys", zod(`${LIST}.meta({ title: "Notes", reducer: { fn: ${FN} } })`), {
    contains: ['.meta({ title: "Notes" })'],
  }),
  lost("another registry", zod(`${LIST}.register(z.globalRegistry, ${META})`)),
  lost("a bare function", zod(`${LIST}.register(registry, { reducer: ${FN} })`)),
  lost(
    "a registered schema in StateSchema",
    `const State = new StateSchema({ notes: ${LIST}.register(registry, { reducer: { fn: ${FN} }, default: () => ["d"] }) });`,
    { result: { notes: ["d", "a", "b"] }, lacks: ["registry"] },
  ),
  lost(
    "a registered constant in StateSchema",
    `const Notes = ${REGISTERED};\nconst State = new StateSchema({ notes: Notes });`,
  ),
  lost(
    "the Zod messages in StateSchema",
    "const State = new StateSchema({ ...MessagesZodState.shape });",
    MESSAGES,
  ),
  lost("a function given to Annotation", root(`notes: Annotation<string[]>(${FN})`)),
  lost(
    "an options object in Annotation.Root",
    root(`notes: { reducer: ${FN}, default: () => [] }`),
  ),
  lost(
    "a ReducedValue in Annotation.Root",
    root(`notes: new ReducedValue(${LIST}, { reducer: ${FN} })`),
  ),
  lost(
    "a later key",
    `const Base = Annotation.Root({ notes: Annotation<string[]>({ reducer: ${FN} }) });\n${root("...Base.spec, notes: Annotation<string[]>")}`,
  ),
  lost("an instance in legacy channels", "", {
    graph: `new StateGraph<{ notes: string[] }>({ channels: { notes: Annotation({ reducer: ${FN}, default: () => [] }) } })`,
  }),
  lost("the messages spec in legacy channels", "", {
    graph:
      "new StateGraph<{ messages: BaseMessage[] }>({ channels: { ...MessagesAnnotation.spec } })",
    ...MESSAGES,
  }),
  lost(
    "writers that made up for it",
    `${zod(`${REGISTERED}.describe("Notes")`)}\nexport const input = { notes: ["in"] };`,
    {
      node: '(state) => ({ notes: [...state.notes, "§"] })',
      result: { notes: ["in", "a", "b"] },
      titles: /; write only what is added/,
    },
  ),
]);
