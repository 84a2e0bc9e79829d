import type { Span } from "../model/span";
import type { Analysis } from "./analysis";
import { innermost } from "./innermost";
import { type FieldUse, fieldUsesOf, namesItsField } from "./field-uses";
import { type NodeMention, nodeMentionsOf } from "./node-mentions";
import { unrecordedUses } from "./unrecorded-uses";

/** What the code at the cursor means, in each graph that it has a part in. */
export type Subject =
  | {
      readonly kind: "field" | "hidden-writes";
      readonly span: Span;
      readonly uses: readonly FieldUse[];
    }
  | { readonly kind: "node"; readonly span: Span; readonly mentions: readonly NodeMention[] };

export function subjectAt(
  { graphs, project }: Analysis,
  file: string,
  offset: number,
): Subject | undefined {
  // A subgraph's code uses the subgraph's own channel, whatever the parent hands it.
  const fieldUses = [
    ...graphs.flatMap(fieldUsesOf),
    ...unrecordedUses(graphs, file, project),
  ].filter(({ write, bySubgraph }) => write?.through !== "library" && !bySubgraph);
  const found = innermost([...fieldUses, ...graphs.flatMap(nodeMentionsOf)], file, offset);
  const span = found[0]?.span;
  if (!span) return undefined;
  const uses = found.filter((item) => "field" in item);
  const named = uses.filter(namesItsField);
  if (named.length > 0) return { kind: "field", span, uses: named };
  const mentions = found.filter((item) => "declares" in item);
  if (mentions.length > 0) return { kind: "node", span, mentions };
  return { kind: "hidden-writes", span, uses };
}
