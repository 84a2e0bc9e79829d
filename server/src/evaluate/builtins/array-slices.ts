import type { Interpreter } from "../interpreter";
import { anyPresent, exactValues, itemAt, listOf, narrowItems, newList } from "../lists";
import { itemsBetween } from "../positions";
import { unknownMember } from "../unknowns";
import { argument, type Call, type ListValue, type Unknown, type Value } from "../values";

export function slice(list: ListValue, call: Call): Value {
  const { run } = call;
  const bounds = [0, 1].map((index) => run.single(argument(call, index)));
  const [start, end] = bounds.map((bound) =>
    bound?.kind === "primitive" && typeof bound.value === "number" ? bound.value : undefined,
  );
  const isKnown = bounds.every((bound) => bound?.kind === "primitive");
  if (isKnown && !start && end === undefined) return newList(run, [...list.items]);
  const [leading, ...later] = list.items;
  if (leading?.whole && call.args.length === 1 && isLengthOf(run, argument(call, 0), leading.whole))
    return newList(run, later);
  const exact = isKnown ? exactValues(run, list.items) : undefined;
  if (exact) return listOf(run, exact.slice(start, end));
  const between =
    isKnown && (start ?? 0) >= 0 && (end ?? 0) >= 0 && itemsBetween(list.items, start ?? 0, end);
  if (between) return newList(run, between);
  const allButLast =
    isKnown && !start && end === -1 && itemsBetween(list.items.toReversed(), 1, undefined);
  if (allButLast) return newList(run, allButLast.toReversed());
  if (isKnown && (start === -1 || (!start && end === 1))) {
    return newList(run, [
      { value: itemAt(run, list.items, start ?? 0), when: anyPresent(list.items), twice: false },
    ]);
  }
  const isPrefix = isKnown && !start && Number(end) >= Math.max(2, list.items.length);
  return newList(
    run,
    list.items.flatMap((item) =>
      narrowItems([{ ...item, whole: undefined }], isPrefix || run.chance()),
    ),
  );
}

/** Constants beside it are what `list?.length ?? 0` gives for a missing list. */
function isLengthOf(run: Interpreter, count: Value, list: Unknown): boolean {
  const { term } = unknownMember(list, "length");
  return run.options(count).some(({ value }) => value.kind === "unknown" && value.term === term);
}
