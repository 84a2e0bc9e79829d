import fc from "fast-check";
import { expect, test } from "vitest";
import {
  allOf,
  and,
  anyOf,
  atomsOf,
  exists,
  type Guard,
  guardKey,
  GuardTooLarge,
  ifElse,
  implies,
  not,
  or,
  satisfiable,
  substitute,
  tested,
} from "../../server/src/model/guard";
import { type Literal, passes, type Term } from "../../server/src/model/term";
import { COUNT, PLAIN, tests, valuesOf } from "./values";

type World = ReadonlyMap<Term, Literal>;

/** A guard, beside a plain function that says the same. */
interface Formula {
  guard: Guard;
  holds: (world: World) => boolean;
}

const OTHER_COUNT: Term = { ...COUNT, text: "state.items.length" };
const TERMS = [PLAIN, COUNT, OTHER_COUNT];
const WORLDS = TERMS.reduce<World[]>(
  (worlds, term) =>
    worlds.flatMap((world) => valuesOf(term).map((value) => new Map(world).set(term, value))),
  [new Map()],
);
const RUNS = { seed: 1, numRuns: 300 };

const { formula } = fc.letrec<{ formula: Formula }>((tie) => ({
  formula: fc.oneof(
    { maxDepth: 3 },
    fc.tuple(fc.constantFrom(...TERMS), tests).map(([term, asked]): Formula => ({
      guard: tested(term, asked),
      holds: (world) => passes(world.get(term), asked),
    })),
    tie("formula").map((a): Formula => ({
      guard: not(a.guard),
      holds: (world) => !a.holds(world),
    })),
    fc.tuple(tie("formula"), tie("formula")).map(([a, b]): Formula => ({
      guard: and(a.guard, b.guard),
      holds: (world) => a.holds(world) && b.holds(world),
    })),
    fc.tuple(tie("formula"), tie("formula")).map(([a, b]): Formula => ({
      guard: or(a.guard, b.guard),
      holds: (world) => a.holds(world) || b.holds(world),
    })),
    fc.tuple(tie("formula"), tie("formula"), tie("formula")).map(([a, b, c]): Formula => ({
      guard: ifElse(a.guard, b.guard, c.guard),
      holds: (world) => (a.holds(world) ? b : c).holds(world),
    })),
  ),
}));

function valueIn(world: World, guard: Guard): boolean {
  if (typeof guard === "boolean") return guard;
  const passed = passes(world.get(guard.atom.term), guard.atom.test);
  return valueIn(world, passed ? guard.ifTrue : guard.ifFalse);
}

function expectMeaning(guard: Guard, holds: Formula["holds"]) {
  expect(WORLDS.find((world) => valueIn(world, guard) !== holds(world))).toBeUndefined();
}

function flags(count: number): Guard[] {
  return Array.from({ length: count }, () => tested({ scope: "task", text: "flag", fields: [] }));
}

test("a guard means what the formula that built it does", () => {
  fc.assert(
    fc.property(formula, ({ guard, holds }) => expectMeaning(guard, holds)),
    RUNS,
  );
});

test("`satisfiable` and `implies` agree with trying every value", () => {
  fc.assert(
    fc.property(formula, formula, (a, b) => {
      expect(satisfiable(and(a.guard, b.guard))).toBe(WORLDS.some((w) => a.holds(w) && b.holds(w)));
      expect(implies(a.guard, b.guard)).toBe(WORLDS.every((w) => !a.holds(w) || b.holds(w)));
    }),
    RUNS,
  );
});

test("`exists` holds where some value of the forgotten term does", () => {
  fc.assert(
    fc.property(formula, fc.constantFrom(...TERMS), ({ guard, holds }, forgotten) => {
      const result = exists(guard, (term) => term === forgotten);
      expect(atomsOf(result).map(({ term }) => term)).not.toContain(forgotten);
      expectMeaning(result, (world) =>
        valuesOf(forgotten).some((value) => holds(new Map(world).set(forgotten, value))),
      );
    }),
    RUNS,
  );
});

test("`substitute` can put one term in the place of another", () => {
  fc.assert(
    fc.property(formula, ({ guard, holds }) => {
      const result = substitute(guard, (atom) =>
        atom.term === COUNT ? tested(OTHER_COUNT, atom.test) : undefined,
      );
      expectMeaning(result, (world) => holds(new Map(world).set(COUNT, world.get(OTHER_COUNT))));
    }),
    RUNS,
  );
});

test("equal formulas are one object", () => {
  fc.assert(
    fc.property(formula, formula, formula, ({ guard: a }, { guard: b }, { guard: c }) => {
      expect(guardKey(and(a, or(b, c)))).toBe(guardKey(or(and(c, a), and(b, a))));
      expect(not(not(a)) === a).toBe(true);
      expect(or(a, not(a))).toBe(true);
    }),
    RUNS,
  );
});

test("sixty independent conditions stay small", () => {
  const conditions = flags(60);
  const odd = conditions.reduce((parity, next) => ifElse(next, not(parity), parity), false);
  expect(atomsOf(odd)).toHaveLength(60);
  expect(satisfiable(and(odd, allOf(conditions)))).toBe(false);
});

test("a guard that would be huge throws instead of hanging", () => {
  const [left, right] = [flags(40), flags(40)];
  expect(() => anyOf(left.map((flag, index) => and(flag, right[index]!)))).toThrow(GuardTooLarge);
});
