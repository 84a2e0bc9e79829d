import type { Interpreter } from "../../evaluate/interpreter";
import { loosen, neededOfState } from "../../evaluate/outline";
import type { Transplant } from "../../evaluate/transplant";
import type { Graph } from "../../model/graph";
import {
  allOf,
  and,
  anyOf,
  type Guard,
  isLargerThan,
  not,
  or,
  satisfiable,
} from "../../model/guard";
import { memo } from "../../model/memo";
import { type Edge, type Route, type Task } from "../../model/task";
import type { TaskOrder } from "./task-order";

/** A larger condition keeps only what it needs of the state, and can otherwise go either way. */
const MOST_TESTS = 100;

/** One run of a task, which makes its own decisions. */
export interface Turn {
  readonly task: Task;
  /** `Infinity` where it is not known. */
  readonly step: number;
}

interface Occasion extends Pick<Turn, "step"> {
  readonly when: Guard;
  readonly transplant: Transplant;
}

/** Which tasks of a subgraph run in one call of it. */
export class SubgraphCourse {
  /** Its run in its earliest step, and one that stands for all others. */
  private readonly turnsOf = memo((task: Task): readonly [Turn, Turn] => [
    { task, step: this.order.depths.get(task) ?? Infinity },
    { task, step: Infinity },
  ]);
  private readonly transplantOf = memo((turn: Turn) => this.newTransplant(turn));
  private reached: ReadonlyMap<Turn, Guard> | undefined;

  constructor(
    private readonly run: Interpreter,
    private readonly graph: Graph,
    private readonly order: TaskOrder,
    private readonly newTransplant: (turn: Turn) => Transplant,
  ) {}

  /** When each turn is taken. */
  reachedTurns(): ReadonlyMap<Turn, Guard> {
    return this.reached ?? this.reachAll();
  }

  /** When the task runs and its guard holds, in the terms of the calling task, for each turn of it. */
  occasions(task: Task, guard: Guard): Occasion[] {
    const reached = this.reachedTurns();
    return this.turnsOf(task).flatMap((turn) => {
      const runs = reached.get(turn);
      if (!runs) return [];
      const transplant = this.transplantOf(turn);
      return {
        when: this.bounded(and(runs, transplant.guard(guard))),
        transplant,
        step: turn.step,
      };
    });
  }

  /** When one of the tasks runs with its guard holding. */
  happens(tasks: readonly Task[], guardOf: (task: Task) => Guard): Guard {
    return this.someOf(tasks.flatMap((task) => this.occasions(task, guardOf(task))));
  }

  /** When the task runs with its guard holding, and no task of a later step `does` something. */
  happensLast(task: Task, guard: Guard, does: (other: Task) => Guard): Guard {
    const { graph, order } = this;
    const lastOnes = this.occasions(task, and(guard, this.endsWithout(does)(task))).map(
      ({ when, transplant, step }) => {
        const later = graph.tasks.filter(
          (other) =>
            order.outlasts(other, task) ||
            order.waitsFor(other, task) ||
            (order.depths.get(other) ?? 0) > step,
        );
        const byNext = task.routes
          .filter(({ kind }) => kind !== "join")
          .flatMap((route) =>
            this.turnsAfter({ task, step }, route).map((next) => ({
              when: and(
                transplant.guard(route.when),
                this.transplantOf(next).guard(does(next.task)),
              ),
            })),
          );
        return { when: and(when, not(or(this.happens(later, does), this.someOf(byNext)))) };
      },
    );
    return this.someOf(lastOnes);
  }

  someOf(occasions: readonly { readonly when: Guard }[]): Guard {
    return occasions.reduce((some: Guard, { when }) => this.bounded(or(some, when)), false);
  }

  /** Whether a run can come to its end with no task doing this. */
  canEndWithout(does: (task: Task) => Guard): boolean {
    return this.avoiding(does).has(this.graph.entry);
  }

  /** When it gets to a task from which no run comes to its end. */
  neverEnds(): Guard {
    const ending = this.avoiding(() => false);
    return this.happens(
      this.graph.tasks.filter((task) => !ending.has(task)),
      () => true,
    );
  }

