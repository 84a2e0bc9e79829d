import { unique } from "../model/collections";
import type { Graph } from "../model/graph";
import { and } from "../model/guard";
import { memo, weakMemo } from "../model/memo";
import type { Task } from "../model/task";
import { Budget, budgetFor, withinLimits } from "./budget";
import { explore, searchFor } from "./explore";
import type { Instance, Moment } from "./moment";
import { mightMeet } from "./pairs";
import { timingOf } from "./timing";
import { knowsAllRoutes, type Topology, topologyOf, type Vertex } from "./topology";

export interface Beside {
  /** Holds the node itself if two of its tasks can share a step. */
  readonly nodes: readonly string[];
  /** False when routes are unknown or the search met a limit, so that the list is an estimate. */
  readonly exact: boolean;
}

type Appearances = (vertex: Vertex) => [Moment, Instance][];

export function nodesBeside(graph: Graph, node: string): Beside {
  const topology = topologyOf(graph);
  const own = topology.vertices.filter(({ task }) => task.node === node);
  const others = own.flatMap((vertex) => [...tasksBeside(graph, vertex.task)]);
  const isAlone = own.every((vertex) => !timingOf(topology, vertex).afterFork);
  return {
    nodes: unique(others.map((task) => task.node)),
    exact: knowsAllRoutes(topology) && (isAlone || appearancesIn(topology) !== undefined),
  };
}

/**
 * The tasks that can share a step with this one, perhaps more than once each. It gives only those
 * that `isWanted` accepts, and looks no further than the caller does.
 */
export function* tasksBeside(
  graph: Graph,
  task: Task,
  isWanted: (other: Task) => boolean = () => true,
): Generator<Task> {
  const topology = topologyOf(graph);
  const vertex = topology.vertexOf.get(task);
  if (!vertex || !timingOf(topology, vertex).afterFork) return;
  const appearances = appearancesIn(topology);
  if (!appearances) return yield* likelyBeside(topology, vertex, isWanted);
  for (const [{ instances, possible }, own] of appearances(vertex)) {
    const whileRunning = and(possible, own.runs);
    for (const other of instances) {
      if (other === own || !isWanted(other.vertex.task)) continue;
      if (withinLimits(() => and(whileRunning, other.runs)) !== false) yield other.vertex.task;
    }
  }
}

const appearancesIn = weakMemo((topology: Topology): Appearances | undefined =>
  withinLimits(() => {
    const watched = new Map(topology.vertices.map((vertex) => [vertex, []]));
    const appearances: Appearances = memo(() => []);
    const search = searchFor(
      topology,
      { watched, acrossInvokes: true, guessing: true },
      budgetFor(!knowsAllRoutes(topology)),
    );
    for (const moment of explore(search)) {
      for (const instance of moment.instances) {
        if (instance.copy === 0) appearances(instance.vertex).push([moment, instance]);
      }
    }
    return appearances;
  }),
);

const fallbackBudgetOf = weakMemo((_topology: Topology) => new Budget());

function* likelyBeside(
  topology: Topology,
  vertex: Vertex,
  isWanted: (other: Task) => boolean,
): Generator<Task> {
  const budget = fallbackBudgetOf(topology);
  for (const other of topology.vertices) {
    if (!isWanted(other.task)) continue;
    if (withinLimits(() => mightMeet(topology, vertex, other, budget.share())) !== false)
      yield other.task;
  }
}
