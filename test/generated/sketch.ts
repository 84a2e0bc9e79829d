import fc from "fast-check";
import type { Condition } from "./plan";

/**
 * The random choices behind a program. Any sketch gives a valid plan, and nodes keep their slots
 * when others are dropped, so that fast-check can shrink each part by itself.
 */
export type Sketch = Drawn<typeof sketches>;
export type GraphSketch = Drawn<ReturnType<typeof graph>>;
export type NodeSketch = Drawn<ReturnType<typeof node>>;
export type LinkSketch = Drawn<typeof link>;
export type WriteSketch = Drawn<typeof write>;
export type FieldSketch = Drawn<typeof field>;
export type ToolSketch = Drawn<typeof tool>;

type Drawn<A> = A extends fc.Arbitrary<infer T> ? T : never;

export const SPELLING_FAMILIES = [
  "state",
  "builder",
  "names",
  "function",
  "branching",
  "update",
  "targets",
  "files",
  "imports",
] as const;

const slot = fc.nat(59);
const mask = fc.nat(255);

const simpleCondition = weighted<Condition>(
  [{ kind: "decide", label: "" }, 12],
  [{ kind: "equals", field: "mode", value: "fast" }, 3],
  [{ kind: "equals", field: "mode", value: "deep" }, 2],
  [{ kind: "equals", field: "route", value: "left" }, 3],
  [{ kind: "equals", field: "route", value: "right" }, 2],
  [{ kind: "urgent" }, 3],
  [{ kind: "high-score" }, 1],
  [{ kind: "low-score" }, 1],
  [{ kind: "no-items" }, 0.5],
  [{ kind: "many-items" }, 0.5],
);

const condition: fc.Arbitrary<Condition> = fc.oneof(
  { withCrossShrink: true },
  { weight: 7, arbitrary: simpleCondition },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant("not"), operand: simpleCondition }) },
  {
    weight: 1,
    arbitrary: fc.record({
      kind: fc.constantFrom("and", "or"),
      left: simpleCondition,
      right: simpleCondition,
    }),
  },
);

/** The tests of an `if` chain. Tests of one field can be spelled as a `switch` or a table. */
const conditions = fc.oneof(
  { withCrossShrink: true },
  { weight: 5, arbitrary: fc.array(condition, { minLength: 1, maxLength: 2 }) },
  {
    weight: 1,
    arbitrary: fc.constantFrom<Condition[]>(
      ["fast", "deep"].map((value) => ({ kind: "equals", field: "mode", value })),
      ["left", "right"].map((value) => ({ kind: "equals", field: "route", value })),
    ),
  },
);

const field = fc.record({
  channel: weighted(
    ["last", 14],
    ["merging", 4],
    ["newest", 1],
    ["lost-reducer", 1],
    ["delta", 1],
    ["ephemeral", 2],
    ["unguarded-ephemeral", 0.5],
    ["untracked", 2],
    ["unguarded-untracked", 0.5],
    ["any", 0.5],
    ["topic", 0.5],
  ),
  initial: weighted(["none", 3], ["default", 2], ["optional", 1]),
  origin: weighted(["state", 8], ["node-input", 2], ["output", 1], ["input", 1]),
});

const write = fc.record({
  field: slot,
  value: weighted(["plain", 12], ["overwrite", 3], ["undefined", 1]),
  when: sometimes(0.15, condition),
});

const writes = fc.array(write, { maxLength: 3 });

const result = fc.record({
  writes,
  route: sometimes(0.15, weighted(["left", 3], ["right", 3], ["opaque", 1])),
  spread: sometimes(0.08, weighted(["whole", 3], ["rest", 1])),
  alsoWrites: sometimes(0.04, writes),
  toParent: sometimes(0.05, fc.constant(true)),
});

const tool = fc.record({ writes, orWrites: sometimes(0.3, writes) });
const tools = fc.array(tool, { minLength: 1, maxLength: 2 });

