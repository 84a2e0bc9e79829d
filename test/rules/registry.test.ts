import { expect, test } from "vitest";
import type { Graph } from "../../server/src/model/graph";
import { checkGraph } from "../../server/src/rules/registry";
import { workspaceOf } from "../support/workspace";
import { chain, stateOf } from "./judge";

test("a rule that fails says so, and hides no other rule's finding", () => {
  const [graph] = workspaceOf(`import { Annotation, START, StateGraph } from "@langchain/langgraph";
    ${stateOf("x: Annotation")}${chain(["() => ({ y: 1 })"])}`).graphs;
  const broken: Graph = {
    ...graph!,
    get faults(): never {
      throw new RangeError("too\ndeep");
    },
  };
  expect(checkGraph(broken)).toMatchObject([
    { rule: "undeclared-key", fields: ["y"] },
    {
      rule: "unchecked-step",
      span: graph!.site,
      message: expect.stringMatching(/`invalid-graph`.*RangeError: too deep/),
    },
  ]);
});
