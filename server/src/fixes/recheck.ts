import { groupBy, unique, uniqueBy } from "../model/collections";
import type { Graph } from "../model/graph";
import { weakMemo } from "../model/memo";
import { spanKey } from "../model/span";
import type { Finding } from "../rules/finding";
import type { Edit, FixContext } from "./fix";

const MOST_KEPT = 8;

/** What edits do to the findings of the graphs that they touch. */
export interface Effect {
  /** Whether the finding is gone, or fewer writes take part in it. */
  readonly helps: boolean;
  /** What is left of it. */
  readonly remaining: Finding | undefined;
  /** The findings of a kind that there were fewer of, with spans in the edited text. */
  readonly added: readonly Finding[];
  readonly after: FixContext;
}

export function recheck(finding: Finding, edits: readonly Edit[], context: FixContext): Effect {
  const files = unique(edits.map(({ span }) => span.file));
  const after = editedContext(context, edits);
  const earlier = findingsByKind(files, context);
  const later = findingsByKind(files, after);
  const kind = kindOf(finding);
  return {
    helps: sizeOf(later.get(kind)) < sizeOf(earlier.get(kind)),
    remaining: later.get(kind)?.[0],
    added: [...later].flatMap(([key, findings]) =>
      placesOf(findings) > placesOf(earlier.get(key)) ? findings : [],
    ),
    after,
  };
}

/** Neighbouring findings often have one fix, such as a subgraph's for each key that it hands back. */
function editedContext(context: FixContext, edits: readonly Edit[]): FixContext {
  const recent = recentEdits(context);
  const key = JSON.stringify(edits);
  const after = recent.get(key) ?? context.withEdits(edits);
  recent.set(key, after);
  for (const old of [...recent.keys()].slice(0, -MOST_KEPT)) recent.delete(old);
  return after;
}

const recentEdits = weakMemo((_context: FixContext) => new Map<string, FixContext>());

function findingsByKind(files: readonly string[], context: FixContext): Map<string, Finding[]> {
  const graphs = unique(files.flatMap((file) => context.graphsUsing(file)));
  const findings = graphs.flatMap((graph) => context.findingsOf(graph));
  return new Map(groupBy(findings, kindOf).map((group) => [kindOf(group[0]), group]));
}

/** What tells findings apart on both sides of an edit, which moves every span. */
function kindOf({ rule, graph, fields, nodes }: Finding): string {
  const subject = fields.length > 0 || rule === "unchecked-step" ? fields : nodes.slice(0, 1);
  return JSON.stringify([rule, graph?.site.file, graph?.name, subject]);
}

function placesOf(findings: readonly Finding[] = []): number {
  return uniqueBy(findings, ({ span, graph }) => `${spanKey(span)} ${graph?.site.start}`).length;
}

function sizeOf(findings: readonly Finding[] = []): number {
  const writes = findings.flatMap((finding) => finding.writes ?? []);
  const parts = uniqueBy(
    writes,
    ({ task, write }) => `${task.node} ${task.sent} ${spanKey(write.span)}`,
  );
  return placesOf(findings) + parts.length;
}

/** The graph as it is after edits, which leave its file and its name as they are. */
export function variantsOf({ site, name }: Graph, after: FixContext): Graph[] {
  return after
    .graphsUsing(site.file)
    .filter((it) => it.site.file === site.file && it.name === name);
}
