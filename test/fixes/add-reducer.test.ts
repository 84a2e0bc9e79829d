import { describe } from "vitest";
import type { Version } from "../support/library";
import { steps, withImports } from "./programs";
import { type Scenario, testScenarios } from "./scenarios";

interface Kind {
  readonly type: string;
  readonly zod: string;
  readonly writes: readonly [string, string];
  readonly result: unknown;
  readonly titles: RegExp;
  readonly preferred?: boolean;
}

const KINDS: Record<string, Kind> = {
  notes: {
    type: "string[]",
    zod: "z.array(z.string())",
    writes: ['["a"]', '["b"]'],
    result: ["a", "b"],
    titles: /that appends$/,
  },
  hits: {
    type: "{ id: number; tag?: string }[]",
    zod: "z.array(z.object({ id: z.number(), tag: z.string().optional() })).max(5).describe('Hits')",
    writes: ["[{ id: 1 }]", "[{ id: 2 }]"],
    result: [{ id: 1 }, { id: 2 }],
    titles: /that appends$/,
  },
  maybe: {
    type: "string[] | undefined",
    zod: "z.array(z.string()).optional()",
    writes: ['["a"]', "undefined"],
    result: ["a"],
    titles: /that appends$/,
  },
  scores: {
    type: "Record<string, number>",
    zod: "z.record(z.string(), z.number())",
    writes: ["({ a: 1 })", "({ b: 2 })"],
    result: { a: 1, b: 2 },
    titles: /merges the keys$/,
  },
  cost: { type: "number", zod: "z.number()", writes: ["2", "3"], result: 5, titles: /sums/ },
  maxRisk: {
    type: "number | null",
    zod: "z.number().nullable()",
    writes: ["-2", "-3"],
    result: -2,
    titles: /maximum$/,
  },
  flagged: {
    type: "boolean",
    zod: "z.boolean()",
    writes: ["true", "false"],
    result: true,
    titles: /\(or\)$/,
  },
  allValid: {
    type: "boolean",
    zod: "z.boolean()",
    writes: ["false", "true"],
    result: false,
    titles: /\(and\)$/,
  },
  messages: {
    type: "BaseMessage[]",
    zod: "z.custom<BaseMessage[]>()",
    writes: ['[new AIMessage("a")]', '[new AIMessage("b")]'],
    result: ["ai:a", "ai:b"],
    titles: /appends messages/,
  },
  stage: {
    type: '"a" | "b"',
    zod: 'z.enum(["a", "b"])',
    writes: ['"a" as const', '"b" as const'],
    result: "b",
    titles: /^Keep the newest .* drops/,
    preferred: false,
  },
};

const zodState = (name: string, { zod }: Kind) =>
  `const State = z.object({\n  ${name}: ${zod},\n});`;

const STYLES: Record<
  string,
  { state: typeof zodState; graph?: string; zod?: string; versions: Version[] }
> = {
  Annotation: {
    state: (name, { type }) =>
      `const State = Annotation.Root({\n  ${name}: Annotation<${type}>,\n});`,
    versions: ["1.7.5", "0.2.74"],
  },
  channels: {
    state: (name, { type }) =>
      `interface State { ${name}: ${type} }\nconst channels = {\n  ${name}: null,\n};`,
    graph: "new StateGraph<State>({ channels })",
    versions: ["1.7.5"],
  },
  "Zod 3": { state: zodState, zod: "zod/v3", versions: ["1.7.5"] },
  "Zod 3 as zod": { state: zodState, versions: ["0.4.10", "0.2.74"] },
  "Zod 4": { state: zodState, versions: ["1.7.5"] },
  StateSchema: {
    state: (name, { zod }) => `const State = new StateSchema({\n  ${name}: ${zod},\n});`,
    versions: ["1.7.5"],
  },
};

function byType(): Scenario[] {
  return Object.entries(STYLES).flatMap(([style, { state, graph = "State", zod, versions }]) =>
    versions.flatMap((version) =>
      Object.entries(KINDS)
        // Messages of the old `@langchain/core` have no `type` to compare by.
        .filter(([name]) => name !== "messages" || version === "1.7.5")
        .map(([name, kind]): Scenario => {
          const [a, b] = kind.writes.map((value) => `() => ({ ${name}: ${value} })`);
          const read = `(state) => { const value: ${kind.type} = state.${name}; void value; return {}; }`;
          const source = withImports(
            `${state(name, kind)}\n${steps(graph, { a: a!, b: b! }, { read })}`,
            zod,
          );
          return {
            ...kind,
            name: `${style} on ${version}: ${kind.type} ${name}`,
            version,
            source,
            result: { [name]: kind.result },
          };
        }),
    ),
  );
}

