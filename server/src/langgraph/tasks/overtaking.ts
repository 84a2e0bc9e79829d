import type { Graph } from "../../model/graph";
import { and, compatible, satisfiable } from "../../model/guard";
import { memo } from "../../model/memo";
import type { Route, Task } from "../../model/task";

type Successors = (task: Pick<Task, "routes">) => Task[];

/** For each task, those on parallel branches that can run in its step, and in the step after it. */
export interface Parallels {
  readonly beside: (task: Task) => ReadonlySet<Task>;
  readonly followers: (task: Task) => Task[];
}

/** Walks both branches of every fork in step, and lets a deferred node or a join's target wait any time. */
export function parallelsIn(graph: Graph, successors: Successors): Parallels {
  const waits = new Set([
    ...graph.nodes.filter(({ defer }) => defer).map(({ name }) => name),
    ...graph.edges.filter(({ join }) => join).map(({ to }) => to.name),
  ]);
  const next = memo((task: Task): Task[] => [
    ...new Set(successors(task)),
    ...(waits.has(task.node) && !task.sent ? [task] : []),
  ]);
  const beside = memo((_task: Task) => new Set<Task>());
  const pairs: [Task, Task][] = [];
  const pairUp = (lefts: readonly Task[], rights: readonly Task[]): void => {
    for (const left of lefts) {
      for (const right of rights) {
        // Two branches that meet in a node run it once.
        if ((left === right && !left.sent) || beside(left).has(right)) continue;
        beside(left).add(right);
        beside(right).add(left);
        pairs.push([left, right]);
      }
    }
  };
  for (const { routes } of graph.tasks) {
    for (const [index, one] of routes.entries()) {
      for (const other of routes.slice(index).filter((route) => startTogether(one, route)))
        pairUp(successors({ routes: [one] }), successors({ routes: [other] }));
    }
  }
  for (const [left, right] of pairs) pairUp(next(left), next(right));
  return { beside, followers: (task) => [...beside(task)].flatMap(next) };
}

function startTogether(one: Route, other: Route): boolean {
  return one === other
    ? satisfiable(and(one.when, one.send?.twice ?? false))
    : compatible(one.when, other.when);
}
