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

/** A key that is not enumerable is in no update, and so is left out. */
export function defineProperty(call: Call): Value {
  const { run } = call;
  const described = (key: string): Value => getMember(run, argument(call, 2), key);
  run.under(truthiness(run, described("enumerable")), () => store(call, described("value")));
  return argument(call, 0);
}

function store(call: Call, value: Value): void {
  const { run, node } = call;
  setMember(run, argument(call, 0), argument(call, 1), { value, key: argumentsOf(node)[1] }, node);
}
