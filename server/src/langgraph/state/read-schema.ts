import type ts from "typescript";
import { callValue } from "../../evaluate/calls";
import type { Interpreter } from "../../evaluate/interpreter";
import { anyShape, type LazyShape, lazyShape, memberShape } from "../../evaluate/shape";
import { spanOf } from "../../evaluate/syntax";
import type { Entry, ObjectValue, Single } from "../../evaluate/values";
import type { Declaration, StateStyle } from "../../model/field";
import type { Fault } from "../../model/graph";
import type { Gap } from "../../model/task";
import type { LibraryVersion } from "../../model/version";
import { causeOf, gapOf, libraryValue, option, type Written } from "../arguments";
import {
  AnnotationFunction,
  AnnotationRoot,
  ChannelInstance,
  channelFromOptions,
} from "./channels";
import {
  ABSENT,
  BROKEN_REDUCER,
  fieldFault,
  type FieldSpec,
  flawed,
  lastValue,
  type LostSource,
  withoutOldDefault,
  withoutUndefinedStart,
} from "./field-spec";
import { SchemaField, StateSchema, stateSchemaField } from "./state-schema";
import { ZodSchema } from "./zod";
import { parsingFaults, zodField } from "./zod-fields";

/** The fields that one schema declares. */
export interface SchemaSpec {
  readonly node: ts.Node;
  readonly style: StateStyle | undefined;
  readonly fields: Map<string, FieldSpec>;
  /** Keys for which the library makes no channel. */
  readonly dead: Map<string, Pick<FieldSpec, "declaration" | "lost">>;
  readonly gaps: Gap[];
  readonly faults: Fault[];
  /** A schema that is given twice adds its channels once, unless it makes them anew each time. */
  readonly identity?: object | undefined;
  /** What throws only where the library parses a run's input with it. */
  readonly parsingFaults?: () => Fault[];
}

export interface SchemaContext {
  readonly run: Interpreter;
  readonly version: LibraryVersion;
  /** Read by `createAgent`, which turns the schema into a `StateSchema`. */
  readonly forAgent?: boolean;
}

type FieldReader = (value: Single, entry: Entry, key: string) => FieldSpec | "dead" | undefined;

const REFUSED =
  'is not a schema, `ReducedValue` or `UntrackedValue`, so the graph\'s constructor throws "Invalid state field"';
const UNCONSTRUCTED = "is a class without `new`, so the graph's constructor throws a `TypeError`";

export function emptySchema(node: ts.Node, style?: StateStyle): SchemaSpec {
  return { node, style, fields: new Map(), dead: new Map(), gaps: [], faults: [] };
}

/** A schema that shows some fields of another, and adds no channel to a graph that has them. */
export function viewOf(schema: SchemaSpec, keys = [...schema.fields.keys()]): SchemaSpec {
  const view = emptySchema(schema.node, schema.style);
  for (const key of keys) view.fields.set(key, lastValue());
  return view;
}

export function isSchemaObject(value: Single | undefined): boolean {
  return (
    value instanceof AnnotationRoot || value instanceof StateSchema || value instanceof ZodSchema
  );
}

export function readSchema(context: SchemaContext, given: Written): SchemaSpec {
  const { run } = context;
  const { node } = given;
  const single = run.single(given.value);
  const schema = single && libraryValue(run, single);
  if (schema instanceof StateSchema) {
    return readFields(
      context,
      node,
      "state-schema",
      schema.fields,
      (value, entry) =>
        stateSchemaField(value, placeOf(entry) ?? node) ??
        (value.kind === "unknown" ? undefined : flawed(REFUSED)),
    );
  }
  if (schema instanceof ZodSchema && schema.parts.fields) {
    const { fields, major } = schema.parts;
    const read = readFields(context, node, major === 3 ? "zod3" : "zod4", fields, (value, entry) =>
      zodField(context, value, placeOf(entry) ?? node),
    );
    return { ...read, parsingFaults: () => parsingFaults(run, schema, node) };
  }
  const spec = schema instanceof AnnotationRoot ? schema.spec : schema;
  if (spec?.kind === "object") {
    return {
      ...readFields(context, node, "annotation", spec, (value) =>
        annotationField(context, value, node),
      ),
      identity: spec,
    };
  }
  const unread = emptySchema(node);
  unread.gaps.push(gapOf("fields", "the schema", causeOf(schema), node));
  return unread;
}

/** `{ channels: { … } }`. `declared` is the type argument of the constructor. */
export function readLegacyChannels(
  context: SchemaContext,
  channels: Written,
  declared: LazyShape = anyShape,
): SchemaSpec {
  const { run } = context;
  const object = run.single(channels.value);
  if (object?.kind !== "object") return readSchema(context, channels);
  return readFields(context, channels.node, "channels", object, (value, entry, key) => {
    const shape = lazyShape(() => memberShape(declared(), key));
    const node = entry.expression ?? channels.node;
    if (value instanceof ChannelInstance) return misreadInstance(value.spec, node);
    return value.kind === "unknown" ? undefined : channelFromOptions(run, { value, node }, shape);
  });
}

