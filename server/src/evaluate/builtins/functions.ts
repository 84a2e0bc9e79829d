import { callValue } from "../calls";
import { itemsOf } from "../lists";
import { builtin } from "../natives";
import { declaredName } from "../syntax";
import { argument, type Call, type Closure, Native, primitive, type Value } from "../values";

export class BoundFunction extends Native {
  constructor(
    readonly target: Value,
    private readonly self: Value,
    private readonly leading: readonly Value[],
  ) {
    super();
  }

  override call({ run, node, args }: Call): Value {
    return callValue(this.target, { run, node, args: [...this.leading, ...args], self: this.self });
  }
}

export function functionMember(target: Closure | Native, key: string): Value | undefined {
  const callWith = (call: Call, args: readonly Value[]): Value =>
    callValue(target, { run: call.run, node: call.node, args, self: argument(call, 0) });
  switch (key) {
    case "bind":
      return builtin((call) => new BoundFunction(target, argument(call, 0), call.args.slice(1)));
    case "call":
      return builtin((call) => callWith(call, call.args.slice(1)));
    case "apply":
      return builtin((call) =>
        callWith(
          call,
          itemsOf(call.run, argument(call, 1)).map(({ value }) => value),
        ),
      );
    case "name":
      return target.kind === "closure" ? primitive(declaredName(target.node) ?? "") : undefined;
    default:
      return undefined;
  }
}
