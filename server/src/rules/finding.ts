import type { Graph } from "../model/graph";
import type { Span } from "../model/span";
import type { Run, TaskWrite } from "../schedule/run";

export type RuleId =
  | "concurrent-write"
  | "unchecked-step"
  | "discarded-write"
  | "lost-reducer"
  | "duplicated-append"
  | "ineffective-reset"
  | "mutating-reducer"
  | "undeclared-key"
  | "state-mutation"
  | "lost-on-resume"
  | "expired-read"
  | "stalled-join"
  | "repeated-join"
  | "unknown-destination"
  | "invalid-graph"
  | "unused-suppression";

export type Severity = "error" | "warning" | "info";

/** Every rule but `unused-suppression`, which reads the findings of the others. */
export type GraphRule = (graph: Graph) => Finding[];

export interface Finding {
  readonly rule: RuleId;
  readonly severity: Severity;
  /** Plain text on one line, with names in backticks. */
  readonly message: string;
  readonly span: Span;
  readonly fields: readonly string[];
  readonly nodes: readonly string[];
  readonly related: readonly Related[];
  /** Missing for a finding about a file or a comment. */
  readonly graph?: Graph;
  /** The shortest run that shows it. */
  readonly run?: Run;
  /** The writes that it is about: for a conflict, every one that collides in some run. */
  readonly writes?: readonly TaskWrite[];
  /** The name that was probably meant, where a key or a destination is unknown. */
  readonly suggestion?: string;
}

export interface Related {
  readonly span: Span;
  readonly message: string;
  /** Editors underline this place as well, and offer the fixes there. */
  readonly marked?: boolean;
}

export type { TaskWrite };
