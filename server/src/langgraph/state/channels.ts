import ts from "typescript";
import type { Interpreter } from "../../evaluate/interpreter";
import { Builtin, builtin, builtinClass } from "../../evaluate/natives";
import { copyOf, objectOf } from "../../evaluate/objects";
import { anyShape, type LazyShape, lazyShape } from "../../evaluate/shape";
import { readType, shapeOfValue } from "../../evaluate/type-reader";
import {
  argument,
  type Call,
  isCallable,
  Native,
  type ObjectValue,
  type Value,
} from "../../evaluate/values";
import type { ChannelClass } from "../../model/field";
import { constantOption, option, type Written, writtenArgument } from "../arguments";
import {
  ABSENT,
  defaultText,
  type FieldSpec,
  initialOf,
  lastValue,
  MESSAGES_FIELD,
} from "./field-spec";

/** An instance of a channel class. */
export class ChannelInstance extends Native {
  constructor(readonly spec: FieldSpec) {
    super();
    this.shape = spec.shape;
  }
}

/** `Annotation`, and `Annotation<T>` before it is called. */
export class AnnotationFunction extends Native {
  constructor(readonly uncalled: FieldSpec = lastValue()) {
    super();
    this.shape = uncalled.shape;
  }

  override member(key: string): Value | undefined {
    return key === "Root"
      ? builtin((call) => new AnnotationRoot(call.run, argument(call, 0)))
      : undefined;
  }

  override instantiate(call: Call): Value {
    return new AnnotationFunction({ ...lastValue(typeArgument(call)), definition: call.node });
  }

  override call(call: Call): Value {
    const { run, node } = call;
    const given = writtenArgument(call, 0);
    const shape = typeArgument(call) ?? this.uncalled.shape;
    return run.each(given.value, (options) => {
      if (options.kind === "unknown") return options;
      const lost = isCallable(options)
        ? { cause: "annotation-argument" as const, at: node, attached: node, reducer: given }
        : undefined;
      return new ChannelInstance({
        ...channelFromOptions(run, { ...given, value: options }, shape),
        definition: node,
        lost,
      });
    });
  }
}

export class AnnotationRoot extends Native {
  readonly spec: ObjectValue;

  constructor(run: Interpreter, spec: Value) {
    super();
    this.spec = copyOf(run, spec);
    this.shape = lazyShape(() => shapeOfValue(run, this.spec));
  }

  override member(key: string): Value | undefined {
    if (key === "spec") return this.spec;
    // These exist only as types.
    return key === "State" || key === "Update"
      ? Object.assign(new Builtin({}), { shape: this.shape })
      : undefined;
  }
}

/** `{ reducer, default }`, as `Annotation` and the legacy `channels` read it. */
export function channelFromOptions(
  run: Interpreter,
  options: Written,
  shape: LazyShape,
): FieldSpec {
  const reducer = option(run, options, "reducer") ?? option(run, options, "value");
  const given = option(run, options, "default");
  if (reducer) {
    const channel = { class: "BinaryOperatorAggregate" as const };
    return { channel, reducer, shape, ...initialOf(given), flaw: flawOfDefault(run, given) };
  }
  return {
    ...lastValue(shape, given ? { kind: "ignored-default", text: defaultText(given) } : ABSENT),
    defaultValue: given?.value,
  };
}

function flawOfDefault(run: Interpreter, factory: Written | undefined): string | undefined {
  const kind = factory && run.single(factory.value)?.kind;
  return kind === "primitive" || kind === "list" || kind === "object"
    ? "has a `default` that is not a function, so building the state throws a `TypeError`"
    : undefined;
}

export function messagesAnnotation(run: Interpreter): Value {
  return new AnnotationRoot(run, objectOf(run, { messages: new ChannelInstance(MESSAGES_FIELD) }));
}

export function typeArgument({ run, node, scope }: Call): LazyShape | undefined {
  const hasTypes =
    ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isExpressionWithTypeArguments(node);
  const type = hasTypes ? node.typeArguments?.[0] : undefined;
  return type && scope && lazyShape(() => readType(run, type, scope));
}

type ChannelOptions = (
  call: Call,
  first: Written,
) => Partial<FieldSpec> & { readonly options?: Omit<FieldSpec["channel"], "class"> };

const withoutOptions: ChannelOptions = () => ({});
const given = (call: Call, index: number): Written | undefined =>
  index < call.args.length ? writtenArgument(call, index) : undefined;

const CHANNEL_OPTIONS: Readonly<Record<ChannelClass, ChannelOptions>> = {
  LastValue: (call) => initialOf(given(call, 0)),
  BinaryOperatorAggregate: (call, reducer) => ({ reducer, ...initialOf(given(call, 1)) }),
  DeltaChannel: (call, reducer) => {
    const factory = option(call.run, writtenArgument(call, 1), "initialValueFactory");
    return { reducer, ...(factory ? initialOf(factory) : { initial: MESSAGES_FIELD.initial }) };
  },
  EphemeralValue: ({ run }, first) => {
    const guard = run.single(first.value);
    return { options: { guard: guard?.kind !== "primitive" || guard.value !== false } };
  },
  UntrackedValue: ({ run }, options) => ({
    options: { guard: constantOption(run, options, "guard") !== false },
    ...initialOf(option(run, options, "initialValueFactory")),
  }),
  Topic: (call, options) => ({
    options: {
      accumulate: constantOption(call.run, options, "accumulate") === true,
      unique: constantOption(call.run, options, "unique") === true,
    },
    shape: () => ({ kind: "list", item: typeArgument(call) ?? anyShape }),
  }),
  AnyValue: withoutOptions,
  LastValueAfterFinish: withoutOptions,
  NamedBarrierValue: withoutOptions,
  NamedBarrierValueAfterFinish: withoutOptions,
  DynamicBarrierValue: withoutOptions,
};

/** The channel class that the library exports under this name. */
export function channelClass(exported: string): Value | undefined {
  const name = exported === "UntrackedValueChannel" ? "UntrackedValue" : exported;
  if (!Object.hasOwn(CHANNEL_OPTIONS, name) || exported === "UntrackedValue") return undefined;
  const known = name as ChannelClass;
  return builtinClass((call) => {
    const { options, ...parts } = CHANNEL_OPTIONS[known](call, writtenArgument(call, 0));
    const base = lastValue(typeArgument(call));
    return new ChannelInstance({
      ...base,
      ...parts,
      channel: { class: known, ...options },
      definition: call.node,
    });
  });
}
