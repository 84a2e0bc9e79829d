import { expect, test } from "vitest";
import { chain, judge, stateOf } from "./judge";

const check = (program: string) => judge("state-mutation", program);
const STATE = `${stateOf("n: Annotation<number>, note: Annotation<string>")} export const input = { n: 1 };`;

test.each([
  ["(s) => { s.n = 2; }", "s.n = 2"],
  [`(s) => { s.n += 1; return { note: "x" }; }`, "s.n += 1"],
  ["(s) => { s.n++; return {}; }", "s.n++"],
  [`(s) => { const bump = (t) => { t["n"] = 2; }; bump(s); return {}; }`, `t["n"] = 2`],
])("reports %s", async (node, place) => {
  expect(await check(STATE + chain([node]))).toMatchObject({ places: [place], result: { n: 1 } });
});

test.each([
  "(s) => { s.n = 2; return s; }",
  "(s) => { s.n = 2; return { ...s }; }",
  "(s) => { s.n = 2; return { n: s.n }; }",
  "(s) => { const next = { ...s }; next.n = 2; return next; }",
  "({ n }) => { n = 2; return { n }; }",
  "(s) => { s.scratch = 2; return { n: s.scratch }; }",
  `async (s) => { try { s.n = 2; await Promise.resolve(JSON.stringify(s)); return s; } catch { return { note: "failed" }; } }`,
  "(s) => { s.n = 2; return JSON.parse(JSON.stringify(s)); }",
])("accepts %s", async (node) => {
  expect(await check(STATE + chain([node]))).toMatchObject({ places: [], result: { n: 2 } });
});

test("reports a router, whatever its node returns", async () => {
  const outcome = await check(`${STATE} export const graph = new StateGraph(State)
    .addNode("a", () => ({ n: 5 })).addEdge(START, "a")
    .addConditionalEdges("a", (s) => { s.n = 9; return END; }).compile();`);
  expect(outcome).toMatchObject({
    findings: [{ at: "s.n = 9", message: expect.stringContaining("The router of `a`") }],
    result: { n: 5 },
  });
});
