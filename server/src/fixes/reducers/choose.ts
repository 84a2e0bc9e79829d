import ts from "typescript";
import { unique } from "../../model/collections";
import type { Field } from "../../model/field";
import { isOneOf } from "../current-value";
import { resolved } from "../edit/scope";
import { descendants, isBinary, isMethodCall, lastName } from "../edit/syntax";
import type { MergeKind } from "./catalogue";
import type { Writer } from "./writers";

const NAME_HINTS: readonly (readonly [MergeKind, RegExp])[] = [
  ["sum", /\b(total|sum|count)\b/],
  ["maximum", /\b(max|maximum|best|highest|peak|top|latest|longest|largest|worst)\b/],
  ["minimum", /\b(min|minimum|lowest|cheapest|earliest|shortest|smallest)\b/],
  ["or", /\b(any|has|needs|not)\b/],
  ["and", /\b(all|ok|valid|passed|approved|safe|success|successful|healthy|compliant)\b/],
];

/**
 * The reducers that merge values of the field's type, likeliest first: the one that the writers
 * already carry out themselves, then the one that the name suggests.
 */
export function mergesFor(field: Field, declared: string, writers: readonly Writer[]): MergeKind[] {
  const words = field.name.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toLowerCase();
  const named = NAME_HINTS.filter(([, pattern]) => pattern.test(words)).map(([kind]) => kind);
  const shown = writers.flatMap((writer) => idiomOf(writer, field) ?? []);
  const { usual, rare } = mergesOfType(field, declared);
  const hinted = [...shown, ...named].filter((kind) => usual.includes(kind) || rare.includes(kind));
  // One writer that appends outweighs another that prepends or drops repeats.
  const first = shown.includes("append") && usual[0] === "append" ? usual : [];
  return unique([...first, ...hinted, ...usual]);
}

function mergesOfType(field: Field, declared: string): { usual: MergeKind[]; rare: MergeKind[] } {
  const collection = /^[^<(]*(?:<\s*(Set|Map)<|\.(set|map)\()/.exec(declared)?.slice(1).join("");
  if (collection) return { usual: [collection.toLowerCase() === "set" ? "set" : "map"], rare: [] };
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
      return { usual: ["append"], rare: ["prepend", "union"] };
    case "record":
      return { usual: ["merge"], rare: [] };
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

/** How a writer combines the current value with its own. */
export function idiomOf({ value, uses }: Writer, field: Field): MergeKind | undefined {
  if (!value) return undefined;
  const isCurrent = (node: ts.Node): boolean => isOneOf(uses, node);
  const holdsCurrent = (node: ts.Node): boolean =>
    descendants(node, ts.isExpression).some(isCurrent);
  const root = resolved(value);
  if (!holdsCurrent(root)) return undefined;
  const sets = descendants(root, ts.isNewExpression).filter(holdsCurrent);
  if (sets.some(({ expression }) => lastName(expression) === "Set")) return "union";
  if (ts.isArrayLiteralExpression(root)) {
    const index = root.elements.findIndex(
      (it) => ts.isSpreadElement(it) && isCurrent(it.expression),
    );
    if (index < 0) return undefined;
    return index > 0 && index === root.elements.length - 1 ? "prepend" : "append";
  }
  if (isMethodCall(root, "max")) return "maximum";
  if (isMethodCall(root, "min")) return "minimum";
  if (isBinary(root, ts.SyntaxKind.BarBarToken)) return "or";
  if (isBinary(root, ts.SyntaxKind.AmpersandAmpersandToken)) return "and";
  if (ts.isTemplateExpression(root)) return root.head.text === "" ? "join" : undefined;
  if (!isBinary(root, ts.SyntaxKind.PlusToken, ts.SyntaxKind.MinusToken)) return undefined;
  return field.type.kind === "string" ? "join" : "sum";
}