const FAN_OUT = { a: '() => ({ notes: ["a"] })', b: '() => ({ notes: ["b"] })' };
const READ = { read: "(state) => { void state.notes.length; return {}; }" };

function declared(
  name: string,
  state: string,
  more: Partial<Scenario> & { zod?: string; graph?: string } = {},
): Scenario {
  const source = withImports(`${state}\n${steps(more.graph ?? "State", FAN_OUT, READ)}`, more.zod);
  return {
    name,
    source,
    titles: /^Add a reducer to `notes` that appends$/,
    result: { notes: ["a", "b"] },
    ...more,
  };
}

const TWO_RUNS = `export async function run() {
  const config = { configurable: { thread_id: "1" } };
  await graph.invoke({}, config);
  return graph.invoke({}, config);
}`;

function twice(name: string, state: string, graph = "State", zod?: string): Scenario {
  const built = steps(graph, FAN_OUT, READ).replace(
    "compile()",
    "compile({ checkpointer: new MemorySaver() })",
  );
  const source = withImports(`${state}\n${built}${TWO_RUNS}`, zod);
  return {
    name,
    source,
    titles: /that appends \(an input will be added to the default\)$/,
    result: { notes: ["d", "a", "b", "a", "b"] },
  };
}

const WITH_DEFAULT = 'const State = z.object({ notes: z.array(z.string()).default(["d"]) });';

const DECLARATIONS: Scenario[] = [
  declared(
    "a called Annotation with a comment",
    "const State = Annotation.Root({\n  /** Findings. */\n  notes: Annotation<string[] /* sorted */>(), // kept\n});",
    { contains: ["/** Findings. */", "/* sorted */", "}), // kept"] },
  ),
  declared(
    "an ignored default takes effect",
    'const State = Annotation.Root({ notes: Annotation<string[]>({ value: null as never, default: () => ["d"] }) });',
    { result: { notes: ["d", "a", "b"] } },
  ),
  declared(
    "a LastValue keeps its default",
    'const State = Annotation.Root({ notes: new LastValue<string[]>(() => ["d"]) });',
    { result: { notes: ["d", "a", "b"] }, lacks: ["LastValue"] },
  ),
  declared(
    "a field borrowed from another spec",
    "const Base = Annotation.Root({ notes: Annotation<string[]> });\nconst State = Annotation.Root({ notes: Base.spec.notes });",
    { contains: ["notes: Base.spec.notes"] },
  ),
  declared(
    "a shorthand field",
    "const notes = Annotation<string[]>();\nconst State = Annotation.Root({ notes });",
  ),
  declared(
    "a helper that serves two fields",
    "const field = <T,>() => Annotation<T>();\nconst State = Annotation.Root({ notes: field<string[]>(), title: field<string>() });",
    { contains: ["=> Annotation<T>();", "notes: Annotation<string[]>({"] },
  ),
  declared(
    "a helper with a default",
    'const field = <T,>(first: T) => new LastValue<T>(() => first);\nconst State = Annotation.Root({ notes: field<string[]>(["d"]), title: field("") });',
    { result: { notes: ["d", "a", "b"] } },
  ),
  declared("typed legacy channels", "interface State { notes: string[] }", {
    graph: "new StateGraph<State>({ channels: { notes: null } })",
    contains: ["(current, next) =>"],
  }),
  declared(
    "legacy channels with a default",
    'interface State { notes: string[] }\nconst channels: any = { notes: { value: null, default: () => ["d"] } };',
    { graph: "new StateGraph<State>({ channels })", result: { notes: ["d", "a", "b"] } },
  ),
  declared(
    "StateSchema keeps its default",
    'const State = new StateSchema({ notes: z.array(z.string()).default(["d"]) });',
    { result: { notes: ["d", "a", "b"] } },
  ),
  declared("Zod 3 with a default", WITH_DEFAULT, {
    zod: "zod/v3",
    result: { notes: ["d", "a", "b"] },
  }),
  declared(
    "Zod 4 with an optional default",
    "const State = z.object({ notes: z.array(z.string()).optional().default([]) });",
  ),
  declared(
    "Zod 4 with metadata",
    'const State = z.object({ notes: z.array(z.string()).register(registry, { default: (): string[] => ["d"] }) });',
    { result: { notes: ["d", "a", "b"] } },
  ),
  ...["zod", "zod/v3"].map((zod): Scenario => ({
    name: `a ${zod} instance that two fields share`,
    source: withImports(
      `const List = z.array(z.string());\nconst State = z.object({ notes: List, tags: List });\n${steps("State", { tag: '() => ({ tags: ["old"] })' }, FAN_OUT, { retag: '() => ({ tags: ["new"] })' })}`,
      zod,
    ),
    titles: /that appends$/,
    result: { notes: ["a", "b"], tags: ["new"] },
  })),
  twice("a Zod 4 default is not appended on every invoke", WITH_DEFAULT),
  twice("nor where the object is the input schema", WITH_DEFAULT, "{ state: State, input: State }"),
  twice("nor a Zod 3 default there", WITH_DEFAULT, "{ state: State, input: State }", "zod/v3"),
  {
    name: "no default where code tells a missing list from an empty one",
    source: withImports(
      `const State = Annotation.Root({ notes: Annotation<string[]>, fresh: Annotation<boolean> });\n${steps("State", { look: "(state) => ({ fresh: !state.notes })" }, FAN_OUT)}`,
    ),
    titles: /that appends$/,
    result: { notes: ["a", "b"], fresh: true },
  },
  {
    name: "sets are united",
    source: withImports(
      `const State = Annotation.Root({ seen: Annotation<Set<string>>, size: Annotation<number> });\n${steps("State", { a: '() => ({ seen: new Set(["a"]) })', b: '() => ({ seen: new Set(["b"]) })' }, { count: "(state) => ({ size: state.seen.size })" })}`,
    ),
    titles: /unites the sets$/,
    result: { size: 2 },
  },
  {
    name: "records that share a key are merged, but not by preference",
    source: withImports(
      `const State = Annotation.Root({ meta: Annotation<Record<string, string>> });\n${steps("State", { a: '() => ({ meta: { by: "a" } })', b: '() => ({ meta: { by: "b" } })' })}`,
    ),
    titles: /merges the keys$/,
    preferred: false,
    result: { meta: { by: "b" } },
  },
];

