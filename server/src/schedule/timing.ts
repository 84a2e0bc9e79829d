import { groupBy } from "../model/collections";
import { and, anyOf, type Guard, satisfiable } from "../model/guard";
import { weakMemo } from "../model/memo";
import { withinLimits } from "./budget";
import { atLeastTwo } from "./diagram";
import type { Link, Topology, Vertex } from "./topology";

/** When a task can run, told from the shape of the graph alone. It errs towards "can". */
export interface Timing {
  /** The first and the last step of an invoke. `latest` is infinite after a loop or a `defer`. */
  earliest: number;
  latest: number;
  /** Never less than the stage of a task that leads to it. The tasks of one loop share one. */
  readonly stage: number;
  readonly inLoop: boolean;
  afterLoop: boolean;
  /** Whether something before it starts two tasks at once. Otherwise it has its step to itself. */
  afterFork: boolean;
}

const timingsOf = weakMemo((topology: Topology): ((vertex: Vertex) => Timing) => {
  const timings = loopsOf(topology.vertices);
  const timingOf = (vertex: Vertex): Timing => timings[vertex.position] ?? unreachable(vertex);
  markEarliest(topology.entry, timingOf);
  markLatest(topology.vertices, timingOf);
  const forked = new Set(topology.vertices.filter(forks).flatMap(successorsOf));
  for (const vertex of forked) {
    timingOf(vertex).afterFork = true;
    for (const successor of successorsOf(vertex)) forked.add(successor);
  }
  return timingOf;
});

export function timingOf(topology: Topology, vertex: Vertex): Timing {
  return timingsOf(topology)(vertex);
}

/** Those of `vertices` that might share a step with one of them, their own copies included. */
export function overlapping(topology: Topology, vertices: readonly Vertex[]): Vertex[] {
  const windows = vertices
    .map((vertex) => ({ vertex, ...timingOf(topology, vertex) }))
    .filter(({ afterFork }) => afterFork)
    .toSorted((left, right) => left.earliest - right.earliest);
  const found: Vertex[] = [];
  let reach = -1;
  for (const [index, { vertex, earliest, latest }] of windows.entries()) {
    const next = windows[index + 1];
    if (vertex.task.sent || earliest <= reach || (next && next.earliest <= latest)) {
      found.push(vertex);
    }
    reach = Math.max(reach, latest);
  }
  return found;
}

/** Whether one run of the task can start two tasks. */
export const forks = weakMemo(({ outgoing }: Vertex): boolean => {
  const starts = (): Guard[] =>
    groupBy(outgoing, (link) => (link.route.send ? link : link.to)).map((same) =>
      anyOf(same.map(({ when }) => when)),
    );
  const check = (): boolean => outgoing.some(sendsTwice) || satisfiable(atLeastTwo(starts()));
  return withinLimits(check) ?? true;
});

export function sendsTwice({ route, when }: Link): boolean {
  return satisfiable(and(when, route.send?.twice ?? false));
}

/** Kosaraju's second pass: the order of `vertices` is the result of the first. */
function loopsOf(vertices: readonly Vertex[]): (Timing | undefined)[] {
  const timings = Array.from<Timing | undefined>({ length: vertices.length });
  for (const head of vertices) {
    if (timings[head.position]) continue;
    const loop = new Set([head]);
    for (const member of loop) {
      for (const { from } of member.incoming) if (!timings[from.position]) loop.add(from);
    }
    const inLoop = head.incoming.some(({ from }) => loop.has(from));
    for (const { position } of loop) {
      timings[position] = {
        earliest: 0,
        latest: 0,
        stage: head.position,
        inLoop,
        afterLoop: inLoop,
        afterFork: false,
      };
    }
  }
  return timings;
}

function markEarliest(entry: Vertex, timing: (vertex: Vertex) => Timing): void {
  const reached = new Set([entry]);
  for (const vertex of reached) {
    for (const successor of successorsOf(vertex)) {
      if (reached.has(successor)) continue;
      reached.add(successor);
      timing(successor).earliest = timing(vertex).earliest + 1;
    }
  }
}

function markLatest(vertices: readonly Vertex[], timing: (vertex: Vertex) => Timing): void {
  for (const vertex of vertices) {
    const own = timing(vertex);
    for (const { from } of vertex.incoming) {
      own.afterLoop ||= timing(from).afterLoop;
      own.latest = Math.max(own.latest, timing(from).latest + 1);
    }
    own.latest += extraTurns(vertex);
    if (own.afterLoop || vertex.deferred) own.latest = Infinity;
  }
}

/** On 0.4 a barrier that completes together with another trigger runs the node once more. */
export function extraTurns({ incoming, joins }: Vertex): number {
  return incoming.some(({ join }) => !join) ? joins.length : Math.max(joins.length - 1, 0);
}

function successorsOf(vertex: Vertex): Vertex[] {
  return vertex.outgoing.map(({ to }) => to);
}

function unreachable(vertex: Vertex): never {
  throw new Error(`The task of "${vertex.task.node}" belongs to another graph.`);
}
