import fc from "fast-check";
import { expect, test } from "vitest";
import { chain, judge, stateOf } from "./judge";

const check = (calls: string, fields = "") =>
  judge(
    "invalid-graph",
    `${stateOf(`x: Annotation, ${fields}`)}
    const f = () => ({});
    const Private = Annotation.Root({ draft: Annotation });
    const builder = new StateGraph(State).addNode("a", f).addEdge(START, "a");
    ${calls.startsWith(".") ? "builder" : ""}${calls}
    export const graph = builder.compile();`,
  );
const node = (name: string, options = "{}") =>
  `.addNode("${name}", f, ${options}).addEdge("a", "${name}")`;

test.each([
  [node("x"), '"x"', "already being used as a state attribute"],
  [node("valueOf"), '"valueOf"', "already being used as a state attribute"],
  [
    node("b", "{ input: Private }") + node("draft"),
    '"draft"',
    "already being used as a state attribute",
  ],
  [node("b|c"), '"b|c"', "is a reserved character"],
  [node("b:c"), '"b:c"', "is a reserved character"],
  [node("__end__"), '"__end__"', "reserve"],
  [node("__interrupt__"), '"__interrupt__"', "reserve"],
  [`.addNode("a", f)`, '"a"', "already present"],
  [`.addEdge(END, "a")`, "END", "END cannot be a start node"],
  [`.addEdge("a", START)`, "START", "START cannot be an end node"],
  [`.addEdge(["a"], END)`, "END", "END cannot be an end node"],
  [`${node("b")}.addEdge([START, "a"], "b")`, "START", "Need to add a node named"],
  [`${node("b")}.addEdge(["a", "c"], "b")`, '"c"', "Need to add a node named"],
  [`.addEdge(["a"], "b").addNode("b", f)`, '"b"', "Need to add a node named"],
  [`.addEdge("c", "a")`, '"c"', "Found edge starting at unknown node"],
  [`.addConditionalEdges("c", () => END)`, '"c"', "Found edge starting at unknown node"],
  [`.addEdge("a", "END")`, '"END"', "Found edge ending at unknown node"],
  [
    `.addConditionalEdges("a", () => "no", { yes: "c", no: END })`,
    '"c"',
    "Found edge ending at unknown node",
  ],
  [node("b", `{ ends: ["c"] }`), '"c"', "Found edge ending at unknown node"],
  [`.compile({ interruptBefore: ["c"] }); throw 0;`, '"c"', "is not present"],
  [`.addNode("b", f)`, '"b"', "UNREACHABLE_NODE"],
  [`.addNode("b", f).addConditionalEdges("b", () => "b")`, '"b"', "UNREACHABLE_NODE"],
  [
    `.addNode("b", f).addConditionalEdges("a", () => new Send("b", {}), [END])`,
    '"b"',
    "UNREACHABLE_NODE",
  ],
  [
    `if (process.env.NOT_SET) builder.addNode("b", f); builder.addEdge("a", "b");`,
    '"b"',
    "Found edge ending at unknown node",
  ],
])("reports %s", async (calls, at, words) => {
  const { findings, error } = await check(calls);
  expect(error).toContain(words);
  expect(findings).toMatchObject([{ at, message: expect.stringContaining(words) }]);
});

test.each(["constructor", "__pregel_tasks"])("reports a field named %s", async (name) => {
  expect(await check("", `${name}: Annotation`)).toMatchObject({
    places: [name],
    error: expect.any(String),
  });
});

test("tells a goto without ends what it lacks", async () => {
  const { findings } = await check(
    `.addNode("b", () => new Command({ goto: "c" })).addEdge("a", "b").addNode("c", f)`,
  );
  expect(findings).toMatchObject([
    { nodes: ["c"], message: expect.stringContaining("the `ends` of `b`"), related: [{}] },
  ]);
});

