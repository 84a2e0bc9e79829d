import type { Guard } from "../model/guard";
import { memo } from "../model/memo";
import type { Write } from "../model/task";
import { type Budget, withinLimits } from "./budget";
import { type Clash, type Entry, FinishedStep, StepContest } from "./clashes";
import type { Contest } from "./contests";
import { explore, searchFor } from "./explore";
import { isWatched, type Moment } from "./moment";
import type { Run, TaskWrite } from "./run";
import type { Focus } from "./slice";
import { timingOf } from "./timing";
import { indexBy, type Topology, type Vertex, type VertexWrite } from "./topology";

/** Writes of one contest that may collide. */
export interface Case {
  readonly suspects: readonly VertexWrite[];
  readonly evidence: Evidence;
}

export interface ConfirmOptions {
  readonly guessing: boolean;
  /** Also simulate the tasks that cannot affect the suspects, so that a run shows all its tasks. */
  readonly wholeSteps: boolean;
  readonly loosely?: boolean;
  readonly budget: Budget;
}

interface Witness {
  readonly pair: readonly [TaskWrite, TaskWrite];
  readonly always: boolean;
  readonly run: Run;
}

/** What searches have shown about one contest. */
export class Evidence {
  /** The first collision found, or else the first that takes no branch inside a writer. */
  best: Witness | undefined;
  private readonly colliding = memo((_vertex: Vertex) => new Set<Write>());

  constructor(readonly contest: Contest) {}

  has({ vertex, write }: VertexWrite): boolean {
    return this.colliding(vertex).has(write);
  }

  examine(writes: StepContest): void {
    let first: Clash | undefined;
    for (const [index, { instance, write }] of writes.entries.entries()) {
      if (this.has({ vertex: instance.vertex, write })) continue;
      const clash = writes.clashAt(index);
      for (const one of clash?.pair ?? []) this.colliding(one.instance.vertex).add(one.write);
      first ??= clash;
    }
    if (this.best?.always || !(this.best ?? first)) return;
    const certain = writes.certainClash();
    const better = certain ?? (this.best ? undefined : first);
    if (better) this.best = witnessOf(writes.step, better, certain !== undefined);
  }
}

/** Adds to the evidence of each case. Returns false if a limit ended the search too soon. */
export function confirm(
  topology: Topology,
  cases: readonly Case[],
  options: ConfirmOptions,
): boolean {
  const open = new Map(cases.map((one) => [one.evidence.contest.key, one]));
  const lastStep = cases
    .flatMap(({ suspects }) => suspects)
    .reduce((last, { vertex }) => Math.max(last, timingOf(topology, vertex).latest), 0);
  const search = (): true => {
    const focus = focusOn(topology, cases, options, lastStep);
    for (const moment of explore(searchFor(topology, focus, options.budget))) {
      examine(moment, open);
      if (open.size === 0 || (moment.index >= lastStep && !moment.search.slice.restarts)) break;
    }
    return true;
  };
  return withinLimits(search) ?? false;
}

function focusOn(
  topology: Topology,
  cases: readonly Case[],
  options: ConfirmOptions,
  lastStep: number,
): Focus {
  const watched = new Map<Vertex, Guard[]>();
  for (const vertex of options.wholeSteps ? topology.vertices : []) {
    if (timingOf(topology, vertex).earliest <= lastStep) watched.set(vertex, []);
  }
  for (const { vertex, write } of cases.flatMap(({ suspects }) => suspects)) {
    const guards = watched.get(vertex) ?? [];
    guards.push(write.when, write.twice, vertex.task.recovers ?? false);
    watched.set(vertex, guards);
  }
  const holding = cases.flatMap(({ evidence: { contest } }) =>
    contest.needsValue ? [contest.key] : [],
  );
  const { guessing, wholeSteps, loosely } = options;
  return { watched, holding, guessing, loosely, acrossInvokes: true, fromCallers: wholeSteps };
}

/** Takes out of `open` each case about which there is no more to learn. */
function examine(moment: Moment, open: Map<string, Case>): void {
  const writes = moment.instances.flatMap((instance) => {
    const { vertex } = instance;
    const isKnown = ({ when, twice }: Write): boolean =>
      [when, twice, vertex.task.recovers ?? false].every((guard) =>
        isWatched(moment, vertex, guard),
      );
    return vertex.task.writes
      .filter((write) => open.has(write.key) && isKnown(write))
      .map((write) => ({ instance, write }));
  });
  if (writes.length === 0) return;
  const step = new FinishedStep(moment);
  for (const [key, same] of indexBy(writes, ({ write }) => write.key)) {
    const one = open.get(key);
    if (!one) continue;
    const { evidence, suspects } = one;
    evidence.examine(new StepContest(step, evidence.contest, same));
    // A router is given its own task's writes, which throws even where a sibling ends the step.
    for (const [instance, own] of indexBy(same, (made) => made.instance)) {
      if (step.ways === moment.possible || !instance.vertex.hasRouter) continue;
      evidence.examine(new StepContest(new FinishedStep(moment, instance), evidence.contest, own));
    }
    if (evidence.best?.always && suspects.every((made) => evidence.has(made))) open.delete(key);
  }
}

function witnessOf(step: FinishedStep, { pair, when }: Clash, always: boolean): Witness {
  const made = ({ instance, write }: Entry): TaskWrite => ({ task: instance.vertex.task, write });
  return { pair: [made(pair[0]), made(pair[1])], always, run: step.runWhere(when) };
}
