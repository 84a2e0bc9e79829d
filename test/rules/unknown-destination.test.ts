import { describe, expect, test } from "vitest";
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
  [`() => true`, undefined],
  [`() => new Command({ goto: "review" })`, undefined],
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
  `() => false`,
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

const DRAFTED = `${stateOf("next: Annotation<string>")}
  declare const model: any;
  const ask = () =>
    model.withStructuredOutput(z.object({ next: z.enum(["review", "FINISH"]) })).invoke();`;

describe.each([
  ["a constant of an earlier node", `() => ({ next: "FINISH" })`, "() => ({})"],
  ["a model's choice", "() => ({})", "async () => ({ next: (await ask()).next })"],
])("a target that is %s", (_, plan, draft) => {
  const follow = (router: string) =>
    judge(
      "unknown-destination",
      `${DRAFTED} export const graph = new StateGraph(State).addNode("review", () => ({}))
        .addSequence({ plan: ${plan}, draft: ${draft} }).addEdge(START, "plan")
        .addConditionalEdges("draft", ${router}, ["review", END]).compile();`,
      { model: { withStructuredOutput: () => ({ invoke: () => ({ next: "FINISH" }) }) } },
    );

  test("is reported where the path map lacks it", async () => {
    expect(await follow("(s) => s.next")).toMatchObject({
      findings: [{ nodes: ["draft"], message: expect.stringContaining("`FINISH`") }],
      error: expect.stringContaining("unknown or null destination"),
    });
  });

  test.each([`s.next === "FINISH"`, `s.next.startsWith("FIN")`, `/^FIN/.test(s.next)`])(
    "is accepted after the test %s",
    async (isDone) => {
      const outcome = await follow(`(s) => (${isDone} ? END : s.next)`);
      expect(outcome).toMatchObject({ places: [], error: undefined });
    },
  );
});

test("agrees with itself on a target that an intricate node has written", async () => {
  const checks = Array.from(
    { length: 8 },
    (_, index) => `if (answer.part${index}) throw new Error();`,
  );
  const draft = `() => {
    const answer = JSON.parse('{ "kind": "other" }');
    ${checks.join("")}
    if (answer.kind === "edit") return { next: "review" };
    return answer.kind === "stop" ? { next: END } : { next: "unclear" };
  }`;
  const router = `(s) => { if (s.next === "unclear") return END; return s.next; }`;
  const outcome = await check(draft, `.addConditionalEdges("draft", ${router}, ["review", END])`);
  expect(outcome).toMatchObject({ places: [], error: undefined });
});
