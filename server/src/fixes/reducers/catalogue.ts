import type { FieldType } from "../../model/field";

export type MergeKind =
  | "append"
  | "prepend"
  | "union"
  | "messages"
  | "by-id"
  | "window"
  | "merge"
  | "sum-by-key"
  | "append-by-key"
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
  readonly body: (current: string, next: string, parts: Parts) => string;
  /** The value that changes nothing when it is merged in. */
  readonly neutral?: string;
  /** Whether `neutral` is also a natural value to start from. */
  readonly startsNeutral?: boolean;
  /** A usual default that no write can then change, and a value to start from in its place. */
  readonly absorbing?: string;
  readonly start?: string;
  /** Whether a value that is fed back is counted again. */
  readonly accumulates?: boolean;
  /** Whether the rules cannot tell that it does so, and would not report such a value. */
  readonly isOpaque?: boolean;
}

/** What a reducer has to know of the value's parts. */
export interface Parts {
  /** The property that tells the items of a list apart. */
  readonly itemKey?: string;
  /** How many items of a list are kept, as `slice` is told: `-10`. */
  readonly window?: string;
  /** Whether the compiler refuses to index the record with any string. */
  readonly hasFixedKeys?: boolean;
}

const LIST = { neutral: "[]", startsNeutral: true };
const RECORD = { neutral: "{}", startsNeutral: true };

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
  "by-id": {
    ...LIST,
    does: "puts each item in place of its earlier version",
    body: (a, b, { itemKey }) =>
      `Array.from(new Map(${a}.concat(${b}).map((item) => [item.${itemKey}, item])).values())`,
  },
  window: {
    ...LIST,
    does: "appends and keeps the last items",
    body: (a, b, { window }) => `${a}.concat(${b}).slice(${window})`,
    accumulates: true,
    isOpaque: true,
  },
  merge: { ...RECORD, does: "merges the keys", body: (a, b) => `({ ...${a}, ...${b} })` },
  "sum-by-key": {
    ...RECORD,
    does: "sums the writes under each key",
    body: byKey((entry) => `(${entry} ?? 0) + value`),
    accumulates: true,
    isOpaque: true,
  },
  "append-by-key": {
    ...RECORD,
    does: "appends the writes under each key",
    body: byKey((entry) => `[...(${entry} ?? []), ...value]`),
    accumulates: true,
    isOpaque: true,
  },
  sum: {
    does: "sums the writes",
    body: (a, b) => `${a} + ${b}`,
    neutral: "0",
    startsNeutral: true,
    accumulates: true,
  },
  maximum: { does: "keeps the maximum", body: (a, b) => `Math.max(${a}, ${b})` },
  minimum: {
    does: "keeps the minimum",
    body: (a, b) => `Math.min(${a}, ${b})`,
    absorbing: "0",
    start: "Number.MAX_SAFE_INTEGER",
  },
  or: {
    does: "is true if any write is (or)",
    body: (a, b) => `${a} || ${b}`,
    neutral: "false",
    absorbing: "true",
    start: "false",
  },
  and: {
    does: "is true if every write is (and)",
    body: (a, b) => `${a} && ${b}`,
    neutral: "true",
    absorbing: "false",
    start: "true",
  },
  join: { does: "concatenates", body: (a, b) => `${a} + ${b}`, neutral: '""', accumulates: true },
  set: { does: "unites the sets", body: (a, b) => `new Set([...${a}, ...${b}])` },
  map: { does: "merges the entries", body: (a, b) => `new Map([...${a}, ...${b}])` },
  newest: { does: "keeps the newest", body: (_a, b) => b },
};

function byKey(combine: (entry: string) => string): Merge["body"] {
  return (a, b, { hasFixedKeys }) => {
    const entry = combine(hasFixedKeys ? "Reflect.get(all, key)" : "all[key]");
    return `Object.entries(${b}).reduce((all, [key, value]) => ({ ...all, [key]: ${entry} }), ${a})`;
  };
}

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
export function bodyOf(kind: MergeKind, nullable: boolean, parts: Parts): string {
  const { neutral } = MERGES[kind];
  const body = (current: string, next: string): string => MERGES[kind].body(current, next, parts);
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
