import { uniqueBy } from "../model/collections";
import type { Graph } from "../model/graph";
import { and, type Guard, not, or } from "../model/guard";
import type { Edge } from "../model/task";
import { Budget, withinLimits } from "./budget";
import { type Assignment, satisfy, valueOf } from "./diagram";
import { explore, searchFor } from "./explore";
import { everyOf, type Flag, isFlagged, isSet, type Moment, runsAny, someOf } from "./moment";
import type { Run } from "./run";
import { type Join, knowsAllRoutes, type Topology, topologyOf, type Vertex } from "./topology";
import { runTo } from "./trace";

/** A run that ends while a list edge still waits for some of its members. */
export interface Stall {
  readonly edge: Edge;
  readonly skipped: readonly string[];
  /** Its last step is empty. */
  readonly run: Run;
}

export function stallsIn(graph: Graph): Stall[] {
  if (!graph.edges.some(({ join, from }) => join && from.length > 1)) return [];
  const topology = topologyOf(graph);
  if (!knowsAllRoutes(topology)) return [];
  const found = new Map<Join, Stall>();
  if (!search(topology, topology.vertices, new Budget(), found)) {
    const budget = new Budget();
    for (const target of topology.vertices) {
      if (target.joins.some((join) => !found.has(join)))
        search(topology, [target], budget.share(), found);
    }
  }
  return [...found.values()];
}

/** Returns false if it met a limit. */
function search(
  topology: Topology,
  vertices: readonly Vertex[],
  budget: Budget,
  found: Map<Join, Stall>,
): boolean {
  const isComplete = withinLimits(() => {
    const watched = new Map(vertices.map((vertex) => [vertex, []]));
    const served = new Map(vertices.flatMap(servedFlags));
    for (const moment of explore(searchFor(topology, { watched }, budget, [...served.values()]))) {
      const arrivals = [...moment.slots.keys()].filter((slot) => slot.kind === "arrived");
      if (arrivals.length === 0) continue;
      const ended = and(moment.possible, not(runsAny(moment.instances)));
      if (ended === false) continue;
      for (const { vertex, join } of uniqueBy(arrivals, (slot) => slot.join)) {
        if (found.has(join)) continue;
        const flag = served.get(join);
        const unserved = flag ? and(ended, not(isFlagged(moment, flag))) : ended;
        const stall = stallAt(moment, unserved, vertex, join);
        if (stall) found.set(join, stall);
      }
    }
    return true;
  });
  return isComplete ?? false;
}

/** For a list edge whose target has another way in: whether it has run since the last arrival. */
function servedFlags(target: Vertex): [Join, Flag][] {
  return target.joins
    .filter((join) => target.incoming.some((link) => link.join !== join))
    .map((join) => {
      const served: Flag = {
        initially: false,
        after: (moment) => {
          const { instances } = moment;
          const own = instances.filter(({ vertex }) => vertex === target);
          const members = instances.filter(({ vertex }) => join.members.includes(vertex.task.node));
          return and(or(isFlagged(moment, served), runsAny(own)), not(runsAny(members)));
        },
      };
      return [join, served];
    });
}

function stallAt(moment: Moment, ended: Guard, target: Vertex, join: Join): Stall | undefined {
  const barrier = moment.search.variables.ofJoin(target)(join);
  const hasArrived = (member: string): Guard => isSet(moment, barrier.arrived(member));
  const arrivals = join.members.map(hasArrived);
  const waiting = and(ended, and(someOf(arrivals), not(everyOf(arrivals))));
  if (waiting === false) return undefined;
  const values: Assignment = new Map();
  satisfy(values, waiting);
  const skipped = join.members.filter((member) => !valueOf(hasArrived(member), values));
  return { edge: join.edge, skipped, run: [...runTo(moment, waiting), []] };
}
