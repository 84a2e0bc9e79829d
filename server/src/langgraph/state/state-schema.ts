import type ts from "typescript";
import type { Interpreter } from "../../evaluate/interpreter";
import { Builtin, builtin, builtinClass } from "../../evaluate/natives";
import { copyOf } from "../../evaluate/objects";
import { anyShape, lazyShape } from "../../evaluate/shape";
import { shapeOfValue } from "../../evaluate/type-reader";
import {
  argument,
  type Call,
  Native,
  type ObjectValue,
  type Single,
  type Value,
} from "../../evaluate/values";
import { constantOption, option, writtenArgument } from "../arguments";
import { ChannelInstance, typeArgument } from "./channels";
import { ABSENT, type FieldSpec, initialOf, lastValue, MESSAGES_FIELD } from "./field-spec";
import { ZodSchema } from "./zod";

/** Packages whose schemas are plain Standard Schemas. */
const SCHEMA_PACKAGES = /^(valibot|arktype|effect|yup|@sinclair\/typebox|typebox)(\/|$)/;

const MISPLACED_OPTIONS =
  "has its options where `UntrackedValue` takes a schema, so its first write throws a `TypeError`";

/** `ReducedValue`, `DeltaValue`, `UntrackedValue` and the library's ready-made ones. */
export class SchemaField extends Native {
  constructor(readonly spec: FieldSpec) {
    super();
    this.shape = spec.shape;
  }
}

export class StateSchema extends Native {
  readonly fields: ObjectValue;

  constructor(run: Interpreter, fields: Value) {
    super();
    this.fields = copyOf(run, fields);
    this.shape = lazyShape(() => shapeOfValue(run, this.fields));
  }

  override member(key: string): Value | undefined {
    if (key === "fields") return this.fields;
    if (key === "getChannels") return builtin(({ run }) => this.channels(run));
    return key === "State" || key === "Update"
      ? Object.assign(new Builtin({}), { shape: this.shape })
      : undefined;
  }

  private channels(run: Interpreter): Value {
    const channels = copyOf(run, this.fields);
    const toChannel = (field: Single): Value => {
      const spec = stateSchemaField(field);
      return spec ? new ChannelInstance(spec) : field;
    };
    for (const [key, entries] of channels.properties) {
      channels.properties.set(
        key,
        entries.map((entry) => ({ ...entry, value: run.each(entry.value, toChannel) })),
      );
    }
    return channels;
  }
}

/** What `StateSchema` makes of a field; nothing for a value that it refuses or that is not known. */
export function stateSchemaField(field: Single, place?: ts.Node): FieldSpec | undefined {
  if (field instanceof SchemaField) return field.spec;
  if (field instanceof ZodSchema) {
    const { reducer, attached } = field.meta ?? {};
    const { origin, lost } = field.parts;
    const at = attached ?? origin ?? place;
    const ignored =
      reducer && at ? { cause: "state-schema" as const, at, attached, reducer } : lost;
    return { ...valueSchema(field), definition: origin, lost: ignored, flaw: field.parts.flaw };
  }
  const isStandard =
    field.kind === "object"
      ? field.properties.has("~standard")
      : field.kind === "unknown" && SCHEMA_PACKAGES.test(field.cause.specifier ?? "");
  return isStandard ? lastValue() : undefined;
}

export function valueSchema(schema: Single | undefined): FieldSpec {
  if (!(schema instanceof ZodSchema)) return lastValue();
  const { shape, default: given, acceptsUndefined } = schema.parts;
  return {
    ...lastValue(shape, acceptsUndefined ? { kind: "undefined" } : ABSENT),
    ...(given && initialOf(given)),
  };
}

export function stateSchemaExport(name: string): Value | undefined {
  switch (name) {
    case "StateSchema":
      return builtinClass((call) => new StateSchema(call.run, argument(call, 0)));
    case "ReducedValue":
      return fieldClass((call, base) => ({
        ...base,
        ...reduced(call),
        channel: { class: "BinaryOperatorAggregate" },
      }));
    case "DeltaValue":
      return fieldClass((call, base) => ({
        ...base,
        ...reduced(call),
        channel: { class: "DeltaChannel" },
        initial: base.initial.kind === "default" ? base.initial : MESSAGES_FIELD.initial,
      }));
    case "UntrackedValue":
      return fieldClass((call, base) => ({
        ...base,
        channel: {
          class: "UntrackedValue",
          guard: constantOption(call.run, writtenArgument(call, 1), "guard") !== false,
        },
        flaw: hasOptionsFirst(call) ? MISPLACED_OPTIONS : undefined,
      }));
    case "MessagesValue":
      return new SchemaField(MESSAGES_FIELD);
    case "MessagesDeltaValue":
      return new SchemaField({ ...MESSAGES_FIELD, channel: { class: "DeltaChannel" } });
    default:
      return undefined;
  }
}

function hasOptionsFirst(call: Call): boolean {
  const first = call.run.single(argument(call, 0));
  return first?.kind === "object" && first.properties.has("guard");
}

function reduced(call: Call): Pick<FieldSpec, "reducer"> {
  return { reducer: option(call.run, writtenArgument(call, 1), "reducer") };
}

function fieldClass(build: (call: Call, base: FieldSpec) => FieldSpec): Value {
  return builtinClass((call) => {
    const base = valueSchema(call.run.single(argument(call, 0)));
    const shape = call.args.length > 0 ? base.shape : (typeArgument(call) ?? anyShape);
    return new SchemaField(build(call, { ...base, shape, definition: call.node }));
  });
}
