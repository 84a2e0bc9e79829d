import { describe, test } from "vitest";
import { expectSameChannels } from "./compare";

/** Each row is an expression, or the statements before it and the expression. */
function rows(title, toBuilder, table) {
  describe(title, () => {
    const cases = table
      .map((row) => [row].flat())
      .map((parts) => [parts.at(-1), parts.at(-1), parts.at(-2)]);
    test.each(cases)("%s", (_, code, setup) =>
      expectSameChannels({ code: toBuilder(code), setup }),
    );
  });
}

const SUM = "{ reducer: add, default: () => 7 }";
const ZOD_SUM = "{ reducer: { fn: add }, default: () => 7 }";
const OTHER = `const Other = Annotation.Root({ x: Annotation(${SUM}) });`;

const ANNOTATION_FIELDS = [
  "x: Annotation<number>",
  "x: Annotation<number>()",
  "x: Annotation(null)",
  "x: Annotation({})",
  "x: Annotation({ reducer: add })",
  `x: Annotation(${SUM})`,
  "x: Annotation({ reducer: add, default: seven })",
  "x: Annotation({ value: add })",
  "x: Annotation({ value: add, default: () => 7 })",
  "x: Annotation({ reducer: add, value: null })",
  "x: Annotation({ default: () => 7 })",
  "x: Annotation({ reducer: null, default: () => 7 })",
  "x: Annotation({ value: null, default: () => 7 })",
  "x: Annotation({ reducer: add, default: () => undefined })",
  "x: Annotation(add)",
  "...MessagesAnnotation.spec",
  "x: MessagesAnnotation.spec.messages",
  "x: new LastValue()",
  "x: new LastValue(() => 7)",
  "x: new BinaryOperatorAggregate(add)",
  "x: new BinaryOperatorAggregate(add, () => 7)",
  "x: new DeltaChannel(addAll)",
  "x: new DeltaChannel(addAll, { initialValueFactory: () => 7 })",
  "x: new EphemeralValue()",
  "x: new EphemeralValue(false)",
  "x: () => new EphemeralValue(true)",
  "x: new AnyValue()",
  "x: new UntrackedValueChannel()",
  "x: new UntrackedValueChannel({ guard: false, initialValueFactory: () => 7 })",
  "x: new Topic()",
  "x: () => new Topic({ accumulate: true })",
  "x: new Topic({ unique: true })",
  "x: new LastValueAfterFinish()",
  'x: new NamedBarrierValue(new Set(["a"]))',
  'x: new NamedBarrierValueAfterFinish(new Set(["a"]))',
  "x: new DynamicBarrierValue()",
  ["const one = new EphemeralValue();", "x: one, y: one"],
  [OTHER, "...Other.spec"],
  [OTHER, "y: Other.spec.x"],
  [OTHER, "...Other.spec, x: Annotation()"],
  [OTHER, "x: Annotation(), ...Other.spec"],
  [OTHER, "...Other"],
  [OTHER, "...Other.State"],
  "x: { reducer: add }",
  "x: z.number()",
  "x: null",
  "x: new ReducedValue(z.number(), { reducer: add })",
  "x: new UntrackedValue()",
  "x: Annotation({ reducer: add, default: 7 })",
  "x: EphemeralValue",
  "...new StateSchema({ x: new UntrackedValue(), y: MessagesValue, z: z.number().default(7) }).getChannels()",
];

rows(
  "Annotation.Root",
  (field) => `new StateGraph(Annotation.Root({ id: Annotation, ${field} }))`,
  ANNOTATION_FIELDS,
);

rows("a bare spec", (fields) => `new StateGraph({ ${fields} })`, [
  "x: Annotation",
  `x: Annotation(), y: Annotation(${SUM})`,
  "x: new EphemeralValue()",
  "...MessagesAnnotation.spec",
]);

rows("legacy channels", (field) => `new StateGraph({ channels: { id: null, ${field} } })`, [
  "x: { reducer: add }",
  `x: ${SUM}`,
  "x: { value: add, default: () => 7 }",
  "x: null",
  "x: {}",
  "x: { default: () => 7 }",
  "x: { value: null, default: () => 7 }",
  "x: Annotation",
  "x: Annotation()",
  `x: Annotation(${SUM})`,
  "x: Annotation({ reducer: add })",
  "...MessagesAnnotation.spec",
  "x: new EphemeralValue()",
  "x: new AnyValue()",
  "x: new Topic()",
]);

