import type ts from "typescript";
import type { Interpreter } from "../../evaluate/interpreter";
import { itemsOf, listOf } from "../../evaluate/lists";
import { Builtin, builtin } from "../../evaluate/natives";
import { copyOf, objectOf, removeKey, spreadInto } from "../../evaluate/objects";
import {
  ANY,
  anyShape,
  itemShape,
  type LazyShape,
  lazyShape,
  literalsOf,
  memberShape,
  optionalShape,
  type Shape,
  unionOf,
} from "../../evaluate/shape";
import { shapeOfValue } from "../../evaluate/type-reader";
import {
  argument,
  type Call,
  Native,
  type ObjectValue,
  primitive,
  type Value,
} from "../../evaluate/values";
import { option, type Written, writtenArgument } from "../arguments";
import { typeArgument } from "./channels";
import {
  type LostSource,
  MESSAGES_REDUCER,
  MESSAGES_SHAPE,
  type ReducerSource,
} from "./field-spec";

export type ZodMajor = 3 | 4;

/** What LangGraph's registry holds for one schema instance. */
export interface ZodMeta {
  readonly reducer?: ReducerSource | undefined;
  /** Given as `{ reducer: fn }`, so the library finds no function. */
  readonly isBare?: boolean;
  readonly default?: Written | undefined;
  /** Nothing for the library's own schemas. */
  readonly attached?: ts.Node | undefined;
}

interface ZodParts {
  readonly major: ZodMajor;
  readonly shape: LazyShape;
  readonly origin: ts.Node | undefined;
  /** The shape of an object schema. */
  readonly fields?: ObjectValue | undefined;
  readonly acceptsUndefined?: boolean;
  readonly default?: Written | undefined;
  readonly lost?: LostSource | undefined;
}

export const ZOD_REGISTRY: Builtin = new Builtin({
  members: { add: attachByCall, extend: attachByCall },
});

export class ZodSchema extends Native {
  meta: ZodMeta | undefined;

  constructor(public parts: ZodParts) {
    super();
    this.shape = parts.shape;
  }

  override member(key: string, run: Interpreter): Value | undefined {
    const { fields, shape } = this.parts;
    if (key === "shape") return fields;
    if (key === "then") return undefined;
    if (key === "langgraph") return this.plugin();
    if (key !== "options" && key !== "enum") return builtin((call) => this.method(key, call));
    const names = literalsOf(shape())?.map((name) => [String(name), primitive(name)] as const);
    return (
      names &&
      (key === "enum"
        ? objectOf(run, Object.fromEntries(names))
        : listOf(
            run,
            names.map(([, name]) => name),
          ))
    );
  }

  /** Nearly every method makes a new instance, to which the registry knows no reducer. */
  copy(
    node: ts.Node,
    changes: Partial<ZodParts> = {},
    cause: LostSource["cause"] = "later-call",
  ): ZodSchema {
    const { reducer, attached } = this.meta ?? {};
    const lost = reducer ? { cause, at: node, attached, reducer } : this.parts.lost;
    return new ZodSchema({ ...this.parts, origin: node, lost, ...changes });
  }

  private plugin(): Value {
    const reducer = (call: Call): Value => {
      this.parts = { ...this.parts, major: 3 };
      this.meta = {
        reducer: writtenArgument(call, 0),
        default: this.parts.default,
        attached: call.node,
      };
      return this;
    };
    return new Builtin({ members: { reducer, metadata: (call) => this.withMetadata(call) } });
  }

  /** `.langgraph.metadata()` makes a new schema from 0.3 on. */
  private withMetadata({ run, node }: Call): Value {
    const [major, minor] = run.project.libraryVersion(node.getSourceFile().fileName);
    return major === 0 && minor < 3 ? this : this.copy(node);
  }

