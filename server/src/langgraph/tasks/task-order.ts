import type { Graph } from "../../model/graph";
import { memo } from "../../model/memo";
import type { Task } from "../../model/task";
import { type Parallels, parallelsIn } from "./overtaking";

/** Which tasks can come before which, by the graph's shape alone. */
export class TaskOrder {
  readonly afterTask = memo((task: Task) => this.distances(this.successors(task)));
  readonly afterParallelTask = memo((task: Task) => this.distances(this.parallels.followers(task)));
  private readonly ownTasks: ReadonlyMap<string, Task>;
  private knownParallels: Parallels | undefined;
  private knownDepths: ReadonlyMap<Task, number> | undefined;

  constructor(private readonly graph: Graph) {
    this.ownTasks = new Map(graph.nodes.map(({ name, task }) => [name, task]));
  }

  /** The earliest step of each task that can run, were no node to wait. */
  get depths(): ReadonlyMap<Task, number> {
    return (this.knownDepths ??= this.distances([this.graph.entry]));
  }

  get parallels(): Parallels {
    return (this.knownParallels ??= parallelsIn(this.graph, (task) => this.successors(task)));
  }

  /** The tasks that can run in the step before this one. */
  justBefore(task: Task): Task[] {
    return this.graph.tasks.filter((other) =>
      [...this.successors(other), ...this.parallels.followers(other)].includes(task),
    );
  }

  successors({ routes }: Pick<Task, "routes">): Task[] {
    return routes.flatMap(
      ({ send, to, unmapped }) =>
        (unmapped ? undefined : send ? send.task : this.ownTasks.get(to)) ?? [],
    );
  }

  leadsBackTo(task: Task): boolean {
    return this.afterTask(task).has(task);
  }

  /** How many tasks it leads to, itself included. Higher than for any that cannot lead back to it. */
  countFrom(task: Task): number {
    return this.afterTask(task).size + (this.leadsBackTo(task) ? 0 : 1);
  }

  /** Whether `earlier` can run in a step before one in which `later` runs, which is `step` at most. */
  mayPrecede(earlier: Task, later: Task, step = Infinity): boolean {
    return (
      (this.depths.get(earlier) ?? Infinity) < step &&
      (this.afterTask(earlier).has(later) || this.afterParallelTask(earlier).has(later))
    );
  }

  /** Whether every run of `earlier` comes in a step before any of `later`. */
  outlasts(later: Task, earlier: Task): boolean {
    return (
      this.afterTask(earlier).has(later) &&
      !this.mayPrecede(later, earlier) &&
      !this.parallels.beside(later).has(earlier)
    );
  }

  /** Whether `later` is deferred until `earlier` is over. A `Send` holds nothing back. */
  waitsFor(later: Task, earlier: Task): boolean {
    const { nodes, tasks } = this.graph;
    const deferred = nodes.filter(({ defer }) => defer).map(({ task }) => task);
    return (
      deferred.includes(later) &&
      !tasks.some(({ sent }) => sent) &&
      !this.distances(deferred).has(earlier)
    );
  }

  /** The tasks that these lead to, themselves included, each with its number of steps from them. */
  distances(starts: readonly Task[]): Map<Task, number> {
    const distances = new Map(starts.map((task) => [task, 0]));
    for (const [task, distance] of distances) {
      for (const next of this.successors(task))
        if (!distances.has(next)) distances.set(next, distance + 1);
    }
    return distances;
  }
}
