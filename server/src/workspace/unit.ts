import { mayBuildGraph, readGraphs } from "../langgraph/read-graphs";
import type { Graph } from "../model/graph";
import type { Project, SourceProblem } from "../source/project";
import { Recording } from "./recording";

/** The analysis of one file that may build graphs. */
export interface Unit {
  readonly file: string;
  readonly graphs: readonly Graph[];
  /** The files that it needed and could not use. */
  readonly problems: readonly SourceProblem[];
  readonly recording: Recording;
}

/** The file's analysis: the earlier one if nothing that it read has changed. Never throws. */
export function analyse(file: string, project: Project, earlier?: Unit): Unit {
  if (earlier?.recording.holdsFor(project)) return earlier;
  const recording = new Recording(project);
  try {
    const hasGraphs =
      mayBuildGraph(recording.text(file) ?? "") && !("problem" in recording.parse(file));
    const graphs = hasGraphs ? readGraphs(file, recording) : [];
    return { file, graphs, problems: recording.problems, recording };
  } catch (error) {
    const fault = { file, problem: `made the analysis fail with ${String(error)}` };
    return { file, graphs: [], problems: [...recording.problems, fault], recording };
  }
}

export function usesAny(unit: Unit, files: ReadonlySet<string>): boolean {
  for (const file of unit.recording.parsed) if (files.has(file)) return true;
  return false;
}
