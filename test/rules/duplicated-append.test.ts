import { expect, test } from "vitest";
import { APPEND, chain, judge, stateOf } from "./judge";

const check = (program: string) => judge("duplicated-append", program);
const STATE = stateOf(`log: ${APPEND}, note: Annotation<string>`);
const FIRST = `() => ({ log: ["a"] })`;
const CHILD = `const child = new StateGraph(State).addNode("c", () => ({ log: ["b"] })).addEdge(START, "c").compile();`;

test.each([
  [`(s) => ({ log: [...s.log, "b"] })`, "returns the current value of `log`"],
  [`({ log }) => ({ log: log.concat("b") })`, "returns the current value of `log`"],
  [`(s) => new Command({ update: { log: [...s.log, "b"] } })`, "returns the current value"],
  [`(s) => { s.log.push("b"); return { log: s.log }; }`, "returns the current value"],
  [`(s) => ({ ...s, note: "x" })`, "returns the whole state"],
  [`(s) => ({ log: s.log.filter((item) => item !== "z") })`, "items that `log` already holds"],
  [`(s) => ({ log: s.log.slice(-10) })`, "items that `log` already holds"],
  [`(s) => ({ log: s.log.toSorted().slice(0, 3) })`, "items that `log` already holds"],
  [`(s) => ({ log: s.log.map((item) => (item === "z" ? "y" : item)) })`, "already holds"],
  [`(s) => s`, "returns the whole state"],
  [`child`, "Subgraph `n1` hands back"],
  [`(s) => child.invoke(s)`, "passes on the result of subgraph `child`"],
])("reports %s", async (node, message) => {
  const { findings, result } = await check(STATE + CHILD + chain([FIRST, node]));
  expect(result.log.filter((item: string) => item === "a")).toHaveLength(2);
  expect(findings).toMatchObject([
    { fields: ["log"], nodes: ["n1"], message: expect.stringContaining(message) },
  ]);
});

test.each([
  `() => ({ log: ["b"] })`,
  `(s) => ({ ...s, log: ["b"] })`,
  `(s) => ({ log: [...s.log, "b"].slice(s.log.length) })`,
  `({ log, ...rest }) => rest`,
  `async (s) => ({ log: (await child.invoke(s)).log.slice(s.log.length) })`,
  `(s) => ({ log: new Overwrite(s.log.slice(-10)) })`,
  `(s) => ({ log: new Overwrite([...s.log, "b"]) })`,
  "(s) => ({ log: [`${s.log.length} so far`] })",
  `(s) => child.invoke({ note: s.note })`,
])("accepts %s", async (node) => {
  const { places, result } = await check(STATE + CHILD + chain([FIRST, node]));
  expect(result.log.filter((item: string) => item === "a")).toHaveLength(1);
  expect(places).toEqual([]);
});

test.each([
  ["a sum", "Annotation({ reducer: (a, b) => a + b, default: () => 0 })", "1", "s.x + 1", 3],
  [
    "text",
    `Annotation<string>({ reducer: (a, b) => a + b, default: () => "" })`,
    '"a"',
    's.x + "b"',
    "aab",
  ],
  ["a topic", "new Topic({ accumulate: true })", '"a"', '[...s.x, "b"]', ["a", "a", "b"]],
  [
    "a list of records",
    "Annotation<{ n: number }[]>({ reducer: (a, b) => a.concat(b) })",
    "[{ n: 1 }]",
    "s.x.map((item) => ({ ...item, done: true }))",
    [{ n: 1 }, { n: 1, done: true }],
  ],
  [
    "a record of sums",
    "Annotation<{ n: number }>({ reducer: (a, b) => ({ n: a.n + b.n }) })",
    "{ n: 1 }",
    "s.x",
    { n: 2 },
  ],
  [
    "a record of lists",
    `Annotation<Record<string, string[]>>({ reducer: (a, b) => {
      const all = { ...a };
      for (const key in b) all[key] = [...(all[key] ?? []), ...b[key]];
      return all;
    } })`,
    '{ one: ["a"] }',
    '{ ...s.x, two: ["b"] }',
    { one: ["a", "a"], two: ["b"] },
  ],
])("reports feedback into %s", async (_, channel, first, second, value) => {
  const program =
    stateOf(`x: ${channel}`) + chain([`() => ({ x: ${first} })`, `(s) => ({ x: ${second} })`]);
  expect(await check(program)).toMatchObject({ places: ["x"], result: { x: value } });
});

test.each([
  "Annotation<string[]>",
  "Annotation({ reducer: (_, b) => b })",
  "Annotation({ reducer: (a, b) => [...new Set([...a, ...b])] })",
  "MessagesAnnotation.spec.messages",
])("accepts feedback into %s", async (channel) => {
  const { places, result } = await check(
    stateOf(`log: ${channel}`) + chain([FIRST, `(s) => ({ log: [...s.log, "b"] })`]),
  );
  expect([places, result.log.length]).toEqual([[], 2]);
});

test("accepts passing on a list that is still empty", async () => {
  const outcome = await check(STATE + CHILD + chain([`(s) => ({ ...s })`, "child", FIRST]));
  expect(outcome).toMatchObject({ places: [], result: { log: ["b", "a"] } });
});

test("reports passing on what an earlier run on the thread left", async () => {
  const program = `${STATE}${chain(["(s) => ({ ...s })", FIRST], "{ checkpointer: new MemorySaver() }")}
    const thread = { configurable: { thread_id: "1" } };
    export const run = () => graph.invoke({}, thread).then(() => graph.invoke({}, thread));`;
  expect(await check(program)).toMatchObject({
    findings: [{ nodes: ["n0"], message: expect.stringContaining("an earlier run on the thread") }],
    result: { log: ["a", "a", "a"] },
  });
});

test("reports passing on a default that holds items", async () => {
  const state = stateOf(`log: ${APPEND.replace("() => []", '() => ["d"]')}`);
  expect(await check(state + chain(["(s) => s"]))).toMatchObject({
    findings: [{ nodes: ["n0"] }],
    result: { log: ["d", "d"] },
  });
});

test.each([
  ["a parallel branch", `.addEdge(START, "write").addEdge(START, "wait")`, ["a", "a"], 1],
  [
    "a branch that excludes it",
    `.addConditionalEdges(START, (s) => (s.note ? "wait" : "write"))`,
    ["a"],
    0,
  ],
])("knows what %s has written", async (_, entry, log, count) => {
  const { findings, result } = await check(`${STATE} export const graph = new StateGraph(State)
    .addNode("write", ${FIRST}).addNode("wait", () => ({})).addNode("pass", (s) => ({ ...s }))
    ${entry}.addEdge("wait", "pass").compile();`);
  expect([findings.length, result.log]).toEqual([count, log]);
});

test("accepts a subgraph that is only sent payloads without the list", async () => {
  const outcome = await check(`${STATE}${CHILD} export const graph = new StateGraph(State)
    .addNode("first", ${FIRST}).addNode("child", child).addEdge(START, "first")
    .addConditionalEdges("first", () => new Send("child", { note: "x" })).compile();`);
  expect(outcome).toMatchObject({ places: [], result: { log: ["a", "b"] } });
});

test("reports a function that two nodes share once", async () => {
  const { findings } = await check(
    `${STATE} const add = (s) => ({ log: [...s.log, "b"] }); ${chain(["add", "add"])}`,
  );
  expect(findings).toMatchObject([{ nodes: ["n0", "n1"] }]);
});
