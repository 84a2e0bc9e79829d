import ts from "typescript";
import { callBack } from "../calls";
import { either, firstOf } from "../choice";
import { anyItem, itemsOf, newList } from "../lists";
import { Builtin, builtin } from "../natives";
import { objectOf } from "../objects";
import { excerpt, walk } from "../syntax";
import {
  argument,
  type Call,
  type Closure,
  type Option,
  primitive,
  UNDEFINED,
  type Value,
} from "../values";

const NEVER_RESOLVES = primitive(undefined);

/** A promise is taken as the value that it gives, so every value has these methods. */
export function promiseMember(value: Value, key: string): Value | undefined {
  if (key === "then") return builtin((call) => callBack(argument(call, 0), call, value));
  if (key === "finally") return builtin((call) => (callBack(argument(call, 0), call), value));
  return key === "catch" ? builtin(() => value) : undefined;
}

export function promiseClass(): Builtin {
  const first = (call: Call): Value => {
    call.run.mayThrow();
    const racers = itemsOf(call.run, argument(call, 0));
    return anyItem(
      call.run,
      racers.filter(({ value }) => call.run.force(value) !== NEVER_RESOLVES),
    );
  };
  return new Builtin({
    construct: runExecutor,
    members: {
      resolve: (call) => argument(call, 0),
      reject: (call) => call.run.throw(argument(call, 0)),
      all: (call) => argument(call, 0),
      allSettled: settleAll,
      race: first,
      any: first,
    },
  });
}

function runExecutor(call: Call): Value {
  const { run, node } = call;
  const resolutions: Option[] = [];
  const birth = run.birth();
  const settle = builtin((resolving) => {
    resolutions.push({ when: run.pathSince(birth), value: argument(resolving, 0) });
    return UNDEFINED;
  });
  const resolve = Object.assign(settle, { isOpen: true });
  const executor = run.single(argument(call, 0));
  callBack(
    argument(call, 0),
    call,
    resolve,
    builtin(() => UNDEFINED),
  );
  // It can only reject, as a timeout does, so it gives no value to a race.
  if (executor?.kind === "closure" && !usesFirstParameter(executor)) return NEVER_RESOLVES;
  run.mayThrow();
  const last = resolutions.pop();
  const unresolved = (): Value =>
    run.unknown({
      kind: "data",
      reason: "the promise is resolved by code that is not followed",
      node,
    });
  return firstOf(resolutions, last?.value ?? unresolved());
}

function usesFirstParameter({ node }: Closure): boolean {
  const name = node.parameters[0]?.name;
  let isUsed = false;
  walk(node.body ?? node, (part) => {
    isUsed ||= name !== undefined && ts.isIdentifier(part) && part.text === excerpt(name);
  });
  return isUsed;
}

function settleAll(call: Call): Value {
  const { run } = call;
  const items = itemsOf(run, argument(call, 0)).map(({ value, when, twice }) => {
    const fulfilled = objectOf(run, { status: primitive("fulfilled"), value });
    const rejected = objectOf(run, { status: primitive("rejected"), reason: run.unknown() });
    return { value: either(run.chance(), fulfilled, rejected), when, twice };
  });
  return newList(run, items);
}
