import type { Graph } from "../model/graph";
import { and, type Guard } from "../model/guard";
import type { Task } from "../model/task";
import { type Budget, withinLimits } from "./budget";
import { explore, searchFor } from "./explore";
import { happens } from "./moment";
import { knowsAllRoutes, topologyOf } from "./topology";

/** Whether the task runs, but only ever on a state in which its guard cannot hold. */
export function isRuledOut(graph: Graph, task: Task, guard: Guard, budget: Budget): boolean {
  const topology = topologyOf(graph);
  const vertex = topology.vertexOf.get(task);
  if (!vertex || typeof guard === "boolean" || !knowsAllRoutes(topology)) return false;
  const focus = { watched: new Map([[vertex, [guard]]]), guessing: true, acrossInvokes: true };
  const search = (): boolean => {
    let runs = false;
    for (const moment of explore(searchFor(topology, focus, budget))) {
      for (const instance of moment.instances) {
        if (instance.vertex !== vertex) continue;
        if (and(moment.possible, happens(moment, instance, guard)) !== false) return false;
        runs = true;
      }
    }
    return runs;
  };
  return withinLimits(search) ?? false;
}
