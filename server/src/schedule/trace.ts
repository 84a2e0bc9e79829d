import { groupBy, uniqueBy } from "../model/collections";
import { and, type Guard } from "../model/guard";
import { memo } from "../model/memo";
import type { Term } from "../model/term";
import { type Assignment, assuming, satisfy, valueOf } from "./diagram";
import { happens, type Instance, isSet, isWatched, type Moment, type Transition } from "./moment";
import type { Run, RunningTask, Step } from "./run";
import type { Link, Vertex } from "./topology";

/** One step of one run. */
interface ChosenStep {
  readonly moment: Moment;
  readonly instances: readonly Instance[];
  /** What can happen in the step, given who runs in it and in the next. */
  readonly within: Guard;
}

/** A run that gets to `last` in one of the ways that `goal`, a part of its `possible`, allows. */
export function runTo(last: Moment, goal: Guard): Run {
  const values: Assignment = new Map();
  satisfy(values, goal);
  const steps = [chosenStep(last, values, goal)];
  for (let moment = last; moment.arrival; moment = moment.arrival.from) {
    const { from, during } = moment.arrival;
    const nextSlots = slotValues(moment, moment.arrival, values);
    stepBack(moment.arrival, nextSlots, values);
    steps.push(chosenStep(from, values, assuming(nextSlots, during)));
  }
  return describe(steps.toReversed())
    .slice(1)
    .filter((step) => step.length > 0);
}

function chosenStep(moment: Moment, values: Assignment, ways: Guard): ChosenStep {
  const slots = slotValues(moment, moment, values);
  const instances = moment.instances.filter(({ runs }) => valueOf(runs, slots));
  return { moment, instances, within: assuming(slots, ways) };
}

/** The value in this run of each variable in `named`, which may know slots that are now plain. */
function slotValues(moment: Moment, named: Pick<Moment, "slots">, values: Assignment): Assignment {
  const chosen: Assignment = new Map();
  for (const [slot, name] of named.slots) {
    if (typeof name !== "boolean") chosen.set(name.atom, valueOf(isSet(moment, slot), values));
  }
  return chosen;
}

/** Turns values that hold after a step into values before it that lead to them. */
function stepBack(transition: Transition, nextSlots: Assignment, values: Assignment): void {
  forget(values, (variable) => variable.scope === "task" || transition.isUseless(variable));
  for (const [atom, value] of nextSlots) values.set(atom, value);
  satisfy(values, transition.after);
  for (const { when, forgets } of transition.changes) {
    const happened = valueOf(when, values);
    if (typeof when !== "boolean") values.set(when.atom, happened);
    if (happened) forget(values, forgets);
  }
  satisfy(values, transition.during);
}

function forget(values: Assignment, forgets: (variable: Term) => boolean): void {
  for (const atom of values.keys()) if (forgets(atom.term)) values.delete(atom);
}

function describe(steps: readonly ChosenStep[]): Step[] {
  const pending = memo((_target: Vertex): Link[] => []);
  return steps.map((step) => {
    const copies = groupBy(step.instances, ({ vertex }) => vertex);
    const tasks = copies.map((same): RunningTask => {
      const { vertex } = same[0];
      return {
        task: vertex.task,
        count: same.length > 1 ? 2 : 1,
        startedBy: takeTriggers(pending(vertex)).map(({ from, route }) => ({
          from: from.task,
          route,
        })),
        writes: vertex.task.writes.filter(({ when }) => canHappen(step, same, when)),
      };
    });
    for (const same of copies) {
      for (const link of step.moment.search.slice.parts.get(same[0].vertex)?.links ?? []) {
        if (canHappen(step, same, link.when)) pending(link.to).push(link);
      }
    }
    return tasks;
  });
}

function canHappen(
  { moment, within }: ChosenStep,
  copies: readonly Instance[],
  guard: Guard,
): boolean {
  return copies.some(
    (instance) =>
      !isWatched(moment, instance.vertex, guard) ||
      and(within, happens(moment, instance, guard)) !== false,
  );
}

/** Takes out the links that start their target. Arrivals at a join that still waits stay. */
function takeTriggers(pending: Link[]): Link[] {
  const taken: Link[][] = [];
  for (const same of groupBy(pending.splice(0), ({ join }) => join)) {
    const arrivals = uniqueBy(same, ({ from }) => from.task.node).length;
    if (arrivals >= (same[0].join?.members.length ?? 0)) taken.push(same);
    else for (const link of same) pending.push(link);
  }
  return uniqueBy(taken.flat(), ({ route }) => route);
}
