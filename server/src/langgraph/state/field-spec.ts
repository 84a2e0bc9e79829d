import ts from "typescript";
import { ANY, type LazyShape } from "../../evaluate/shape";
import { excerpt, isFunctionNode, spanOf, unwrap } from "../../evaluate/syntax";
import { Native, type Value } from "../../evaluate/values";
import type { Channel, Declaration, Initial, LostReducer, Reducer } from "../../model/field";
import type { Fault } from "../../model/graph";
import { type LibraryVersion, supports } from "../../model/version";
import type { Written } from "../arguments";

/** What a schema says of one field, before its reducer is classified. */
export interface FieldSpec {
  readonly channel: Omit<Channel, "reducer">;
  readonly reducer?: ReducerSource | undefined;
  readonly initial: Initial;
  /** The default, or the function that makes it. */
  readonly defaultValue?: Value | undefined;
  readonly shape: LazyShape;
  /** The expression that makes it; nothing for the library's own fields. */
  readonly definition?: ts.Node | undefined;
  readonly lost?: LostSource | undefined;
  readonly declaration?: Declaration | undefined;
  /** Its name in the schema's code. */
  readonly key?: ts.Node | undefined;
  /** Two schemas may share a key that has this same channel instance. */
  readonly instance?: object | undefined;
  /** A Zod `.default()`, which counts only where the library parses the input with it. */
  readonly inputDefault?: Written | undefined;
  /** Why the library throws on this declaration, as a clause that follows the field's name. */
  readonly flaw?: string | undefined;
}

export interface ReducerSource {
  readonly value: Value;
  readonly node?: ts.Node | undefined;
}

export interface LostSource {
  readonly cause: LostReducer["cause"];
  readonly at: ts.Node;
  readonly attached?: ts.Node | undefined;
  readonly reducer: ReducerSource;
}

/** A reducer that is the library's own. */
export class LibraryReducer extends Native {
  constructor(
    readonly name: string,
    readonly merges: Reducer["kind"],
  ) {
    super();
  }

  /** Its result is itself, so that a reducer that wraps it is seen to be of its kind. */
  override call(): Value {
    return this;
  }

  override member(key: string): Value | undefined {
    return key === "slice" || key === "filter" ? this : undefined;
  }
}

export const MESSAGES_REDUCER: ReducerSource = {
  value: new LibraryReducer("messagesStateReducer", "messages"),
};
export const BROKEN_REDUCER: ReducerSource = {
  value: new LibraryReducer("not a function", "broken"),
};
export const ABSENT: Initial = { kind: "absent" };
export const MESSAGES_SHAPE: LazyShape = () => ({
  kind: "list",
  item: () => ({ kind: "named", name: "BaseMessage" }),
});

export const MESSAGES_FIELD: FieldSpec = {
  channel: { class: "BinaryOperatorAggregate" },
  reducer: MESSAGES_REDUCER,
  initial: { kind: "default", text: "[]" },
  shape: MESSAGES_SHAPE,
  instance: MESSAGES_REDUCER,
};

export function lastValue(shape: LazyShape = () => ANY, initial: Initial = ABSENT): FieldSpec {
  return { channel: { class: "LastValue" }, initial, shape };
}

/** A default as users think of it: `[]` for `() => []`. */
export function defaultText({ node, value }: Written): string {
  const known = value.kind === "lazy" ? value.result : value;
  const bare = known?.kind === "closure" ? known.node : unwrap(node as ts.Expression);
  const body = isFunctionNode(bare) ? bare.body : undefined;
  const result = body && ts.isBlock(body) ? onlyResult(body) : body;
  return excerpt(unwrap(result ?? (node as ts.Expression)));
}

function onlyResult({ statements: [first] }: ts.Block): ts.Expression | undefined {
  return first && ts.isReturnStatement(first) ? first.expression : undefined;
}

/** A channel with a reducer takes `undefined` for having no value. */
export function withoutUndefinedStart(spec: FieldSpec): FieldSpec {
  const { reducer, initial } = spec;
  const isUndefined =
    initial.kind === "undefined" || (initial.kind === "default" && initial.text === "undefined");
  return reducer && isUndefined ? { ...spec, initial: ABSENT } : spec;
}

export function initialOf(given: Written | undefined): Pick<FieldSpec, "initial" | "defaultValue"> {
  return given
    ? { initial: { kind: "default", text: defaultText(given) }, defaultValue: given.value }
    : { initial: ABSENT };
}

/** Before 1.0 a `LastValue` has no default. */
export function withoutOldDefault(spec: FieldSpec, version: LibraryVersion): FieldSpec {
  const { channel, initial } = spec;
  const isIgnored =
    channel.class === "LastValue" &&
    initial.kind === "default" &&
    !supports(version, "lastValueDefault");
  return isIgnored ? { ...spec, initial: { kind: "ignored-default", text: initial.text } } : spec;
}

/** A field that makes the library throw. Its channel is not known, so nothing else is said of it. */
export function flawed(flaw: string): FieldSpec {
  return { ...lastValue(), channel: { class: "unknown" }, flaw };
}

export function fieldFault(field: string, flaw: string, node: ts.Node): Fault {
  return { kind: "bad-schema", message: `\`${field}\` ${flaw}.`, span: spanOf(node), field };
}
