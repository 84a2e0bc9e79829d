import { allOf, and, anyOf, type Guard, not, or, tested } from "../model/guard";
import type { Term } from "../model/term";
import type { Budget } from "./budget";
import { rankOf } from "./diagram";
import type { Slice } from "./slice";
import type { Vertex } from "./topology";
import type { Slot, Variables } from "./variables";

/** What stays the same through one search. */
export interface Search {
  readonly slice: Slice;
  readonly variables: Variables;
  /** What is known of the state when a run starts. */
  readonly start: Guard;
  readonly flags: readonly Flag[];
  readonly budget: Budget;
}

/** Something about the past of a run that a search is to remember. */
export interface Flag {
  readonly initially: boolean;
  /** When it is set after the step. */
  readonly after: (moment: Moment) => Guard;
}

/**
 * Every way in which a run can stand at the start of one step. What is the same in all of them is
 * listed plainly and costs nothing, and the rest is one guard, however many ways there are.
 */
export interface Moment {
  readonly search: Search;
  /** `START` is step 0. */
  readonly index: number;
  /** `true` or a variable. A slot that is never set at this step is left out. */
  readonly slots: ReadonlyMap<Slot, Guard>;
  /** The tasks that can run, in the order in which the library applies their writes. */
  readonly instances: readonly Instance[];
  /** Which slots can be set together, and what is then known of the state. */
  readonly possible: Guard;
  readonly arrival: Transition | undefined;
}

/** One copy of a task in one step. */
export interface Instance {
  readonly vertex: Vertex;
  readonly slot: Slot;
  readonly copy: number;
  readonly runs: Guard;
}

/** How a moment came from the one before, kept to walk back along a run. */
export interface Transition {
  readonly from: Moment;
  /** The new slots, as the guards below name them. */
  readonly slots: ReadonlyMap<Slot, Guard>;
  /** Relates the slots of both, the state before the step and what happens in it. */
  readonly during: Guard;
  /** Relates the new slots, the state after the step and the changes made to it. */
  readonly after: Guard;
  readonly changes: readonly Change[];
  /** Whether the new moment has forgotten the variable, since nothing tests it any more. */
  readonly isUseless: (variable: Term) => boolean;
}

/** Under `when` the step changes what `forgets` stood for, and leaves it as `leaves` says. */
export interface Change {
  readonly when: Guard;
  readonly forgets: (variable: Term) => boolean;
  readonly leaves: Guard;
}

export function instancesOf(slots: ReadonlyMap<Slot, Guard>): Instance[] {
  return [...slots]
    .flatMap(([slot, runs]) =>
      slot.kind === "running" ? [{ vertex: slot.vertex, slot, copy: slot.copy, runs }] : [],
    )
    .toSorted(compareWriteOrder);
}

/** When the instance runs and `guard`, which the search watches, holds in it. */
export function happens({ search }: Moment, { vertex, slot, runs }: Instance, guard: Guard): Guard {
  if (guard === vertex.task.finishes && guard !== false) return runs;
  const condensed = search.slice.parts.get(vertex)?.guards.get(guard) ?? guard;
  return and(runs, search.variables.translate(slot, condensed));
}

/** Whether `happens` can be asked about the guard. */
export function isWatched({ search }: Moment, vertex: Vertex, guard: Guard): boolean {
  if (typeof guard === "boolean" || guard === vertex.task.finishes) return true;
  return search.slice.parts.get(vertex)?.guards.has(guard) === true;
}

/** The ways in which no task of the step throws. */
export function finishing(moment: Moment): Guard {
  const { slice, variables } = moment.search;
  const conditions = moment.instances.map(({ vertex, slot, runs }) =>
    or(not(runs), variables.translate(slot, slice.parts.get(vertex)?.finishes ?? true)),
  );
  return and(moment.possible, everyOf(conditions));
}

export function isSet({ slots }: Moment, slot: Slot): Guard {
  return slots.get(slot) ?? false;
}

export function isFlagged(moment: Moment, flag: Flag): Guard {
  return isSet(moment, moment.search.variables.ofFlag(flag));
}

export function holdsValue({ search }: Moment, field: string): Guard {
  return tested(search.variables.ofField(field).holds);
}

export function runsAny(instances: readonly Instance[]): Guard {
  return someOf(instances.map(({ runs }) => runs));
}

/** As `anyOf`, from the leaves up, so that each guard is only put on top of the others. */
export function someOf(guards: readonly Guard[]): Guard {
  return anyOf(guards.toSorted((left, right) => rankOf(left) - rankOf(right)));
}

export function everyOf(guards: readonly Guard[]): Guard {
  return allOf(guards.toSorted((left, right) => rankOf(left) - rankOf(right)));
}

function compareWriteOrder(left: Instance, right: Instance): number {
  const [a, b] = [left.vertex.task, right.vertex.task];
  if (a.sent !== b.sent) return a.sent ? 1 : -1;
  if (!a.sent && a.node !== b.node) return a.node < b.node ? -1 : 1;
  return left.vertex.position - right.vertex.position || left.copy - right.copy;
}
