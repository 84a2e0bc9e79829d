import { weakMemo } from "../model/memo";
import type { Activity } from "./context";
import type { Interpreter } from "./interpreter";
import type { Closure, Entry, Value } from "./values";

interface EarlierCall {
  readonly args: readonly Value[];
  readonly activity: Activity;
  readonly result: Value;
}

/** Objects within objects that are compared. */
const DEPTH = 3;

const earlierCalls = weakMemo((_closure: Closure): EarlierCall[] => []);

/**
 * A factory that many entry points call with the same kind of arguments builds the same graph for
 * each, so that graph is made and read only once.
 */
export function reusing(
  run: Interpreter,
  closure: Closure,
  args: readonly Value[],
  perform: () => Value,
): Value {
  const { activity } = run;
  if (activity.taskSince !== undefined || closure.scope.kind !== "module" || closure.home)
    return perform();
  const calls = earlierCalls(closure);
  const alike = calls.find(
    (earlier) => earlier.activity !== activity && areAllAlike(run, earlier.args, args, 0),
  );
  if (alike) return alike.result;
  const result = perform();
  if (result.kind === "native" && result.isFinished && activity.troubles.length === 0)
    calls.push({ args, activity, result });
  return result;
}

function areAllAlike(
  run: Interpreter,
  left: readonly Value[],
  right: readonly Value[],
  depth: number,
): boolean {
  return (
    left.length === right.length &&
    left.every((value, index) => areAlike(run, value, right[index] ?? value, depth))
  );
}

function areAlike(run: Interpreter, first: Value, second: Value, depth: number): boolean {
  if (first === second) return true;
  const [left, right] = [run.force(first), run.force(second)];
  if (left === right || (left.kind === "unknown" && right.kind === "unknown")) return true;
  if (left.kind === "primitive") return right.kind === "primitive" && left.value === right.value;
  if (left.kind !== "object" || right.kind !== "object" || depth >= DEPTH) return false;
  const areEntriesAlike = (mine: readonly Entry[], theirs: readonly Entry[] = []): boolean =>
    [...mine, ...theirs].every(({ when }) => when === true) &&
    areAllAlike(run, mine.map(valueOf), theirs.map(valueOf), depth + 1);
  return (
    left.class === right.class &&
    left.open.length === right.open.length &&
    left.properties.size === right.properties.size &&
    [...left.properties].every(([key, mine]) => areEntriesAlike(mine, right.properties.get(key)))
  );
}

function valueOf({ value }: Entry): Value {
  return value;
}
