import { callBack } from "../calls";
import { booleanOf } from "../choice";
import { getComputed, getMember, hasMember, removeMember, setMember } from "../members";
import { Builtin } from "../natives";
import { truthiness } from "../operators";
import { argumentsOf } from "../syntax";
import { argument, type Call, primitive, type Value } from "../values";

export function reflectObject(): Builtin {
  return new Builtin({
    members: {
      get: (call) => getComputed(call.run, argument(call, 0), argument(call, 1)),
      has: (call) => booleanOf(hasMember(call.run, argument(call, 0), argument(call, 1))),
      set: (call) => (store(call, argument(call, 2)), primitive(true)),
      deleteProperty: (call) => {
        removeMember(call.run, argument(call, 0), argument(call, 1));
        return primitive(true);
      },
    },
  });
}

/** Of the keys that are not enumerable, only a function's and a module's marker are kept. */
export function defineProperty(call: Call): Value {
  const { run } = call;
  const described = (key: string): Value => getMember(run, argument(call, 2), key);
  const [owner, key] = [run.single(argument(call, 0)), run.single(argument(call, 1))];
  const isKept =
    owner?.kind === "closure" || (key?.kind === "primitive" && key.value === "__esModule");
  const getter = described("get");
  const value =
    getter.kind === "closure" ? run.lazy(() => callBack(getter, call)) : described("value");
  run.under(isKept || truthiness(run, described("enumerable")), () => store(call, value));
  return argument(call, 0);
}

function store(call: Call, value: Value): void {
  const { run, node } = call;
  setMember(run, argument(call, 0), argument(call, 1), { value, key: argumentsOf(node)[1] }, node);
}
