import type { Field } from "../model/field";
import type { Graph } from "../model/graph";
import { and, atomsOf, type Guard, not, or } from "../model/guard";
import type { Span } from "../model/span";
import type { Task, Write } from "../model/task";
import { type Budget, withinLimits } from "./budget";
import { explore, searchFor } from "./explore";
import {
  finishing,
  type Flag,
  happens,
  type Instance,
  isFlagged,
  type Moment,
  runsAny,
  someOf,
} from "./moment";
import { focusOnReads, readsOf, type VertexRead, writesIn } from "./reads";
import type { Run } from "./run";
import { indexBy, topologyOf, type Vertex } from "./topology";
import { runTo } from "./trace";

/** A place where a run can stop, to be resumed from its checkpoint. */
export interface Pause {
  readonly vertex: Vertex;
  /** `during` is a call of `interrupt()`: on resume that task starts again and its siblings do not. */
  readonly time: "before" | "during" | "after";
  readonly span: Span;
}

/** A read of a value that was set before a pause, and is not in the checkpoint. */
export interface LostRead extends VertexRead {
  /** The shortest run that ends with it. */
  readonly run: Run;
}

export function pausesIn(graph: Graph): Pause[] {
  return topologyOf(graph).vertices.flatMap((vertex) => {
    const pause = (time: Pause["time"], span: Span | undefined): Pause[] =>
      span ? [{ vertex, time, span }] : [];
    return [
      ...pause("before", vertex.stopsBefore),
      ...pause("during", vertex.task.interrupts[0]),
      ...pause("after", vertex.stopsAfter),
    ];
  });
}

export function lostReadsOf(
  graph: Graph,
  field: Field,
  pauses: readonly Pause[],
  budget: Budget,
): LostRead[] {
  const topology = topologyOf(graph);
  const reads = readsOf(topology, field.name).filter(needsValue);
  if (reads.length === 0) return [];
  const readsBy = indexBy(reads, ({ vertex }) => vertex);
  const focus = focusOnReads(field.name, reads);
  const watched = new Map(focus.watched);
  for (const { vertex } of pauses)
    watched.set(vertex, [...(watched.get(vertex) ?? []), vertex.task.pauses ?? true]);
  const history = new History(field, pauses);
  const found = new Map<VertexRead, LostRead>();
  withinLimits(() => {
    for (const moment of explore(
      searchFor(topology, { ...focus, watched }, budget, history.flags),
    )) {
      for (const instance of moment.instances) {
        for (const made of readsBy.get(instance.vertex) ?? []) {
          if (found.has(made)) continue;
          const misses = and(
            happens(moment, instance, made.read.when),
            history.isLostTo(moment, instance, made),
          );
          const ways = and(made.read.by === "router" ? finishing(moment) : moment.possible, misses);
          if (ways !== false) found.set(made, { ...made, run: runTo(moment, ways) });
        }
      }
    }
  });
  return [...found.values()];
}

function needsValue({ vertex: { task }, read }: VertexRead): boolean {
  return !read.makesDo && !(read.by === "node" && rebuildsWhenMissing(task, read.field));
}

function rebuildsWhenMissing({ writes }: Task, field: string): boolean {
  return writes.some(
    (write) =>
      isFresh(write, field) &&
      atomsOf(write.when).some(({ term }) => term.path?.length === 1 && term.path[0] === field),
  );
}

function isFresh({ key, value }: Write, field: string): boolean {
  return key === field && !value.includesCurrent && !value.unchanged;
}

/** What has happened to the field so far in a run that stops at every pause. */
class History {
  private readonly wasSet: Flag;
  private readonly wasLost: Flag = {
    initially: false,
    after: (moment) => this.isLostAfter(moment),
  };
  private readonly pausesAt: ReadonlyMap<Vertex, readonly Pause[]>;

  constructor(
    private readonly field: Field,
    pauses: readonly Pause[],
  ) {
    this.wasSet = { initially: field.mayStartSet, after: (moment) => this.isSetAfter(moment) };
    this.pausesAt = indexBy(pauses, ({ vertex }) => vertex);
  }

  get flags(): Flag[] {
    return [this.wasSet, this.wasLost];
  }

  isLostTo(moment: Moment, instance: Instance, { read }: VertexRead): Guard {
    const stops = or(this.stops(moment, "before"), this.pausesIn(moment, instance, "during"));
    const lost = or(isFlagged(moment, this.wasLost), and(stops, isFlagged(moment, this.wasSet)));
    return read.by === "node" ? lost : and(lost, not(this.sets(moment, [instance])));
  }

  private isSetAfter(moment: Moment): Guard {
    return or(isFlagged(moment, this.wasSet), this.sets(moment, moment.instances));
  }

  private isLostAfter(moment: Moment): Guard {
    const { instances } = moment;
    const interrupted = this.stops(moment, "during");
    const setByResumed = instances.map((instance) =>
      and(this.pausesIn(moment, instance, "during"), this.sets(moment, [instance])),
    );
    const wiped = or(
      and(this.stops(moment, "before"), isFlagged(moment, this.wasSet)),
      and(interrupted, this.isSetAfter(moment)),
    );
    // What a finished sibling of an interrupted task wrote is not among the saved writes.
    const setAgain = or(someOf(setByResumed), and(not(interrupted), this.sets(moment, instances)));
    const mayBeSetAgain = or(setAgain, runsAny(instances.filter(hasUnknownWrites)));
    const stillLost = and(or(isFlagged(moment, this.wasLost), wiped), not(mayBeSetAgain));
    return or(stillLost, and(this.stops(moment, "after"), this.isSetAfter(moment)));
  }

  private sets(moment: Moment, instances: readonly Instance[]): Guard {
    return someOf(
      instances.map((instance) => writesIn(moment, instance, (write) => this.isOwn(write))),
    );
  }

  private isOwn({ key, value }: Write): boolean {
    return key === this.field.name && !value.unchanged;
  }

  private stops(moment: Moment, time: Pause["time"]): Guard {
    return someOf(moment.instances.map((instance) => this.pausesIn(moment, instance, time)));
  }

  private pausesIn(moment: Moment, instance: Instance, time: Pause["time"]): Guard {
    const { vertex, runs } = instance;
    if (!this.pausesAt.get(vertex)?.some((pause) => pause.time === time)) return false;
    return time === "during" ? happens(moment, instance, vertex.task.pauses ?? true) : runs;
  }
}

function hasUnknownWrites({ vertex }: Instance): boolean {
  return vertex.task.gaps.some(({ hides }) => hides === "writes");
}
