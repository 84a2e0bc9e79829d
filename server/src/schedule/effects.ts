import { channelFacts } from "../model/channel-facts";
import { uniqueBy } from "../model/collections";
import type { Field, Reducer } from "../model/field";
import type { ValueAnswer, Write } from "../model/task";
import type { Literal, Term } from "../model/term";
import type { LibraryVersion } from "../model/version";
import type { Topology } from "./topology";

/** What a step can leave in a field, as far as later conditions can tell. */
export type Effect =
  | { readonly key: "unknown" | "same" | "restored" | "cleared" | "unfollowed" }
  | { readonly key: `has ${number}`; readonly length: number }
  | { readonly key: `is ${string}`; readonly value: Literal }
  | { readonly key: `answers ${string}`; readonly answers: readonly ValueAnswer[] };

export const UNKNOWN: Effect = { key: "unknown" };
export const CLEARED: Effect = { key: "cleared" };
/** Code that could not be followed ran, and may or may not have written the field. */
export const UNFOLLOWED: Effect = { key: "unfollowed" };

const REPEATABLE: ReadonlySet<Reducer["kind"]> = new Set(["union", "merge", "messages", "combine"]);

export function effectsOn({ fields, writesTo, graph }: Topology, name: string): Effect[] {
  const field = fields.get(name);
  const written = (writesTo.get(name) ?? []).map(({ write }) =>
    effectOf(write, field, graph.version),
  );
  return uniqueBy([UNKNOWN, ...written, CLEARED, UNFOLLOWED], ({ key }) => key);
}

export function effectOf(write: Write, field: Field | undefined, version: LibraryVersion): Effect {
  const { constant, empty, length, unchanged, overwrite } = write.value;
  const reducer = field?.channel.reducer;
  if (!field || !replacesValue(field, version)) {
    if (!reducer || overwrite) return UNKNOWN;
    const isIdle = (unchanged && REPEATABLE.has(reducer.kind)) || (empty && reducer.ignoresEmpty);
    return { key: isIdle ? "same" : "unknown" };
  }
  if (overwrite && !reducer) return UNKNOWN;
  if (unchanged) return { key: "same" };
  if (write.value.restored) return { key: "restored" };
  const count = empty ? 0 : length;
  if (count !== undefined) return { key: `has ${count}`, length: count };
  const { answers } = write.value;
  if (answers && !reducer) return { key: `answers ${answersKey(answers)}`, answers };
  // A keep-newest reducer is often `next ?? current`.
  if (!constant || (reducer && (constant.value ?? null) === null)) return UNKNOWN;
  return { key: `is ${typeof constant.value} ${constant.value}`, value: constant.value };
}

function answersKey(answers: readonly ValueAnswer[]): string {
  return JSON.stringify(answers, (_key, value: unknown) =>
    value === undefined ? { isUndefined: true } : value,
  );
}

/** Whether the last write of a step is the field's next value. */
export function replacesValue({ channel }: Field, version: LibraryVersion): boolean {
  if (channel.class === "BinaryOperatorAggregate") return channel.reducer?.kind === "newest";
  const facts = channelFacts(channel, version);
  const keepsOne = facts?.twoWrites === "refused" || facts?.twoWrites === "last-wins";
  return keepsOne && (facts.lifetime === "kept" || facts.lifetime === "one-step");
}

/** The value of a term on the field after the effect, if that is known. */
export function valueAfter(effect: Effect, { path, counts }: Term): { value: Literal } | undefined {
  if (!path) return undefined;
  const isLength = path.length === 2 && (counts === true || path[1] === "length");
  if ("length" in effect) return isLength ? { value: effect.length } : undefined;
  if (!("value" in effect) && effect.key !== "cleared") return undefined;
  const value = "value" in effect ? effect.value : undefined;
  if (path.length === 1) return { value };
  if (typeof value === "string") return isLength ? { value: value.length } : undefined;
  return counts ? undefined : { value: undefined };
}
