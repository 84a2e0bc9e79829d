import { type Answer, canAnswer, type Term, type Test, TRUTHY } from "./term";

/**
 * The condition under which something happens, as a reduced ordered decision diagram. Equal
 * formulas are the same object and `a || !a` is `true`, so sixty independent `if`s cost sixty
 * decisions instead of 2^60 paths.
 */
export type Guard = boolean | Decision;

export interface Decision {
  readonly id: number;
  readonly atom: Atom;
  readonly ifTrue: Guard;
  readonly ifFalse: Guard;
  /** Its atom of the lowest rank. */
  readonly lowest: Atom;
  /** The next decision of its atom with the same hash. */
  readonly sameHash: Decision | undefined;
  negation: Decision | undefined;
  satisfiable: boolean | undefined;
  /** What it was last combined with, and the result. Most operations need no other memory. */
  partner: number;
  combined: Guard;
}

/** One test of one term. It owns its decisions, so they are freed with the graph that uses them. */
export interface Atom {
  readonly term: Term;
  readonly test: Test;
  /**
   * Higher ranks stand nearer the root, and the atoms of one term stand together. Earlier terms
   * rank higher, since what picks a value is tested before the value is.
   */
  readonly rank: number;
  readonly index: number;
  readonly decisions: Map<number, Decision>;
}

type PairKey = number | string;

/** Thrown when one operation takes more than `GUARD_BUDGET` steps. Callers report it as a limit. */
export class GuardTooLarge extends Error {}

export const GUARD_BUDGET = 30_000;
const STEPS_WITHOUT_TABLE = 100;

const atomsByTerm = new WeakMap<Term, { rank: number; atoms: Map<string, Atom> }>();
let serial = 1;
let work = 0;

/** Steps taken on all guards so far, for callers that have a budget. */
export function guardWork(): number {
  return work;
}

export function tested(term: Term, test: Test = TRUTHY): Guard {
  let known = atomsByTerm.get(term);
  if (!known)
    atomsByTerm.set(term, (known = { rank: Number.MAX_SAFE_INTEGER - ++serial, atoms: new Map() }));
  const key = test.kind === "truthy" ? "" : `${test.kind} ${typeof test.value} ${test.value}`;
  let atom = known.atoms.get(key);
  if (!atom) {
    atom = { term, test, rank: known.rank, index: known.atoms.size, decisions: new Map() };
    known.atoms.set(key, atom);
  }
  return decide(atom, true, false);
}

export function not(guard: Guard): Guard {
  if (typeof guard === "boolean") return !guard;
  if (!guard.negation) {
    guard.negation = decision(guard.atom, not(guard.ifTrue), not(guard.ifFalse));
    guard.negation.negation = guard;
  }
  return guard.negation;
}

export function and(left: Guard, right: Guard): Guard {
  return combineTrivially(left, right, false) ?? new Combination(false).of(left, right);
}

export function or(left: Guard, right: Guard): Guard {
  return combineTrivially(left, right, true) ?? new Combination(true).of(left, right);
}

export function allOf(guards: readonly Guard[]): Guard {
  return guards.reduce(and, true);
}

export function anyOf(guards: readonly Guard[]): Guard {
  return guards.reduce(or, false);
}

export function ifElse(condition: Guard, ifTrue: Guard, ifFalse: Guard): Guard {
  if (ifTrue === ifFalse) return ifTrue;
  return or(and(condition, ifTrue), and(not(condition), ifFalse));
}

/** Whether some values of the terms make it true: `x === "a" && x === "b"` is not. */
export function satisfiable(guard: Guard): boolean {
  if (typeof guard === "boolean") return guard;
  return (guard.satisfiable ??= satisfiableAfter(guard, []));
}

/** Whether both can hold at once. */
export function compatible(left: Guard, right: Guard): boolean {
  const isApart = typeof left !== "boolean" && typeof right !== "boolean" && areApart(left, right);
  return isApart ? satisfiable(left) && satisfiable(right) : satisfiable(and(left, right));
}

export function implies(premise: Guard, conclusion: Guard): boolean {
  return conclusion === true || !compatible(premise, not(conclusion));
}

