import { expect, test } from "vitest";
import { APPEND, chain, judge, stateOf } from "./judge";

const check = (program: string) => judge("ineffective-reset", program);
const STATE = stateOf(`log: ${APPEND}, ok: Annotation<boolean>`);
const FIRST = `() => ({ log: ["a"] })`;

test.each([
  `() => ({ log: [] })`,
  `(s) => ({ ...s, log: [] as string[] })`,
  `() => new Command({ update: { log: [] } })`,
  `(s) => { if (s.ok) throw new Error(); return { log: [] }; }`,
])("reports %s", async (node) => {
  expect(await check(STATE + chain([FIRST, node]))).toMatchObject({
    places: ["log"],
    result: { log: ["a"] },
  });
});

test.each([
  [`() => ({ log: new Overwrite([]) })`, []],
  [`(s) => ({ log: s.ok ? [] : ["b"] })`, ["a", "b"]],
  [`(s) => { if (s.ok) return { log: [] }; return { log: ["b"] }; }`, ["a", "b"]],
  [`(s) => { const log = []; if (!s.ok) log.push("b"); return { log }; }`, ["a", "b"]],
  [
    `(s) => { const log = []; for (const item of s.log) log.push(item + "!"); return { log }; }`,
    ["a", "a!"],
  ],
  [
    `(s) => (s.ok ? { log: [] } : JSON.parse(s.log.length ? '{ "log": ["b"] }' : s.log[0]))`,
    ["a", "b"],
  ],
])("accepts %s", async (node, log) => {
  expect(await check(STATE + chain([FIRST, node]))).toMatchObject({ places: [], result: { log } });
});

test.each([
  "Annotation<string[]>",
  "Annotation({ reducer: (_, b) => b })",
  "Annotation({ reducer: (a, b) => (b.length === 0 ? [] : [...a, ...b]), default: () => [] })",
])("accepts a reset of %s, which works", async (channel) => {
  const outcome = await check(stateOf(`log: ${channel}`) + chain([FIRST, "() => ({ log: [] })"]));
  expect(outcome).toMatchObject({ places: [], result: { log: [] } });
});

test("accepts a first node that only initialises the list", async () => {
  expect(await check(STATE + chain(["() => ({ log: [] })", FIRST]))).toMatchObject({
    places: [],
    result: { log: ["a"] },
  });
});

test("reports a first node that meets the list of an earlier run", async () => {
  const program = `${STATE}${chain(["() => ({ log: [] })", FIRST], "{ checkpointer: new MemorySaver() }")}
    const thread = { configurable: { thread_id: "1" } };
    export const run = () => graph.invoke({}, thread).then(() => graph.invoke({}, thread));`;
  expect(await check(program)).toMatchObject({ places: ["log"], result: { log: ["a", "a"] } });
});

test.each([
  ["clearHistory", ["messages"]],
  ["skip", []],
])("takes `[]` for the messages as a reset by the node's name: %s", async (name, places) => {
  const outcome = await check(`export const graph = new StateGraph(MessagesAnnotation)
    .addSequence({ greet: () => ({ messages: ["Hello"] }), ${name}: () => ({ messages: [] }) })
    .addEdge(START, "greet").compile();`);
  expect([outcome.places, outcome.result.messages.length]).toEqual([places, 1]);
});
