import type ts from "typescript";
import { ANY, type LazyShape } from "../../evaluate/shape";
import { excerpt, isFunctionNode, unwrap } from "../../evaluate/syntax";
import { Native, type Value } from "../../evaluate/values";
import type { Channel, Declaration, Initial, LostReducer } from "../../model/field";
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
  /** Two schemas may share a key that has this same channel instance. */
  readonly instance?: object | undefined;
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
    readonly merges: "messages" | "merge" | "newest" | "broken",
  ) {
    super();
  }

  /** Its result is itself, so that a reducer that wraps it is seen to be of its kind. */
  override call(): Value {
    return this;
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
export function defaultText({ node }: Written): string {
  const bare = unwrap(node as ts.Expression);
  const body = isFunctionNode(bare) ? bare.body : undefined;
  return excerpt(body && !("statements" in body) ? unwrap(body) : bare);
}

export function initialOf(given: Written | undefined): Pick<FieldSpec, "initial" | "defaultValue"> {
  return given
    ? { initial: { kind: "default", text: defaultText(given) }, defaultValue: given.value }
    : { initial: ABSENT };
}
