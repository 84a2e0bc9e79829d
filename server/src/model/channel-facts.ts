import type { Channel, ChannelClass, Reducer } from "./field";
import { isAtLeast, type LibraryVersion } from "./version";

/** How a channel behaves. Hover, the panel and `docs/channels.md` all say what stands here. */
interface ChannelFacts {
  /** A word or two, for an inlay hint. */
  readonly label: string;
  readonly twoWrites: keyof typeof TWO_WRITES;
  /** The `lc_error_code` of the error, where two writes throw one that has a code. */
  readonly errorCode?: string;
  readonly lifetime: keyof typeof LIFETIMES;
  readonly checkpoint: keyof typeof CHECKPOINTS;
  /** What a node sees that is resumed after an interrupt. */
  readonly resume: keyof typeof RESUMES;
  /** What the first node of a later run on the same thread sees. */
  readonly nextRun: keyof typeof NEXT_RUNS;
  readonly quirks: readonly (keyof typeof QUIRKS)[];
}

// The wording of each fact, in Markdown.

export const TWO_WRITES = {
  refused: "throw `InvalidUpdateError`",
  reduced: "are merged one by one by the reducer",
  "reduced-together": "are merged as one list by the reducer",
  "last-wins": "keep the newest and drop the other, with no error",
  collected: "are both added to the list, with arrays flattened one level",
  "collected-once": "are both added to the list, except a value that was ever seen before",
  recorded: "are both recorded as arrivals; a name that it does not wait for throws",
  "recorded-once-named": "are both recorded once it has a list of names; two such lists throw",
} as const;

export const LIFETIMES = {
  kept: "kept from step to step",
  "one-step": "the next step only; a step that does not write it clears it",
  "after-finish": "hidden from nodes until the graph would end",
  valueless: "it only records names, and has no value for nodes to read",
  never: "on this version it is cleared at once, so no node ever sees a value",
} as const;

export const CHECKPOINTS = {
  value: "saved in the checkpoint",
  "one-step": "saved in the checkpoint, for the one step that it lives",
  writes: "saved as its writes, with the value in a checkpoint only now and then",
  names: "the names seen are saved in the checkpoint",
  none: "not saved in the checkpoint",
} as const;

export const RESUMES = {
  yes: "survives a resume",
  "if-fresh": "survives a resume if written in the step before",
  hidden: "still hidden after a resume",
  no: "lost on a resume",
} as const;

export const NEXT_RUNS = {
  yes: "carries over to the next run on the thread",
  no: "gone in the next run",
} as const;

export const QUIRKS = {
  "hidden-from-own-router": "The writer's own router does not see the value that it just wrote.",
  "doubled-by-router": "On this version a write from a node that has a router is added twice.",
  "two-lists-misread": "A value of exactly two arrays is misread when the checkpoint is loaded.",
} as const;

/** The ways in which an untracked value reaches the checkpointer all the same. */
export const UNTRACKED_STORES = {
  input: "as the input of a graph or subgraph",
  send: "in a `Send` payload",
  update: "through `updateState`",
} as const;

/** What comes back from a checkpoint in the place of a value of each type. */
export const FRAGILE_TYPES: ReadonlyMap<string, string> = new Map([
  ["Date", "comes back as a string"],
  ["URL", "comes back as a string"],
  ["Buffer", "comes back as a plain `{ type, data }` object"],
  ["Promise", "comes back as `{}`"],
  ["TypeError", "comes back as a base `Error`"],
  ["function", "is dropped"],
  ["symbol", "is dropped"],
  ["bigint", "makes the whole checkpoint unreadable"],
]);

/** For every other fragile type, which is a class. */
export const FRAGILE_CLASS = "comes back as a plain object without its methods";

/** A class with one setting of its options. */
export interface ChannelRow extends ChannelFacts {
  readonly class: ChannelClass;
  readonly options: Pick<Channel, "guard" | "accumulate" | "unique">;
}

const CONCURRENT_UPDATE = "INVALID_CONCURRENT_GRAPH_UPDATE";

const DURABLE = {
  options: {},
  lifetime: "kept",
  checkpoint: "value",
  resume: "yes",
  nextRun: "yes",
  quirks: [],
} as const;

const FLEETING = {
  options: {},
  lifetime: "one-step",
  checkpoint: "one-step",
  resume: "if-fresh",
  nextRun: "no",
  quirks: ["hidden-from-own-router"],
} as const;

const UNSAVED = { checkpoint: "none", resume: "no", nextRun: "no" } as const;
const UNTRACKED = { ...DURABLE, ...UNSAVED, label: "not checkpointed" } as const;
const BARRIER = {
  ...DURABLE,
  label: "barrier",
  lifetime: "valueless",
  checkpoint: "names",
} as const;

