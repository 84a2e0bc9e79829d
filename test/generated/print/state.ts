import type { FieldPlan, FieldType, StatePlan } from "../plan";
import { block, object, pascal, quote, table, type Writer } from "./writer";

interface TypeFacts {
  readonly ts: string;
  readonly zod: string;
  readonly empty: string;
  readonly merge: string;
}

export const TYPES: Record<FieldType, TypeFacts> = {
  string: { ts: "string", zod: "z.string()", empty: '""', merge: "`${a} ${b}`" },
  number: { ts: "number", zod: "z.number()", empty: "0", merge: "a + (b ?? 0)" },
  flag: { ts: "boolean", zod: "z.boolean()", empty: "false", merge: "a || b" },
  list: { ts: "string[]", zod: "z.array(z.string())", empty: "[]", merge: "a.concat(b ?? [])" },
  record: {
    ts: "Record<string, number>",
    zod: "z.record(z.string(), z.number())",
    empty: "({})",
    merge: "({ ...a, ...b })",
  },
  messages: { ts: "BaseMessage[]", zod: "z.custom<BaseMessage[]>()", empty: "[]", merge: "" },
};

/** Declares a graph's state as `<Name>Schema`, with the types `<Name>State` and `<Name>Update`. */
export function declareState(writer: Writer, state: StatePlan): string {
  const name = pascal(state.name);
  const own = state.fields.filter(({ origin }) => origin === "state");
  const members = own.map((field) => member(writer, state, field));
  const schema = declareSchema(writer, state, `${name}Schema`, members, own);
  const elsewhere = state.fields.filter(({ origin }) => origin !== "state");
  const extra = elsewhere.map((field) => `${field.name}?: ${TYPES[field.type].ts}`);
  const hasUpdateType = state.style === "annotation" || state.style === "state-schema";
  const update = hasUpdateType ? `typeof ${schema}.Update` : `Partial<${name}State>`;
  const file = `${state.name}/state`;
  writer.declare(file, `type ${name}State = ${stateType(state, schema, own)};`);
  writer.declare(
    file,
    `type ${name}Update = ${update}${extra.length > 0 ? ` & ${object(extra)}` : ""};`,
  );
  return schema;
}

/** Declares an input or output schema. Keys that the state has are plain here, or borrowed. */
export function declarePart(
  writer: Writer,
  state: StatePlan,
  name: string,
  keys: readonly string[],
): string {
  const fields = state.fields.filter((field) => keys.includes(field.name));
  const members = fields.map((field) => {
    // An explicit Zod input schema is enforced, and a parent or a payload may lack the key.
    const declared =
      field.origin === "state" && field.initial === "default" ? "none" : field.initial;
    const initial = state.style.startsWith("zod") ? "optional" : declared;
    // A channel factory that is used twice gives two channels, which clash.
    const canBorrow =
      state.style === "annotation" && field.origin === "state" && field.channel !== "ephemeral";
    return writer.spell("state", `${name} ${field.name}`, [
      () => member(writer, state, { ...field, channel: "last", initial }),
      canBorrow && (() => `${field.name}: ${pascal(state.name)}Schema.spec.${field.name}`),
    ]);
  });
  return writer.declare(`${state.name}/state`, `const ${name} = ${wrap(state, members)};`);
}

export function stateType(state: StatePlan, schema: string, fields: readonly FieldPlan[]): string {
  if (state.style.startsWith("zod")) return `z.infer<typeof ${schema}>`;
  if (state.style !== "channels") return `typeof ${schema}.State`;
  return block(fields.map((field) => `${field.name}: ${TYPES[field.type].ts};`));
}

function declareSchema(
  writer: Writer,
  state: StatePlan,
  name: string,
  members: readonly string[],
  fields: readonly FieldPlan[],
): string {
  const declare = (text: string) => writer.declare(`${state.name}/state`, text);
  const half = Math.ceil(fields.length / 2);
  const [first, rest] = [members.slice(0, half), members.slice(half)];
  const base = () => declare(`const ${name}Base = ${wrap(state, first)};`);
  const isZod = state.style.startsWith("zod");
  const inner = isZod ? ".shape" : { annotation: ".spec", channels: "" }[state.style as string];
  const value = writer.spell("state", name, [
    () => wrap(state, members),
    () => wrap(state, members),
    () => wrap(state, [`...${base()}${inner ?? ".fields"}`, ...rest]),
    () => wrap(state, [`...${declare(`const ${name}Fields = ${table(first)};`)}`, ...rest]),
    () => `${declare(`function make${name}() ${block([`return ${wrap(state, members)};`])}`)}()`,
    isZod && (() => `${base()}.extend(${table(rest)})`),
    isZod && (() => `${base()}.merge(${wrap(state, rest)})`),
  ]);
  return declare(`const ${name} = ${value};`);
}

function wrap({ style }: StatePlan, members: readonly string[]): string {
  if (style === "channels") return table(members);
  const maker = { annotation: "Annotation.Root", "state-schema": "new StateSchema" };
  return `${maker[style as keyof typeof maker] ?? "z.object"}(${table(members)})`;
}

