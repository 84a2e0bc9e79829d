import { weakMemo } from "../model/memo";
import type { Activity } from "./context";
import type { Interpreter } from "./interpreter";
import { areShapesAlike } from "./shape";
import { shapeOfUnknown } from "./unknowns";
import {
  type Closure,
  type Entry,
  type Native,
  type OpenPart,
  primitive,
  UNDEFINED,
  type Unknown,
  type Value,
} from "./values";

interface EarlierCall {
  readonly args: readonly Value[];
  readonly activity: Activity;
  readonly result: Native;
}

type Part = Entry | OpenPart;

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
    (earlier) =>
      earlier.activity !== activity &&
      earlier.result.isFinished === true &&
      areAllAlike(run, earlier.args, args, 0),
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
  if (left === right) return true;
  if (left.kind === "primitive") return right.kind === "primitive" && left.value === right.value;
  if (left.kind === "unknown")
    return right.kind === "unknown" && areUnknownsAlike(run, left, right, depth);
  if (left.kind !== "object" || right.kind !== "object" || depth >= DEPTH) return false;
  const arePartsAlike = (mine: readonly Part[], theirs: readonly Part[] = []): boolean =>
    [...mine, ...theirs].every(({ when }) => when === true) &&
    areAllAlike(run, mine.flatMap(valuesOf), theirs.flatMap(valuesOf), depth + 1);
  return (
    left.class === right.class &&
    left.prototype === right.prototype &&
    arePartsAlike(left.open, right.open) &&
    left.properties.size === right.properties.size &&
    [...left.properties].every(([key, mine]) => arePartsAlike(mine, right.properties.get(key)))
  );
}

/** All that is known of an unknown is its type and the calls that gave it, such as a model's options. */
function areUnknownsAlike(run: Interpreter, left: Unknown, right: Unknown, depth: number): boolean {
  if (left.cause.specifier !== right.cause.specifier) return false;
  if (!areShapesAlike(shapeOfUnknown(left), shapeOfUnknown(right), DEPTH)) return false;
  const madeFrom = ({ from }: Unknown): Value[] => (from ? [from.owner, ...from.args] : []);
  return !left.cause.specifier || areAllAlike(run, madeFrom(left), madeFrom(right), depth);
}

function valuesOf(part: Part): Value[] {
  if (!isOpenPart(part)) return [part.value];
  return [part.source, part.value ?? UNDEFINED, primitive(part.without?.join())];
}

function isOpenPart(part: Part): part is OpenPart {
  return "node" in part;
}
