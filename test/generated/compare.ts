import { type Graph, isComplete } from "../../server/src/model/graph";
import { workspaceOf } from "../support/workspace";
import { conflictName, type Effort, observe } from "./observe";
import type { Program } from "./programs";

export type MismatchKind = (typeof MISMATCH_KINDS)[number];

/**
 * A `false alarm` is a reported conflict that no combination of decisions throws. An `unconfirmed`
 * one was not thrown before the search gave up. `broken` is a program that fails in another way.
 */
export const MISMATCH_KINDS = [
  "miss",
  "false alarm",
  "unconfirmed",
  "incomplete",
  "crash",
  "broken",
] as const;

export interface Mismatch {
  readonly kind: MismatchKind;
  readonly detail: string;
}

export interface Comparison {
  readonly mismatches: readonly Mismatch[];
  /** How many conflicts were both reported and thrown. */
  readonly confirmed: number;
  readonly runs: number;
}

/** Holds the analyser's conflicts against those that the library throws. */
export async function compare(program: Program, effort: Effort = {}): Promise<Comparison> {
  const { reported, problems } = analyse(program);
  const seen = await observe(program, { ...effort, wanted: reported });
  const unseen = reported.filter((it) => !seen.conflicts.has(it) && !seen.conflictsAlone.has(it));
  const missed = [...seen.conflicts].filter((conflict) => !reported.includes(conflict));
  const mismatches = [
    ...problems,
    ...mismatchesOf("miss", missed),
    ...mismatchesOf(seen.exhaustive ? "false alarm" : "unconfirmed", unseen),
    ...mismatchesOf("broken", seen.errors.slice(0, 1).map(String)),
  ];
  return { mismatches, confirmed: reported.length - unseen.length, runs: seen.runs };
}

export function analyse({ files, plan }: Program): { reported: string[]; problems: Mismatch[] } {
  try {
    const workspace = workspaceOf(files);
    const { findings, graphs, sites } = workspace.check([workspace.root]);
    const reported = findings
      .filter(({ rule }) => rule === "concurrent-write")
      .map(({ graph, fields }) => conflictName(plan, nodeNames(graph!), fields[0]!));
    const built = plan.graphs.length + (plan.agent ? 1 : 0);
    const reasons = [
      ...(sites.length === built ? [] : [`found ${sites.length} of ${built} graphs`]),
      ...graphs.filter((graph) => !isComplete(graph)).flatMap(gapReasons),
      ...findings.filter(({ rule }) => rule === "unchecked-step").map(({ message }) => message),
    ];
    return {
      reported: [...new Set(reported)],
      problems: mismatchesOf("incomplete", reasons.slice(0, 1)),
    };
  } catch (error) {
    return { reported: [], problems: mismatchesOf("crash", [String((error as Error).stack)]) };
  }
}

function nodeNames(graph: Graph): string[] {
  return graph.nodes.map(({ name }) => name);
}

function gapReasons(graph: Graph): string[] {
  return [...graph.gaps, ...graph.tasks.flatMap(({ gaps }) => gaps)].map(({ reason }) => reason);
}

function mismatchesOf(kind: MismatchKind, details: readonly string[]): Mismatch[] {
  return details.map((detail) => ({ kind, detail }));
}
