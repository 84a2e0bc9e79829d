import { unique } from "../../model/collections";
import type { Field } from "../../model/field";
import type { MergeKind } from "./catalogue";
import { idiomOf } from "./idioms";
import { collectionOf } from "./untyped";
import type { Writer } from "./writers";

const NAME_HINTS: readonly (readonly [MergeKind, RegExp])[] = [
  ["sum", /\b(total|sum|count)\b/],
  ["maximum", /\b(max|maximum|best|highest|peak|top|latest|longest|largest|worst)\b/],
  ["minimum", /\b(min|minimum|lowest|cheapest|earliest|shortest|smallest)\b/],
  ["or", /\b(any|has|needs|not)\b/],
  ["and", /\b(all|ok|valid|passed|approved|safe|success|successful|healthy|compliant)\b/],
];

/** These give nonsense for a write that was not made in their way. */
const EXCLUSIVE: readonly MergeKind[] = ["join", "window", "sum-by-key", "append-by-key"];

/**
 * The reducers that merge values of the field's type, likeliest first: the one that the writers
 * already carry out themselves, then the one that the name suggests.
 */
export function mergesFor(field: Field, declared: string, writers: readonly Writer[]): MergeKind[] {
  const words = field.name.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toLowerCase();
  const named = NAME_HINTS.filter(([, pattern]) => pattern.test(words)).map(([kind]) => kind);
  const colliding = writers.filter(({ parallel, value }) => parallel && value);
  const shown = unique([...colliding, ...writers])
    .flatMap((writer) => idiomOf(writer, field) ?? [])
    .filter(
      (kind) => !EXCLUSIVE.includes(kind) || colliding.every((it) => idiomOf(it, field) === kind),
    );
  const { usual, rare } = mergesOfType(field, declared, writers);
  const hinted = [...shown, ...named].filter((kind) => usual.includes(kind) || rare.includes(kind));
  // One writer that appends outweighs another that prepends or drops repeats.
  const first =
    shown.includes("append") &&
    !shown.includes("by-id") &&
    !shown.includes("window") &&
    usual[0] === "append"
      ? usual
      : [];
  return unique([...first, ...hinted, ...usual]);
}

function mergesOfType(
  field: Field,
  declared: string,
  writers: readonly Writer[],
): { usual: MergeKind[]; rare: MergeKind[] } {
  const collection = collectionOf(declared, writers);
  if (collection) return { usual: [collection], rare: [] };
  // No merge of two literals or of two tuples is sure to be of that type again.
  if (/^[^<(]*<\s*(-?\d|\[)|^[\w.\s]*\.(literal|tuple)\(/.test(declared))
    return { usual: [], rare: [] };
  switch (field.type.kind) {
    case "messages": {
      // The messages reducer gives `BaseMessage[]`, which a list of one kind of message cannot hold.
      const isNarrower = /\b(AI|Human|System|Tool)Message/.test(declared);
      return { usual: [isNarrower ? "append" : "messages"], rare: [] };
    }
    case "list":
      return { usual: ["append"], rare: ["prepend", "union", "by-id", "window"] };
    case "record":
      return { usual: ["merge"], rare: ["sum-by-key", "append-by-key"] };
    case "number":
      return { usual: ["sum", "maximum"], rare: ["minimum"] };
    case "boolean":
      return { usual: ["or", "and"], rare: [] };
    case "string":
      return { usual: [], rare: ["join"] };
    case "other":
      return { usual: [], rare: [] };
  }
}
