import { groupBy, unique } from "../model/collections";
import type { Graph } from "../model/graph";
import { satisfiable } from "../model/guard";
import { memo, weakMemo } from "../model/memo";
import { budgetFor, withinLimits } from "./budget";
import { type Case, confirm, type ConfirmOptions, Evidence } from "./confirm";
import { type Contest, refusalsIn } from "./contests";
import { atLeastTwo } from "./diagram";
import { mightMeet } from "./pairs";
import type { Run, TaskWrite } from "./run";
import { overlapping } from "./timing";
import { type Topology, topologyOf, type Vertex, type VertexWrite } from "./topology";

/** Writes to one key that can be made in one step. */
export interface Collision {
  readonly key: string;
  /** Every write that is part of one in some run. */
  readonly writes: readonly TaskWrite[];
  /** The surest two. Twice the same where one write meets itself. */
  readonly pair: readonly [TaskWrite, TaskWrite];
  /** Whether their tasks make them whenever they finish in that run. */
  readonly always: boolean;
  /** The shortest run that ends with them. Missing where a limit left the collision unconfirmed. */
  readonly run: Run | undefined;
}

/** The collisions that make the library throw. */
export const collisionsOf = weakMemo((graph: Graph): readonly Collision[] =>
  findCollisions(graph, refusalsIn(graph)),
);

/**
 * The shape of the graph rules out most writes at no cost, and one search decides on all the rest.
 * If that is too large, a loose search rules out more, and each pair that is left gets a search of
 * only the tasks that can affect it. With `guessing`, collisions count that need a guessed route or
 * a value from unknown code.
 */
export function findCollisions(
  graph: Graph,
  contests: readonly Contest[],
  guessing = false,
): Collision[] {
  if (contests.length === 0) return [];
  const topology = topologyOf(graph);
  const cases = contests.flatMap((contest) => {
    const suspects = suspectsIn(topology, contest);
    return suspects.length > 0 ? [{ suspects, evidence: new Evidence(contest) }] : [];
  });
  if (cases.length === 0) return [];
  if (confirm(topology, cases, { guessing, wholeSteps: true, budget: budgetFor(guessing) })) {
    return cases.flatMap((one) => confirmed(one) ?? []);
  }
  const left = withoutImpossible(topology, cases, guessing);
  const budget = budgetFor(guessing);
  return left.flatMap((one) => {
    const undecided = confirmByPairs(topology, one, { guessing, wholeSteps: false, budget });
    return confirmed(one) ?? unconfirmed(one.evidence.contest, undecided) ?? [];
  });
}

function suspectsIn(topology: Topology, { key, takesPart, differ }: Contest): VertexWrite[] {
  const writes = (topology.writesTo.get(key) ?? []).filter(({ write }) => takesPart(write));
  const [first] = writes;
  if (!first || (differ && !writes.some(({ write }) => differ(first.write, write)))) return [];
  const writers = groupBy(writes, ({ vertex }) => vertex);
  const isAlone = writers.length === 1 && !first.vertex.task.sent;
  const vertices = isAlone ? [] : writers.map(([{ vertex }]) => vertex);
  const crowded = new Set(overlapping(topology, vertices));
  return writers.filter((own) => crowded.has(own[0].vertex) || meetsItself(own)).flat();
}

function meetsItself(own: readonly VertexWrite[]): boolean {
  const repeats = (): boolean =>
    own.some(({ write }) => satisfiable(write.twice)) ||
    (own.length > 1 && satisfiable(atLeastTwo(own.map(({ write }) => write.when))));
  return withinLimits(repeats) ?? true;
}

/** Drops the suspects that meet no other even where every condition can go either way. */
function withoutImpossible(topology: Topology, cases: Case[], guessing: boolean): Case[] {
  const loose = memo(({ suspects, evidence }: Case): Case => ({
    suspects,
    evidence: new Evidence(evidence.contest),
  }));
  const options = { guessing, wholeSteps: false, loosely: true, budget: budgetFor(guessing) };
  if (!confirm(topology, cases.map(loose), options)) return cases;
  return cases.map((one) => ({
    ...one,
    suspects: one.suspects.filter((made) => loose(one).evidence.has(made)),
  }));
}

/** Returns the writes of the pairs on which no search could decide. */
function confirmByPairs(
  topology: Topology,
  { suspects, evidence }: Case,
  options: ConfirmOptions,
): VertexWrite[] {
  const writers = groupBy(suspects, ({ vertex }) => vertex);
  const undecided = new Set<VertexWrite>();
  const decided = memo((_vertex: Vertex) => new Set<Vertex>());
  for (const own of writers) {
    for (const other of writers) {
      if (own.every((made) => evidence.has(made) || undecided.has(made))) break;
      const [left, right] = [own[0].vertex, other[0].vertex];
      if (decided(right).has(left)) continue;
      decided(left).add(right);
      const budget = options.budget.share();
      const mayMeet = (): boolean =>
        (left === right && meetsItself(own)) || mightMeet(topology, left, right, budget);
      if (withinLimits(mayMeet) === false) continue;
      const pair = unique([...own, ...other]);
      const pairCase = { suspects: pair, evidence };
      if (confirm(topology, [pairCase], { ...options, budget: options.budget.share() })) continue;
      for (const made of pair) undecided.add(made);
    }
  }
  return [...undecided];
}

function confirmed({ suspects, evidence }: Case): Collision | undefined {
  const writes = suspects.filter((made) => evidence.has(made)).map(taskWrite);
  return evidence.best && { key: evidence.contest.key, writes, ...evidence.best };
}

function unconfirmed({ key }: Contest, undecided: readonly VertexWrite[]): Collision | undefined {
  const writes = undecided.map(taskWrite);
  const [first] = writes;
  if (!first) return undefined;
  const second = writes.find(({ task }) => task !== first.task) ?? first;
  return { key, writes, pair: [first, second], always: false, run: undefined };
}

function taskWrite({ vertex, write }: VertexWrite): TaskWrite {
  return { task: vertex.task, write };
}
