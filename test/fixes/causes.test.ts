import { describe } from "vitest";
import { steps, withImports } from "./programs";
import { type Scenario, testScenarios } from "./scenarios";

const FIELDS = ["city", "train", "hotel", "plan"];
const shape = (value: string) => `{\n${FIELDS.map((name) => `  ${name}: ${value},\n`).join("")}}`;
const TRIP = `const Trip = Annotation.Root(${shape("Annotation<string>")});\nexport type S = typeof Trip.State;\n`;
const INPUT = 'export const input = { city: "Ghent" };\n';
const BOOKED = { city: "Ghent", train: "train Ghent", hotel: "hotel Ghent" };

function desks(
  name: string,
  state: string,
  node: (key: string) => string,
  more: Partial<Scenario> & { zod?: string; before?: string; graph?: string } = {},
): Scenario {
  const graph = steps(more.graph ?? "Trip", { trains: node("train"), hotels: node("hotel") });
  const source = withImports(`${state}\n${more.before ?? ""}\n${graph}${INPUT}`, more.zod);
  return {
    name,
    source,
    titles: /^Return only the changed keys/,
    result: BOOKED,
    lacks: ["reducer"],
    ...more,
  };
}

const spreading = (name: string, node: string, more?: Parameters<typeof desks>[3]) =>
  desks(
    name,
    TRIP,
    (key) => node.replaceAll("§", key).replaceAll("VALUE", `"${key} " + state.city`),
    more,
  );

const PASSED_STATE: Scenario[] = [
  spreading("a spread", "(state) => ({ ...state, §: VALUE })", { lacks: ["...state", "reducer"] }),
  spreading(
    "a spread on its own line",
    "(state) => ({\n    ...state, // all\n    // the booking\n    §: VALUE,\n  })",
    { contains: ["({\n    // the booking\n"] },
  ),
  spreading(
    "a function that returns the state type",
    "async function (state: S): Promise<S> { return { ...state, §: VALUE }; }",
  ),
  spreading(
    "an early return of the state",
    "(state: S): S => { if (state.plan) return state; return { ...state, §: VALUE }; }",
  ),
  spreading("Object.assign", "(state) => Object.assign({}, state, { §: VALUE })"),
  spreading(
    "a typed copy",
    "(state) => { const next: S = { ...state }; next.§ = VALUE; return next; }",
  ),
  spreading(
    "a copy that is read",
    '(state) => { const next = { ...state }; next.§ = "§ " + next.city; return next; }',
  ),
  spreading(
    "a copy that is changed on one path",
    "(state) => { const next = { ...state }; if (next.city) next.§ = VALUE; return next; }",
  ),
  spreading(
    "a copy with a key of its own",
    '(state) => { const next = { ...state, §: "§" }; next.§ += " " + state.city; return next; }',
  ),
  spreading("the state itself, assigned to", "(state) => { state.§ = VALUE; return state; }"),
  spreading(
    "a rest",
    "(state) => { const { plan, ...rest } = state; void plan; return { ...rest, §: VALUE }; }",
  ),
  spreading("a Command", "(state) => new Command({ update: { ...state, §: VALUE } })"),
  spreading("a key that is repeated by name", "(state) => ({ city: state.city, §: VALUE })"),
  spreading("a key that is repeated in a shorthand", '({ city }) => ({ city, §: "§ " + city })'),
  spreading("a helper", "(state: S): S => book(state, { §: VALUE })", {
    before: "function book(state: S, booking: Partial<S>): S { return { ...state, ...booking }; }",
  }),
  spreading("a typed variable", "§Node", {
    before:
      ["train", "hotel"]
        .map(
          (key) =>
            `const ${key}Node: Step = async (state) => ({ ...state, ${key}: "${key} " + state.city });`,
        )
        .join("\n") + "\ntype Step = (state: S) => Promise<S>;",
  }),
  spreading("a wrapper", "logged((state) => ({ §: VALUE }))", {
    before:
      "const logged = (step: (state: S) => Partial<S>) => (state: S) => ({ ...state, ...step(state) });",
  }),
  spreading("methods", "desk.§.bind(desk)", {
    before: `class Desk {\n${["train", "hotel"].map((key) => `  ${key}(state: S): S { return { ...state, ${key}: "${key} " + state.city }; }\n`).join("")}}\nconst desk = new Desk();`,
  }),
];

