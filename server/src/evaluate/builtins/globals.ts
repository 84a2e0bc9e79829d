import type ts from "typescript";
import { callBack } from "../calls";
import { booleanOf, either } from "../choice";
import { asLeft } from "../in-place";
import type { Interpreter } from "../interpreter";
import { newList } from "../lists";
import { Builtin, builtin, lookUp } from "../natives";
import { copyOf, presence, removeKey } from "../objects";
import { applyOperator, truthiness } from "../operators";
import type { LazyShape } from "../shape";
import { derive, newTerm } from "../unknowns";
import {
  argument,
  type Call,
  Native,
  primitive,
  type Single,
  UNDEFINED,
  type Value,
} from "../values";
import { arrayClass } from "./arrays";
import { collectionClass } from "./collections";
import { numberClass, pureFunction, stringClass } from "./conversions";
import { objectClass } from "./objects";
import { promiseClass } from "./promises";
import { reflectObject } from "./reflection";
import { regularExpressionClass } from "./strings";

/** Deeper parts of a copy are shared with the original, which ends cycles. */
const CLONED_DEPTH = 4;

const callNow = (): Value =>
  builtin((call) => {
    callBack(argument(call, 0), call, ...call.args.slice(2));
    return call.run.unknown();
  });

const GLOBALS: Readonly<Record<string, () => Value>> = {
  undefined: () => UNDEFINED,
  NaN: () => primitive(NaN),
  Infinity: () => primitive(Infinity),
  Object: objectClass,
  Array: arrayClass,
  Set: () => collectionClass("set"),
  Map: () => collectionClass("map"),
  WeakSet: () => collectionClass("set"),
  WeakMap: () => collectionClass("map"),
  RegExp: regularExpressionClass,
  Promise: promiseClass,
  Math: mathObject,
  console: () => new Console(),
  JSON: jsonObject,
  Reflect: reflectObject,
  Boolean: () => builtin((call) => booleanOf(truthiness(call.run, argument(call, 0)))),
  String: stringClass,
  Number: numberClass,
  parseInt: () => pureFunction("parseInt", parseInt),
  parseFloat: () => pureFunction("parseFloat", parseFloat),
  isNaN: () => pureFunction("isNaN", isNaN),
  structuredClone: () => builtin((call) => clone(call)),
  setTimeout: callNow,
  setImmediate: callNow,
  queueMicrotask: callNow,
};

/** A name that no scope declares. */
export function globalValue(run: Interpreter, name: string, node?: ts.Node): Value {
  let value = run.shared.get(name) ?? lookUp(GLOBALS, name)?.();
  value ??= {
    kind: "unknown",
    term: newTerm({ scope: "run", text: name }),
    cause:
      name in globalThis || !node
        ? { kind: "data", reason: `the result of \`${name}\` is known only at run time` }
        : { kind: "missing", reason: `\`${name}\` is not declared in the project`, node },
  };
  run.shared.set(name, value);
  return value;
}

function mathObject(): Value {
  const functions = ["max", "min", "floor", "ceil", "round", "abs"] as const;
  const apply =
    (name: (typeof functions)[number]) =>
    ({ run, args, items }: Call): Value =>
      run.lazy(() => {
        const operands = args.map((value) => run.single(value));
        const numbers = operands.flatMap((value) =>
          value?.kind === "primitive" ? [Number(value.value)] : [],
        );
        if (items?.some(({ twice }) => twice !== false)) return run.unknown();
        if (numbers.length === args.length)
          return primitive(Reflect.apply(Math[name], Math, numbers) as number);
        const capped = name === "min" && cappedCount(run, args);
        if (capped) return capped;
        const [first, ...others] = operands.filter((value) => value?.kind === "unknown");
        const isPure = first && numbers.length + others.length + 1 === args.length;
        // A rounded or capped sum still holds what was added up.
        return isPure
          ? { ...derive(first, ` ${name}(${numbers.join()})`, others), parts: first.parts }
          : run.unknown();
      });
  return new Builtin({ members: Object.fromEntries(functions.map((name) => [name, apply(name)])) });
}

/** The smaller of a constant and a length. */
function cappedCount(run: Interpreter, operands: readonly Value[]): Value | undefined {
  const cap = operands.find((value) => run.single(value)?.kind === "primitive");
  const count = operands.find((value) => value !== cap);
  if (!cap || !count || operands.length > 2) return undefined;
  const isCount = run
    .options(count)
    .every(
      ({ value }) => value.kind === "primitive" || (value.kind === "unknown" && value.term.counts),
    );
  return isCount
    ? either(truthiness(run, applyOperator(run, "<", count, cap)), count, cap)
    : undefined;
}

/** Logging neither fails nor changes what it is given. */
class Console extends Native {
  private readonly method = builtin(() => UNDEFINED);

  override member(): Value {
    return this.method;
  }
}

/** Knows that the same data gives the same text, and that parsing undoes it, as in a deep copy. */
function jsonObject(): Value {
  const originals = new WeakMap<Value, Value>();
  const stringify = (call: Call): Value => {
    const { run, args } = call;
    const data = argument(call, 0);
    const shape: LazyShape = () => ({ kind: "string" });
    const path = run.fullPath;
    const textOf = (held: Single): Value =>
      held.kind === "unknown" && args.length === 1
        ? derive(asLeft(run, held, path), " as JSON", [], shape)
        : run.unknown(undefined, shape);
    const text =
      data.kind === "lazy" || data.kind === "choice"
        ? run.lazy(() => run.each(data, textOf))
        : textOf(data);
    originals.set(text, data);
    return text;
  };
  const parse = (call: Call): Value => {
    const { run, node } = call;
    const original = originals.get(argument(call, 0));
    if (original) return withoutUndefined(run, clone({ ...call, args: [original] }));
    run.mayThrow();
    return run.unknown({ kind: "data", reason: "it is parsed from text at run time", node });
  };
  return new Builtin({ members: { stringify, parse } });
}

function withoutUndefined(run: Interpreter, copy: Value): Value {
  return run.each(copy, (object) => {
    if (object.kind !== "object") return object;
    for (const [key, entries] of object.properties) {
      const unset = entries.filter(
        ({ value }) => value.kind === "primitive" && value.value === undefined,
      );
      if (unset.length > 0) removeKey(object, key, presence(unset));
    }
    return object;
  });
}

function clone(call: Call, depth = 0): Value {
  const { run, node } = call;
  const part = <Part extends { readonly value: Value }>(held: Part): Part =>
    depth < CLONED_DEPTH && (held.value.kind === "list" || held.value.kind === "object")
      ? { ...held, value: clone({ ...call, args: [held.value] }, depth + 1) }
      : held;
  return run.each(argument(call, 0), (value) => {
    if (value.kind === "list") return newList(run, value.items.map(part), value.collection);
    if (value.kind !== "object") return value;
    const copy = copyOf(run, value, node);
    for (const [key, entries] of copy.properties) copy.properties.set(key, entries.map(part));
    return copy;
  });
}
