import type { Span } from "./span";

/** One channel of a graph. */
export interface Field {
  readonly name: string;
  readonly channel: Channel;
  /** Missing when the library declares the field, as it does `messages` in `MessagesAnnotation`. */
  readonly declaration?: Declaration;
  /** Its keys in later schemas, whose channels the library does not keep. */
  readonly redeclarations?: readonly Declaration[];
  /** The schema that brought it into the graph. */
  readonly origin: "state" | "input" | "output" | "node-input";
  readonly initial: Initial;
  readonly type: FieldType;
  readonly lostReducer?: LostReducer;
  /**
   * Whether a run can start with a value in it that is not its default: it is evidently input, or
   * an earlier run on a checkpointed thread can leave one.
   */
  readonly mayStartSet: boolean;
  /** Set when it is not evidently input, and may start set only through one of these. */
  readonly setOnlyBy?: "caller" | "earlier-run" | undefined;
}

export type ChannelClass =
  | "LastValue"
  | "BinaryOperatorAggregate"
  | "DeltaChannel"
  | "EphemeralValue"
  | "AnyValue"
  | "UntrackedValue"
  | "Topic"
  | "LastValueAfterFinish"
  | "NamedBarrierValue"
  | "NamedBarrierValueAfterFinish"
  | "DynamicBarrierValue";

export interface Channel {
  /** `unknown` comes with a gap of kind `fields` that says why. */
  readonly class: ChannelClass | "unknown";
  /** Always set for `EphemeralValue` and `UntrackedValue`. */
  readonly guard?: boolean;
  readonly accumulate?: boolean;
  readonly unique?: boolean;
  readonly reducer?: Reducer;
}

export interface Reducer {
  /**
   * What it does with a second write. `append`, `sum` and `concat` (of strings) count a value
   * again when it is fed back. `union` (an append without repeats), `merge`, `messages` and
   * `combine` (maximum, or, and) do not. `newest` drops the earlier write. `broken` throws.
   */
  readonly kind:
    | "append"
    | "sum"
    | "concat"
    | "union"
    | "merge"
    | "messages"
    | "combine"
    | "newest"
    | "broken"
    | "other";
  /** Its name or source, for display. */
  readonly text: string;
  /** The function itself, when it is in the project. */
  readonly span?: Span;
  /** Whether writing `[]` leaves a list as it was. */
  readonly ignoresEmpty: boolean;
  /** The expressions that change its first argument. */
  readonly mutations: readonly Span[];
}

export type StateStyle = "annotation" | "channels" | "zod3" | "zod4" | "state-schema";

export interface Declaration {
  /** The style of the object that lists the field. */
  readonly style: StateStyle;
  /** The property's name. */
  readonly key: Span;
  /** The property's value; the same as `key` in a shorthand. */
  readonly value: Span;
  /** The expression that makes the channel or schema. Not `value` for `Other.spec.x` or a helper. */
  readonly definition: Span;
  /** Set when a prebuilt agent reads the schema, since `createAgent` keeps only some reducers. */
  readonly agent?: boolean;
}

export type Initial =
  | { readonly kind: "absent" }
  /** Present as `undefined`, as an optional `StateSchema` field is. */
  | { readonly kind: "undefined" }
  /** `refills` marks a Zod 4 `.default()`, which goes into the input of every invoke. */
  | { readonly kind: "default"; readonly text: string; readonly refills?: boolean }
  /** Absent, although the code gives a default. */
  | { readonly kind: "ignored-default"; readonly text: string };

export interface FieldType {
  /** By its declared type, else by what is written to it. */
  readonly kind: "list" | "messages" | "record" | "number" | "boolean" | "string" | "other";
  /** Whether the declared type admits `undefined` or `null`. */
  readonly optional: boolean;
  /** A type in it that a checkpoint does not give back as it was: `Date`, `URL`, `bigint`, … */
  readonly fragile?: string;
}

/** A reducer that the code gives the field and the library does not use. */
export interface LostReducer {
  readonly cause:
    | "later-call" // `.describe()` and the like after attaching; `at` is that call
    | "object-call" // `.partial()` or `.required()` on the object; `at` is that call
    | "wrong-registry" // `.meta({ reducer })`, or another registry; `at` is that call
    | "bare-function" // `{ reducer: fn }` where `{ reducer: { fn } }` is needed; `at` is the call
    | "state-schema" // a Zod reducer inside `StateSchema`; `at` is the attaching call
    | "agent-schema" // a Zod 3 reducer given to `createAgent`; `at` is the attaching call
    | "annotation-argument" // `Annotation(fn)`; `at` is that call
    | "legacy-instance" // a channel instance inside `{ channels }`; `at` is the instance
    | "not-a-channel" // a bare `{ reducer }` or `ReducedValue` in `Annotation.Root`
    | "replaced"; // a later key replaces a spread one; `at` is the later key
  readonly at: Span;
  /** Where the reducer is attached, when that is in the project. */
  readonly attached?: Span;
  readonly reducer: Reducer;
}

/** A key of a schema for which the library makes no channel, so that writes to it vanish. */
export interface DeadField {
  readonly name: string;
  readonly declaration: Declaration;
  readonly lostReducer?: LostReducer;
}

export function refusesSecondWrite(channel: Channel): boolean {
  return channel.class === "LastValue" || channel.guard === true;
}
