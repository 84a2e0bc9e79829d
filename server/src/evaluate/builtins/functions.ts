import { callValue, valueParameters } from "../calls";
import { itemsOf } from "../lists";
import { builtin } from "../natives";
import { declaredName } from "../syntax";
import {
  argument,
  type Call,
  type Closure,
  type Item,
  Native,
  primitive,
  type Value,
} from "../values";
import { itemsGiven } from "./array-changes";

export class BoundFunction extends Native {
  constructor(
    readonly target: Value,
    private readonly self: Value,
    private readonly leading: readonly Item[],
  ) {
    super();
  }

  override call(call: Call): Value {
    return callWith(this.target, this.self, [...this.leading, ...itemsGiven(call)], call);
  }
}

export function functionMember(target: Closure | Native, key: string): Value | undefined {
  const passed = (call: Call): Item[] => itemsGiven(call).slice(1);
  switch (key) {
    case "bind":
      return builtin((call) => new BoundFunction(target, argument(call, 0), passed(call)));
    case "call":
      return builtin((call) => callWith(target, argument(call, 0), passed(call), call));
    case "apply":
      return builtin((call) =>
        callWith(target, argument(call, 0), itemsOf(call.run, argument(call, 1)), call),
      );
    case "length":
      return target.kind === "closure" ? primitive(requiredParameters(target)) : undefined;
    case "name":
      return target.kind === "closure" ? primitive(declaredName(target.node) ?? "") : undefined;
    default:
      return undefined;
  }
}

export function callWith(
  callee: Value,
  self: Value,
  items: readonly Item[],
  { run, node }: Call,
): Value {
  return callValue(callee, { run, node, args: items.map(({ value }) => value), items, self });
}

function requiredParameters({ node }: Closure): number {
  const parameters = valueParameters(node);
  const optional = parameters.findIndex(
    ({ initializer, dotDotDotToken }) => initializer ?? dotDotDotToken,
  );
  return optional < 0 ? parameters.length : optional;
}
