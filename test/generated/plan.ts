import type { StateStyle } from "../../server/src/model/field";
import type { Version } from "../support/library";

/** What a generated program does, apart from how it is spelled. */
export interface Plan {
  readonly version: Version;
  /** Subgraphs come before the graphs that use them, and the root comes last. */
  readonly graphs: readonly GraphPlan[];
  readonly agent?: AgentPlan;
  /** How the code shows which keys are input: a visible `invoke`, the input schema, or a read. */
  readonly evidence: "invoke" | "schema" | "read";
  readonly checkpointed: boolean;
}

export interface StatePlan {
  readonly name: string;
  readonly style: StateStyle;
  readonly fields: readonly FieldPlan[];
}

export interface GraphPlan extends StatePlan {
  readonly input?: readonly string[];
  readonly output?: readonly string[];
  /** The keys that get a value when the graph is run by itself. */
  readonly supplied: readonly string[];
  readonly entry: Exits;
  readonly nodes: readonly NodePlan[];
  readonly joins: readonly { readonly from: readonly string[]; readonly to: string }[];
  /** Edges that exist only when the build's option has the value `when`. */
  readonly optionalEdges?: readonly { from: string; to: string; when: boolean }[];
  /** The root's node that this subgraph's `Command.PARENT` goes to. */
  readonly handsOffTo?: string;
}

export interface AgentPlan extends StatePlan {
  readonly tools: readonly ToolPlan[];
}

export type FieldType = "string" | "number" | "list" | "record" | "flag" | "messages";

export type ChannelKind =
  | "last"
  | "merging"
  | "newest"
  | "lost-reducer"
  | "delta"
  | "ephemeral"
  | "unguarded-ephemeral"
  | "untracked"
  | "unguarded-untracked"
  | "any"
  | "topic";

export interface FieldPlan {
  readonly name: string;
  readonly type: FieldType;
  readonly channel: ChannelKind;
  readonly initial: "none" | "default" | "optional";
  /** The one schema that declares it; the state's fields may be repeated in the others. */
  readonly origin: "state" | "input" | "output" | "node-input";
}

export interface Exits {
  readonly edges: readonly string[];
  readonly router?: Arms<readonly Target[]>;
}

export interface NodePlan extends Exits {
  readonly name: string;
  readonly action: Action;
  readonly defer: boolean;
  /** The keys of its `input` option. */
  readonly input?: readonly string[];
  /** What its error handler writes. The node can then throw. */
  readonly handler?: readonly Write[];
}

export type Action =
  | { readonly kind: "function"; readonly body: Arms<Result> }
  | { readonly kind: "reader"; readonly reads: readonly string[] }
  | { readonly kind: "subgraph" | "agent"; readonly graph: string; readonly call: Call }
  | { readonly kind: "model" | "tools"; readonly tools: readonly ToolPlan[] };

/** A child as the node itself, or invoked with the whole state or with only a part. */
export type Call = "node" | "whole" | "part";

export interface ToolPlan {
  readonly name: string;
  readonly body: Arms<readonly Write[]>;
}

/** An `if … else if … else`. */
export interface Arms<T> {
  readonly cases: readonly { readonly when: Condition; readonly value: T }[];
  readonly otherwise: T;
}

export interface Result {
  /** Whether it returns the incoming state too, and if so whether without `topic`. */
  readonly spread?: "whole" | "rest";
  readonly writes: readonly Write[];
  /** A second update from the same task. */
  readonly alsoWrites: readonly Write[];
  readonly goto: readonly Target[];
  readonly toParent: boolean;
}

export interface Write {
  readonly field: string;
  readonly value: "plain" | "undefined" | "overwrite" | "left" | "right" | "opaque";
  readonly when?: Condition;
}

export interface Target {
  readonly node: string;
  readonly when?: Condition;
  readonly send?: {
    readonly count: "one" | "two" | "each" | "each-item";
    readonly payload: Payload;
  };
}

export type Payload = "topic" | "fast" | "state" | "spread";

export type Condition =
  | { readonly kind: "decide" | "again" | "fails"; readonly label: string }
  | { readonly kind: "equals"; readonly field: "mode" | "route"; readonly value: string }
  | { readonly kind: "option" | "urgent" | "high-score" | "low-score" | "no-items" | "many-items" }
  | { readonly kind: "not"; readonly operand: Condition }
  | { readonly kind: "and" | "or"; readonly left: Condition; readonly right: Condition };

/** The fields that conditions read. Whenever a root graph has one, it is input. */
export const CONTROL_TYPES = new Map<string, FieldType>([
  ["mode", "string"],
  ["route", "string"],
  ["urgent", "flag"],
  ["score", "number"],
  ["items", "list"],
]);

export function valuesOf<T>(arms: Arms<T>): T[] {
  return [...arms.cases.map(({ value }) => value), arms.otherwise];
}

/** The control fields that any part of a plan tests or writes. */
export function controlsIn(part: unknown): string[] {
  const text = JSON.stringify(part);
  return [...CONTROL_TYPES.keys()].filter((field) =>
    new RegExp(`["-]${field.replace(/s$/, "s?")}"`).test(text),
  );
}
