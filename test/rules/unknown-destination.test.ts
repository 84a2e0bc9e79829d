import { expect, test } from "vitest";
import { workspaceOf } from "../support/workspace";
import { judge, stateOf } from "./judge";

const check = (first: string, wiring: string) =>
  judge(
    "unknown-destination",
    `${stateOf("seen: Annotation<string>, next: Annotation<string>")}
    export const input = { seen: "nothing" };
    export const graph = new StateGraph(State).addNode("review", () => ({ seen: "review" }))
      .addNode("draft", ${first}, { ends: ["review"] }).addEdge(START, "draft")${wiring}.compile();`,
  );
const route = (router: string) => check("() => ({})", `.addConditionalEdges("draft", ${router})`);

test.each([
  [`() => "reveiw"`, "review"],
  [`() => ["publish"]`, undefined],
  [`() => "END"`, "__end__"],
])("reports the router %s, whose branch stops", async (router, suggestion) => {
  expect(await route(router)).toMatchObject({
    findings: [{ nodes: ["draft"], suggestion, message: expect.stringContaining("stops without") }],
    result: { seen: "nothing" },
  });
});

test("reports a goto", async () => {
  expect(await check(`() => new Command({ goto: "Review" })`, "")).toMatchObject({
    findings: [{ at: '"Review"', suggestion: "review" }],
    result: { seen: "nothing" },
  });
});

test.each([
  `() => END, ["review"]`,
  `() => "review", { yes: "review" }`,
  `() => false, { true: "review" }`,
  `() => undefined`,
  `() => [new Send("reveiw", {})], ["review"]`,
  `() => new Send(END, {})`,
])("reports the router %s, and quotes the library's error", async (router) => {
  const { findings, error } = await route(router);
  expect(findings).toHaveLength(1);
  expect(error).toContain(/throws "(.*?)"/.exec(findings[0]!.message)![1]);
});

test.each([
  `() => ["review", END]`,
  `() => "yes", { yes: "review", no: END }`,
  `(s) => !s.next, { true: "review", false: END }`,
  `() => new Send("review", {}), [END]`,
  `(s) => s.next ?? "review"`,
  `(s) => s.next ?? "review", ["review"]`,
  `(s) => (s.next === "a" && s.next === "b" ? "nowhere" : "review")`,
])("accepts the router %s", async (router) => {
  expect(await route(router)).toMatchObject({ places: [], result: { seen: "review" } });
});

test("leaves an unknown node in a path map to invalid-graph", async () => {
  expect(await route(`() => "yes", { yes: "nowhere" }`)).toMatchObject({
    places: [],
    error: expect.stringContaining("unknown node"),
  });
});

test("is quiet when some nodes are unknown", () => {
  const { findings, graphs } = workspaceOf(`
    import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
    import { plugins } from "agent-kit";
    const builder = new StateGraph(MessagesAnnotation).addConditionalEdges(START, () => "search");
    for (const plugin of plugins) builder.addNode(plugin.name, plugin.run);
    export const graph = builder.addEdge("search", "__end__").compile();`);
  expect(graphs).toHaveLength(1);
  expect(findings.filter(({ severity }) => severity !== "info")).toEqual([]);
});

test.each([
  ["review", [], undefined],
  ["publish", ['"publish"'], "Branch condition returned unknown or null destination"],
])("knows what a shared router gets after `%s` was written", async (next, places, error) => {
  const outcome = await judge(
    "unknown-destination",
    `${stateOf("next: Annotation<string>")}
    const route = (s) => (s.next === "review" ? "review" : s.next === "publish" ? "publish" : END);
    export const graph = new StateGraph(State)
      .addNode("plan", () => ({ next: "${next}" })).addNode("draft", () => ({}))
      .addNode("review", () => ({ next: "publish" })).addNode("publish", () => ({}))
      .addEdge(START, "plan").addEdge("plan", "draft")
      .addConditionalEdges("draft", route, ["review", END])
      .addConditionalEdges("review", route, ["publish", END]).compile();`,
  );
  expect(outcome).toMatchObject({ places, error });
});