/** A guard that equals this one wherever `known` holds, without the tests that `known` decides. */
export function given(guard: Guard, known: Guard): Guard {
  const done = new Map<PairKey, Guard>();
  const visit = (at: Guard, care: Guard): Guard => {
    if (typeof at === "boolean" || typeof care === "boolean" || areApart(at, care)) return at;
    if (at === care || at.negation === care) return at === care;
    work++;
    const key = pairKey(at.id, care.id);
    let result = done.get(key);
    if (result !== undefined) return result;
    if (done.size > GUARD_BUDGET) throw new GuardTooLarge();
    const order = compareAtoms(at.atom, care.atom);
    if (order < 0) result = visit(at, or(care.ifTrue, care.ifFalse));
    else if (order > 0) result = decide(at.atom, visit(at.ifTrue, care), visit(at.ifFalse, care));
    else if (care.ifTrue === false) result = visit(at.ifFalse, care.ifFalse);
    else if (care.ifFalse === false) result = visit(at.ifTrue, care.ifTrue);
    else result = decide(at.atom, visit(at.ifTrue, care.ifTrue), visit(at.ifFalse, care.ifFalse));
    done.set(key, result);
    return result;
  };
  return visit(guard, known);
}

/** Forgets the chosen terms: true wherever some value of theirs makes the guard true. */
export function exists(guard: Guard, forgets: (term: Term) => boolean): Guard {
  const done = new Map<Decision, Guard>();
  const visit = (at: Guard): Guard => {
    if (typeof at === "boolean") return at;
    let result = done.get(at);
    if (result === undefined) {
      result = forgets(at.atom.term)
        ? anyOf(exitsOf(at).map(visit))
        : decide(at.atom, visit(at.ifTrue), visit(at.ifFalse));
      done.set(at, result);
    }
    return result;
  };
  return visit(guard);
}

/** Puts a guard in the place of each atom for which `replace` gives one. */
export function substitute(guard: Guard, replace: (atom: Atom) => Guard | undefined): Guard {
  const replacements = new Map<Atom, Guard>();
  // Oldest first, so that terms made by `replace` keep the order of those they stand for.
  for (const atom of atomsOf(guard).toSorted((a, b) => b.rank - a.rank || a.index - b.index)) {
    const replacement = replace(atom);
    if (replacement !== undefined) replacements.set(atom, replacement);
  }
  if (replacements.size === 0) return guard;
  const done = new Map<Decision, Guard>();
  const visit = (at: Guard): Guard => {
    if (typeof at === "boolean") return at;
    let result = done.get(at);
    if (result === undefined) {
      const condition = replacements.get(at.atom) ?? decide(at.atom, true, false);
      done.set(at, (result = ifElse(condition, visit(at.ifTrue), visit(at.ifFalse))));
    }
    return result;
  };
  return visit(guard);
}

export function atomsOf(guard: Guard): Atom[] {
  return [...new Set(decisionsOf(guard).map(({ atom }) => atom))];
}

/** The same test of the state's own term, where the atom is about a payload's copy of it. */
export function originalOf(atom: Atom): Atom {
  const { copies } = atom.term;
  return (copies && atomsOf(tested(copies, atom.test))[0]) ?? atom;
}

export function isLargerThan(guard: Guard, size: number): boolean {
  return decisionsOf(guard, size + 1).length > size;
}

export function decisionsOf(guard: Guard, atMost = Infinity): Decision[] {
  if (typeof guard === "boolean") return [];
  const seen = new Set([guard]);
  for (const { ifTrue, ifFalse } of seen) {
    if (seen.size >= atMost) break;
    if (typeof ifTrue !== "boolean") seen.add(ifTrue);
    if (typeof ifFalse !== "boolean") seen.add(ifFalse);
  }
  return [...seen];
}

/** Equal for equal guards, for use in the keys of maps. */
export function guardKey(guard: Guard): number {
  return typeof guard === "boolean" ? Number(guard) : guard.id;
}

function lowerOf(atom: Atom, guard: Guard): Atom {
  return typeof guard === "boolean" || atom.rank <= guard.lowest.rank ? atom : guard.lowest;
}

/** True only if they have no term in common. */
function areApart(left: Decision, right: Decision): boolean {
  return left.lowest.rank > right.atom.rank || right.lowest.rank > left.atom.rank;
}

function pairKey(first: number, second: number): PairKey {
  return first < 2 ** 26 && second < 2 ** 26 ? first * 2 ** 26 + second : `${first} ${second}`;
}

function compareAtoms(left: Atom, right: Atom): number {
  return left.rank - right.rank || left.index - right.index;
}

