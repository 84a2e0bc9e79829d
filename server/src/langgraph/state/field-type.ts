import {
  alternativesOf,
  isNullishShape,
  presentAlternatives,
  type Shape,
} from "../../evaluate/shape";
import { declaredName } from "../../evaluate/syntax";
import type { FieldType } from "../../model/field";

const FRAGILE_NAMES = new Set(["Date", "URL", "Buffer", "bigint"]);

/** Levels of a type that are searched for a part that a checkpoint changes. */
const FRAGILE_DEPTH = 2;

export function fieldTypeOf(shape: Shape): FieldType {
  return {
    kind: kindOf(shape),
    optional: alternativesOf(shape).some(isNullishShape),
    fragile: fragilePart(shape, 0),
  };
}

export function kindOf(shape: Shape): FieldType["kind"] {
  const [first = "other", ...others] = presentAlternatives(shape).map(kindOfOne);
  return others.every((kind) => kind === first) ? first : "other";
}

function kindOfOne(shape: Shape): FieldType["kind"] {
  switch (shape.kind) {
    case "list":
      return presentAlternatives(shape.item()).some(isMessage) ? "messages" : "list";
    case "object":
      return "record";
    case "literal":
      return typeof shape.value as "string" | "number" | "boolean";
    case "string":
    case "number":
    case "boolean":
      return shape.kind;
    default:
      return "other";
  }
}

export function isMessage(shape: Shape): boolean {
  return (
    shape.kind === "named" &&
    /^(Base|AI|Human|System|Tool|Remove|Chat)Message(Like|Chunk)?$/.test(shape.name)
  );
}

function fragilePart(shape: Shape, depth: number): string | undefined {
  for (const member of alternativesOf(shape)) {
    if (member.kind === "named" && FRAGILE_NAMES.has(member.name)) return member.name;
    if (member.kind === "function") return "function";
    if (member.kind === "instance") return declaredName(member.class.node);
    if (depth >= FRAGILE_DEPTH) continue;
    const parts =
      member.kind === "list"
        ? [member.item]
        : member.kind === "object"
          ? [...member.members.values(), member.rest]
          : [];
    for (const part of parts) {
      const found = part && fragilePart(part(), depth + 1);
      if (found !== undefined) return found;
    }
  }
  return undefined;
}
