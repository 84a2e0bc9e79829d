import type ts from "typescript";
import { callBack } from "../../evaluate/calls";
import type { Interpreter } from "../../evaluate/interpreter";
import { listOf } from "../../evaluate/lists";
import { Builtin, builtin } from "../../evaluate/natives";
import { copyOf, objectOf, removeKey, spreadInto } from "../../evaluate/objects";
import {
  anyShape,
  type LazyShape,
  lazyShape,
  literalsOf,
  optionalShape,
  unionOf,
} from "../../evaluate/shape";
import { sourceOf } from "../../evaluate/syntax";
import { shapeOfValue } from "../../evaluate/type-reader";
import {
  argument,
  type Call,
  Native,
  type ObjectValue,
  primitive,
  type Value,
} from "../../evaluate/values";
import { isAtLeast } from "../../model/version";
import { option, type Written, writtenArgument } from "../arguments";
import {
  type LostSource,
  MESSAGES_REDUCER,
  MESSAGES_SHAPE,
  type ReducerSource,
} from "./field-spec";
import { parsedBy } from "./zod-parsing";

/** What LangGraph's registry holds for one schema instance. */
export interface ZodMeta {
  readonly reducer?: ReducerSource | undefined;
  /** Given as `{ reducer: fn }`, so the library finds no function. */
  readonly isBare?: boolean;
  readonly default?: Written | undefined;
  /** The library's own metadata for messages, which has a default. */
  readonly isReadyMade?: boolean;
  /** Nothing for the library's own schemas. */
  readonly attached?: ts.Node | undefined;
}

export interface ZodVersion {
  readonly major: 3 | 4;
  /** Neither the import nor the project says which it is. */
  readonly isGuessed?: boolean;
}

interface ZodParts extends ZodVersion {
  readonly shape: LazyShape;
  readonly origin: ts.Node | undefined;
  /** The shape of an object schema. */
  readonly fields?: ObjectValue | undefined;
  readonly acceptsUndefined?: boolean;
  readonly default?: Written | undefined;
  /** In Zod 3, `optional` around a default lets `undefined` through. */
  readonly skipsDefault?: boolean;
  /** `parse` leaves in the keys that the object schema does not list. */
  readonly keepsOtherKeys?: boolean | undefined;
  readonly lost?: LostSource | undefined;
  readonly isRefined?: boolean;
  /** It has a reducer in a registry that is not known, and may be the library's. */
  readonly isInUnknownRegistry?: boolean;
  readonly flaw?: string;
}

export const ZOD_REGISTRY: Builtin = new Builtin({ members: { add: attachByCall } });

/** It holds the same metadata, but is no Zod registry. */
export const META_REGISTRY: Builtin = new Builtin({
  members: {
    extend: (call) => {
      const meta = callBack(argument(call, 1), call);
      return attachByCall({ ...call, args: [argument(call, 0), meta] });
    },
  },
});

const NO_PLUGIN = "uses `.langgraph`, which only Zod 3 schemas have, so it throws a `TypeError`";
const NO_REGISTRY =
  "is registered in `schemaMetaRegistry` instead of `registry`, which throws a `TypeError`";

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
      const { major, isGuessed } = this.parts;
      const isMissing = major === 4 && !isGuessed;
      this.parts = { ...this.parts, ...(isMissing ? { flaw: NO_PLUGIN } : { major: 3 }) };
      this.meta = {
        reducer: writtenArgument(call, 0),
        default: this.parts.default,
        attached: call.node,
      };
      return this;
    };
    return new Builtin({ members: { reducer, metadata: (call) => this.withMetadata(call) } });
  }

  /** `.langgraph.metadata()` replaces the schema's metadata from 0.3 on, reducer and all. */
  private withMetadata({ run, node }: Call): Value {
    const version = run.project.libraryVersion(sourceOf(node).fileName);
    if (!isAtLeast(version, [0, 3, 0])) return this;
    this.parts = this.copy(node).parts;
    this.meta = undefined;
    return this;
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
        return this.copy(node, {
          acceptsUndefined: true,
          skipsDefault: major === 3,
          shape: () => optionalShape(shape()),
        });
      case "nullable":
        return this.copy(node, { shape: () => optionalShape(shape()) });
      case "default":
      case "prefault":
      case "catch":
        return this.copy(node, { default: writtenArgument(call, 0), skipsDefault: false });
      case "array":
        return this.copy(node, { ...PLAIN, shape: () => ({ kind: "list", item: shape }) });
      case "or":
        return this.copy(node, {
          ...PLAIN,
          shape: () => unionOf([shape(), shapeOfValue(run, argument(call, 0))]),
        });
      case "passthrough":
      case "loose":
      case "catchall":
        return this.copy(node, { keepsOtherKeys: true });
      case "strip":
      case "strict":
        return this.copy(node, { keepsOtherKeys: false });
      case "refine":
      case "superRefine":
        return this.copy(node, { isRefined: true });
      case "transform":
      case "pipe":
        return this.copy(node, { shape: anyShape, fields: undefined });
      case "parse":
      case "parseAsync":
        run.mayThrow();
        return parsedBy(this, call);
      case "safeParse":
      case "safeParseAsync":
        return objectOf(run, {
          success: run.unknown(),
          data: parsedBy(this, call),
          error: run.unknown(),
        });
      default:
        return this.reshape(name, call) ?? this.copy(node);
    }
  }

  private register(method: string, call: Call): Value {
    this.parts = { ...this.parts, major: 4 };
    const meta = readMeta(call, method === "meta" ? 0 : 1);
    const registry = method === "register" ? call.run.single(argument(call, 0)) : undefined;
    if (registry === META_REGISTRY) this.parts = { ...this.parts, flaw: NO_REGISTRY };
    if (registry === ZOD_REGISTRY || registry === META_REGISTRY) {
      this.meta = meta;
      return this;
    }
    const schema = method === "meta" ? this.copy(call.node) : this;
    if (meta.reducer && method === "register" && (registry?.kind ?? "unknown") === "unknown") {
      this.parts = { ...this.parts, isInUnknownRegistry: true };
    } else if (meta.reducer) {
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
    return objectSchema(run, this.parts, fields, node);
  }
}

