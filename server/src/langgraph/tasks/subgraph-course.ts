import type { Graph } from "../../model/graph";
import { allOf, and, anyOf, type Guard, not, or, satisfiable } from "../../model/guard";
import { memo } from "../../model/memo";
import { alwaysWrites, type Edge, type Task } from "../../model/task";
import type { Presence } from "./presence";
import type { SubgraphInput } from "./subgraph-input";

/** Which tasks of a subgraph run in one call of it. */
export class SubgraphCourse {
  private reached: ReadonlyMap<Task, Guard> | undefined;

  constructor(
    private readonly graph: Graph,
    private readonly presence: Presence,
    private readonly input: SubgraphInput,
  ) {}

  /** When the task runs at all and its guard holds, in the terms of the calling task. */
  happens(task: Task, guard: Guard): Guard {
    const runs = (this.reached ??= this.reachAll()).get(task) ?? false;
    return and(runs, this.input.seenBy(task).guard(guard));
  }

  /** When the task starts one that always writes to the output. */
  leadsToOutput(task: Task): Guard {
    const { output, state } = this.graph.schemas;
    return this.leadsTo(task, (next) => alwaysWrites(next, (output ?? state).keys));
  }

  /** Whether a run can come to its end with no task doing this. */
  canEndWithout(does: (task: Task) => Guard): boolean {
    const { entry, tasks } = this.graph;
    const avoiding = new Set<Task>();
    const canAvoid = (task: Task): boolean => {
      const leadsOnToIt = this.leadsTo(task, (next) => !avoiding.has(next));
      return satisfiable(and(task.finishes, not(or(does(task), leadsOnToIt))));
    };
    for (let isGrowing = true; isGrowing && !avoiding.has(entry);) {
      const before = avoiding.size;
      for (const task of tasks.toReversed())
        if (!avoiding.has(task) && canAvoid(task)) avoiding.add(task);
      isGrowing = avoiding.size > before;
    }
    return avoiding.has(entry);
  }

  private leadsTo({ routes }: Task, isWanted: (next: Task) => boolean): Guard {
    const onward = routes.filter(
      (route) =>
        route.kind !== "join" && this.presence.successors({ routes: [route] }).some(isWanted),
    );
    return anyOf(onward.map(({ when }) => when));
  }

  private reachAll(): Map<Task, Guard> {
    const reached = new Map<Task, Guard>([[this.graph.entry, true]]);
    const arrivals = memo((_edge: Edge) => new Map<string, Guard>());
    const pending = new Set([this.graph.entry]);
    const routesOf = memo((task: Task) =>
      task.routes.map((route) => ({ route, when: this.input.seenBy(task).guard(route.when) })),
    );
    for (const task of pending) {
      pending.delete(task);
      for (const { route, when } of routesOf(task)) {
        let taken = and(reached.get(task) ?? false, when);
        if (route.kind === "join" && route.edge) {
          const arrived = arrivals(route.edge);
          arrived.set(task.node, or(arrived.get(task.node) ?? false, taken));
          const all = allOf(route.edge.from.map(({ name }) => arrived.get(name) ?? false));
          // Members on exclusive routes can still meet, in different turns of a loop.
          taken = satisfiable(all)
            ? all
            : route.edge.from.every(({ name }) => arrived.has(name)) && this.hasLoop() && taken;
        }
        for (const next of this.presence.successors({ routes: [route] })) {
          const before = reached.get(next) ?? false;
          reached.set(next, or(before, taken));
          if (reached.get(next) !== before) pending.add(next);
        }
      }
    }
    return reached;
  }

  private hasLoop(): boolean {
    return this.graph.tasks.some((task) => this.presence.leadsBackTo(task));
  }
}