const subgraph = (
  key: string,
  schema: string,
  node = `(state) => ({ ${key}: "${key} " + state.city })`,
) => steps(schema, { book: node }).replace("export const graph", `const ${key}Desk`);
const subgraphs = (schema: string, node?: string) =>
  ["train", "hotel"].map((key) => subgraph(key, schema, node?.replaceAll("§", key))).join("");
const BY_SCHEMA = /^Give .* an output schema/;

function nested(
  name: string,
  state: string,
  more: Parameters<typeof desks>[3] = {},
  node = "§Desk",
): Scenario {
  return desks(name, state, (key) => node.replaceAll("§", key), {
    before: subgraphs("Trip"),
    titles: BY_SCHEMA,
    ...more,
  });
}

const ZOD_TRIP = `const Trip = z.object(${shape("z.string().optional()")});`;
const FILTERED = { titles: /^Return only the changed keys/ };
const LEGACY = `new StateGraph<Record<${FIELDS.map((it) => `"${it}"`).join(" | ")}, string>>({ channels: ${shape("null")} })`;

const SUBGRAPHS: Scenario[] = [
  nested("a shared Annotation", TRIP),
  nested("on 0.2", TRIP, { version: "0.2.74" }),
  nested("Zod 4", ZOD_TRIP),
  nested("Zod 3", ZOD_TRIP, { zod: "zod/v3" }),
  nested("Zod 3 on 0.4", ZOD_TRIP, { version: "0.4.10" }),
  nested("Zod 3 on 0.2", ZOD_TRIP, { version: "0.2.74" }),
  nested("StateSchema", `const Trip = new StateSchema(${shape("z.string().optional()")});`),
  nested("legacy channels, which take no output schema", "", {
    before: subgraphs(LEGACY),
    graph: LEGACY,
    ...FILTERED,
  }),
  nested("an options object", TRIP, { before: subgraphs("{ stateSchema: Trip }") }),
  nested("an output schema that is too wide", TRIP, {
    before: subgraphs("{ stateSchema: Trip, output: Trip }"),
  }),
  nested("a schema written in place", TRIP, {
    before: ["train", "hotel"]
      .map((key) =>
        subgraph(key, `Annotation.Root({ city: Annotation<string>, ${key}: Annotation<string> })`),
      )
      .join(""),
    ...FILTERED,
  }),
  nested("nodes that spread the state inside", TRIP, {
    before: subgraphs("Trip", '(state) => ({ ...state, §: "§ " + state.city })'),
  }),
  nested(
    "a factory that builds both",
    TRIP,
    {
      before: `function desk(key: "train" | "hotel") {\n${subgraph("any", "Trip", '(state) => ({ [key]: key + " " + state.city })')}return anyDesk;\n}`,
      ...FILTERED,
    },
    'desk("§")',
  ),
  nested("a subgraph that other code runs too", TRIP, {
    before: `${subgraphs("Trip")}export const cityOf = async () => (await trainDesk.invoke({ city: "x" })).city;`,
    titles: /^Give `hotels` .* return only the changed keys from `trains`$/,
  }),
  nested("a key that is written on one path", TRIP, {
    before: subgraphs(LEGACY, '(state) => (state.city ? { §: "§ " + state.city } : {})'),
    graph: LEGACY,
    ...FILTERED,
  }),
  nested("a node that returns the invoke", TRIP, FILTERED, "(state) => §Desk.invoke(state)"),
  nested(
    "a node that awaits it",
    TRIP,
    FILTERED,
    "async (state): Promise<S> => { return await §Desk.invoke(state); }",
  ),
  nested(
    "a node that keeps the result",
    TRIP,
    FILTERED,
    "async (state) => { const result = await §Desk.invoke(state); void result.city; return result; }",
  ),
  nested(
    "a node that spreads both",
    TRIP,
    FILTERED,
    "async (state) => ({ ...state, ...(await §Desk.invoke(state)) })",
  ),
  {
    name: "a subgraph in another file, started by Send",
    source: {
      "state.ts": withImports(
        "export const Trip = Annotation.Root({ city: Annotation<string>, log: Annotation<string[]>({ reducer: (a, b) => a.concat(b) }) });",
      ),
      "desk.ts": withImports(
        `import { Trip } from "./state";\n${steps("Trip", { book: "(state) => ({ log: [state.city] })" })}`,
      ),
      "graph.ts": withImports(`import { graph as desk } from "./desk";
import { Trip } from "./state";
export const graph = new StateGraph(Trip)
  .addNode("desk", desk)
  .addConditionalEdges(START, () => ["a", "b"].map((city) => new Send("desk", { city })))
  .compile();`),
    },
    titles: BY_SCHEMA,
    result: { log: ["a", "b"] },
  },
];

