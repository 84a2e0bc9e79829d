import { and, anyOf, type Guard, ifElse } from "../model/guard";
import { choose } from "./choice";
import { type Item, primitive, type Value } from "./values";

/** Lists with more items than this, or more of them in doubt, have unknown positions. */
const ITEMS = 40;
const ITEMS_IN_DOUBT = 8;

/**
 * For each item, and last for the end of the list, the conditions under which 0, 1, 2… items come
 * before it. Optional stages of a pipeline are wired by these.
 */
export function positionsIn(items: readonly Item[]): (readonly Guard[])[] | undefined {
  const isCountable =
    items.length <= ITEMS &&
    items.every(({ twice }) => twice === false) &&
    items.filter(({ when }) => when !== true).length <= ITEMS_IN_DOUBT;
  if (!isCountable) return undefined;
  let before: readonly Guard[] = [true];
  const positions = [before];
  for (const { when } of items) {
    const earlier = before;
    before = [...earlier, false].map((same, count) =>
      ifElse(when, earlier[count - 1] ?? false, same),
    );
    positions.push(before);
  }
  return positions;
}

export function numberOf(counts: readonly Guard[]): Value {
  return choose(counts.map((when, count) => ({ when, value: primitive(count) })));
}

/** The items from position `start` up to `end`, if positions are known. */
export function itemsBetween(
  items: readonly Item[],
  start: number,
  end: number | undefined,
): Item[] | undefined {
  const positions = positionsIn(items);
  return (
    positions &&
    items
      .map((item, index) => ({
        ...item,
        when: and(item.when, anyOf(positions[index]?.slice(start, end) ?? [])),
      }))
      .filter(({ when }) => when !== false)
  );
}
