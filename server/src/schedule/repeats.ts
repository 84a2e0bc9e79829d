import type { Graph } from "../model/graph";
import { and, type Guard, or } from "../model/guard";
import { Budget, withinLimits } from "./budget";
import { explore, searchFor } from "./explore";
import {
  type Flag,
  happens,
  type Instance,
  isFlagged,
  type Moment,
  runsAny,
  someOf,
} from "./moment";
import type { Run } from "./run";
import { timingOf } from "./timing";
import { type Link, type Topology, topologyOf, type Vertex } from "./topology";
import { runTo } from "./trace";

/** A node outside every loop that one run gets to twice, by different ways. */
export interface Repeat {
  readonly vertex: Vertex;
  /** Ends with the step in which it runs for the second time. */
  readonly run: Run;
}

export function repeatsIn(graph: Graph): Repeat[] {
  const topology = topologyOf(graph);
  const budget = new Budget();
  return topology.vertices.flatMap((vertex) => {
    if (vertex.task.sent || vertex.incoming.length < 2) return [];
    const { inLoop, afterFork, earliest, latest } = timingOf(topology, vertex);
    if (inLoop || !afterFork || earliest === latest) return [];
    if (new Set(vertex.incoming.map(({ join, from }) => join ?? from.task.node)).size < 2)
      return [];
    const run = withinLimits(() => {
      const twice = twiceIn(topology, vertex, budget, (moment) =>
        runsAny(copiesOf(moment, vertex)),
      );
      return (
        twice && !vertex.incoming.some((link) => firesEachLap(topology, link, budget)) && twice
      );
    });
    return run ? [{ vertex, run }] : [];
  });
}

/** A node that hangs on a loop, and is led to again in each lap, is meant to run again. */
function firesEachLap(topology: Topology, link: Link, budget: Budget): boolean {
  if (link.route.guessed || !timingOf(topology, link.from).afterLoop) return false;
  const fires = (moment: Moment): Guard =>
    someOf(copiesOf(moment, link.from).map((instance) => happens(moment, instance, link.when)));
  return twiceIn(topology, link.to, budget, fires) !== undefined;
}

/** The shortest run with two steps in which `event`, which is about the way to `vertex`, happens. */
function twiceIn(
  topology: Topology,
  vertex: Vertex,
  budget: Budget,
  event: (moment: Moment) => Guard,
): Run | undefined {
  const before: Flag = {
    initially: false,
    after: (moment) => or(isFlagged(moment, before), event(moment)),
  };
  const watched = new Map([[vertex, []]]);
  for (const moment of explore(searchFor(topology, { watched }, budget, [before]))) {
    const again = and(moment.possible, and(isFlagged(moment, before), event(moment)));
    if (again !== false) return runTo(moment, again);
  }
  return undefined;
}

function copiesOf({ instances }: Moment, vertex: Vertex): Instance[] {
  return instances.filter((instance) => instance.vertex === vertex);
}