  private method(name: string, call: Call): Value {
    const { run, node } = call;
    const { shape, major } = this.parts;
    switch (name) {
      case "register":
      case "meta":
        return this.register(name, call);
      case "brand":
        return major === 4 ? this : this.copy(node);
      case "optional":
      case "nullish":
        return this.copy(node, { acceptsUndefined: true, shape: () => optionalShape(shape()) });
      case "nullable":
        return this.copy(node, { shape: () => optionalShape(shape()) });
      case "default":
      case "prefault":
      case "catch":
        return this.copy(node, { default: writtenArgument(call, 0) });
      case "array":
        return this.copy(node, { ...PLAIN, shape: () => ({ kind: "list", item: shape }) });
      case "or":
        return this.copy(node, {
          ...PLAIN,
          shape: () => unionOf([shape(), shapeOfValue(run, argument(call, 0))]),
        });
      case "transform":
      case "pipe":
        return this.copy(node, { shape: anyShape, fields: undefined });
      case "parse":
      case "parseAsync":
        run.mayThrow();
        return run.single(argument(call, 0))?.kind === "object"
          ? argument(call, 0)
          : run.unknown(undefined, shape);
      case "safeParse":
      case "safeParseAsync":
        return objectOf(run, {
          success: run.unknown(),
          data: run.unknown(undefined, shape),
          error: run.unknown(),
        });
      default:
        return this.reshape(name, call) ?? this.copy(node);
    }
  }

  private register(method: string, call: Call): Value {
    this.parts = { ...this.parts, major: 4 };
    const meta = readMeta(call, method === "meta" ? 0 : 1);
    if (method === "register" && call.run.single(argument(call, 0)) === ZOD_REGISTRY) {
      this.meta = meta;
      return this;
    }
    const schema = method === "meta" ? this.copy(call.node) : this;
    if (meta.reducer) {
      schema.parts = {
        ...schema.parts,
        lost: {
          cause: "wrong-registry",
          at: call.node,
          attached: call.node,
          reducer: meta.reducer,
        },
      };
    }
    return schema;
  }

  private reshape(method: string, call: Call): Value | undefined {
    const { run, node } = call;
    const { fields: before, major } = this.parts;
    if (!before) return undefined;
    const fields = copyOf(run, before);
    const given = run.single(argument(call, 0));
    const isNamed = (key: string): boolean => given?.kind !== "object" || given.properties.has(key);
    if (method === "extend" || method === "safeExtend" || method === "merge" || method === "and") {
      spreadInto(
        run,
        fields,
        (given instanceof ZodSchema && given.parts.fields) || argument(call, 0),
        undefined,
      );
    } else if (method === "pick" || method === "omit") {
      for (const key of before.properties.keys())
        if (isNamed(key) === (method === "omit")) removeKey(fields, key, true);
    } else if (method === "partial" || (method === "required" && major === 4)) {
      for (const [key, entries] of before.properties) {
        if (!isNamed(key)) continue;
        fields.properties.set(
          key,
          entries.map((entry) => ({
            ...entry,
            value: wrapField(call, entry.value, method === "partial"),
          })),
        );
      }
    } else return undefined;
    return objectSchema(run, major, fields, node);
  }
}

const PLAIN = { fields: undefined, default: undefined, acceptsUndefined: false };

/** `z`. Any function of it that is not told apart here makes a schema of an unknown type. */
export class ZodNamespace extends Native {
  constructor(
    private readonly major: ZodMajor,
    private readonly name = "z",
  ) {
    super();
  }

  override member(key: string): Value | undefined {
    if (key === "then") return undefined;
    return key === "z" || key === "default" ? this : new ZodNamespace(this.major, key);
  }

  override call(call: Call): Value {
    const { run, node } = call;
    const { major, name } = this;
    if (/^(object|strictObject|looseObject)$/.test(name))
      return objectSchema(run, major, copyOf(run, argument(call, 0)), node);
    const wrapped =
      /^(optional|nullable|nullish|_default|extend|pick|omit|partial)$/.test(name) &&
      run.single(argument(call, 0));
    const method = wrapped instanceof ZodSchema && wrapped.member(name.replace("_", ""), run);
    if (method instanceof Builtin && method.call)
      return method.call({ ...call, args: call.args.slice(1) });
    const acceptsUndefined =
      /^(any|unknown|undefined|void)$/.test(name) || (name === "custom" && call.args.length === 0);
    return new ZodSchema({
      major,
      origin: node,
      acceptsUndefined,
      shape: lazyShape(() => constructedShape(name, call)),
    });
  }
}

