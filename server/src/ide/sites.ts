import { groupBy, uniqueBy } from "../model/collections";
import type { Field } from "../model/field";
import type { Graph, GraphNode } from "../model/graph";
import { weakMemo } from "../model/memo";
import { spanKey } from "../model/span";
import type { Gap } from "../model/task";
import type { Finding } from "../rules/finding";
import { liveTasks } from "../rules/live-tasks";

/** What users see as one graph: all the ways in which one construction is built. */
export interface Site {
  /** The first variant, for what all of them share. */
  readonly graph: Graph;
  readonly variants: readonly Graph[];
}

export function groupBySite(graphs: readonly Graph[]): Site[] {
  return groupBy(graphs, (graph) => spanKey(graph.site)).map((variants) => ({
    graph: variants[0],
    variants,
  }));
}

export function fieldsOf(site: Site): Field[] {
  return uniqueBy(
    site.variants.flatMap((graph) => graph.fields),
    (field) => field.name,
  );
}

export function nodesOf(site: Site): GraphNode[] {
  return uniqueBy(
    site.variants.flatMap((graph) => graph.nodes),
    (node) => node.name,
  );
}

interface NodeGap extends Gap {
  /** Missing for a gap in the schemas or the builder calls. */
  readonly node?: string;
}

export function gapsOf(site: Site): NodeGap[] {
  const gaps = site.variants.flatMap((graph): NodeGap[] => [
    ...graph.gaps,
    ...graph.tasks.flatMap(({ node, gaps }) => gaps.map((gap) => ({ ...gap, node }))),
  ]);
  return uniqueBy(gaps, (gap) => JSON.stringify([spanKey(gap.span), gap.node, gap.reason]));
}

export function findingsOf(site: Site, findings: readonly Finding[]): Finding[] {
  const key = spanKey(site.graph.site);
  return findings.filter(({ graph }) => graph && spanKey(graph.site) === key);
}

/** The fields that a node, or its router, reads and writes. */
export function fieldsTouchedBy(site: Site, node: string): { reads: string[]; writes: string[] } {
  const { tasksByNode, fields } = indexOf(site);
  const tasks = tasksByNode.get(node) ?? [];
  const read = new Set(tasks.flatMap(({ reads }) => reads.map(({ field }) => field)));
  const written = new Set(tasks.flatMap(({ writes }) => writes.map(({ key }) => key)));
  return {
    reads: fields.filter((name) => read.has(name)),
    writes: fields.filter((name) => written.has(name)),
  };
}

const indexOf = weakMemo((site: Site) => {
  const groups = groupBy(site.variants.flatMap(liveTasks), ({ node }) => node);
  return {
    tasksByNode: new Map(groups.map((tasks) => [tasks[0].node, tasks])),
    fields: fieldsOf(site).map(({ name }) => name),
  };
});
