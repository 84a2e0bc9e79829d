/** The helpers of Lodash and its kin that build updates and lists of `Send`s. */
import { and, type Guard, not, or } from "../../model/guard";
import { callBack, callMethod } from "../calls";
import { booleanOf } from "../choice";
import type { Interpreter } from "../interpreter";
import { itemsOf, listOf, narrowItems, newList, withoutRepeats } from "../lists";
import { getMember, hasMember } from "../members";
import { type Behaviour, lookUp } from "../natives";
import { copyOf, keyOptions, ownValue, putEntry, removeKey, spreadInto } from "../objects";
import { equality, nullishness, truthiness } from "../operators";
import { importedName } from "../unknowns";
import {
  argument,
  type Call,
  type ObjectValue,
  primitive,
  UNDEFINED,
  type Unknown,
  type Value,
} from "../values";
import { globalValue } from "./globals";

type Helper = (call: Call) => Value | undefined;

type Names = ReadonlyMap<string, Guard>;

const PACKAGE = /^(?:lodash(?:-es)?|es-toolkit(?:\/compat)?)(?:[./](?!fp)(\w+)(?:\.js)?)?$/;
const LIST_METHODS = new Set([
  "map",
  "flatMap",
  "filter",
  "forEach",
  "some",
  "every",
  "find",
  "reduce",
]);

/** Objects within objects that `merge` follows. */
const MERGED_DEPTH = 3;

const HELPERS: Readonly<Record<string, Helper>> = {
  pick: (call) => byName(call, pick),
  omit: (call) => byName(call, omit),
  pickBy: (call) => byTest(call, (passes) => passes),
  omitBy: (call) => byTest(call, not),
  assign: ofObject("assign"),
  merge,
  keys: ofObject("keys"),
  values: ofObject("values"),
  fromPairs: ofObject("fromEntries"),
  toPairs: ofObject("entries"),
  cloneDeep: (call) => callBack(globalValue(call.run, "structuredClone"), call, argument(call, 0)),
  isNil: (call) => booleanOf(nullishness(call.run, argument(call, 0))),
  isUndefined: (call) => booleanOf(equality(call.run, argument(call, 0), UNDEFINED)),
  uniq: (call) => newList(call.run, withoutRepeats(call.run, itemsOf(call.run, argument(call, 0)))),
  compact: (call) =>
    newList(
      call.run,
      itemsOf(call.run, argument(call, 0)).flatMap((item) =>
        narrowItems([item], truthiness(call.run, item.value)),
      ),
    ),
};

export function lodashResult(callee: Unknown, call: Call): Value | undefined {
  const { cause, from } = callee;
  const [isHelper, ownName] = PACKAGE.exec(cause.specifier ?? "") ?? [];
  // What a call gave, such as a chain, has methods of the same names.
  if (!isHelper || from?.owner.from) return undefined;
  const name = ownName ?? importedName(callee);
  return LIST_METHODS.has(name) ? asListMethod(name, call) : lookUp(HELPERS, name)?.(call);
}

function asListMethod(name: string, call: Call): Value | undefined {
  const { run } = call;
  const [collection = UNDEFINED, ...args] = call.args;
  if (
    run.single(collection)?.kind === "object" ||
    run.single(args[0] ?? UNDEFINED)?.kind !== "closure"
  )
    return undefined;
  return callMethod(newList(run, itemsOf(run, collection)), primitive(name), {
    run,
    node: call.node,
    args,
  });
}

function ofObject(name: string): Behaviour {
  return (call) =>
    callBack(getMember(call.run, globalValue(call.run, "Object"), name), call, ...call.args);
}

function merge(call: Call): Value | undefined {
  const target = call.run.single(argument(call, 0));
  if (target?.kind !== "object") return undefined;
  const merged = call.args
    .slice(1)
    .reduce((all, source) => mergedCopy(call, all, source, 0), target);
  return ofObject("assign")({ run: call.run, node: call.node, args: [target, merged] });
}

function mergedCopy(call: Call, base: Value, source: Value, depth: number): ObjectValue {
  const { run, node } = call;
  const [copy, added] = [copyOf(run, base, node), copyOf(run, source, node)];
  const combine = (old: Value, value: Value): Value =>
    run.each(value, (next) => {
      if (next.kind === "primitive") return next.value === undefined ? old : next;
      return run.each(old, (previous) => {
        if (previous.kind === "primitive") return next;
        const areObjects =
          previous.kind === "object" && next.kind === "object" && depth < MERGED_DEPTH;
        return areObjects
          ? mergedCopy(call, previous, next, depth + 1)
          : run.unknown({ kind: "data", reason: "it is merged from two values", node });
      });
    });
  for (const [key, entries] of added.properties) {
    const earlier = copy.properties.get(key);
    if (!earlier) continue;
    added.properties.set(
      key,
      entries.map((entry) => ({ ...entry, value: combine(ownValue(run, earlier), entry.value) })),
    );
  }
  spreadInto(run, copy, added, node);
  return copy;
}

/** Paths into the values, and names from run-time data, are not followed. */
function byName(
  call: Call,
  change: (run: Interpreter, copy: ObjectValue, names: Names) => void,
): Value | undefined {
  const { run, node, args } = call;
  const given = callMethod(listOf(run, args.slice(1)), primitive("flat"), { run, node, args: [] });
  const names = new Map<string, Guard>();
  for (const item of itemsOf(run, given)) {
    for (const { when, key } of keyOptions(run, item.value)) {
      if (typeof key !== "string" || key.includes(".")) return undefined;
      names.set(key, or(names.get(key) ?? false, and(item.when, when)));
    }
  }
  const copy = copyOf(run, argument(call, 0), node);
  change(run, copy, names);
  return copy;
}

function pick(run: Interpreter, copy: ObjectValue, names: Names): void {
  for (const name of names.keys()) {
    if (copy.properties.has(name)) continue;
    const when = hasMember(run, copy, primitive(name));
    putEntry(copy, name, { when, value: getMember(run, copy, name), via: copy.origin });
  }
  copy.open.length = 0;
  for (const key of copy.properties.keys()) removeKey(copy, key, not(names.get(key) ?? false));
}

function omit(_run: Interpreter, copy: ObjectValue, names: Names): void {
  for (const [name, when] of names) removeKey(copy, name, when);
}

function byTest(call: Call, keeps: (passes: Guard) => Guard): Value {
  const { run, node, args } = call;
  const [source = UNDEFINED, test] = args;
  const copy = copyOf(run, source, node);
  for (const [key, entries] of copy.properties) {
    const value = ownValue(run, entries);
    const verdict = test ? callBack(test, call, value, primitive(key)) : value;
    removeKey(copy, key, not(keeps(truthiness(run, verdict))));
  }
  return copy;
}