function decide(atom: Atom, ifTrue: Guard, ifFalse: Guard): Guard {
  return ifTrue === ifFalse ? ifTrue : decision(atom, ifTrue, ifFalse);
}

function decision(atom: Atom, ifTrue: Guard, ifFalse: Guard): Decision {
  const hash = (Math.imul(guardKey(ifTrue), 0x9e3779b1) + guardKey(ifFalse)) & 0x3fffffff;
  const sameHash = atom.decisions.get(hash);
  for (let known = sameHash; known; known = known.sameHash) {
    if (known.ifTrue === ifTrue && known.ifFalse === ifFalse) return known;
  }
  const made: Decision = {
    id: ++serial,
    atom,
    ifTrue,
    ifFalse,
    lowest: lowerOf(lowerOf(atom, ifTrue), ifFalse),
    sameHash,
    negation: undefined,
    satisfiable: undefined,
    partner: 0,
    combined: false,
  };
  atom.decisions.set(hash, made);
  return made;
}

/** `decisive` is the operand that settles the result: `false` for `and`, `true` for `or`. */
function combineTrivially(left: Guard, right: Guard, decisive: boolean): Guard | undefined {
  if (typeof left === "boolean") return left === decisive ? left : right;
  if (typeof right === "boolean") return right === decisive ? right : left;
  if (left === right) return left;
  return left.negation === right ? decisive : undefined;
}

/** One `and` or `or`. */
class Combination {
  private steps = 0;
  private done: Map<PairKey, Guard> | undefined = undefined;

  constructor(private readonly decisive: boolean) {}

  of(left: Guard, right: Guard): Guard {
    const trivial = combineTrivially(left, right, this.decisive);
    if (trivial !== undefined || typeof left === "boolean" || typeof right === "boolean") {
      return trivial ?? false;
    }
    const partner = this.decisive ? right.id : -right.id;
    if (left.partner === partner) return left.combined;
    work++;
    if (++this.steps > GUARD_BUDGET) throw new GuardTooLarge();
    if (this.steps > STEPS_WITHOUT_TABLE) this.done ??= new Map();
    let result = this.done?.get(pairKey(left.id, right.id));
    if (result === undefined) {
      const order = compareAtoms(left.atom, right.atom);
      result = decide(
        order >= 0 ? left.atom : right.atom,
        this.of(order >= 0 ? left.ifTrue : left, order <= 0 ? right.ifTrue : right),
        this.of(order >= 0 ? left.ifFalse : left, order <= 0 ? right.ifFalse : right),
      );
      this.done?.set(pairKey(left.id, right.id), result);
    }
    left.partner = partner;
    return (left.combined = result);
  }
}

function satisfiableAfter(at: Decision, answers: readonly Answer[]): boolean {
  if (answers.length === 0 && isFree(at)) return satisfiable(at.ifTrue) || satisfiable(at.ifFalse);
  return branchesOf(at, answers).some(([next, given]) =>
    testsSameTerm(next, at) ? satisfiableAfter(next, given) : satisfiable(next),
  );
}

/** What follows the tests of `at`'s term, over every set of answers that one value can give. */
function exitsOf(at: Decision, answers: readonly Answer[] = []): Guard[] {
  if (answers.length === 0 && isFree(at)) return [at.ifTrue, at.ifFalse];
  return branchesOf(at, answers).flatMap(([next, given]) =>
    testsSameTerm(next, at) ? exitsOf(next, given) : [next],
  );
}

/** Whether it is the only test of its term here, and can go either way. */
function isFree(at: Decision): boolean {
  return !at.atom.term.counts && !testsSameTerm(at.ifTrue, at) && !testsSameTerm(at.ifFalse, at);
}

function branchesOf(at: Decision, answers: readonly Answer[]): [Guard, Answer[]][] {
  work++;
  const { term, test } = at.atom;
  const branches: [Guard, Answer[]][] = [];
  for (const passed of [true, false]) {
    const next = passed ? at.ifTrue : at.ifFalse;
    if (next === false) continue;
    const given = [...answers, { test, passed }];
    if ((answers.length === 0 && !term.counts) || canAnswer(term, given)) {
      branches.push([next, given]);
    }
  }
  return branches;
}

function testsSameTerm(next: Guard, at: Decision): next is Decision {
  return typeof next !== "boolean" && next.atom.term === at.atom.term;
}
