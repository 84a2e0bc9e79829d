import type { Graph } from "../model/graph";
import { and, type Guard, or } from "../model/guard";
import { Budget, withinLimits } from "./budget";
import { explore, searchFor } from "./explore";
import { type Flag, happens, isFlagged, type Moment, someOf } from "./moment";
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

/** That a task runs and a guard of it holds. */
type Event = Pick<Link, "from" | "when">;

export function repeatsIn(graph: Graph): Repeat[] {
  const topology = topologyOf(graph);
  const [budget, displayBudget] = [new Budget(), new Budget()];
  return topology.vertices.flatMap((vertex) => {
    if (!isCandidate(topology, vertex)) return [];
    const runs = { from: vertex, when: true };
    // A node that hangs on a loop, and is led to again in each lap, is meant to run again.
    const firesEachLap = (link: Link): boolean =>
      timingOf(topology, link.from).afterLoop &&
      twiceIn(topology, link, [vertex], budget) !== undefined;
    const run = withinLimits(() => {
      const twice = twiceIn(topology, runs, [vertex], budget);
      const known = vertex.incoming.filter(({ route }) => !route.guessed);
      return twice && !known.some(firesEachLap) && twice;
    });
    if (!run) return [];
    const whole = withinLimits(() =>
      twiceIn(topology, runs, topology.vertices, displayBudget.share()),
    );
    return [{ vertex, run: whole ?? run }];
  });
}

/** A node with one way in can only repeat because one before it does. */
function isCandidate(topology: Topology, vertex: Vertex): boolean {
  if (vertex.task.sent || vertex.incoming.length < 2) return false;
  const { inLoop, afterFork, earliest, latest } = timingOf(topology, vertex);
  const waysIn = new Set(vertex.incoming.map(({ join, from }) => join ?? from.task.node));
  return !inLoop && afterFork && earliest < latest && waysIn.size > 1;
}

/** The shortest run of the `simulated` tasks that has the event in two of its steps. */
function twiceIn(
  topology: Topology,
  event: Event,
  simulated: readonly Vertex[],
  budget: Budget,
): Run | undefined {
  const occurs = (moment: Moment): Guard =>
    someOf(
      moment.instances
        .filter(({ vertex }) => vertex === event.from)
        .map((instance) => happens(moment, instance, event.when)),
    );
  const before: Flag = {
    initially: false,
    after: (moment) => or(isFlagged(moment, before), occurs(moment)),
  };
  const watched = new Map(simulated.map((vertex) => [vertex, []]));
  for (const moment of explore(searchFor(topology, { watched }, budget, [before]))) {
    const again = and(moment.possible, and(isFlagged(moment, before), occurs(moment)));
    if (again !== false) return runTo(moment, again);
  }
  return undefined;
}