const AFTER_ATTACHING = [".optional()", ".nullable()", ".default(7)", '.describe("n")', ".min(0)"];

rows("Zod 3 fields", (field) => `new StateGraph(z3.object({ ${field} }))`, [
  "x: z3.number()",
  "x: z3.number().optional()",
  "x: z3.number().default(7)",
  "x: z3.number().langgraph.reducer(add)",
  "x: z3.number().default(7).langgraph.reducer(add)",
  "x: withLangGraph(z3.number(), { reducer: { fn: add } })",
  `x: withLangGraph(z3.number(), ${ZOD_SUM})`,
  "x: withLangGraph(z3.number().default(7), { reducer: { fn: add } })",
  "x: withLangGraph(z3.number(), { default: () => 7 })",
  "x: withLangGraph(z3.number(), { reducer: add })",
  ...AFTER_ATTACHING.map((call) => `x: withLangGraph(z3.number(), ${ZOD_SUM})${call}`),
  "x: z3.number().langgraph.reducer(add).langgraph.metadata({})",
  ["const one = z3.number();", "x: one, y: one.langgraph.reducer(add)"],
  ["const one = z3.number();", `x: withLangGraph(one, ${ZOD_SUM}), y: one`],
  "...MessagesZodState.shape",
  "x: MessagesValue",
]);

rows("Zod 4 fields", (field) => `new StateGraph(z.object({ ${field} }))`, [
  "x: z.number()",
  "x: z.number().optional()",
  "x: z.number().default(7)",
  "x: z.number().default(() => 7)",
  "x: z.number().register(registry, { reducer: { fn: add } })",
  `x: z.number().register(registry, ${ZOD_SUM})`,
  "x: z.number().default(7).register(registry, { reducer: { fn: (_, next) => next } })",
  `x: withLangGraph(z.number(), ${ZOD_SUM})`,
  "x: withLangGraph(z.number(), { default: () => 7 })",
  [`const one = z.number(); registry.add(one, ${ZOD_SUM});`, "x: one"],
  "x: z.array(z.any()).register(registry, MessagesZodMeta)",
  "x: withLangGraph(z.array(z.any()), MessagesZodMeta)",
  ...[...AFTER_ATTACHING, '.meta({ title: "n" })'].map(
    (call) => `x: z.number().register(registry, ${ZOD_SUM})${call}`,
  ),
  `x: z.number().meta(${ZOD_SUM})`,
  `x: z.number().register(z.registry(), ${ZOD_SUM})`,
  ["const one = z.number();", `x: one, y: one.register(registry, ${ZOD_SUM})`],
  "x: z.number().register(registry, { reducer: add })",
  "x: z.number().langgraph.reducer(add)",
  `x: z.number().register(schemaMetaRegistry, ${ZOD_SUM})`,
  "x: new ReducedValue(z.number(), { reducer: add })",
]);

for (const zod of ["z3", "z"]) {
  const setup = `const Base = ${zod}.object({ x: withLangGraph(${zod}.number(), ${ZOD_SUM}), y: ${zod}.string() });`;
  const operations = [
    `Base.extend({ more: ${zod}.string() })`,
    `Base.extend({ x: ${zod}.number() })`,
    `Base.merge(${zod}.object({ more: ${zod}.string() }))`,
    `${zod}.object({ x: ${zod}.number() }).merge(Base)`,
    "Base.pick({ x: true })",
    "Base.omit({ y: true })",
    "Base.strict()",
    `${zod}.object({ ...Base.shape })`,
    `${zod}.object({ other: Base.shape.x })`,
    "Base.partial()",
    "Base.partial({ y: true })",
    "Base.required()",
    "Base.refine(() => true)",
  ];
  rows(
    `objects of ${zod}`,
    (state) => `new StateGraph(${state})`,
    operations.map((code) => [setup, code]),
  );
}

rows("other states", (state) => `new StateGraph(${state})`, [
  "MessagesAnnotation",
  "MessagesZodState",
  "MessagesZodState.extend({ x: z3.number() })",
  "MessagesZodState.extend({ x: z.number() })",
  `mini.object({ x: mini.number().register(registry, ${ZOD_SUM}), y: mini.string() })`,
]);

