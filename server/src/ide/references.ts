import { unique, uniqueBy } from "../model/collections";
import type { Graph } from "../model/graph";
import { type Span, spanKey } from "../model/span";
import type { Analysis } from "./analysis";
import { fieldIdentity, type FieldUse, fieldUsesOf } from "./field-uses";
import { nodeIdentity, type NodeMention, nodeMentionsOf } from "./node-mentions";
import { subjectAt } from "./subject";
import { unrecordedUses } from "./unrecorded-uses";

interface Reference {
  readonly span: Span;
  readonly role: "declaration" | "write" | "read" | "mention";
}

/** A field's writers and readers, or the places that name a node. */
export function referencesAt(analysis: Analysis, file: string, offset: number): Reference[] {
  const subject = subjectAt(analysis, file, offset);
  if (!subject || subject.kind === "hidden-writes") return [];
  const references =
    subject.kind === "node"
      ? nodeReferences(subject.mentions, analysis.graphs)
      : fieldReferences(subject.uses, analysis);
  return uniqueBy(references, ({ span }) => spanKey(span));
}

function fieldReferences(chosen: readonly FieldUse[], analysis: Analysis): Reference[] {
  const identities = new Set(chosen.map(fieldIdentity));
  // Other graphs can share the declaration and have nothing to do with the file in question.
  const declaringFiles = unique(chosen.flatMap(({ field }) => field.declaration?.key.file ?? []));
  const graphs = unique([...analysis.graphs, ...declaringFiles.flatMap(analysis.graphsUsing)]);
  const isChosen = (use: FieldUse): boolean => identities.has(fieldIdentity(use));
  const recorded = graphs.flatMap(fieldUsesOf).filter(isChosen);
  const unrecorded = unique(unique(recorded.map(({ graph }) => graph)).flatMap(filesOfNodes))
    .flatMap((file) => unrecordedUses(graphs, file, analysis.project))
    .filter(isChosen);
  return [...recorded, ...chosen, ...unrecorded].map(({ span, role }) => ({ span, role }));
}

function filesOfNodes({ nodes, tasks }: Graph): string[] {
  const reads = tasks.flatMap((task) => task.reads.map(({ span }) => span));
  return [...nodes.flatMap(({ body }) => body ?? []), ...reads].map(({ file }) => file);
}

function nodeReferences(chosen: readonly NodeMention[], graphs: readonly Graph[]): Reference[] {
  const identities = new Set(chosen.map(nodeIdentity));
  return graphs
    .flatMap(nodeMentionsOf)
    .filter((mention) => identities.has(nodeIdentity(mention)))
    .map(({ span, declares }) => ({ span, role: declares ? "declaration" : "mention" }));
}