function readFields(
  context: SchemaContext,
  node: ts.Node,
  style: StateStyle,
  object: ObjectValue,
  read: FieldReader,
): SchemaSpec {
  const { run, forAgent } = context;
  const schema = emptySchema(node, style);
  for (const [key, entries] of object.properties) {
    const entry = entries.at(-1);
    if (!entry) continue;
    const possible = entries
      .flatMap(({ value }) => run.options(value))
      .map(({ value }) => libraryValue(run, value));
    const [value] = possible;
    const [spec, ...others] = possible.map((single) => read(single, entry, key));
    const place = entry.key ?? node;
    const declare = (definition?: ts.Node): Declaration | undefined =>
      declarationOf(entry, style, definition, forAgent);
    if (spec === "dead")
      schema.dead.set(key, {
        declaration: declare(),
        lost: value && deadReducer(run, value, entry),
      });
    else if (
      spec &&
      others.every(
        (other) => typeof other === "object" && other.channel.class === spec.channel.class,
      )
    ) {
      const lost = spec.lost ?? (spec.reducer ? undefined : replacedReducer(run, entry, key, read));
      const declaration = declare(spec.definition);
      schema.fields.set(key, { ...withoutUndefinedStart(spec), lost, declaration, key: entry.key });
      if (spec.flaw && others.length === 0) schema.faults.push(fieldFault(key, spec.flaw, place));
    } else {
      schema.fields.set(key, {
        ...lastValue(),
        channel: { class: "unknown" },
        declaration: declare(),
      });
      schema.gaps.push(gapOf("fields", "the channel", causeOf(value), entry.expression ?? place));
    }
  }
  for (const part of object.open)
    schema.gaps.push(gapOf("fields", "the schema", part.source.cause, part.node ?? node));
  return schema;
}

function placeOf({ expression, via }: Entry): ts.Node | undefined {
  return expression ?? via;
}

function declarationOf(
  { key, expression }: Entry,
  style: StateStyle,
  definition: ts.Node | undefined,
  agent: boolean | undefined,
): Declaration | undefined {
  if (!key) return undefined;
  const value = expression ?? key;
  return {
    style,
    key: spanOf(key),
    value: spanOf(value),
    definition: spanOf(definition ?? value),
    agent,
  };
}

function annotationField(
  context: SchemaContext,
  value: Single,
  node: ts.Node,
): ReturnType<FieldReader> {
  const { run, version } = context;
  if (value instanceof AnnotationFunction) return value.uncalled;
  if (value instanceof ChannelInstance) {
    const { spec } = value;
    return { ...withoutOldDefault(spec, version), instance: spec.instance ?? value };
  }
  if (value.kind === "class" || (value.kind === "native" && value.construct && !value.call))
    return flawed(UNCONSTRUCTED);
  if (value.kind !== "closure")
    return value.kind === "unknown" || (value.kind === "object" && value.base) ? undefined : "dead";
  const made = run.single(run.begin("build", () => callValue(value, { run, node, args: [] })));
  return made && made.kind !== "closure"
    ? annotationField(context, libraryValue(run, made), node)
    : undefined;
}

/** The legacy form takes an instance for options, and its `value` field for the reducer. */
function misreadInstance(spec: FieldSpec, at: ts.Node): FieldSpec {
  const { channel, reducer, initial, shape, definition } = spec;
  const hasValueField = reducer
    ? initial.kind === "default"
    : ["LastValue", "EphemeralValue", "AnyValue"].includes(channel.class);
  const lost = reducer && { cause: "legacy-instance" as const, at, attached: definition, reducer };
  const plain = { ...lastValue(shape, ABSENT), definition, lost };
  return hasValueField
    ? { ...plain, channel: { class: "BinaryOperatorAggregate" }, reducer: BROKEN_REDUCER }
    : plain;
}

function deadReducer(
  run: Interpreter,
  value: Single,
  { expression, key }: Entry,
): LostSource | undefined {
  const at = expression ?? key;
  if (!at) return undefined;
  const held =
    value instanceof SchemaField
      ? value.spec.reducer
      : value instanceof ZodSchema
        ? value.meta?.reducer
        : option(run, { value, node: at }, "reducer");
  return held && { cause: "not-a-channel", at, attached: at, reducer: held };
}

function replacedReducer(
  run: Interpreter,
  entry: Entry,
  key: string,
  read: FieldReader,
): LostSource | undefined {
  const { replaces } = entry;
  const value = replaces && run.single(replaces.value);
  const earlier = value && read(value, replaces, key);
  if (typeof earlier !== "object" || !earlier.reducer || !entry.key) return undefined;
  return {
    cause: "replaced",
    at: entry.key,
    attached: earlier.definition,
    reducer: earlier.reducer,
  };
}
