import { callMethod, callValue } from "../evaluate/calls";
import { exactValues, itemsOf, listOf, newList } from "../evaluate/lists";
import { getMember } from "../evaluate/members";
import { type Behaviour, Builtin, builtin } from "../evaluate/natives";
import { copyOf, newObject, ownValue, putEntry, spreadInto } from "../evaluate/objects";
import { argument, type Call, isCallable, Native, primitive, type Value } from "../evaluate/values";

const SAME_RUNNABLE = new Set(["withConfig", "withRetry", "withListeners", "bind"]);

/** Something with `invoke`. */
export abstract class Runnable extends Native {
  abstract invoke(call: Call): Value;

  override member(key: string): Value | undefined {
    if (SAME_RUNNABLE.has(key)) return builtin(() => this);
    switch (key) {
      case "invoke":
        return builtin((call) => this.invoke(call));
      case "stream":
        return builtin((call) => listOf(call.run, [this.invoke(call)]));
      case "batch":
        return builtin((call) => {
          const inputs = itemsOf(call.run, argument(call, 0));
          return newList(
            call.run,
            inputs.map(({ value, when, twice }) => ({
              value: this.invoke({ ...call, args: [value] }),
              when,
              twice,
            })),
          );
        });
      case "pipe":
        return builtin((call) => sequence([this, argument(call, 0)]));
      case "withFallbacks":
        return builtin((call) => withFallbacks(this, call));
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

/** Runs whatever the library accepts as a node, a router or a step of a sequence. */
export function invokeRunnable(runnable: Value, call: Call): Value {
  const { run } = call;
  return run.each(runnable, (single) => {
    if (single instanceof Runnable) return single.invoke(call);
    if (single.kind === "object" && !single.class) return parallel(single, call);
    if (single.kind === "object") return callMethod(single, primitive("invoke"), call);
    const result = callValue(single, call);
    if (!isCallable(single) || result.kind !== "native") return result;
    return result instanceof Runnable ? result.invoke(call) : result;
  });
}

export function sequence(steps: readonly Value[]): Runnable {
  return new Lambda((call) =>
    steps.reduce(
      (input, step) =>
        invokeRunnable(step, {
          run: call.run,
          node: call.node,
          args: [input, ...call.args.slice(1)],
        }),
      argument(call, 0),
    ),
  );
}

export function runnableExport(name: string): Value | undefined {
  const lambda = (func: Value): Value => new Lambda((call) => invokeRunnable(func, call), func);
  const from = (build: Behaviour, construct?: Behaviour): Value =>
    new Builtin({ construct, members: { from: build } });
  switch (name) {
    case "RunnableLambda":
    case "RunnableCallable":
      return from(
        (call) => lambda(argument(call, 0)),
        (call) => lambda(getMember(call.run, argument(call, 0), "func")),
      );
    case "RunnableSequence":
      return from((call) => {
        const steps = exactValues(call.run, itemsOf(call.run, argument(call, 0)));
        return steps ? sequence(steps) : call.run.unknown();
      });
    case "RunnableMap":
    case "RunnableParallel":
      return from(
        (call) => lambda(argument(call, 0)),
        (call) => lambda(getMember(call.run, argument(call, 0), "steps")),
      );
    case "RunnablePassthrough":
      return new Builtin({
        construct: () => new Lambda((call) => argument(call, 0)),
        members: { assign },
      });
    default:
      return undefined;
  }
}

function assign(made: Call): Value {
  return new Lambda((call) => {
    const output = copyOf(call.run, argument(call, 0), made.node);
    spreadInto(call.run, output, invokeRunnable(argument(made, 0), call), made.node);
    return output;
  });
}

/** A plain object is a map of runnables, whose results have its keys. */
function parallel(steps: Value, call: Call): Value {
  const { run } = call;
  const output = newObject(run);
  for (const [key, entries] of copyOf(run, steps).properties) {
    const value = invokeRunnable(ownValue(run, entries), call);
    putEntry(output, key, { when: true, value, key: entries[0]?.key });
  }
  return output;
}

function withFallbacks(first: Runnable, made: Call): Value {
  const { run } = made;
  const given = argument(made, 0);
  const fallbacks = itemsOf(
    run,
    run.single(given)?.kind === "object" ? getMember(run, given, "fallbacks") : given,
  );
  const attempt = (runnables: readonly Value[], call: Call): Value => {
    const [next = first, ...others] = runnables;
    return others.length === 0
      ? invokeRunnable(next, call)
      : run.attempt(
          () => invokeRunnable(next, call),
          () => attempt(others, call),
        );
  };
  return new Lambda((call) => attempt([first, ...fallbacks.map(({ value }) => value)], call));
}
