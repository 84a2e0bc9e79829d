import type { FieldType } from "../../model/field";

export type MergeKind =
  | "append"
  | "prepend"
  | "union"
  | "messages"
  | "merge"
  | "sum"
  | "maximum"
  | "minimum"
  | "or"
  | "and"
  | "join"
  | "set"
  | "map"
  | "newest";

/** A reducer that a fix can write. */
export interface Merge {
  /** What the reducer does, after "a reducer that". */
  readonly does: string;
  /** The result, from the expressions for the current and the next value. */
  readonly body: (current: string, next: string) => string;
  /** The value that changes nothing when it is merged in. */
  readonly neutral?: string;
  /** Whether `neutral` is also a natural value to start from. */
  readonly startsNeutral?: boolean;
  /** Whether a value that is fed back is counted again. */
  readonly accumulates?: boolean;
}

const LIST = { neutral: "[]", startsNeutral: true };

export const MERGES: Readonly<Record<MergeKind, Merge>> = {
  append: { ...LIST, does: "appends", body: (a, b) => `${a}.concat(${b})`, accumulates: true },
  prepend: { ...LIST, does: "prepends", body: (a, b) => `${b}.concat(${a})`, accumulates: true },
  union: {
    ...LIST,
    does: "appends without repeats",
    body: (a, b) => `Array.from(new Set(${a}.concat(${b})))`,
  },
  messages: {
    ...LIST,
    does: "appends messages and updates them by id",
    body: (a, b) => `${a}, ${b}`,
  },
  merge: {
    does: "merges the keys",
    body: (a, b) => `({ ...${a}, ...${b} })`,
    neutral: "{}",
    startsNeutral: true,
  },
  sum: {
    does: "sums the writes",
    body: (a, b) => `${a} + ${b}`,
    neutral: "0",
    startsNeutral: true,
    accumulates: true,
  },
  maximum: { does: "keeps the maximum", body: (a, b) => `Math.max(${a}, ${b})` },
  minimum: { does: "keeps the minimum", body: (a, b) => `Math.min(${a}, ${b})` },
  or: { does: "is true if any write is (or)", body: (a, b) => `${a} || ${b}`, neutral: "false" },
  and: { does: "is true if every write is (and)", body: (a, b) => `${a} && ${b}`, neutral: "true" },
  join: { does: "concatenates", body: (a, b) => `${a} + ${b}`, neutral: '""', accumulates: true },
  set: { does: "unites the sets", body: (a, b) => `new Set([...${a}, ...${b}])` },
  map: { does: "merges the entries", body: (a, b) => `new Map([...${a}, ...${b}])` },
  newest: { does: "keeps the newest", body: (_a, b) => b },
};

/** The type to write where the code declares none. */
export const LOOSE_TYPES: Readonly<Record<FieldType["kind"], string>> = {
  list: "any[]",
  messages: "any[]",
  record: "Record<string, any>",
  number: "number",
  boolean: "boolean",
  string: "string",
  other: "any",
};

/** The body of the reducer, which lets a missing value on either side pass if `nullable`. */
export function bodyOf(kind: MergeKind, nullable: boolean): string {
  const { body, neutral } = MERGES[kind];
  const plain = body("current", "next");
  if (!nullable || kind === "newest") return plain;
  if (kind === "messages") return body("current ?? []", "next ?? []");
  if (kind === "append" || kind === "sum") {
    return body(`(current ?? ${neutral})`, kind === "sum" ? "(next ?? 0)" : "next ?? []");
  }
  return skippingMissing("current", "next", plain);
}

export function skippingMissing(current: string, next: string, body: string): string {
  return `(${current} == null || ${next} == null ? (${next} ?? ${current}) : ${body})`;
}
