import {
  channelFacts,
  type ChannelRow,
  CHECKPOINTS,
  FRAGILE_CLASS,
  FRAGILE_TYPES,
  LIFETIMES,
  NEXT_RUNS,
  optionsText,
  QUIRKS,
  RESUMES,
  TWO_WRITES,
  UNTRACKED_STORES,
} from "../model/channel-facts";
import type { DeadField, Field, LostReducer, Reducer } from "../model/field";
import type { LibraryVersion } from "../model/version";
import { code } from "./markdown";

/** What hover says of a field that does not depend on the graph's nodes, as Markdown. */
interface FieldCard {
  readonly heading: string;
  readonly facts: readonly string[];
  readonly warnings: readonly string[];
}

export function fieldCard(field: Field | DeadField, version: LibraryVersion): FieldCard {
  const name = `**${code(field.name)}**`;
  const lost = field.lostReducer ? [`⚠ ${lostReducerText(field.lostReducer)}`] : [];
  if (!("channel" in field)) {
    const fact =
      "The library makes no channel from this value, so writes to it vanish with no error.";
    return { heading: `${name} · no channel`, facts: [fact], warnings: lost };
  }
  const row = channelFacts(field.channel, version);
  if (!row) {
    const fact =
      "Its declaration could not be followed, so how it merges and persists is not known.";
    return { heading: `${name} · unknown channel`, facts: [fact], warnings: lost };
  }
  const options = optionsText(row.options).map((option) => `, ${code(option)}`);
  return {
    heading: `${name} · ${code(row.class)} channel${options.join("")}`,
    facts: [
      `**Two writes in one step** ${twoWritesText(row, field.channel.reducer)}.`,
      `**Lifetime:** ${LIFETIMES[row.lifetime]}.`,
      ...(row.lifetime === "valueless" ? [] : [`**Initial value:** ${initialText(field)}.`]),
      checkpointText(row),
    ],
    warnings: [
      ...lost,
      ...[...storageWarnings(field, row), ...row.quirks.map((quirk) => QUIRKS[quirk])].map(
        (warning) => `⚠ ${warning}`,
      ),
    ],
  };
}

export function checkpointText(row: ChannelRow): string {
  return `**With a checkpointer:** ${CHECKPOINTS[row.checkpoint]}; ${RESUMES[row.resume]}; ${NEXT_RUNS[row.nextRun]}.`;
}

const REDUCER_EFFECTS: Record<Exclude<Reducer["kind"], "newest" | "broken">, string> = {
  append: ", which appends",
  sum: ", which adds them up",
  concat: ", which concatenates",
  union: ", which appends without repeats",
  merge: ", key by key",
  messages: ", which appends messages and replaces those with the same id",
  combine: "",
  other: "",
};

function twoWritesText(row: ChannelRow, reducer: Reducer | undefined): string {
  const effect = TWO_WRITES[row.twoWrites];
  if (!reducer) return row.errorCode ? `${effect} (${code(row.errorCode)})` : effect;
  const name = code(reducer.text);
  if (reducer.kind === "newest")
    return `${TWO_WRITES["last-wins"]}: that is all the reducer ${name} does`;
  if (reducer.kind === "broken")
    return "throw a `TypeError`: what the library takes for its reducer is no function";
  return `${effect} ${name}${REDUCER_EFFECTS[reducer.kind]}`;
}

function initialText({ initial, channel }: Field): string {
  const asIs =
    channel.class === "BinaryOperatorAggregate" ? ", so the first write skips the reducer" : "";
  switch (initial.kind) {
    case "absent":
      return `none (absent until written)${asIs}`;
    case "undefined":
      return "`undefined`, with the key present";
    case "ignored-default":
      return `none (absent until written); the library ignores the default ${code(initial.text)}`;
    case "default":
      return initial.refills
        ? `${code(initial.text)}, written again by every \`invoke\` whose input leaves the key out`
        : code(initial.text);
  }
}

function storageWarnings({ type: { fragile } }: Field, row: ChannelRow): string[] {
  if (row.class === "UntrackedValue") {
    const ways = new Intl.ListFormat("en", { type: "disjunction" }).format(
      Object.values(UNTRACKED_STORES),
    );
    return [`It does get stored when it travels ${ways}.`];
  }
  if (fragile === undefined || row.checkpoint === "none") return [];
  return [`In a checkpoint, ${code(fragile)} ${FRAGILE_TYPES.get(fragile) ?? FRAGILE_CLASS}.`];
}

const LOSSES: Record<LostReducer["cause"], string> = {
  "later-call": "a later call makes a new schema without it",
  "object-call": "a call on the whole object makes new field schemas without it",
  "wrong-registry": "it is not in LangGraph's `registry`",
  "bare-function": "it has to be given as `{ reducer: { fn } }`",
  "state-schema": "`StateSchema` reads reducers only from `ReducedValue`",
  "agent-schema": "`createAgent` does not read Zod 3 reducers",
  "annotation-argument": "it has to be given as `Annotation({ reducer })`",
  "legacy-instance": "`{ channels }` takes plain options, not channels",
  "not-a-channel": "it has to be wrapped in `Annotation(…)`",
  replaced: "a later key of the same name replaces it",
};

function lostReducerText({ reducer, cause }: LostReducer): string {
  return `The reducer ${code(reducer.text)} is not in effect: ${LOSSES[cause]}.`;
}