/** As the newest version behaves. */
export const CHANNEL_ROWS: readonly ChannelRow[] = [
  {
    ...DURABLE,
    class: "LastValue",
    label: "last value",
    twoWrites: "refused",
    errorCode: CONCURRENT_UPDATE,
  },
  { ...DURABLE, class: "BinaryOperatorAggregate", label: "reducer", twoWrites: "reduced" },
  {
    ...DURABLE,
    class: "DeltaChannel",
    label: "delta",
    twoWrites: "reduced-together",
    checkpoint: "writes",
  },
  {
    ...FLEETING,
    class: "EphemeralValue",
    options: { guard: true },
    label: "ephemeral",
    twoWrites: "refused",
  },
  {
    ...FLEETING,
    class: "EphemeralValue",
    options: { guard: false },
    label: "ephemeral",
    twoWrites: "last-wins",
  },
  { ...FLEETING, class: "AnyValue", label: "any value", twoWrites: "last-wins" },
  {
    ...UNTRACKED,
    class: "UntrackedValue",
    options: { guard: true },
    twoWrites: "refused",
    errorCode: CONCURRENT_UPDATE,
  },
  { ...UNTRACKED, class: "UntrackedValue", options: { guard: false }, twoWrites: "last-wins" },
  {
    ...FLEETING,
    class: "Topic",
    label: "topic",
    twoWrites: "collected",
    quirks: ["hidden-from-own-router", "two-lists-misread"],
  },
  {
    ...FLEETING,
    class: "Topic",
    options: { unique: true },
    label: "topic",
    twoWrites: "collected-once",
  },
  {
    ...DURABLE,
    class: "Topic",
    options: { accumulate: true },
    label: "accumulating topic",
    twoWrites: "collected",
    quirks: ["two-lists-misread"],
  },
  {
    ...DURABLE,
    class: "Topic",
    options: { accumulate: true, unique: true },
    label: "accumulating topic",
    twoWrites: "collected-once",
  },
  {
    ...DURABLE,
    class: "LastValueAfterFinish",
    label: "after finish",
    twoWrites: "last-wins",
    lifetime: "after-finish",
    resume: "hidden",
  },
  { ...BARRIER, class: "NamedBarrierValue", twoWrites: "recorded" },
  { ...BARRIER, class: "NamedBarrierValueAfterFinish", twoWrites: "recorded" },
  { ...BARRIER, class: "DynamicBarrierValue", twoWrites: "recorded-once-named" },
];

/** A way in which versions from `from` up to, but not including, `before` differ from the rows. */
interface OlderBehaviour {
  readonly from?: LibraryVersion;
  readonly before: LibraryVersion;
  /** For the docs. */
  readonly summary: string;
  readonly change: (row: ChannelRow) => Partial<ChannelFacts> | undefined;
}

export const OLDER_BEHAVIOURS: readonly OlderBehaviour[] = [
  {
    before: [0, 3, 0],
    summary: "A writer's own router sees a fresh `EphemeralValue`, `AnyValue` or `Topic`.",
    change: (row) => ({ quirks: row.quirks.filter((quirk) => quirk !== "hidden-from-own-router") }),
  },
  {
    before: [0, 3, 0],
    summary: "A `DynamicBarrierValue` throws on a name that it does not wait for.",
    change: (row) => (row.class === "DynamicBarrierValue" ? { twoWrites: "recorded" } : undefined),
  },
  {
    from: [0, 3, 0],
    before: [1, 2, 5],
    summary: "`AnyValue` never holds a value.",
    change: (row) =>
      row.class === "AnyValue" ? { ...UNSAVED, lifetime: "never", quirks: [] } : undefined,
  },
  {
    before: [1, 4, 9],
    summary: "A `Topic` of two arrays is loaded intact.",
    change: (row) => ({ quirks: row.quirks.filter((quirk) => quirk !== "two-lists-misread") }),
  },
  {
    before: [1, 4, 9],
    summary: "An accumulating `Topic` gets a write twice when the writer has a router.",
    change: ({ options, quirks }) =>
      options.accumulate ? { quirks: [...quirks, "doubled-by-router"] } : undefined,
  },
];

/** Nothing for a channel whose class is unknown. */
export function channelFacts(channel: Channel, version: LibraryVersion): ChannelRow | undefined {
  const newest = rowOf(channel);
  if (!newest) return undefined;
  return OLDER_BEHAVIOURS.filter(
    ({ from, before }) => (!from || isAtLeast(version, from)) && !isAtLeast(version, before),
  ).reduce((row, { change }) => ({ ...row, ...change(row) }), newest);
}

const REDUCER_LABELS: Record<Reducer["kind"], string | undefined> = {
  append: "append",
  sum: "sum",
  concat: "concatenate",
  union: "append unique",
  merge: "merge",
  messages: "messages",
  combine: "combine",
  newest: "keep newest",
  broken: "broken reducer",
  other: undefined,
};

/** A word or two: `last value`, `append`, `ephemeral`, `not checkpointed`. */
export function channelLabel(channel: Channel): string {
  const byReducer = channel.reducer && REDUCER_LABELS[channel.reducer.kind];
  return byReducer ?? rowOf(channel)?.label ?? "unknown";
}

/** The options that differ from the class's defaults, as they are written in code. */
export function optionsText({ guard, accumulate, unique }: ChannelRow["options"]): string[] {
  return [
    ...(guard === false ? ["guard: false"] : []),
    ...(accumulate ? ["accumulate: true"] : []),
    ...(unique ? ["unique: true"] : []),
  ];
}

function rowOf(channel: Channel): ChannelRow | undefined {
  const options = optionsText(channel).join();
  return CHANNEL_ROWS.find(
    (row) => row.class === channel.class && optionsText(row.options).join() === options,
  );
}
