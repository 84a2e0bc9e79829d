import { callValue } from "../evaluate/calls";
import { itemsOf } from "../evaluate/lists";
import { getComputed, getMember } from "../evaluate/members";
import { type Behaviour, Builtin, builtin, builtinClass } from "../evaluate/natives";
import { truthiness } from "../evaluate/operators";
import { argument, type Call, certain, type Item, UNDEFINED, type Value } from "../evaluate/values";
import { and } from "../model/guard";
import { assigning, invokeStep, Lambda, picking, Runnable, Sequence } from "./runnables";

/** The classes of `@langchain/core/runnables`. */
export function runnableExport(name: string): Value | undefined {
  switch (name) {
    case "Runnable":
      return builtinClass(() => new RunnableBase());
    case "RunnableLambda":
    case "RunnableCallable":
      return withFrom(
        (call) => lambda(argument(call, 0)),
        (call) => lambda(field(call, "func")),
      );
    case "RunnableSequence":
      return withFrom(
        (call) => sequence(call, itemsOf(call.run, argument(call, 0))),
        (call) =>
          sequence(call, [
            certain(field(call, "first")),
            ...itemsOf(call.run, field(call, "middle")),
            certain(field(call, "last")),
          ]),
      );
    case "RunnableMap":
    case "RunnableParallel":
      return withFrom(
        (call) => lambda(argument(call, 0)),
        (call) => lambda(field(call, "steps")),
      );
    case "RunnableBranch":
      return withFrom(
        (call) => branching(itemsOf(call.run, argument(call, 0))),
        (call) =>
          branching([
            ...itemsOf(call.run, field(call, "branches")),
            certain(field(call, "default")),
          ]),
      );
    case "RunnableBinding":
      return builtinClass((call) => lambda(field(call, "bound")));
    case "RouterRunnable":
      return builtinClass(routing);
    case "RunnablePassthrough":
      return new Builtin({
        construct: () => new Lambda((call) => argument(call, 0)),
        members: { assign: assigning },
      });
    case "RunnableAssign":
      return builtinClass((call) => assigning({ ...call, args: [bareOrField(call, "mapper")] }));
    case "RunnablePick":
      return builtinClass((call) => picking(bareOrField(call, "keys")));
    default:
      return undefined;
  }
}

/** What a class inherits from `Runnable`: methods that rest on its own `invoke`. */
class RunnableBase extends Runnable {
  override member(key: string): Value | undefined {
    if (key !== "_callWithConfig") return super.member(key);
    return builtin(({ run, node, self, args: [func = UNDEFINED, ...args] }) =>
      callValue(func, { run, node, self, args }),
    );
  }

  invoke({ run, node }: Call): Value {
    return run.unknown({ kind: "missing", reason: "its class has no `invoke`", node });
  }
}

function withFrom(from: Behaviour, construct: Behaviour): Value {
  return new Builtin({ construct, members: { from } });
}

function field(call: Call, key: string): Value {
  return getMember(call.run, argument(call, 0), key);
}

function bareOrField(call: Call, key: string): Value {
  return call.run.each(argument(call, 0), (given) =>
    given.kind === "object" ? field(call, key) : given,
  );
}

function lambda(func: Value): Value {
  return new Lambda((call) => invokeStep(func, call), func);
}

/** Only the last step gives the keys, so those before it may be any number. */
function sequence({ run }: Call, steps: readonly Item[]): Value {
  const last = steps.at(-1);
  const isKnown = steps.every(({ twice }) => twice === false);
  if (isKnown) return new Sequence(steps);
  if (last?.twice !== false || !run.must(last.when)) return run.unknown();
  return new Sequence([certain(new Lambda((call) => call.run.unknown())), last]);
}

/** Pairs of a condition and a runnable, and last the runnable for when none holds. */
function branching(branches: readonly Item[]): Value {
  const from = (index: number, call: Call): Value => {
    const { run } = call;
    const branch = branches[index];
    if (!branch) return run.unknown();
    if (index === branches.length - 1) return invokeStep(branch.value, call);
    const part = (position: string): Value =>
      invokeStep(getMember(run, branch.value, position), call);
    const holds = run.under(branch.when, () => truthiness(run, part("0"))) ?? false;
    return run.branch(
      and(branch.when, holds),
      () => part("1"),
      () => from(index + 1, call),
    );
  };
  return new Lambda((call) => from(0, call));
}

function routing(made: Call): Value {
  return new Lambda((call) => {
    const { run, node } = call;
    const chosen = getComputed(run, field(made, "runnables"), field(call, "key"));
    return invokeStep(chosen, { run, node, args: [field(call, "input")] });
  });
}
