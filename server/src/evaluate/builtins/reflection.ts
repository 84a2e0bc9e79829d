import { callBack } from "../calls";
import { booleanOf, either } from "../choice";
import type { Interpreter } from "../interpreter";
import { itemsOf } from "../lists";
import { getComputed, getMember, hasMember, removeMember, setMember } from "../members";
import { Builtin } from "../natives";
import { newObject, objectOf } from "../objects";
import { truthiness } from "../operators";
import { argumentsOf } from "../syntax";
import { derive } from "../unknowns";
import { argument, type Call, type ObjectValue, primitive, UNDEFINED, type Value } from "../values";
import { callWith } from "./functions";
import { globalValue } from "./globals";
import { ownKeys } from "./objects";

export function reflectObject(): Builtin {
  return new Builtin({
    members: {
      get: (call) => getComputed(call.run, argument(call, 0), argument(call, 1)),
      has: (call) => booleanOf(hasMember(call.run, argument(call, 0), argument(call, 1))),
      ownKeys,
      apply: (call) =>
        callWith(argument(call, 0), argument(call, 1), itemsOf(call.run, argument(call, 2)), call),
      getPrototypeOf: (call) => prototypeOf(call.run, argument(call, 0)),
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

/** `Object.getOwnPropertyDescriptor`, to which every key is a plain value. */
export function describe(call: Call): Value {
  const { run } = call;
  const [owner, key] = [argument(call, 0), argument(call, 1)];
  const yes = primitive(true);
  const value = getComputed(run, owner, key);
  const descriptor = objectOf(run, { value, enumerable: yes, writable: yes, configurable: yes });
  return either(hasMember(run, owner, key), descriptor, UNDEFINED);
}

export function inheriting({ run, node }: Call, prototype: Value): ObjectValue {
  const isProject = run
    .options(prototype)
    .some(({ value }) => value.kind === "object" || value.kind === "unknown");
  return { ...newObject(run, node), ...(isProject && { prototype }) };
}

export function prototypeOf(run: Interpreter, owner: Value): Value {
  return run.each(owner, (single) => {
    if (single.kind !== "object") return run.unknown();
    return (
      single.prototype ?? getMember(run, single.class ?? globalValue(run, "Object"), "prototype")
    );
  });
}

/** `Object.prototype.toString.call`. */
export function typeTag(call: Call): Value {
  return call.run.each(argument(call, 0), (value) => {
    if (value.kind === "object" && !value.base) return primitive("[object Object]");
    if (value.kind === "primitive") return primitive(Object.prototype.toString.call(value.value));
    if (value.kind === "unknown") return derive(value, " tag");
    return value.kind === "list" && value.collection === "array"
      ? primitive("[object Array]")
      : call.run.unknown();
  });
}

function store(call: Call, value: Value): void {
  const { run, node } = call;
  setMember(run, argument(call, 0), argument(call, 1), { value, key: argumentsOf(node)[1] }, node);
}
