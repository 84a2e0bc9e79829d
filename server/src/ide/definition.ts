import { uniqueBy } from "../model/collections";
import { type Span, spanKey } from "../model/span";
import type { Analysis } from "./analysis";
import type { NodeMention } from "./node-mentions";
import { subjectAt } from "./subject";

interface Definitions {
  /** The name under the cursor. */
  readonly origin: Span;
  readonly targets: readonly Span[];
}

/** From a node's name to its `addNode`, and from there to its function. */
export function definitionsAt(
  analysis: Analysis,
  file: string,
  offset: number,
): Definitions | undefined {
  const subject = subjectAt(analysis, file, offset);
  if (subject?.kind !== "node") return undefined;
  const targets = uniqueBy(subject.mentions.flatMap(targetsOf), spanKey);
  return targets.length > 0 ? { origin: subject.span, targets } : undefined;
}

function targetsOf({ graph, name, declares }: NodeMention): Span[] {
  return graph.nodes
    .filter((node) => node.name === name)
    .flatMap((node) => (declares ? (node.body ?? node.subgraph?.site ?? []) : node.span));
}
