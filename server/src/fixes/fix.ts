import type { Graph } from "../model/graph";
import type { Span } from "../model/span";
import type { Finding } from "../rules/finding";
import type { Project } from "../source/project";

export interface Fix {
  /** Plain text on one line that says what will happen, with names in backticks. */
  readonly title: string;
  /** True for at most one fix of a finding, the first, and only where the cause is clear. */
  readonly preferred: boolean;
  /** Sorted by file and offset. No two overlap or start at one offset. */
  readonly edits: readonly Edit[];
  /** Set for "disable for this line" and "disable for this file", which repair nothing. */
  readonly suppresses?: boolean;
}

export interface Edit {
  readonly span: Span;
  readonly text: string;
}

/** What fixes need to know of the workspace. Every answer should be computed on demand and kept. */
export interface FixContext {
  readonly project: Project;
  /** Every variant of every graph that is built in `file` or takes anything from it. */
  graphsUsing(file: string): readonly Graph[];
  /** What the rules find in one of those graphs, before configuration and suppression. */
  findingsOf(graph: Graph): readonly Finding[];
  /** The same workspace as it would be after the edits. Changes nothing in this one. */
  withEdits(edits: readonly Edit[]): FixContext;
}

/** The text of one file after its edits, which are sorted as those of a `Fix` are. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = "";
  let offset = 0;
  for (const edit of edits) {
    result += text.slice(offset, edit.span.start) + edit.text;
    offset = edit.span.end;
  }
  return result + text.slice(offset);
}
