import type { Graph } from "../model/graph";
import { weakMemo } from "../model/memo";
import { spanKey } from "../model/span";
import type { Finding } from "../rules/finding";
import { checkGraph, SEVERITIES } from "../rules/registry";
import { nameOf } from "../source/paths";
import type { SourceProblem } from "../source/project";

/** What the rules find in one variant, before configuration and suppression. */
export const findingsOf = weakMemo((graph: Graph): readonly Finding[] => checkGraph(graph));

/** One finding for what several variants of a graph have in common: the most severe. */
export function mergeVariants(findings: readonly Finding[]): Finding[] {
  const merged = new Map<string, Finding>();
  const counts = new Map<Graph | undefined, Map<string, number>>();
  for (const finding of findings) {
    const { rule, span, fields, graph } = finding;
    const subject = JSON.stringify([rule, spanKey(span), fields, graph && spanKey(graph.site)]);
    // One variant can have several findings of a rule at one place, and keeps them all.
    const seen = counts.get(graph) ?? new Map<string, number>();
    const count = (seen.get(subject) ?? 0) + 1;
    counts.set(graph, seen.set(subject, count));
    const earlier = merged.get(subject + count);
    merged.set(subject + count, earlier ? merge(earlier, finding) : finding);
  }
  return [...merged.values()];
}

/**
 * Graphs that share a state or a node find the same fault in it, which is told once. A conflict
 * belongs to its graph, so each graph keeps its own.
 */
export function withoutRepeats(findings: readonly Finding[]): Finding[] {
  const seen = new Set<string>();
  return findings.filter(({ rule, severity, span, message }) => {
    const key = `${rule} ${severity} ${spanKey(span)} ${message}`;
    return rule === "concurrent-write" || (!seen.has(key) && seen.add(key));
  });
}

export function findingOfProblem({ file, problem }: SourceProblem): Finding {
  const message = `\`${nameOf(file)}\` ${problem}, so what depends on it was not checked.`;
  return {
    rule: "unchecked-step",
    severity: "info",
    message: message.replace(/\s+/g, " "),
    span: { file, start: 0, end: 0 },
    fields: [],
    nodes: [],
    related: [],
  };
}

function merge(earlier: Finding, later: Finding): Finding {
  const isStronger = SEVERITIES.indexOf(later.severity) < SEVERITIES.indexOf(earlier.severity);
  const [kept, other] = isStronger ? [later, earlier] : [earlier, later];
  const places = new Set(kept.related.map(({ span }) => spanKey(span)));
  const moreWrites = other.related.filter(
    ({ marked, span }) => marked && !places.has(spanKey(span)),
  );
  return moreWrites.length === 0 ? kept : { ...kept, related: [...kept.related, ...moreWrites] };
}
