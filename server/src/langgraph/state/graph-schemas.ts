import type { Interpreter } from "../../evaluate/interpreter";
import { spanOf } from "../../evaluate/syntax";
import { type Call, UNDEFINED } from "../../evaluate/values";
import type { Field } from "../../model/field";
import type { Fault } from "../../model/graph";
import { supports } from "../../model/version";
import { libraryValue, option, type Written, writtenArgument } from "../arguments";
import { AnnotationRoot, typeArgument } from "./channels";
import { defaultText, type FieldSpec } from "./field-spec";
import {
  isSchemaObject,
  readLegacyChannels,
  readSchema,
  type SchemaContext,
  type SchemaSpec,
} from "./read-schema";

export interface GraphSchemas {
  readonly state: SchemaSpec;
  readonly input?: SchemaSpec | undefined;
  readonly output?: SchemaSpec | undefined;
}

export interface MergedField {
  readonly spec: FieldSpec;
  readonly origin: Field["origin"];
  /** Its declarations in later schemas, which the library does not keep. */
  readonly later: FieldSpec[];
}

/** The schemas in the arguments of `new StateGraph`, in any of its forms. */
export function readConstructor(context: SchemaContext, call: Call): GraphSchemas {
  const { run, version } = context;
  const [first, second] = [writtenArgument(call, 0), writtenArgument(call, 1)];
  const isPlainObject = ({ value }: Written): boolean => {
    const single = run.single(value);
    return single !== undefined && libraryValue(run, single).kind === "object";
  };
  const schemaAt = (holder: Written, key: string): Written | undefined => {
    const given = isPlainObject(holder) ? option(run, holder, key) : undefined;
    const value = given && run.single(given.value);
    return given &&
      (!value || isSchemaObject(value) || value.kind === "unknown" || value.kind === "object")
      ? given
      : undefined;
  };
  const channels = schemaAt(first, "channels");
  if (channels && !schemaAt(first, "input"))
    return { state: readLegacyChannels(context, channels, typeArgument(call)) };
  const isNew = supports(version, "stateOption");
  const named = schemaAt(first, "state");
  const isIgnored = named && !isNew && run.single(named.value) instanceof AnnotationRoot;
  const [input, output] = ["input", "output"].map(
    (key) => schemaAt(first, key) ?? (isNew ? schemaAt(second, key) : undefined),
  );
  const state =
    (isIgnored ? undefined : named) ??
    schemaAt(first, "stateSchema") ??
    (isPlainObject(first) ? schemaAt(first, "input") : undefined) ??
    named ??
    first;
  const schemas = {
    state: readSchema(context, state),
    input: input && readSchema(context, input),
    output: output && readSchema(context, output),
  };
  const flaw =
    isIgnored && state === named
      ? "Before 1.1.2 the `state` option takes only a Zod object"
      : flawOfBareSpec(run, state, schemas.state);
  if (flaw) {
    const message = `${flaw}, so the constructor throws: Invalid StateGraph input.`;
    schemas.state.faults.push({ kind: "bad-schema", message, span: spanOf(state.node) });
  }
  return schemas;
}

/** `Annotation.Root` lets a key that is no channel pass, and the constructor does not. */
function flawOfBareSpec(
  run: Interpreter,
  given: Written,
  { dead }: SchemaSpec,
): string | undefined {
  const spec = run.single(given.value);
  if (spec?.kind !== "object" || spec.open.length > 0) return undefined;
  // What is `undefined` here may be set by code that was not followed.
  const keys = [...dead.keys()].filter((key) =>
    spec.properties.get(key)?.every(({ value }) => run.single(value) !== UNDEFINED),
  );
  return keys[0] && `The state is a plain object whose \`${keys[0]}\` is no channel`;
}

/** The graph's channels: the first declaration of a key is kept, and a later one may clash with it. */
export function mergeSchemas(
  context: SchemaContext,
  schemas: readonly [SchemaSpec, Field["origin"]][],
): { fields: Map<string, MergedField>; faults: Fault[] } {
  const fields = new Map<string, MergedField>();
  const faults: Fault[] = [];
  const added = new Set<object>();
  for (const [schema, origin] of schemas) {
    if (added.has(schema.identity ?? schema)) continue;
    added.add(schema.identity ?? schema);
    for (const [name, spec] of schema.fields) {
      const kept = fields.get(name);
      if (!kept) fields.set(name, { spec, origin, later: [] });
      else kept.later.push(spec);
      if (kept && clashes(context, kept.spec, spec))
        faults.push(clash(name, kept.spec, spec, schema));
    }
  }
  const [state, input] = ["state", "input"].map(
    (wanted) => schemas.find(([, origin]) => origin === wanted)?.[0],
  );
  const parser = input && input.style !== "annotation" ? input : state;
  // The state stands in for a missing input with every field optional, where Zod 3 fills in nothing.
  if (parser && (parser === input || parser.style === "zod4"))
    fillFromInput(fields, parser, input ?? parser);
  return { fields, faults: [...faults, ...(parser?.parsingFaults?.() ?? [])] };
}

/** The defaults of the Zod object that parses the input go into every run. */
function fillFromInput(
  fields: Map<string, MergedField>,
  parser: SchemaSpec,
  input: SchemaSpec,
): void {
  for (const [name, { inputDefault }] of parser.fields) {
    const field = fields.get(name);
    if (!field || !inputDefault || !input.fields.has(name)) continue;
    const initial = { kind: "default" as const, text: defaultText(inputDefault), refills: true };
    const spec = { ...field.spec, initial, defaultValue: inputDefault.value };
    fields.set(name, { ...field, spec });
  }
}

function clashes({ run, version }: SchemaContext, kept: FieldSpec, later: FieldSpec): boolean {
  const classes = [kept.channel.class, later.channel.class];
  if (later.channel.class === "LastValue" || classes.includes("unknown")) return false;
  if (later.instance && later.instance === kept.instance) return false;
  if (classes[0] !== classes[1] || !kept.reducer || !later.reducer) return true;
  const [first, second] = [kept.reducer, later.reducer].map(({ value }) => run.single(value));
  if (!first || !second || first.kind === "unknown" || second.kind === "unknown") return false;
  return first !== second || !supports(version, "sharedReducerFunction");
}

function clash(field: string, kept: FieldSpec, later: FieldSpec, schema: SchemaSpec): Fault {
  const difference =
    kept.reducer && later.reducer ? "a different reducer function" : "a different channel";
  const isSameKey =
    later.declaration?.key.start === kept.declaration?.key.start &&
    later.declaration?.key.file === kept.declaration?.key.file;
  return {
    kind: "channel-clash",
    message: `\`${field}\` is declared twice in this graph, with ${isSameKey ? "a new channel each time" : difference}, so building it throws: Channel "${field}" already exists with a different type.`,
    span: (isSameKey ? undefined : later.declaration?.key) ?? spanOf(schema.node),
    earlier: kept.declaration?.key,
    field,
  };
}