function agent(
  name: string,
  state: string,
  options: string,
  more: Partial<Scenario> & { zod?: string } = {},
): Scenario {
  const source = withImports(
    `
${state}
const note = tool(
  ({ text }, config) =>
    new Command({
      update: { notes: [text], messages: [new ToolMessage({ content: "ok", tool_call_id: config.toolCall.id })] },
    }),
  { name: "note", description: "Takes a note.", schema: z.object({ text: z.string() }) },
);
const calls = ["a", "b"].map((text) => ({ id: text, name: "note", args: { text } }));
const model = new FakeToolCallingModel({ toolCalls: [calls, []] });
const agent = ${options};
export async function run() {
  const { notes } = await agent.invoke({ messages: [new HumanMessage("Go")] });
  return { notes: notes.slice() };
}`,
    more.zod,
  );
  return {
    name,
    source,
    titles: /^Add a reducer to `notes` that appends$/,
    result: { notes: ["a", "b"] },
    ...more,
  };
}

const SHAPE = "{ notes: z.array(z.string()).default([]) }";
const AS_STATE = "createAgent({ model, tools: [note], stateSchema: State })";
const AS_MIDDLEWARE =
  'createAgent({ model, tools: [note], middleware: [createMiddleware({ name: "notes", stateSchema: State })] })';

const AGENTS: Scenario[] = [
  agent("createAgent with Zod 4", `const State = z.object(${SHAPE});`, AS_STATE),
  agent(
    "createAgent with Zod 3",
    `const State = z.object(${SHAPE});\nexport type Notes = z.infer<typeof State>;`,
    AS_STATE,
    { zod: "zod/v3" },
  ),
  agent(
    "createAgent with Zod 3 in place",
    "",
    AS_STATE.replace("State }", `z.object(${SHAPE}) }`),
    { zod: "zod/v3" },
  ),
  agent("createAgent with StateSchema", `const State = new StateSchema(${SHAPE});`, AS_STATE),
  agent("middleware with Zod 4", `const State = z.object(${SHAPE});`, AS_MIDDLEWARE),
  agent("middleware with Zod 3", `const State = z.object(${SHAPE});`, AS_MIDDLEWARE, {
    zod: "zod/v3",
  }),
  agent(
    "createReactAgent",
    "const State = Annotation.Root({ ...MessagesAnnotation.spec, notes: Annotation<string[]> });",
    "createReactAgent({ llm: model, tools: [note], stateSchema: State })",
  ),
  agent(
    "a Zod 3 reducer that createAgent ignores",
    "const State = z.object({ notes: withLangGraph(z.array(z.string()).default([]) as any, { reducer: { fn: (a: string[], b: string[]) => a.concat(b) } }) as z.ZodDefault<z.ZodArray<z.ZodString>> });",
    AS_STATE,
    { zod: "zod/v3", titles: /back in effect/ },
  ),
];

describe("by type, in each state style", () => testScenarios(byType()));
describe("by the form of the declaration", () => testScenarios(DECLARATIONS));
describe("in an agent's schema", () => testScenarios(AGENTS));