function member(writer: Writer, state: StatePlan, field: FieldPlan): string {
  if (field.type === "messages") return MESSAGES_MEMBERS[state.style];
  const spellings = DEFINITIONS[state.style](writer, field);
  const definition = writer.pick("state", `${state.name} ${field.name}`, spellings);
  const helper = `${state.name}${pascal(`${field.name} ${field.channel} ${field.initial}`)}`;
  const declare = (text: string) => writer.declare(`${state.name}/state`, text);
  return writer.spell("state", `${helper} member`, [
    ...Array.from({ length: 6 }, () => () => `${field.name}: ${definition}`),
    () => `${quote(field.name)}: ${definition}`,
    () => `${field.name}: ${declare(`const ${helper}Field = () => (${definition});`)}()`,
  ]);
}

const MESSAGES_MEMBERS = {
  annotation: "...MessagesAnnotation.spec",
  channels: "messages: { reducer: messagesStateReducer, default: () => [] }",
  zod3: "...MessagesZodState.shape",
  zod4: "messages: z.custom<BaseMessage[]>().register(registry, MessagesZodMeta)",
  "state-schema": "messages: MessagesValue",
};

/** For each style, the ways to spell a field. */
const DEFINITIONS: Record<StatePlan["style"], (writer: Writer, field: FieldPlan) => string[]> = {
  annotation(writer, field) {
    const { ts, empty } = TYPES[field.type];
    const isNew = writer.plan.version === "1.7.5";
    switch (field.channel) {
      case "last":
        if (field.initial === "default" && isNew) return [`new LastValue<${ts}>(() => ${empty})`];
        return [`Annotation<${ts}>`, `Annotation<${ts}>()`];
      case "ephemeral":
        return [`new EphemeralValue<${ts}>()`, `() => new EphemeralValue<${ts}>(true)`];
      case "unguarded-ephemeral":
        return [`new EphemeralValue<${ts}>(false)`];
      case "untracked":
        return ["", "{ guard: true }"].map((it) => `new UntrackedValueChannel<${ts}>(${it})`);
      case "unguarded-untracked":
        return [`new UntrackedValueChannel<${ts}>({ guard: false })`];
      case "any":
        return [`new AnyValue<${ts}>()`];
      case "topic":
        return ["new Topic<string>()", "new Topic<string>({ accumulate: true })"];
      default:
        return reducerOptions(writer, field).map((options) => `Annotation<${ts}>(${options})`);
    }
  },
  channels(writer, field) {
    if (field.channel !== "last") return reducerOptions(writer, field);
    const ignored = `{ value: null as never, default: () => ${TYPES[field.type].empty} }`;
    return field.initial === "default" ? [ignored] : ["null"];
  },
  zod3(writer, field) {
    if (field.channel === "last") return [zodOf(field)];
    const plugin = `${zodOf(field)}.langgraph.reducer(${reducerOf(writer, field)})`;
    return withReducer(field, [...Array(3).fill(withLangGraph(writer, field)), plugin]);
  },
  zod4(writer, field) {
    if (field.channel === "last") return [zodOf(field)];
    return withReducer(field, [registered(writer, field), withLangGraph(writer, field)]);
  },
  "state-schema"(writer, field) {
    const schema = zodOf(field);
    switch (field.channel) {
      case "last":
        return [schema];
      case "lost-reducer":
        return [registered(writer, field)];
      case "untracked":
        return [`new UntrackedValue(${schema})`, `new UntrackedValue(${schema}, { guard: true })`];
      case "unguarded-untracked":
        return [`new UntrackedValue(${schema}, { guard: false })`];
      case "delta":
        return [`new DeltaValue(${schema}, { reducer: (all, writes) => all.concat(...writes) })`];
      default:
        return [`new ReducedValue(${schema}, { reducer: ${reducerOf(writer, field)} })`];
    }
  },
};

function reducerOf(writer: Writer, field: FieldPlan): string {
  const { ts, merge } = TYPES[field.type];
  const isNewest = field.channel === "newest";
  const arrow = `(${isNewest ? "_" : "a"}: ${ts}, b: ${ts}) => ${isNewest ? "b" : merge}`;
  const name = `${isNewest ? "newest" : "merge"}${pascal(field.type)}`;
  return writer.spell("state", `${field.name} reducer`, [
    () => arrow,
    () => writer.share(`const ${name} = ${arrow};`),
  ]);
}

function defaultOption(field: FieldPlan): string[] {
  return field.initial === "default" ? [`default: () => ${TYPES[field.type].empty}`] : [];
}

function reducerOptions(writer: Writer, field: FieldPlan): string[] {
  return ["reducer", "reducer", "value"].map((key) =>
    object([`${key}: ${reducerOf(writer, field)}`, ...defaultOption(field)]),
  );
}

function zodOf({ type, initial }: FieldPlan): string {
  const { zod, empty } = TYPES[type];
  return zod + { none: "", optional: ".optional()", default: `.default(() => ${empty})` }[initial];
}

function zodMeta(writer: Writer, field: FieldPlan): string {
  return object([`reducer: { fn: ${reducerOf(writer, field)} }`, ...defaultOption(field)]);
}

function registered(writer: Writer, field: FieldPlan): string {
  return `${TYPES[field.type].zod}.register(registry, ${zodMeta(writer, field)})`;
}

function withLangGraph(writer: Writer, field: FieldPlan): string {
  return `withLangGraph(${TYPES[field.type].zod}, ${zodMeta(writer, field)})`;
}

function withReducer(field: FieldPlan, attached: readonly string[]): string[] {
  if (field.channel !== "lost-reducer") return [...attached];
  return attached.flatMap((schema) => [`${schema}.describe("so far")`, `${schema}.optional()`]);
}
