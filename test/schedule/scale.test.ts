import { expect, test } from "vitest";
import { nodesBeside } from "../../server/src/schedule/beside";
import { playRun } from "../../server/src/schedule/play";
import { workspaceOf } from "../support/workspace";
import { chains, conditions, fanOut, routers, stateMachine, tangle } from "./large-graphs";

function verdicts(source: string) {
  return workspaceOf(source).findings.map(
    ({ rule, severity, fields, nodes }) =>
      `${severity} ${rule} ${fields.join()} by ${nodes.length}`,
  );
}

test("two chains of 500 nodes", () => {
  expect(verdicts(chains(500))).toEqual(["error concurrent-write out by 998"]);
});

test("a fan-out of 1,000 nodes has a short message and every write", () => {
  const [finding, ...others] = workspaceOf(fanOut(1000)).findings;
  expect(others).toEqual([]);
  expect(finding?.related).toHaveLength(1000);
  expect(finding?.message).toContain("from `n0`, `n1`, `n10` and 997 more");
  expect(finding?.message).toContain("START → n0 + n1 + n10 + n100 + 996 more.");
});

test.each([
  { by: "chance", meet: "join", loop: false },
  { by: "chance", meet: "defer", loop: true },
  { by: "state", meet: "join", loop: true },
  { by: "state", meet: "defer", loop: false },
] as const)("40 parallel routers: %j", (options) => {
  const source = routers(40, options);
  expect(verdicts(source)).toEqual(["error concurrent-write out by 40"]);
  const [graph] = workspaceOf(source).graphs;
  const beside = nodesBeside(graph!, "short0");
  expect([beside.exact, beside.nodes.length, beside.nodes.includes("long0")]).toEqual([
    true,
    78,
    false,
  ]);
  expect(playRun(graph!).run).toHaveLength(6);
});

test("nodes with 60 independent conditions", () => {
  expect(verdicts(conditions(60))).toEqual(["error concurrent-write own0 by 2"]);
});

test("a search past its limit warns of what no run is ruled out for, and loses no other finding", () => {
  const conflicts = workspaceOf(tangle(200)).findings;
  expect(conflicts.map(({ severity, fields }) => [severity, ...fields])).toEqual([
    ["error", "out"],
    ["warning", "shared"],
  ]);
  expect(conflicts[1]?.message).toContain("reached its limit, so this is not confirmed");
});

test.each([12, 25])("a subgraph that is a state machine of %i nodes", (count) => {
  expect(verdicts(stateMachine(count))).toEqual(["warning concurrent-write out by 2"]);
});