/** One way into a node. */
const link = fc.record({
  kind: weighted(["edge", 9], ["router", 7], ["goto", 3], ["join", 2]),
  from: slot,
  alsoFrom: fc.array(slot, { minLength: 1, maxLength: 2 }),
  /** The arms of the router or body in which it is taken. */
  arms: weighted([1, 4], [2, 4], [4, 1], [3, 1], [5, 1], [7, 1]),
  when: sometimes(0.12, condition),
  send: sometimes(
    0.27,
    fc.record({
      count: weighted(["one", 3], ["two", 1], ["each", 2], ["each-item", 2]),
      payload: weighted(["topic", 4], ["fast", 1], ["state", 1], ["spread", 2]),
    }),
  ),
});

const call = weighted(["node", 4], ["whole", 1], ["part", 1]);

function node(childShare: number) {
  return fc.record({
    link,
    secondLink: sometimes(0.3, link),
    /** A conditional way back from this node to an earlier one. */
    loop: sometimes(0.1, fc.record({ kind: weighted(["router", 2], ["goto", 1]), to: slot })),
    routerTests: conditions,
    result,
    branches: sometimes(0.25, fc.tuple(conditions, result, result)),
    onFailure: sometimes(0.07, result),
    handler: sometimes(0.04, writes),
    subgraph: sometimes(childShare, fc.record({ index: slot, call })),
    agent: sometimes(childShare / 6, call),
    tools: sometimes(0.03, tools),
    defer: sometimes(0.1, fc.constant(true)),
    input: sometimes(0.08, mask),
  });
}

function graph(slots: number, childShare: number) {
  return fc.record({
    first: node(childShare),
    others: fc.tuple(...Array.from({ length: slots - 1 }, () => sometimes(0.6, node(childShare)))),
    entryTests: conditions,
    input: sometimes(0.2, mask),
    output: sometimes(0.25, mask),
  });
}

/** Which of the root's fields a child leaves out, and which it declares without their channel. */
const sharing = fc.record({ omits: fc.tuple(mask, mask).map(([a, b]) => a & b), plain: mask });

export const sketches = fc.record({
  version: weighted(["1.7.5", 18], ["0.4.10", 1], ["0.2.74", 1]),
  style: weighted(
    ["annotation", 6],
    ["state-schema", 4],
    ["zod4", 3],
    ["zod3", 2],
    ["channels", 2],
  ),
  fields: fc.array(field, { minLength: 2, maxLength: 6 }),
  root: graph(8, 0.25),
  subgraphs: sometimes(
    0.45,
    fc.array(fc.record({ graph: graph(3, 0.15), sharing }), { minLength: 1, maxLength: 2 }),
  ),
  agent: sometimes(0.5, fc.record({ tools, sharing })),
  evidence: weighted(["invoke", 6], ["schema", 2], ["read", 1]),
  checkpointed: sometimes(0.08, fc.constant(true)),
  spelling: fc.record({
    seed: fc.noShrink(fc.nat()),
    families: fc.tuple(...SPELLING_FAMILIES.map((family) => sometimes(0.65, fc.constant(family)))),
  }),
  twists: fc.record({
    optionalEdges: sometimes(
      0.15,
      fc.array(fc.record({ from: slot, to: slot, when: fc.boolean() }), {
        minLength: 1,
        maxLength: 3,
      }),
    ),
    testsOption: sometimes(0.2, fc.constant(true)),
    handsOff: sometimes(0.5, fc.constant(true)),
    routeKeepsNewest: sometimes(0.15, fc.constant(true)),
  }),
});

/** Shrinks to nothing. */
function sometimes<T>(share: number, arbitrary: fc.Arbitrary<T>): fc.Arbitrary<T | undefined> {
  const weight = Math.round(share * 1000);
  return fc.oneof(
    { withCrossShrink: true },
    { weight: 1000 - weight, arbitrary: fc.constant(undefined) },
    { weight, arbitrary },
  );
}

/** Shrinks to the first. */
function weighted<const T>(...options: (readonly [T, number])[]): fc.Arbitrary<T> {
  return fc.oneof(
    { withCrossShrink: true },
    ...options.map(([value, weight]) => ({ weight: weight * 2, arbitrary: fc.constant(value) })),
  );
}