  /** For each task, when it starts none that is bound to lead to a task doing this. */
  endsWithout(does: (task: Task) => Guard): (task: Task) => Guard {
    const avoiding = this.avoiding(does);
    return (task) => not(this.leadsTo(task, (next) => !avoiding.has(next)));
  }

  /** The tasks from which a run can come to its end with no task doing this. */
  private avoiding(does: (task: Task) => Guard): Set<Task> {
    const { tasks } = this.graph;
    const avoiding = new Set<Task>();
    const canAvoid = (task: Task): boolean => {
      const leadsOnToIt = this.leadsTo(task, (next) => !avoiding.has(next));
      return satisfiable(and(task.finishes, not(or(does(task), leadsOnToIt))));
    };
    for (let isGrowing = true; isGrowing;) {
      const before = avoiding.size;
      for (const task of tasks.toReversed())
        if (!avoiding.has(task) && canAvoid(task)) avoiding.add(task);
      isGrowing = avoiding.size > before;
    }
    return avoiding;
  }

  private leadsTo({ routes }: Task, isWanted: (next: Task) => boolean): Guard {
    const onward = routes.filter(
      (route) => route.kind !== "join" && this.order.successors({ routes: [route] }).some(isWanted),
    );
    return anyOf(onward.map(({ when }) => when));
  }

  /** Takes tasks after all that can lead to them, since a turn's state depends on earlier turns. */
  private reachAll(): Map<Turn, Guard> {
    const [start] = this.turnsOf(this.graph.entry);
    const reached = (this.reached = new Map<Turn, Guard>([[start, true]]));
    const arrivals = memo((_edge: Edge) => new Map<string, Guard>());
    const pending = new Set([start]);
    const chances = new Map<Turn, Guard>();
    const routesOf = memo((turn: Turn) =>
      turn.task.routes.map((route) => ({ route, when: this.transplantOf(turn).guard(route.when) })),
    );
    for (let turn = this.earliest(pending); turn; turn = this.earliest(pending)) {
      pending.delete(turn);
      const { task } = turn;
      for (const { route, when } of routesOf(turn)) {
        let taken = and(reached.get(turn) ?? false, when);
        if (route.kind === "join" && route.edge) {
          const arrived = arrivals(route.edge);
          arrived.set(task.node, or(arrived.get(task.node) ?? false, taken));
          const all = allOf(route.edge.from.map(({ name }) => arrived.get(name) ?? false));
          // Members on exclusive routes can still meet, in different turns of a loop.
          taken = satisfiable(all)
            ? all
            : route.edge.from.every(({ name }) => arrived.has(name)) && this.hasLoop() && taken;
        }
        for (const next of this.turnsAfter(turn, route)) {
          const before = reached.get(next) ?? false;
          const exact = or(before, taken);
          // A turn keeps its one chance, so that a loop comes to rest.
          if (!chances.has(next) && isLargerThan(exact, MOST_TESTS))
            chances.set(next, this.run.chance());
          const chance = chances.get(next);
          reached.set(next, chance === undefined ? exact : and(neededOfState(exact), chance));
          if (reached.get(next) !== before) pending.add(next);
        }
      }
    }
    return reached;
  }

  private bounded(guard: Guard): Guard {
    return isLargerThan(guard, MOST_TESTS) ? loosen(this.run, guard) : guard;
  }

  private earliest(turns: ReadonlySet<Turn>): Turn | undefined {
    const ahead = ({ task }: Turn): number => this.order.countFrom(task);
    return [...turns].toSorted((left, right) => ahead(right) - ahead(left))[0];
  }

  private turnsAfter({ step }: Turn, route: Route): Turn[] {
    const isDeferred = this.graph.nodes.some(({ name, defer }) => defer && name === route.to);
    const waits = route.kind === "join" || (isDeferred && !route.send);
    return this.order.successors({ routes: [route] }).map((task) => {
      const [first, later] = this.turnsOf(task);
      return !waits && first.step === step + 1 ? first : later;
    });
  }

  private hasLoop(): boolean {
    return this.graph.tasks.some((task) => this.order.leadsBackTo(task));
  }
}
