import { and } from "../../model/guard";
import { identityOf } from "../choice";
import type { Interpreter } from "../interpreter";
import { anyItem, anyPresent, exactValues, itemAt, narrowItems, newList } from "../lists";
import { applyOperator, nullishness, truthiness } from "../operators";
import { itemsBetween } from "../positions";
import { unknownMember } from "../unknowns";
import {
  argument,
  type Call,
  certain,
  type Item,
  type ListValue,
  primitive,
  UNDEFINED,
  type Unknown,
  type Value,
} from "../values";

export function slice({ items }: ListValue, call: Call): Value {
  const { run } = call;
  const [leading, ...later] = items;
  if (leading?.whole && call.args.length === 1 && isLengthOf(run, argument(call, 0), leading.whole))
    return newList(run, later);
  return newList(run, sliceBetween(run, items, argument(call, 0), argument(call, 1)));
}

export function sliceBetween(
  run: Interpreter,
  items: readonly Item[],
  from: Value,
  to: Value,
): Item[] {
  const [start, end] = [run.single(from), run.single(to)];
  const numberIn = ({ value }: { value: unknown }): number | undefined =>
    typeof value === "number" ? value : undefined;
  if (start?.kind === "primitive" && end?.kind === "primitive")
    return sliced(run, items, numberIn(start) ?? 0, numberIn(end));
  return takesOne(run, from, to) ? atMostOne(run, items) : someOf(run, items);
}

/** Whether a slice between these bounds has one item at most. */
export function takesOne(run: Interpreter, from: Value, to: Value): boolean {
  const isBeyond = (operator: string, bound: number): boolean =>
    run.can(truthiness(run, applyOperator(run, operator, to, primitive(bound))));
  if (identityOf(from) === 0 && run.force(to).kind === "choice")
    return !isBeyond(">", 1) && !isBeyond("<", 0) && !run.can(nullishness(run, to));
  const [next, end] = [run.single(applyOperator(run, "+", from, primitive(1))), run.single(to)];
  if (!next || !end) return false;
  return identityOf(next) === identityOf(end) || (identityOf(next) === 0 && end === UNDEFINED);
}

export function sliced(
  run: Interpreter,
  items: readonly Item[],
  start: number,
  end: number | undefined,
): Item[] {
  if (start === 0 && end === undefined) return [...items];
  if (end === 0) return [];
  const placed = items.some(({ isShuffled }) => isShuffled)
    ? undefined
    : byPlace(run, items, start, end);
  if (placed) return placed;
  if (start === -1 || (start === 0 && end === 1))
    return [{ value: itemAt(run, items, start), when: anyPresent(run, items), twice: false }];
  if (end === start + 1) return atMostOne(run, items);
  const isPrefix = start === 0 && Number(end) >= Math.max(2, items.length);
  return isPrefix ? items.map((item) => ({ ...item, whole: undefined })) : someOf(run, items);
}

/** The slice, where the place of each item is known. */
function byPlace(
  run: Interpreter,
  items: readonly Item[],
  start: number,
  end: number | undefined,
): Item[] | undefined {
  const exact = exactValues(run, items);
  if (exact) return exact.slice(start, end).map(certain);
  if (start >= 0 && (end ?? 0) >= 0) return itemsBetween(items, start, end);
  return start === 0 && end === -1
    ? itemsBetween(items.toReversed(), 1, undefined)?.toReversed()
    : undefined;
}

export function someOf(run: Interpreter, items: readonly Item[]): Item[] {
  return items.flatMap((item) => narrowItems([{ ...item, whole: undefined }], run.chance()));
}

function atMostOne(run: Interpreter, items: readonly Item[]): Item[] {
  const when = and(anyPresent(run, items), run.chance());
  return [{ value: anyItem(run, items), when, twice: false }];
}

/** Constants beside it are what `list?.length ?? 0` gives for a missing list. */
function isLengthOf(run: Interpreter, count: Value, list: Unknown): boolean {
  const { term } = unknownMember(list, "length");
  return run.options(count).some(({ value }) => value.kind === "unknown" && value.term === term);
}
