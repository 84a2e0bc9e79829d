import { describe, expect, test } from "vitest";
import { workspaceOf } from "../support/workspace";
import { APPEND, chain, judge, stateOf } from "./judge";

describe("lost-reducer", () => {
  const check = (state: string) =>
    judge(
      "lost-reducer",
      `const fn = (a, b) => a.concat(b); const list = z.array(z.string()); const State = ${state};
      ${chain([`() => ({ log: ["a"] })`, `() => ({ log: ["b"] })`])}`,
    );
  const ATTACHED = "list.register(registry, { reducer: { fn } })";

  test.each([
    [`z.object({ log: ${ATTACHED}.optional() })`, "a call after it"],
    [`z.object({ log: ${ATTACHED} }).partial()`, "a call on the object"],
    ["z.object({ log: list.meta({ reducer: { fn } }) })", "reads only the `registry`"],
    [`new StateSchema({ log: ${ATTACHED} })`, "needs a `ReducedValue`"],
    ["Annotation.Root({ log: Annotation(fn) })", "ignores a bare function"],
    [
      `Annotation.Root({ ...Annotation.Root({ log: ${APPEND} }).spec, log: Annotation })`,
      "another key of that name",
    ],
  ])("reports %s, which keeps only the last write", async (state, cause) => {
    const { findings, result } = await check(
      state.replace(/list\.(register|meta)/, "list.default([]).$1"),
    );
    expect(result.log).toEqual(["b"]);
    expect(findings).toMatchObject([{ at: "log", message: expect.stringContaining(cause) }]);
    expect(findings[0]?.message).toContain("a plain `LastValue`");
  });

  test.each([
    "z.object({ log: list.optional().register(registry, { reducer: fn }) })",
    `{ channels: { log: ${APPEND} } }`,
  ])("reports %s, which throws", async (state) => {
    const { findings, error } = await check(state);
    expect(error).toBe("this.operator is not a function");
    expect(findings).toMatchObject([{ at: "log", message: expect.stringContaining(error!) }]);
  });

  test("reports a reducer that makes no channel", async () => {
    const { findings, result } = await check(
      "Annotation.Root({ log: { reducer: fn }, n: Annotation({ reducer: fn, default: () => [] }) })",
    );
    expect(result?.log).toBeUndefined();
    expect(findings).toMatchObject([{ at: "log", message: expect.stringContaining("is dropped") }]);
  });

  test.each([
    "z.object({ log: list.optional().register(registry, { reducer: { fn } }) }).extend({})",
    "new StateSchema({ log: new ReducedValue(list.default([]), { reducer: fn }) })",
    `Annotation.Root({ ...Annotation.Root({ log: ${APPEND} }).spec, log: Annotation({ reducer: fn }) })`,
    "{ channels: { log: { value: fn } } }",
  ])("accepts %s", async (state) => {
    expect(await check(state)).toMatchObject({ places: [], result: { log: ["a", "b"] } });
  });
});

describe("mutating-reducer", () => {
  const check = (reducer: string) =>
    judge(
      "mutating-reducer",
      `const reducer = ${reducer};
      ${stateOf(["log", "more"].map((key) => `${key}: Annotation({ reducer, default: () => [] })`).join())}
      export const graph = new StateGraph(State).addNode("a", () => ({ log: ["a"] }))
        .addEdge(START, "a").addConditionalEdges("a", () => END).compile();`,
    );

  test.each([
    ["(a, b) => { a.push(...b); return a; }", "a.push(...b)"],
    [
      "(a, b) => { const all = a ?? []; for (const x of b) all.push(x); return [...all]; }",
      "all.push(x)",
    ],
    ["(a, b) => { a[a.length] = b[0]; return a; }", "a[a.length] = b[0]"],
  ])("reports %s once for the fields that share it", async (reducer, at) => {
    expect(await check(reducer)).toMatchObject({
      findings: [{ at, fields: ["log", "more"], nodes: ["a"] }],
      result: { log: ["a", "a"] },
    });
  });

  test.each([
    "(a, b) => { const all = [...a]; all.push(...b); return all; }",
    "(a, b) => { a = a.slice(); a.push(...b); return a; }",
    "(a, b) => a.concat(b).sort()",
  ])("accepts %s", async (reducer) => {
    expect(await check(reducer)).toMatchObject({ places: [], result: { log: ["a"] } });
  });
});

test("does not blame a reducer in a registry that is not known", () => {
  const { findings } = workspaceOf(`
    import { START, StateGraph } from "@langchain/langgraph";
    import { registry } from "company-kit";
    import { z } from "zod";
    const log = z.array(z.string()).register(registry, { reducer: { fn: (a, b) => a.concat(b) } });
    const write = () => ({ log: ["a"] });
    new StateGraph(z.object({ log })).addNode("a", write).addNode("b", write)
      .addEdge(START, "a").addEdge(START, "b").compile();`);
  expect(findings).toMatchObject([{ rule: "unchecked-step", fields: ["log"] }]);
});