const JOB = `const Job = Annotation.Root({
  long: Annotation<boolean>,
  stage: Annotation<string>,
  log: Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] }),
});
export type S = typeof Job.State;
const step = (name: string) => () => ({ stage: name, log: [name] });
export const quiet = (name: string) => () => ({ log: [name] });
export const run = async () => ({
  long: (await graph.invoke({ long: true })).log.join(),
  short: (await graph.invoke({ long: false })).log.join(),
});
`;

function fork(name: string, draft: string, wiring: string, more: Partial<Scenario> = {}): Scenario {
  const source = withImports(`${JOB}
export const graph = new StateGraph(Job)
  .addNode("draft", ${draft})
  .addNode("shorten", step("shorten"))
  .addNode("deliver", step("deliver"))
  .addEdge(START, "draft")
  .addEdge("draft", "deliver") // the usual way
  ${wiring}
  .compile();`);
  return {
    name,
    source,
    titles: /^Delete the static edge/,
    result: { long: "shorten,deliver", short: "deliver" },
    ...more,
  };
}

const ENDS = ', { ends: ["shorten"] }';
const GOTO = 'new Command({ goto: "shorten" })';
const THEN = '.addEdge("shorten", "deliver")';
const routed = (router: string) => `${THEN}\n  .addConditionalEdges("draft", ${router})`;

const STATIC_EDGES: Scenario[] = [
  fork(
    "a router that names both",
    "() => ({})",
    routed('(state) => (state.long ? "shorten" : "deliver")'),
    { lacks: ["the usual way"] },
  ),
  fork(
    "a router that ends otherwise",
    "() => ({})",
    routed('(state): "shorten" | typeof END => (state.long ? "shorten" : END), ["shorten", END]'),
  ),
  fork(
    "a path map that ends otherwise",
    "() => ({})",
    routed('(state) => (state.long ? "yes" : "no"), { yes: "shorten", no: END }'),
  ),
  fork(
    "a router that returns nothing otherwise",
    "() => ({})",
    routed('(state) => (state.long ? ["shorten"] : [])'),
  ),
  fork(
    "a goto that names both",
    `(state) => new Command({ goto: state.long ? "shorten" : "deliver" })${ENDS}`,
    THEN,
    { contains: ['ends: ["shorten", "deliver"]'] },
  ),
  fork(
    "a plain update on the other path",
    `(state) => (state.long ? ${GOTO} : { stage: "drafted" })${ENDS}`,
    THEN,
  ),
  fork(
    "a Command without goto",
    `async (state) => {\n    if (state.long) return ${GOTO};\n    return new Command({ update: { stage: "drafted" } });\n  }${ENDS}`,
    THEN,
  ),
  fork(
    "no result on the other path",
    `(state): any => {\n    if (state.long) return ${GOTO};\n  }${ENDS}`,
    THEN,
  ),
  fork(
    "a goto that stays unset",
    `(state) => {\n    let goto: string | undefined;\n    if (state.long) goto = "shorten";\n    return new Command({ goto });\n  }${ENDS}`,
    THEN,
  ),
  fork(
    "a list of gotos that stays empty",
    `(state) => {\n    const goto: string[] = [];\n    if (state.long) goto.push("shorten");\n    return new Command({ goto });\n  }${ENDS}`,
    THEN,
  ),
  fork(
    "a typed goto",
    `(state): Command<unknown, Partial<S>, "shorten"> | Partial<S> => (state.long ? ${GOTO} : {})${ENDS}`,
    THEN,
  ),
  fork(
    "a goto that takes the place of the edge's target",
    `(state) => (state.long ? ${GOTO} : {})${ENDS}`,
    "",
    { result: { long: "shorten", short: "deliver" } },
  ),
  {
    name: "statements, an enum and a node in another file",
    source: {
      "names.ts": 'export enum Step { Draft = "draft", Shorten = "shorten", Deliver = "deliver" }',
      "draft.ts": withImports(
        'import { Step } from "./names";\nexport async function draft(state: { long: boolean }) {\n  if (state.long) return new Command({ goto: Step.Shorten });\n  return tidy();\n}\nconst tidy = async () => ({ stage: "drafted" });',
      ),
      "graph.ts": withImports(`import { draft } from "./draft";
import { Step } from "./names";
${JOB}
const builder = new StateGraph(Job)
  .addNode(Step.Draft, draft, { ends: [Step.Shorten] })
  .addNode(Step.Shorten, step("shorten"))
  .addNode(Step.Deliver, step("deliver"));
builder.addEdge(START, Step.Draft);
builder.addEdge(Step.Draft, Step.Deliver);
builder.addEdge(Step.Shorten, Step.Deliver);
export const graph = builder.compile();`),
    },
    titles: /^Delete the static edge/,
    result: { long: "shorten,deliver", short: "deliver" },
    contains: ["ends: [Step.Shorten, Step.Deliver]", "Step.Draft);\nbuilder.addEdge(Step.Shorten"],
  },
  {
    name: "an edge that is a real fan-out stays",
    source:
      withImports(`const State = Annotation.Root({ long: Annotation<boolean>, log: Annotation<string[]> });
export const graph = new StateGraph(State)
  .addNode("audit", () => ({ log: ["audit"] }))
  .addNode("cut", () => ({ log: ["cut"] }))
  .addNode("keep", () => ({ log: ["keep"] }))
  .addEdge(START, "audit")
  .addConditionalEdges(START, (state) => (state.long ? "cut" : "keep"))
  .compile();
export const input = { long: true };`),
    titles: /^Add a reducer/,
    result: { log: ["audit", "cut"] },
  },
];

