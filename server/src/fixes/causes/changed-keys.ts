import ts from "typescript";
import { unique } from "../../model/collections";
import type { Field } from "../../model/field";
import { spanKey } from "../../model/span";
import type { Write } from "../../model/task";
import type { TaskWrite } from "../../rules/finding";
import { code, listOf } from "../../rules/wording";
import { need, type Patch } from "../edit/patch";
import type { Draft, Problem, Remedy } from "../remedy";
import { isEcho, isNeedless } from "./echo";
import { stopPassingState, stopRepeatingKey } from "./passed-state";
import { pickChanges } from "./picked-changes";
import { filterResult, handedBack, narrowInput, narrowOutput, subtractGiven } from "./subgraph";

/** Stops the writes among these that only hand back what their task was given. */
export function returnOnlyChanges(writes: readonly TaskWrite[], problem: Problem): Remedy {
  const echoes = writes.filter(
    (made) => isNeedless(made, problem.graph) || made.write.carrier?.kind === "state",
  );
  if (echoes.length === 0) return [];
  const subgraphs = handedBack(echoes).filter(({ invoked }) => !invoked);
  const drafts = [(patch: Patch) => dropEchoes(patch, echoes, [], problem)];
  if (subgraphs.length === 0) return drafts;
  return [(patch) => dropEchoes(patch, echoes, subgraphs, problem), ...drafts];
}

/** Stops subgraphs that add to an accumulating field from handing back its earlier value too. */
export function returnOnlyAdditions(
  writes: readonly TaskWrite[],
  field: Field,
  problem: Problem,
): Remedy {
  const subgraphs = handedBack(writes).filter((made) => !isEcho(made));
  if (subgraphs.length === 0) return [];
  const nodes = namesOf(subgraphs);
  const byInput: Draft = (patch) => {
    for (const made of subgraphs) narrowInput(patch, made, problem);
    return `Give ${nodes} an input schema without ${code(field.name)}`;
  };
  const bySubtraction: Draft = (patch) => {
    const fields = fieldsFedBackWith(problem);
    for (const made of subgraphs) subtractGiven(patch, made, fields, problem.graph);
    return `Return from ${nodes} only what is added to ${listOf(fields.map(({ name }) => name))}`;
  };
  return [byInput, bySubtraction];
}

/** The fields that the finding's subgraph both adds to and hands back whole. */
function fieldsFedBackWith({ finding, graph, context }: Problem): Field[] {
  const alike = context
    .findingsOf(graph)
    .filter(({ rule, span }) => rule === finding.rule && spanKey(span) === spanKey(finding.span));
  const keys = alike
    .flatMap(({ writes = [] }) => writes)
    .filter((made) => !isEcho(made))
    .map(({ write }) => write.key);
  return graph.fields.filter(({ name }) => keys.includes(name));
}

function dropEchoes(
  patch: Patch,
  echoes: readonly TaskWrite[],
  bySchema: readonly TaskWrite[],
  problem: Problem,
): string {
  const { graph } = problem;
  const narrowed = handedBack(bySchema).filter((made) =>
    patch.attempt(() => narrowOutput(patch, made, problem)),
  );
  need(narrowed.length > 0 || bySchema.length === 0);
  const trimmed = echoes
    .filter(({ write }) => !narrowed.some((made) => made.write === write))
    .filter((made) => patch.attempt(() => trim(patch, made, problem)));
  patch.uncovers = true;
  patch.certain =
    trimmed.length === echoes.length &&
    trimmed.every(({ task, write }) => task.mutations.length === 0 && isOnlySpread(patch, write)) &&
    graph.fields.every(({ channel }) => channel.guard === undefined && !channel.reducer);
  const unread = unique(
    handedBack(echoes)
      .filter((made) => !isEcho(made))
      .map(({ write }) => write.key),
  );
  const clauses = [
    narrowed.length > 0 &&
      `give ${namesOf(narrowed)} an output schema of the keys that ${unique(narrowed.map(({ task }) => task.node)).length > 1 ? "each" : "it"} writes`,
    trimmed.length > 0 && `return only the changed keys from ${namesOf(trimmed)}`,
    unread.length > 0 && `leave out ${listOf(unread)}, which nothing reads`,
  ];
  return clauses
    .filter(Boolean)
    .join(", and ")
    .replace(/^./, (initial) => initial.toUpperCase());
}

function trim(patch: Patch, made: TaskWrite, problem: Problem): void {
  const [result] = handedBack([made]);
  if (result) filterResult(patch, result, problem);
  else if (!made.write.carrier) stopRepeatingKey(patch, made);
  else if (!patch.attempt(() => stopPassingState(patch, made, problem.graph))) {
    pickChanges(patch, made, problem.graph);
  }
}

function namesOf(writes: readonly TaskWrite[]): string {
  return listOf(unique(writes.map(({ task, write }) => write.tool ?? task.node)));
}

/** Whether the state is passed on by itself, and so covers no other write of the same key. */
function isOnlySpread(patch: Patch, { carrier, span }: Write): boolean {
  if (carrier?.kind !== "state") return false;
  const passed = patch.nodeAt(span);
  const spread = ts.isSpreadAssignment(passed) ? passed : passed.parent;
  return !ts.isSpreadAssignment(spread) || spread.parent.properties[0] === spread;
}
