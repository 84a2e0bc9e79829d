import { groupBy } from "../model/collections";
import type { Graph } from "../model/graph";
import { satisfiable } from "../model/guard";
import { weakMemo } from "../model/memo";
import type { Route } from "../model/task";
import { liveTasks } from "../rules/live-tasks";

/** The routes that a node can take, whichever way it was started. */
export function routesFrom(graph: Graph, node: string): readonly Route[] {
  return routesByNode(graph).get(node) ?? [];
}

/** The nodes that one or more routes lead to from `starts`, by the routes that `follows` picks. */
export function nodesAfter(
  graph: Graph,
  starts: readonly string[],
  follows: (route: Route) => boolean = () => true,
): Set<string> {
  const reached = new Set<string>();
  const pending = [...starts];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    for (const route of routesFrom(graph, node)) {
      if (reached.has(route.to) || !follows(route)) continue;
      reached.add(route.to);
      pending.push(route.to);
    }
  }
  return reached;
}

const routesByNode = weakMemo(
  (graph: Graph) =>
    new Map(
      groupBy(liveTasks(graph), ({ node }) => node).map((tasks) => [
        tasks[0].node,
        tasks.flatMap(({ routes }) => routes).filter(({ when }) => satisfiable(when)),
      ]),
    ),
);
