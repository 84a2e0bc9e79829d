import { groupBy, unique, uniqueBy } from "../model/collections";
import { spanKey } from "../model/span";
import type { Finding } from "../rules/finding";
import type { Edit, FixContext } from "./fix";

/** What edits do to the findings of the graphs that they touch. */
export interface Effect {
  /** Whether the finding is gone, or fewer writes take part in it. */
  readonly helps: boolean;
  /** The findings of a kind that there were fewer of, with spans in the edited text. */
  readonly added: readonly Finding[];
  readonly after: FixContext;
}

export function recheck(finding: Finding, edits: readonly Edit[], context: FixContext): Effect {
  const files = unique(edits.map(({ span }) => span.file));
  const after = context.withEdits(edits);
  const earlier = findingsByKind(files, context);
  const later = findingsByKind(files, after);
  const kind = kindOf(finding);
  return {
    helps: sizeOf(later.get(kind)) < sizeOf(earlier.get(kind)),
    added: [...later].flatMap(([key, findings]) =>
      placesOf(findings) > placesOf(earlier.get(key)) ? findings : [],
    ),
    after,
  };
}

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
  const parts = uniqueBy(writes, ({ task, write }) => `${task.node} ${spanKey(write.span)}`);
  return placesOf(findings) + parts.length;
}
