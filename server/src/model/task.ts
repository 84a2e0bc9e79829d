import type { Graph } from "./graph";
import { anyOf, type Guard, implies, satisfiable, substitute } from "./guard";
import type { Span } from "./span";
import type { Answer, Literal } from "./term";

/**
 * Everything one run of a node can do, with its routers and error handler. All ways through the
 * code are listed together, and the guards tell which of them happen at once. Nothing else in a
 * task is left to chance: the values of the terms decide every write and route.
 */
export interface Task {
  /** The node's name, or `START`. */
  readonly node: string;
  /** True when a `Send` starts it. What it reads from its payload has `task` scope, `holds` aside. */
  readonly sent: boolean;
  /** When it gets to its end without throwing. Every guard below implies it. */
  readonly finishes: Guard;
  /** When the node throws and its error handler gets to its end. */
  readonly recovers?: Guard;
  /** Two entries for one key that can hold together are two writes. Keys that are no field stay in. */
  readonly writes: readonly Write[];
  /** All that it triggers, static edges and arrivals at joins included. */
  readonly routes: readonly Route[];
  readonly reads: readonly Read[];
  readonly mutations: readonly Mutation[];
  /** Its calls of `interrupt()`, or the subgraph that makes one. */
  readonly interrupts: readonly Span[];
  /** When it gets to one of them. It need not finish afterwards. */
  readonly pauses?: Guard;
  readonly gaps: readonly Gap[];
}

export interface Write {
  readonly key: string;
  readonly when: Guard;
  /** When this one entry is written at least twice, as by a tool that is called twice. */
  readonly twice: Guard;
  /** The key in the update; for a carried write the spread, the returned state or the subgraph. */
  readonly span: Span;
  readonly value: WrittenValue;
  /** What makes the write where the code does not name the key. */
  readonly carrier?: Carrier;
  /** The name of the tool that returns it. */
  readonly tool?: string;
  /** Set when the update comes from somewhere else than the node's own result. */
  readonly through?: "error-handler" | "parent-command" | "library";
}

export type Carrier =
  /** `return state` or `{ ...state }`. */
  | { readonly kind: "state" }
  /** A subgraph's output: it is the node, or with `invoked` the node passes on its result. */
  | {
      readonly kind: "subgraph";
      readonly graph: Graph;
      readonly invoked: boolean;
      /** False when none of its nodes writes the key, so it only hands back what it got. */
      readonly changes: boolean;
      /** The value is the default that its own schema gives the key. */
      readonly isDefault?: boolean;
    };

export interface WrittenValue {
  /** The expression after the key, if there is one. */
  readonly span?: Span;
  /** Set when it is a known primitive. A choice of values makes one write for each. */
  readonly constant?: { readonly value: Literal };
  /** `[]`, `{}`. */
  readonly empty?: boolean;
  /** Set for a list whose items are all certain. */
  readonly length?: number;
  readonly overwrite?: boolean;
  /** The field's own incoming value is in it whole: `[...state.x, y]`, `state.n + 1`, `state.x`. */
  readonly includesCurrent?: boolean;
  /** Some of the field's own items are in it, as after `state.x.filter(…)`. */
  readonly repeatsItems?: boolean;
  /** It is exactly the field's incoming value. */
  readonly unchanged?: boolean;
  /** It is what the field was when the task's `Send` copied it. */
  readonly restored?: boolean;
  /** What the task's routes have found out about it. Each set of answers makes a write of its own. */
  readonly answers?: readonly ValueAnswer[];
}

/** The result of a test of a value, or of what these members lead to in it. */
export interface ValueAnswer extends Answer {
  readonly members: readonly string[];
}

export interface Route {
  readonly kind: "edge" | "join" | "router" | "goto";
  /** A node, `END`, or a name that is neither. */
  readonly to: string;
  readonly when: Guard;
  /** The name in the code. */
  readonly span: Span;
  /** Set for a `Send`, which starts its own task. `twice` is when this entry sends at least two. */
  readonly send?: { readonly task: Task | undefined; readonly twice: Guard; readonly span: Span };
  /** The edge that is followed, for the kinds `edge` and `join`. */
  readonly edge?: Edge;
  /** The router that returned it. */
  readonly branch?: Branch;
  /** The router's result is no key of its path map, and `to` is that result. The run throws. */
  readonly unmapped?: boolean;
  /** The code does not name the target, which is only one of those it might pick. Has a gap. */
  readonly guessed?: boolean;
}

/** An `addEdge` call, or what stands for one: `setEntryPoint`, a link of `addSequence`. */
export interface Edge {
  readonly from: readonly Name[];
  readonly to: Name;
  /** Written as a list, so that it waits for every member. */
  readonly join: boolean;
  /** From the method's name to the closing parenthesis. */
  readonly call: Span;
  /** When the call is made at all. Only `run` terms occur in it. */
  readonly when: Guard;
}

/** An `addConditionalEdges` call. */
export interface Branch {
  readonly from: Name;
  readonly call: Span;
  readonly router: Span;
  readonly pathMap?: readonly { readonly label: string; readonly to: Name }[];
  readonly when: Guard;
}

/** A node's name where the code mentions it. */
export interface Name {
  readonly name: string;
  readonly span: Span;
}

export interface Read {
  readonly field: string;
  /** The `x` of `state.x` or of `{ x } = state`. */
  readonly span: Span;
  readonly when: Guard;
  readonly by: "node" | "router";
  /** The value comes from a `Send` payload and not from the channel. */
  readonly fromPayload: boolean;
  /** For an untracked field: the code does without its value after a resume. */
  readonly makesDo?: boolean;
  /** The code is a subgraph's, which reads what this task hands it. */
  readonly bySubgraph?: boolean;
}

/** `state.x = …`, which is no write. */
export interface Mutation {
  readonly field: string;
  /** The whole assignment. */
  readonly span: Span;
  readonly by: "node" | "router";
  /** Whether the node also returns the key on some way on from there. */
  readonly returned: boolean;
}

/** Something that could not be followed. */
export interface Gap {
  /** What is therefore missing from the model. */
  readonly hides: "fields" | "nodes" | "edges" | "writes" | "routes";
  /** A clause that can follow a colon: "`run` comes from the package `agent-kit`". */
  readonly reason: string;
  readonly span: Span;
  readonly when: Guard;
  /** For `writes`: one task may write a key more than once, as unknown tools can. */
  readonly repeats?: boolean;
  /** For `routes`: it is known to be one name, so it starts no more than one task. */
  readonly single?: boolean;
}

/** When the task writes one of the keys. */
export function writesOne({ writes }: Task, keys: readonly string[]): Guard {
  return anyOf(writes.filter(({ key }) => keys.includes(key)).map(({ when }) => when));
}

export function alwaysWrites(task: Task, key: string): boolean {
  return implies(task.finishes, writesOne(task, [key]));
}

/** Whether the write is made only where its field holds a value already. */
export function needsHeldValue({ key, when }: Pick<Write, "key" | "when">): boolean {
  return !satisfiable(substitute(when, ({ term }) => (term.holds === key ? false : undefined)));
}