/** Stands for the default of `MessagesZodMeta`, which has no code to show. */
const READY_MADE = "default of the library";

const PLAIN = { isRefined: false, fields: undefined, default: undefined, acceptsUndefined: false };

/** `withLangGraph(schema, meta)` and `registry.add(schema, meta)`. */
export function attachByCall(call: Call): Value {
  const { run, node } = call;
  return run.each(argument(call, 0), (given) => {
    const schema =
      given instanceof ZodSchema
        ? given
        : new ZodSchema({ major: 4, isGuessed: true, shape: anyShape, origin: node });
    const meta = readMeta(call, 1);
    schema.meta = { ...meta, default: meta.default ?? (meta.reducer && schema.parts.default) };
    return schema;
  });
}

export function messagesZodMeta(run: Interpreter): Value {
  return objectOf(run, {
    reducer: objectOf(run, { fn: MESSAGES_REDUCER.value }),
    [READY_MADE]: primitive(true),
  });
}

export function messagesZodState(run: Interpreter): Value {
  const messages = new ZodSchema({
    major: 3,
    shape: MESSAGES_SHAPE,
    origin: undefined,
    acceptsUndefined: true,
  });
  messages.meta = { reducer: MESSAGES_REDUCER, isReadyMade: true };
  return objectSchema(run, { major: 3 }, objectOf(run, { messages }), undefined);
}

function readMeta(call: Call, index: number): ZodMeta {
  const { run, node } = call;
  const meta = writtenArgument(call, index);
  const reducer = option(run, meta, "reducer");
  const held = reducer && run.single(reducer.value);
  const isBare = held?.kind === "closure" || held?.kind === "native";
  const fn = reducer && !isBare ? option(run, reducer, "fn") : reducer;
  const isReadyMade = option(run, meta, READY_MADE) !== undefined;
  return {
    reducer: fn,
    isBare,
    isReadyMade,
    default: option(run, meta, "default"),
    attached: node,
  };
}

function wrapField({ run, node }: Call, field: Value, acceptsUndefined: boolean): Value {
  return run.after([field], () =>
    run.each(field, (schema) => {
      if (!(schema instanceof ZodSchema)) return schema;
      const { shape, origin, major } = schema.parts;
      return schema.copy(
        node,
        {
          acceptsUndefined,
          skipsDefault: acceptsUndefined && major === 3,
          origin,
          shape: acceptsUndefined ? () => optionalShape(shape()) : shape,
        },
        "object-call",
      );
    }),
  );
}

export function objectSchema(
  run: Interpreter,
  { major, isGuessed, keepsOtherKeys }: ZodVersion & Pick<ZodParts, "keepsOtherKeys">,
  fields: ObjectValue,
  origin: ts.Node | undefined,
): ZodSchema {
  const shape = lazyShape(() => {
    const listed = shapeOfValue(run, fields);
    return listed.kind === "object" ? { ...listed, enforced: true } : listed;
  });
  return new ZodSchema({ major, isGuessed, shape, origin, fields, keepsOtherKeys });
}
