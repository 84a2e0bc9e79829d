import { unique } from "../model/collections";
import { and, type Atom, decisionsOf, type Guard, not, or, substitute } from "../model/guard";
import { withinLimits } from "./budget";

// The searches use only independent two-valued variables, so a guard of theirs that is not `false`
// can hold, and every path to `true` is a way in which it does.

export type Assignment = Map<Atom, boolean>;

interface Cut {
  readonly rank: number;
  readonly rests: readonly Guard[];
}

const MOST_GROWTH = 1.5;
const FEW = 8;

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

/** The value of a lone variable or a constant. One that was left open may be taken as `false`. */
export function valueOf(variable: Guard, assignment: Assignment): boolean {
  return typeof variable === "boolean" ? variable : (assignment.get(variable.atom) ?? false);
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

/**
 * Tells whether a guard can hold together with `large`. It starts at the guard's own variables
 * instead of the root, so a question on one branch of many costs only that branch.
 */
export function compatibilityWith(large: Guard): (guard: Guard) => boolean {
  const cuts = cutsOf(large);
  return (guard) => {
    if (typeof guard === "boolean") return guard && large !== false;
    return cutAt(cuts, rankOf(guard)).some((rest) => and(rest, guard) !== false);
  };
}

/** The same conjunction in fewer parts: neighbours are put together while that stays small. */
export function clustered(guards: readonly Guard[]): Guard[] {
  if (guards.length <= FEW) return [...guards];
  const merged: Guard[] = [];
  for (let index = 0; index < guards.length; index += 2) {
    const [left = true, right = true] = [guards[index], guards[index + 1]];
    const allowed = MOST_GROWTH * (sizeOf(left) + sizeOf(right));
    const both = withinLimits(() => and(left, right));
    if (both !== undefined && sizeOf(both) <= allowed) merged.push(both);
    else merged.push(left, right);
  }
  return merged.length < guards.length * 0.75 ? clustered(merged) : merged;
}

function sizeOf(guard: Guard): number {
  return typeof guard === "boolean" ? 1 : decisionsOf(guard).length;
}

/** Higher for a guard whose root variable stands nearer the root of every guard. */
export function rankOf(guard: Guard): number {
  return typeof guard === "boolean" ? 0 : guard.atom.rank;
}

/** From the root down, what is left of a guard on its ways when the variables above are decided. */
function cutsOf(guard: Guard): Cut[] {
  const cuts: Cut[] = [];
  for (let rests = guard === false ? [] : [guard]; rests.length > 0;) {
    const rank = rests.reduce((highest: number, rest) => Math.max(highest, rankOf(rest)), 0);
    cuts.push({ rank, rests });
    if (rank === 0) break;
    const below = rests.flatMap((rest) =>
      rest !== true && rest.atom.rank === rank ? [rest.ifTrue, rest.ifFalse] : [rest],
    );
    rests = unique(below).filter((rest) => rest !== false);
  }
  return cuts;
}

/** The first cut that has decided everything above `rank`, found by halving. */
function cutAt(cuts: readonly Cut[], rank: number): readonly Guard[] {
  let [low, high] = [0, cuts.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((cuts[middle]?.rank ?? 0) > rank) low = middle + 1;
    else high = middle;
  }
  return cuts[low]?.rests ?? [];
}
