import type ts from "typescript";
import { canHoldTwice } from "../../evaluate/indices";
import type { Interpreter } from "../../evaluate/interpreter";
import { LIMITS } from "../../evaluate/limits";
import { differsByItem, forAnyItem } from "../../evaluate/tallies";
import type { Item, ListValue } from "../../evaluate/values";
import { and, type Guard, or } from "../../model/guard";

/** When something happens at least once, and when at least twice. */
export interface Occurrence {
  readonly when: Guard;
  readonly twice: Guard;
}

export function once(when: Guard): Occurrence {
  return { when, twice: false };
}

export function narrowed({ when, twice }: Occurrence, condition: Guard): Occurrence {
  return { when: and(when, condition), twice: and(twice, condition) };
}

export function nested(outer: Occurrence, item: Item): Occurrence {
  const when = and(outer.when, item.when);
  return { when, twice: and(when, or(outer.twice, item.twice)) };
}

/**
 * A list of unknown length is evaluated for one item, but its other items may go other ways. So
 * whatever one item can do, a further item can do beside it, and two further items twice.
 */
export function acrossItems(run: Interpreter, occurrence: Occurrence): Occurrence {
  const { when, twice } = occurrence;
  if (!differsByItem(twice)) return occurrence;
  const further = and(forAnyItem(twice), run.chance());
  return { when: or(when, further), twice: canHoldTwice(twice) && and(further, run.chance()) };
}

/** A longer list is a loop that never ends, and the task says that it was cut. */
export function boundedItems(run: Interpreter, { items }: ListValue, node: ts.Node): Item[] {
  if (items.length <= LIMITS.nodes) return items;
  run.giveUp("the targets of one task", node);
  return items.slice(0, 2);
}