rows("StateSchema", (field) => `new StateGraph(new StateSchema({ ${field} }))`, [
  ...["z", "z3"].flatMap((zod) =>
    ["", ".optional()", ".nullable()", ".nullish()", ".default(7)"].map(
      (call) => `x: ${zod}.number()${call}`,
    ),
  ),
  "x: z.any()",
  "x: z.unknown()",
  "x: z.custom()",
  'x: z.number().default(7).describe("n")',
  "x: z.number().optional().default(7)",
  "x: z.number().catch(7)",
  'x: { "~standard": { version: 1, vendor: "own", validate: (value) => value ? { value } : { issues: [{}] } } }',
  "x: new ReducedValue(z.number(), { reducer: add })",
  "x: new ReducedValue(z.number().optional(), { reducer: add })",
  "x: new ReducedValue(z.number().default(7), { reducer: add, inputSchema: z.number() })",
  "x: MessagesValue",
  "x: new DeltaValue(z.number(), { reducer: addAll })",
  "x: new DeltaValue(z.number().default(7), { reducer: addAll })",
  "x: MessagesDeltaValue",
  "x: new UntrackedValue()",
  "x: new UntrackedValue(z.number().default(7))",
  "x: new UntrackedValue(z.number().optional())",
  "x: new UntrackedValue(z.number(), { guard: false })",
  "x: new UntrackedValue(undefined, { guard: false })",
  "...new StateSchema({ x: MessagesValue, y: z.number() }).fields",
  `x: z.number().register(registry, ${ZOD_SUM})`,
  `x: withLangGraph(z3.number(), ${ZOD_SUM})`,
  "...MessagesZodState.shape",
  "x: Annotation()",
  "x: new EphemeralValue()",
]);

const SCHEMAS = `
const S = Annotation.Root({ s: Annotation(${SUM}) });
const I = z.object({ i: z.string().optional() });
const O = new StateSchema({ o: MessagesValue });
const C = Annotation.Root({ c: Annotation });
const Z3 = z3.object({ d: z3.number().default(7) });`;

rows(
  "constructor forms",
  (code) => code,
  [
    "new StateGraph({ state: S })",
    "new StateGraph({ stateSchema: S })",
    "new StateGraph({ state: S, input: I, output: O })",
    "new StateGraph({ stateSchema: S, input: I, output: O })",
    "new StateGraph({ state: O, output: S })",
    "new StateGraph(S, { input: I, output: O, context: C })",
    "new StateGraph({ input: S, output: O })",
    "new StateGraph({ state: Z3, input: Z3 })",
    "new StateGraph(S, C)",
    "new StateGraph(S, I)",
    "new StateGraph({ state: S, context: C })",
    "new StateGraph({ state: S, inputSchema: I, outputSchema: O })",
    "new StateGraph({ channels: { x: null } }, { input: I, output: O })",
    "new StateGraph({ channels: { x: null }, input: I, output: O })",
    'new StateGraph(S).addNode("own", () => ({}), { input: O }).addEdge(START, "own")',
  ].map((code) => [SCHEMAS, code]),
);

const PAIRS = [
  [`Annotation(${SUM})`, "Annotation()"],
  ["new EphemeralValue()", "Annotation()"],
  ["new LastValue(() => 7)", "Annotation()"],
  ["one", "one"],
  [`Annotation(${SUM})`, "Annotation({ reducer: add })"],
  ["Annotation()", `Annotation(${SUM})`],
  [`Annotation(${SUM})`, "Annotation({ reducer: (left, right) => left + right })"],
  ["new EphemeralValue()", "new EphemeralValue()"],
  ["topic", "topic"],
].map((pair) => pair.map((field) => `Annotation.Root({ x: ${field} })`));

const UNTRACKED_PAIRS = [
  ["Untracked", "Untracked"],
  ["Untracked", "new StateSchema({ x: z.number() })"],
  ["Reduced", "Reduced"],
];

const SHARED = `
const one = new EphemeralValue();
const topic = () => new Topic();
const Untracked = new StateSchema({ x: new UntrackedValue() });
const Reduced = new StateSchema({ x: new ReducedValue(z.number(), { reducer: (left, right) => left + right }) });`;

rows(
  "one key in two schemas",
  (code) => code,
  [...PAIRS, ...UNTRACKED_PAIRS].flatMap(([first, later]) => [
    [SHARED, `new StateGraph({ state: ${first}, input: ${later} })`],
    [SHARED, `new StateGraph({ state: ${first}, output: ${later} })`],
    [
      SHARED,
      `new StateGraph(${first}).addNode("own", () => ({}), { input: ${later} }).addEdge(START, "own")`,
    ],
  ]),
);