/** `withLangGraph(schema, meta)` and `registry.add(schema, meta)`. */
export function attachByCall(call: Call): Value {
  const { run, node } = call;
  return run.each(argument(call, 0), (given) => {
    const schema =
      given instanceof ZodSchema
        ? given
        : new ZodSchema({ major: 4, shape: anyShape, origin: node });
    const meta = readMeta(call, 1);
    schema.meta = { ...meta, default: meta.default ?? (meta.reducer && schema.parts.default) };
    return schema;
  });
}

export function messagesZodMeta(run: Interpreter): Value {
  return objectOf(run, { reducer: objectOf(run, { fn: MESSAGES_REDUCER.value }) });
}

export function messagesZodState(run: Interpreter): Value {
  const messages = new ZodSchema({ major: 3, shape: MESSAGES_SHAPE, origin: undefined });
  messages.meta = { reducer: MESSAGES_REDUCER };
  return objectSchema(run, 3, objectOf(run, { messages }), undefined);
}

function readMeta(call: Call, index: number): ZodMeta {
  const { run, node } = call;
  const meta = writtenArgument(call, index);
  const reducer = option(run, meta, "reducer");
  const held = reducer && run.single(reducer.value);
  const isBare = held?.kind === "closure" || held?.kind === "native";
  const fn = reducer && !isBare ? option(run, reducer, "fn") : reducer;
  return { reducer: fn, isBare, default: option(run, meta, "default"), attached: node };
}

function wrapField({ run, node }: Call, field: Value, acceptsUndefined: boolean): Value {
  return run.after([field], () =>
    run.each(field, (schema) => {
      if (!(schema instanceof ZodSchema)) return schema;
      const { shape, origin } = schema.parts;
      return schema.copy(
        node,
        {
          acceptsUndefined,
          origin,
          shape: acceptsUndefined ? () => optionalShape(shape()) : shape,
        },
        "object-call",
      );
    }),
  );
}

function objectSchema(
  run: Interpreter,
  major: ZodMajor,
  fields: ObjectValue,
  origin: ts.Node | undefined,
): ZodSchema {
  const shape = lazyShape(() => {
    const listed = shapeOfValue(run, fields);
    return listed.kind === "object" ? { ...listed, enforced: true } : listed;
  });
  return new ZodSchema({ major, shape, origin, fields });
}

function constructedShape(name: string, call: Call): Shape {
  const given = (index: number): Shape => shapeOfValue(call.run, call.args[index]);
  switch (name) {
    case "string":
    case "email":
    case "url":
    case "uuid":
    case "datetime":
      return { kind: "string" };
    case "number":
    case "int":
      return { kind: "number" };
    case "boolean":
      return { kind: "boolean" };
    case "date":
    case "set":
    case "map":
      return { kind: "named", name: name.charAt(0).toUpperCase() + name.slice(1) };
    case "bigint":
      return { kind: "named", name };
    case "null":
    case "undefined":
      return { kind: "literal", value: undefined };
    case "literal":
      return given(0);
    case "array":
      return { kind: "list", item: () => given(0) };
    case "record":
    case "partialRecord":
      return { kind: "object", members: new Map(), rest: () => given(call.args.length - 1) };
    case "union":
    case "discriminatedUnion":
      return unionOf(
        itemsOf(call.run, argument(call, call.args.length - 1)).map(({ value }) =>
          shapeOfValue(call.run, value),
        ),
      );
    case "enum":
    case "nativeEnum": {
      const values = given(0);
      return values.kind === "object"
        ? unionOf([...values.members.keys()].map((key) => memberShape(values, key)))
        : itemShape(values);
    }
    case "custom":
      return typeArgument(call)?.() ?? ANY;
    default:
      return ANY;
  }
}
