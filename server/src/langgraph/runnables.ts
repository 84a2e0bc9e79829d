import { callMethod, callValue } from "../evaluate/calls";
import type { Interpreter } from "../evaluate/interpreter";
import { itemsOf, listOf, newList } from "../evaluate/lists";
import { getComputed, getMember } from "../evaluate/members";
import { type Behaviour, builtin } from "../evaluate/natives";
import {
  copyOf,
  newObject,
  ownValue,
  presence,
  putComputed,
  putEntry,
  spreadInto,
} from "../evaluate/objects";
import {
  argument,
  type Call,
  certain,
  isCallable,
  type Item,
  Native,
  type Option,
  primitive,
  type Value,
} from "../evaluate/values";
import { and } from "../model/guard";
import { type Written, writtenArgument } from "./arguments";

const SAME_RUNNABLE = new Set(["withConfig", "withRetry", "withListeners", "bind"]);

/** Something with `invoke`. */
export abstract class Runnable extends Native {
  abstract invoke(call: Call): Value;

  override member(key: string): Value | undefined {
    // An instance of a subclass may have an `invoke` of its own.
    const method = (behaviour: (self: Value, call: Call) => Value): Value =>
      builtin((call) => behaviour(call.self ?? this, call));
    if (SAME_RUNNABLE.has(key)) return method((self) => self);
    switch (key) {
      case "invoke":
        return builtin((call) => this.invoke(call));
      case "stream":
        return method((self, call) => listOf(call.run, [invokeRunnable(self, call)]));
      case "batch":
        return method(batch);
      case "pipe":
        return method((self, call) => piped(self, argument(call, 0)));
      case "assign":
        return method((self, call) => piped(self, assigning(call)));
      case "pick":
        return method((self, call) => piped(self, picking(argument(call, 0))));
      case "withFallbacks":
        return method(withFallbacks);
      case "asTool":
        return method((self, call) => new ToolLike(self, writtenArgument(call, 0)));
      default:
        return undefined;
    }
  }
}

export class Lambda extends Runnable {
  constructor(
    readonly invoke: Behaviour,
    /** The user's function in it. */
    readonly wrapped?: Value,
  ) {
    super();
  }
}

/** Gives each step the output of the one before. */
export class Sequence extends Runnable {
  constructor(readonly steps: readonly Item[]) {
    super();
  }

  invoke({ run, node, args }: Call): Value {
    const [first = run.unknown(), ...rest] = args;
    return this.steps.reduce(
      (input, { when, value: step }) =>
        run.branch(
          when,
          () => invokeStep(step, { run, node, args: [input, ...rest] }),
          () => input,
        ),
      first,
    );
  }
}

/** What `asTool` makes. */
export class ToolLike extends Runnable {
  constructor(
    private readonly bound: Value,
    readonly options: Written,
  ) {
    super();
  }

  override member(key: string, run?: Interpreter): Value | undefined {
    return key === "name" && run ? getMember(run, this.options.value, key) : super.member(key);
  }

  invoke(call: Call): Value {
    return invokeRunnable(this.bound, call);
  }
}

/** Runs whatever the library accepts as a node or a router. */
export function invokeRunnable(runnable: Value, call: Call): Value {
  const { run } = call;
  return run.each(runnable, (single) => {
    if (single instanceof Runnable) return single.invoke(call);
    if (single.kind === "object" && !single.class) return parallel(single, call);
    if (single.kind === "object") return callMethod(single, primitive("invoke"), call);
    const result = callValue(single, call);
    const isRunnable = ({ value }: Option): boolean => value instanceof Runnable;
    if (!isCallable(single) || !run.options(result).some(isRunnable)) return result;
    return run.each(result, (next) => (next instanceof Runnable ? next.invoke(call) : next));
  });
}

/** Runs a part of a pipeline. Unlike a node, that can be a generator, whose chunks are joined. */
export function invokeStep(step: Value, call: Call): Value {
  const { run } = call;
  return run.each(step, (single) => {
    const result = invokeRunnable(single, call);
    if (single.kind !== "closure" || !single.node.asteriskToken) return result;
    const joined = newObject(run);
    for (const { value, when } of itemsOf(run, result))
      spreadInto(run, joined, value, undefined, when);
    return joined.properties.size > 0 ? joined : run.unknown();
  });
}

export function piped(first: Value, next: Value): Runnable {
  return new Sequence([certain(first), certain(next)]);
}

/** Adds the keys of the map that `made` is given to its input. */
export function assigning(made: Call): Runnable {
  return new Lambda((call) => {
    const output = copyOf(call.run, argument(call, 0), made.node);
    spreadInto(call.run, output, invokeRunnable(argument(made, 0), call), made.node);
    return output;
  });
}

/** One key gives its value, and a list of keys an object with those that the input has. */
export function picking(keys: Value): Runnable {
  return new Lambda((call) => {
    const { run } = call;
    return run.each(keys, (wanted) => {
      if (wanted.kind === "unknown") return wanted;
      if (wanted.kind !== "list") return getComputed(run, argument(call, 0), wanted);
      const input = copyOf(run, argument(call, 0));
      const output = newObject(run);
      for (const { value: key, when } of wanted.items) {
        const name = run.single(key);
        if (name?.kind !== "primitive") {
          putComputed(run, output, key, { when, value: run.unknown() });
          continue;
        }
        const entries = input.properties.get(String(name.value));
        const value = getMember(run, input, String(name.value), name.origin);
        const isThere = presence(entries);
        putComputed(run, output, key, { when: and(when, isThere), value, key: name.origin });
        if (isThere !== true) output.open.push(...input.open);
      }
      return output;
    });
  });
}

/** What `withFallbacks` is given, as a list or as `{ fallbacks }`. */
export function fallbacksIn(run: Interpreter, given: Value): Value[] {
  const list = run.single(given)?.kind === "object" ? getMember(run, given, "fallbacks") : given;
  return itemsOf(run, list).map(({ value }) => value);
}

/** A plain object is a map of runnables, whose results have its keys. */
function parallel(steps: Value, call: Call): Value {
  const { run } = call;
  const output = newObject(run);
  const map = copyOf(run, steps);
  for (const [key, entries] of map.properties) {
    const when = presence(entries);
    const value = run.under(when, () => invokeStep(ownValue(run, entries), call));
    if (value) putEntry(output, key, { when, value, key: entries[0]?.key });
  }
  output.open.push(...map.open);
  return output;
}

function batch(runnable: Value, call: Call): Value {
  const { run, node } = call;
  const outputs = itemsOf(run, argument(call, 0)).map(({ value, when, twice }) => ({
    value: invokeRunnable(runnable, { run, node, args: [value] }),
    when,
    twice,
  }));
  return newList(run, outputs);
}

function withFallbacks(first: Value, made: Call): Value {
  const { run } = made;
  const fallbacks = fallbacksIn(run, argument(made, 0));
  const attempt = (runnables: readonly Value[], call: Call): Value => {
    const [next = first, ...others] = runnables;
    return others.length === 0
      ? invokeRunnable(next, call)
      : run.attempt(
          () => invokeRunnable(next, call),
          () => attempt(others, call),
        );
  };
  return new Lambda((call) => attempt([first, ...fallbacks], call));
}
