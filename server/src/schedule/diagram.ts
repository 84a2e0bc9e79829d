import { and, type Atom, type Decision, type Guard, not, or, substitute } from "../model/guard";

// The searches use only independent two-valued variables, so a guard of theirs that is not `false`
// can hold, and every path to `true` is a way in which it does.

export type Assignment = Map<Atom, boolean>;

export function atLeastTwo(guards: readonly Guard[]): Guard {
  let one: Guard = false;
  let two: Guard = false;
  for (const guard of guards) {
    two = or(two, and(one, guard));
    one = or(one, guard);
  }
  return two;
}

export function equivalent(left: Guard, right: Guard): Guard {
  return or(and(left, right), and(not(left), not(right)));
}

export function assuming(assignment: ReadonlyMap<Atom, boolean>, guard: Guard): Guard {
  return assignment.size === 0 ? guard : substitute(guard, (atom) => assignment.get(atom));
}

/** Adds the values that make `guard` true, as few of them `true` as a greedy walk can. */
export function satisfy(assignment: Assignment, guard: Guard): void {
  let at = assuming(assignment, guard);
  while (typeof at !== "boolean") {
    const value: boolean = at.ifFalse === false;
    assignment.set(at.atom, value);
    at = value ? at.ifTrue : at.ifFalse;
  }
}

/** The variables that have one and the same value wherever `guard` holds. */
export function forcedBy(guard: Guard): Assignment {
  const byRank = decisionsOf(guard).toSorted((left, right) => right.atom.rank - left.atom.rank);
  const forced: Assignment = new Map();
  const free = new Set<Atom>();
  // A path that jumps over a variable leaves it free.
  let lowestReached = Infinity;
  for (const [index, { atom, ifTrue, ifFalse }] of byRank.entries()) {
    const isFirst = byRank[index - 1]?.atom !== atom;
    const value = ifFalse === false;
    const jumpedOver = isFirst && lowestReached < atom.rank;
    if (jumpedOver || (ifTrue !== false && ifFalse !== false) || forced.get(atom) === !value) {
      free.add(atom);
    }
    forced.set(atom, value);
    for (const next of [ifTrue, ifFalse]) {
      if (next !== false) lowestReached = Math.min(lowestReached, rankOf(next));
    }
  }
  for (const atom of free) forced.delete(atom);
  return forced;
}

export function sizeOf(guard: Guard): number {
  return typeof guard === "boolean" ? 1 : decisionsOf(guard).length;
}

/** Higher for a guard whose root variable stands nearer the root of every guard. */
export function rankOf(guard: Guard): number {
  return typeof guard === "boolean" ? 0 : guard.atom.rank;
}

function decisionsOf(guard: Guard): Decision[] {
  if (typeof guard === "boolean") return [];
  const seen = new Set([guard]);
  for (const { ifTrue, ifFalse } of seen) {
    if (typeof ifTrue !== "boolean") seen.add(ifTrue);
    if (typeof ifFalse !== "boolean") seen.add(ifFalse);
  }
  return [...seen];
}
