import { groupBy, unique } from "../model/collections";
import type { Graph } from "../model/graph";
import { spanKey } from "../model/span";
import type { Finding } from "./finding";
import { code, listOf } from "./wording";

export function mutatingReducer(graph: Graph): Finding[] {
  const uses = graph.fields.flatMap(({ name, channel }) => {
    const [first, ...others] = channel.reducer?.mutations ?? [];
    return first ? [{ name, first, others }] : [];
  });
  return groupBy(uses, ({ first }) => spanKey(first)).map((group) => {
    const fields = group.map(({ name }) => name);
    const nodes = routedWriters(graph, fields);
    const [{ first, others }] = group;
    return {
      rule: "mutating-reducer",
      severity: "warning",
      message: `The reducer of ${listOf(fields)} changes its first argument, ${harmOf(nodes)}. Return a new value.`,
      span: first,
      fields,
      nodes,
      related: others.map((span) => ({ span, message: "It is also changed here" })),
      graph,
    };
  });
}

/** The library runs the reducer once more to show a router its own node's writes. */
function routedWriters(graph: Graph, fields: readonly string[]): string[] {
  const routed = new Set(graph.branches.map(({ from }) => from.name));
  const writers = graph.tasks.filter(
    ({ node, writes }) => routed.has(node) && writes.some(({ key }) => fields.includes(key)),
  );
  return unique(writers.map(({ node }) => node));
}

function harmOf([routed]: readonly string[]): string {
  return routed === undefined
    ? "which states that were already streamed or handed to nodes still share"
    : `so each write of ${code(routed)}, which has a router, is applied twice`;
}
