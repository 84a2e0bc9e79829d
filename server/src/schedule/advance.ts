import { and, exists, type Guard } from "../model/guard";
import type { Term } from "../model/term";
import type { Budget } from "./budget";
import { assuming, clustered, forcedBy, rankOf } from "./diagram";
import { applyUpdate, updatesIn } from "./knowledge";
import { finishing, instancesOf, type Moment, runsAny, type Search } from "./moment";
import { NextStep } from "./next-step";
import { timingOf } from "./timing";
import { restart, trigger } from "./triggers";
import type { Slot } from "./variables";

export function firstMoment(search: Search): Moment {
  const { slice, variables, flags } = search;
  const set = [
    ...variables.ofTask(slice.topology.entry).running,
    ...flags.filter(({ initially }) => initially).map(variables.ofFlag),
  ];
  const slots = new Map(set.map((slot): [Slot, Guard] => [slot, true]));
  const possible = search.start;
  return { search, index: 0, slots, instances: instancesOf(slots), possible, arrival: undefined };
}

/** Takes one step in every run at once. A run that is over or throws is left behind. */
export function advance(from: Moment): Moment {
  const { search } = from;
  const { variables, budget } = search;
  const next = new NextStep(from);
  trigger(next);
  const updates = updatesIn(next, restart(next));
  for (const flag of search.flags) next.set(variables.ofFlag(flag), flag.after(from));
  budget.spend(from.slots.size + next.slots.size);

  const definitions = clustered(next.definitions.toSorted((a, b) => rankOf(a) - rankOf(b)));
  const during = fold(budget, and(finishing(from), runsAny(from.instances)), definitions, and);
  const parity = from.index % 2;
  const isOver = (variable: Term): boolean => {
    const slot = variables.slotOf.get(variable);
    if (slot) return slot.variables[parity] === variable;
    return variable.scope === "task" && !next.events.has(variable);
  };
  const after = fold(budget, exists(during, isOver), updates, applyUpdate);
  const isUseless = uselessAfter(next);
  const possible = exists(after, (variable) => next.events.has(variable) || isUseless(variable));
  const changes = updates.flatMap((update) => update.changes);
  const arrival = { from, slots: next.slots, during, after, changes, isUseless };
  return narrow({ search, index: from.index + 1, slots: next.slots, arrival }, possible);
}

/** The moment with only the ways that `possible` allows, and plain wherever they all agree. */
export function narrow(moment: Omit<Moment, "instances" | "possible">, possible: Guard): Moment {
  const forced = forcedBy(possible);
  for (const atom of forced.keys()) {
    if (!moment.search.variables.slotOf.has(atom.term)) forced.delete(atom);
  }
  const slots = new Map<Slot, Guard>();
  for (const [slot, isOn] of possible === false ? [] : moment.slots) {
    const value = typeof isOn === "boolean" ? isOn : (forced.get(isOn.atom) ?? isOn);
    if (value !== false) slots.set(slot, value);
  }
  return { ...moment, slots, instances: instancesOf(slots), possible: assuming(forced, possible) };
}

/** Whether no task that can still run tests the variable. Forgetting it keeps the guard small. */
function uselessAfter({ from, slots }: NextStep): (variable: Term) => boolean {
  const { slice, variables } = from.search;
  if (slice.restarts || variables.lastStageOf.size === 0) return () => false;
  let firstStage = Infinity;
  for (const slot of slots.keys()) {
    if (slot.kind === "flag") continue;
    firstStage = Math.min(firstStage, timingOf(slice.topology, slot.vertex).stage);
  }
  return (variable) => (variables.lastStageOf.get(variable) ?? Infinity) < firstStage;
}

function fold<Item>(
  budget: Budget,
  first: Guard,
  items: readonly Item[],
  combine: (guard: Guard, item: Item) => Guard,
): Guard {
  return items.reduce((guard, item) => {
    budget.spend();
    return combine(guard, item);
  }, first);
}
