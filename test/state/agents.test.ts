import { test } from "vitest";
import { expectSameAgentChannels } from "./compare";

const ZOD_SUM = "{ reducer: { fn: add }, default: () => 7 }";
const REDUCED =
  "new ReducedValue(z.number().default(7), { reducer: (left, right) => Math.max(left, right) })";
const middleware = (options) => `middleware: [createMiddleware({ name: "own", ${options} })]`;

test.each([
  "",
  'version: "v1"',
  "stateSchema: z.object({ x: z.number().optional(), y: z.number().default(7) })",
  "stateSchema: z3.object({ x: z3.number().optional(), y: z3.number().default(7) })",
  `stateSchema: new StateSchema({ x: ${REDUCED}, y: z.number().default(7) })`,
  "stateSchema: new StateSchema({ x: new DeltaValue(z.number().default(7), { reducer: addAll }) })",
  `stateSchema: z.object({ x: z.number().optional().register(registry, ${ZOD_SUM}) })`,
  `stateSchema: z.object({ x: withLangGraph(z.number().optional(), ${ZOD_SUM}) })`,
  `stateSchema: z3.object({ x: withLangGraph(z3.number().optional(), ${ZOD_SUM}) })`,
  "stateSchema: Annotation.Root({ x: Annotation({ reducer: add }) })",
  "stateSchema: new StateSchema({ x: new UntrackedValue() })",
  "stateSchema: new StateSchema({ _x: new UntrackedValue(), _y: z.number().default(7) })",
  middleware(`stateSchema: new StateSchema({ x: ${REDUCED} })`),
  middleware("stateSchema: z.object({ x: z.number().default(7) })"),
  middleware("beforeModel: () => undefined"),
  `stateSchema: z.object({ x: z.number().optional() }), ${middleware(`stateSchema: new StateSchema({ x: ${REDUCED} })`)}`,
  "middleware: [todoListMiddleware()]",
  "responseFormat: z.object({ answer: z.string() })",
])("createAgent({ %s })", (options) =>
  expectSameAgentChannels({ code: `createAgent({ model, tools: [], ${options} })` }),
);

test.each([
  "",
  'version: "v2"',
  "preModelHook: () => ({})",
  "stateSchema: Annotation.Root({ ...MessagesAnnotation.spec, x: Annotation({ reducer: add, default: () => 7 }) })",
  `stateSchema: MessagesZodState.extend({ x: withLangGraph(z3.number(), ${ZOD_SUM}) })`,
])("createReactAgent({ %s })", (options) =>
  expectSameAgentChannels({ code: `createReactAgent({ llm: model, tools: [], ${options} })` }),
);
