import type { RuleId } from "../../server/src/rules/finding";
import { runOnLibrary } from "../support/library";
import { workspaceOf } from "../support/workspace";

export const APPEND = "Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] })";

const IMPORTS = `
import { Annotation, Command, END, MemorySaver, MessagesAnnotation, Overwrite, ReducedValue, Send, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { Topic } from "@langchain/langgraph/channels";
import { registry } from "@langchain/langgraph/zod";
import { z } from "zod";
`;

/** One rule's findings in a program that exports `graph`, and what the library makes of it. */
export async function judge(rule: RuleId, program: string, globals: Record<string, unknown> = {}) {
  const workspace = workspaceOf(IMPORTS + program);
  const findings = workspace.findings
    .filter((finding) => finding.rule === rule)
    .map((finding) => ({ ...finding, at: workspace.textAt(finding.span) }));
  const { result, error } = await runOnLibrary(IMPORTS + program, { globals });
  return { findings, places: findings.map(({ at }) => at), result, error: error?.message };
}

/** A graph over `State` whose nodes `n0`, `n1`, … run one after the other. */
export function chain(nodes: readonly string[], compileOptions = "") {
  const calls = nodes.map(
    (node, index) =>
      `.addNode("n${index}", ${node}).addEdge(${index ? `"n${index - 1}"` : "START"}, "n${index}")`,
  );
  return `export const graph = new StateGraph(State)${calls.join("\n")}.compile(${compileOptions});`;
}

export function stateOf(fields: string) {
  return `const State = Annotation.Root({ ${fields} });`;
}
