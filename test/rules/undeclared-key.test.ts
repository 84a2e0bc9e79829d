import { expect, test } from "vitest";
import { closestName } from "../../server/src/rules/closest-name";
import { workspaceOf } from "../support/workspace";
import { chain, judge, stateOf } from "./judge";

const check = (program: string) => judge("undeclared-key", program);
const STATE = stateOf("topic: Annotation<string>, priority: Annotation<string>");

test.each([
  [`() => ({ topic: "t", priorty: "p" })`, "priorty", "priority"],
  [`() => new Command({ update: { topic: "t", Priority: "p" } })`, "Priority", "priority"],
  [`() => ({ topic: "t", topics: ["t"] })`, "topics", undefined],
  [`() => ({ topic: "t", toString: "x" })`, "toString", undefined],
])("reports %s", async (node, key, suggestion) => {
  const { findings, result } = await check(STATE + chain([node]));
  expect(result).toEqual({ topic: "t" });
  expect(findings).toMatchObject([{ at: key, fields: [key], nodes: ["n0"], suggestion }]);
});

test("names the one field that is read and never written", async () => {
  const { findings } = await check(
    STATE + chain([`() => ({ urgency: "high" })`, "(s) => ({ topic: s.priority })"]),
  );
  expect(findings).toMatchObject([
    { suggestion: "priority", message: expect.stringContaining("`priority` is read, but no node") },
  ]);
});

test("takes a field that is read before the write for input", async () => {
  const reader = "(s) => ({ topic: s.priority })";
  const { findings } = await check(STATE + chain([reader, `() => ({ urgency: "high" })`, reader]));
  expect(findings).toMatchObject([{ at: "urgency", suggestion: undefined }]);
});

test("points at a declaration that makes no channel", async () => {
  const { findings, result } = await check(
    stateOf("topic: Annotation, tags: null") + chain([`() => ({ topic: "t", tags: [] })`]),
  );
  expect(result).toEqual({ topic: "t" });
  expect(findings).toMatchObject([{ at: "tags", related: [{ message: "This makes no channel" }] }]);
});

test("accepts a channel that another node's input adds", async () => {
  const reader = "(s) => ({ topic: s.draft }), { input: Annotation.Root({ draft: Annotation }) }";
  expect(await check(STATE + chain([`() => ({ draft: "d" })`, reader]))).toMatchObject({
    places: [],
    result: { topic: "d" },
  });
});

test("accepts the keys that a subgraph or a payload carries along", async () => {
  const outcome = await check(`${STATE}
    const child = new StateGraph(Annotation.Root({ own: Annotation, topic: Annotation }))
      .addNode("c", () => ({ own: 1, topic: "t" })).addEdge(START, "c").compile();
    export const graph = new StateGraph(State).addNode("child", child).addNode("echo", (s) => ({ ...s }))
      .addEdge(START, "child").addConditionalEdges("child", () => new Send("echo", { item: 1 })).compile();`);
  expect(outcome).toMatchObject({ places: [], result: { topic: "t" } });
});

test("is quiet when some fields are unknown", () => {
  const { findings, graphs } = workspaceOf(`
    import { Annotation, START, StateGraph } from "@langchain/langgraph";
    import { Base } from "agent-kit";
    ${stateOf("...Base.spec, topic: Annotation")}${chain(["() => ({ other: 1 })"])}`);
  expect(graphs[0]?.nodes[0]?.task.writes.map(({ key }) => key)).toEqual(["other"]);
  expect(findings.filter(({ rule }) => rule === "undeclared-key")).toEqual([]);
});

test.each([
  ["user_name", "userName"],
  ["mesages", "messages"],
  ["message", "messages"],
  ["cots", "cost"],
  ["list", undefined],
  ["ok", undefined],
  ["output", undefined],
  ["END", "__end__"],
])("takes %s for %s", (name, meant) => {
  expect(closestName(name, ["userName", "messages", "cost", "id", "input", "__end__"])).toBe(meant);
});
