import { unique, uniqueBy } from "../model/collections";
import type { Graph } from "../model/graph";
import { type Span, spanKey } from "../model/span";
import type { Analysis } from "./analysis";
import { fieldIdentity, type FieldUse, fieldUsesOf } from "./field-uses";
import { nodeIdentity, type NodeMention, nodeMentionsOf } from "./node-mentions";
import { subjectAt } from "./subject";

interface Reference {
  readonly span: Span;
  readonly role: "declaration" | "write" | "read" | "mention";
}

/** A field's writers and readers, or the places that name a node. */
export function referencesAt(analysis: Analysis, file: string, offset: number): Reference[] {
  const subject = subjectAt(analysis.graphs, file, offset);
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
  return unique([...analysis.graphs, ...declaringFiles.flatMap(analysis.graphsUsing)])
    .flatMap(fieldUsesOf)
    .filter((use) => identities.has(fieldIdentity(use)))
    .map(({ span, role }) => ({ span, role }));
}

function nodeReferences(chosen: readonly NodeMention[], graphs: readonly Graph[]): Reference[] {
  const identities = new Set(chosen.map(nodeIdentity));
  return graphs
    .flatMap(nodeMentionsOf)
    .filter((mention) => identities.has(nodeIdentity(mention)))
    .map(({ span, declares }) => ({ span, role: declares ? "declaration" : "mention" }));
}
