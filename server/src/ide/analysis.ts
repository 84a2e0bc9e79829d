import type { Graph } from "../model/graph";
import type { Finding } from "../rules/finding";
import type { Project } from "../source/project";

/** What every editor feature answers from. */
export interface Analysis {
  /** Every variant of every graph that the file in question has a part in, subgraphs included. */
  readonly graphs: readonly Graph[];
  /** The findings of those graphs, as the user sees them: configured and not suppressed. */
  readonly findings: readonly Finding[];
  /** The same as `graphs`, for any other file. */
  readonly graphsUsing: (file: string) => readonly Graph[];
  readonly project: Project;
}