function join(
  name: string,
  wiring: string,
  titles: RegExp,
  more: Partial<Scenario> = {},
): Scenario {
  const source = withImports(`${JOB}
const builder = new StateGraph(Job)
  .addNode("cover", quiet("cover"))
  .addNode("text", quiet("text"))
  .addNode("notes", quiet("notes"))
  .addNode("pack", step("pack"), { retryPolicy: { maxAttempts: 2 } })
  .addNode("upload", step("upload"))
  .addEdge("text", "notes")
  .addEdge("pack", "upload");
${wiring}
export const graph = builder.compile();`);
  const all = "cover,text,notes,pack,upload";
  return { name, source, titles, result: { long: all, short: all }, ...more };
}

const BOTH_START = 'builder.addEdge(START, "cover").addEdge(START, "text");\n';
const INTO_PACK = 'builder.addEdge("cover", "pack");\nbuilder.addEdge("notes", "pack");';

const JOINS: Scenario[] = [
  join("statements", BOTH_START + INTO_PACK, /one list edge$/, {
    contains: ['"text");\nbuilder.addEdge(["cover", "notes"], "pack");'],
  }),
  join("on 0.2", BOTH_START + INTO_PACK, /one list edge$/, { version: "0.2.74" }),
  join(
    "a branch that can be skipped",
    `builder.addConditionalEdges(START, (state) => (state.long ? ["cover", "text"] : ["cover"]));\n${INTO_PACK}`,
    /`defer: true`$/,
    { result: { long: "cover,text,notes,pack,upload", short: "cover,pack,upload" } },
  ),
  join(
    "a branch that arrives by a router",
    `${BOTH_START}builder.addEdge("cover", "pack").addConditionalEdges("notes", () => "pack");`,
    /`defer: true`$/,
  ),
  join(
    "edges made in a loop",
    `${BOTH_START}for (const from of ["cover", "notes"] as const) builder.addEdge(from, "pack");`,
    /`defer: true`$/,
  ),
  join(
    "one branch that is the start itself",
    `builder.addEdge(START, "pack").addEdge(START, "text").addEdge("notes", "pack").addEdge("upload", "cover");`,
    /`defer: true`$/,
    { result: { long: "text,notes,pack,upload,cover", short: "text,notes,pack,upload,cover" } },
  ),
  {
    name: "a join that meets the longer branch, with nodes from a table, in a class",
    source: withImports(`${JOB}
class Release {
  private readonly builder: StateGraph<any, any, any, string> = new StateGraph(Job) as never;
  build() {
    for (const name of ["cover", "text"]) this.builder.addNode(name, quiet(name)).addEdge(START, name);
    for (const name of ["notes", "pack"]) this.builder.addNode(name, step(name));
    for (const [from, to] of [["text", "notes"], ["notes", "pack"], ["cover", "pack"]]) this.builder.addEdge(from, to);
    return this.builder.compile();
  }
}
export const graph: any = new Release().build();`),
    titles: /^Make `pack` wait/,
    result: { long: "cover,text,notes,pack", short: "cover,text,notes,pack" },
  },
];

describe("a node that passes on its state", () => testScenarios(PASSED_STATE));
describe("a subgraph that hands back what it read", () => testScenarios(SUBGRAPHS));
describe("a static edge beside a choice", () => testScenarios(STATIC_EDGES));
describe("branches of unequal length", () => testScenarios(JOINS));