test.each([
  `.addEdge("a", "b").addNode("b", f)`,
  node("draft", "{ input: Private }"),
  `.addNode("b", f).addNode("c", f).addEdge("b", "c").addEdge("c", "b")`,
  `.addNode("b", f).addConditionalEdges("a", () => END)`,
  `.addNode("b", f)${node("c", `{ ends: ["b", END] }`)}`,
  `.addNode("b", f)${node("c", "{ errorHandler: f }")}`,
  `.addNode("b", f).setNodeDefaults({ errorHandler: f })`,
  `.addNode("b", f).addEdge(["a"], "b")`,
  `.addNode("b", f).addConditionalEdges("a", () => "b", JSON.parse(process.env.NOT_SET ?? '["b"]'))`,
  `.addNode("b", f)${node("c", `{ ends: JSON.parse(process.env.NOT_SET ?? '["b"]') }`)}`,
  `if (process.env.NOT_SET) builder.addNode("b", f); if (process.env.NOT_SET) builder.addEdge("a", "b");`,
  `const on = Math.random() < 0.5; if (on) builder.addNode("b", f); builder.addEdge("a", on ? "b" : END);`,
  `if (process.env.NOT_SET) builder${node("b")}; else builder${node("b")};`,
])("accepts %s", async (calls) => {
  expect(await check(calls)).toMatchObject({ places: [], error: undefined });
});

test("reports random builder calls exactly when the library refuses them", async () => {
  const weighted = (usual: string[], odd: string[]) =>
    fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...usual) }, fc.constantFrom(...odd));
  const name = weighted(['"a"', '"b"', '"c"'], ["START", "END", '"x"', '"d"', '"b:c"']);
  const names = fc.array(name, { minLength: 1, maxLength: 2 }).map((list) => `[${list.join()}]`);
  const call = fc.oneof(
    fc.tuple(name, name).map(([from, to]) => `.addEdge(${from}, ${to})`),
    fc.tuple(names, name).map(([from, to]) => `.addEdge(${from}, ${to})`),
    fc.tuple(name, names).map(([from, to]) => `.addConditionalEdges(${from}, () => [], ${to})`),
    name.map((from) => `.addConditionalEdges(${from}, () => [])`),
  );
  const adding = (usual: string) =>
    fc
      .tuple(weighted([usual], ['"a"', '"x"', "END"]), fc.option(names, { freq: 2 }))
      .map(([added, ends]) => `.addNode(${added}, f, ${ends ? `{ ends: ${ends} }` : "{}"})`);
  const programs = fc.tuple(
    adding('"b"'),
    fc.array(call, { maxLength: 1 }),
    adding('"c"'),
    fc.array(call, { maxLength: 3 }),
  );
  const verdicts = new Set<boolean>();
  const agrees = fc.asyncProperty(programs, async (calls) => {
    const { places, error } = await check(`${calls.flat().join("")}; export const run = () => {};`);
    verdicts.add(error === undefined);
    expect(places.length === 0, error).toBe(error === undefined);
  });
  await fc.assert(agrees, { seed: 1, numRuns: 200 });
  expect(verdicts.size).toBe(2);
});

test.each([
  ["{ x: null }", 1],
  ["{ x: Annotation, y: z.string() }", 1],
  ["{ x: Annotation }", 0],
  ["{ channels: { x: null } }", 0],
])("judges the plain object %s as the constructor does", async (state, count) => {
  const { findings, error } = await judge(
    "invalid-graph",
    `export const graph = new StateGraph(${state}).addNode("a", () => ({})).addEdge(START, "a").compile();`,
  );
  expect(findings).toHaveLength(count);
  expect(error).toEqual(count ? expect.stringContaining("Invalid StateGraph input") : undefined);
});

test("reports the options of an untracked field in the place of its schema", async () => {
  const outcome = await judge(
    "invalid-graph",
    `import { UntrackedValue } from "@langchain/langgraph";
    const State = new StateSchema({ token: new UntrackedValue({ guard: false }) });
    ${chain(["() => ({ token: 1 })"])}`,
  );
  expect(outcome).toMatchObject({ places: ["token"], error: expect.stringContaining("validate") });
});

test.each([
  ["{ errorHandler: () => ({}) }", 0],
  ["{}", 1],
])("judges a breakpoint at the handler of a node with the options %s", async (options, count) => {
  const { findings, error } = await judge(
    "invalid-graph",
    stateOf("x: Annotation") +
      chain([`() => ({}), ${options}`], '{ interruptBefore: ["__error_handler__n0"] }'),
  );
  expect([findings.length, Number(error !== undefined)]).toEqual([count, count]);
});
