import { and, not } from "../../model/guard";
import type { Literal } from "../../model/term";
import { callBack } from "../calls";
import type { Interpreter } from "../interpreter";
import { LIMITS } from "../limits";
import { anyItem, exactValues, inserted, narrowItems, newList } from "../lists";
import {
  argument,
  type Call,
  certain,
  type Item,
  type ListValue,
  UNDEFINED,
  type Value,
} from "../values";
import { sliced, someOf } from "./array-slices";

export function insert(list: ListValue, call: Call, position: number): Value {
  const { run } = call;
  if (list.items.length > LIMITS.size) return run.giveUp("the length of a list", call.node);
  list.items = list.items.toSpliced(position, 0, ...inserted(run, list, itemsGiven(call)));
  return { ...run.unknown(), isTruthy: itemsGiven(call).some(({ when }) => when === true) };
}

/** Where the list or the place is in doubt, any item may be the one that goes. */
export function takeOut(
  list: ListValue,
  { run }: Call,
  start: number | undefined,
  count: number,
): Item[] {
  const when = run.pathSince(list.birth);
  const present = list.items.filter((item) => run.can(item.when));
  const isPlaced = start !== undefined && !present.some(({ isShuffled }) => isShuffled);
  const isExact = isPlaced && exactValues(run, present) !== undefined;
  const taken = isExact ? present.slice(start).slice(0, count) : present;
  list.items = list.items.flatMap((item) =>
    taken.includes(item) ? narrowItems([item], not(and(when, isExact || run.chance()))) : item,
  );
  if (isExact) return taken;
  return count > 1 ? someOf(run, present) : [certain(anyItem(run, present))];
}

export function splice(list: ListValue, call: Call): Value {
  const { run } = call;
  const counted = atIndex({ ...call, args: call.args.slice(1) }, (index) => index);
  return run.each(argument(call, 0), (place) => {
    const start = atIndex({ ...call, args: [place] }, (index) => index);
    if (call.args.length === 1 && start !== undefined && start >= 0)
      return truncate(run, list, start);
    const taken = takeOut(list, call, start, counted ?? Infinity);
    insert(list, { ...call, items: itemsGiven(call).slice(2) }, start ?? list.items.length);
    return newList(run, taken);
  });
}

function truncate(run: Interpreter, list: ListValue, length: number): Value {
  const rest = newList(run, sliced(run, list.items, length, undefined));
  replaceItems(run, list, sliced(run, list.items, 0, length));
  return rest;
}

/** Gives the list these items where the running statement is reached. */
export function replaceItems(run: Interpreter, list: ListValue, items: readonly Item[]): Value {
  const when = run.pathSince(list.birth);
  const isSame = (item: Item, index: number): boolean => item === list.items[index];
  if (items.length !== list.items.length || !items.every(isSame))
    list.items = [...narrowItems(list.items, not(when)), ...narrowItems(items, when)];
  return list;
}

/** Items whose order the code does not decide stay as they are, and a task knows that they may not. */
export function sorted({ items }: ListValue, call: Call): Item[] {
  const { run } = call;
  const order = argument(call, 0);
  let isDecided = items.length < 2 || items.every(({ twice }) => twice === false);
  const constant = (value: Value): Literal => {
    const single = run.single(value);
    isDecided &&= single?.kind === "primitive";
    return single?.kind === "primitive" ? single.value : undefined;
  };
  const compare = ({ value: left }: Item, { value: right }: Item): number => {
    if (order !== UNDEFINED) return Number(constant(callBack(order, call, left, right))) || 0;
    const [first, second] = [String(constant(left)), String(constant(right))];
    return first < second ? -1 : Number(first > second);
  };
  const ordered = isDecided ? items.toSorted(compare) : [...items];
  if (isDecided || run.activity.taskSince === undefined) return ordered;
  return ordered.map((item) => ({ ...item, isShuffled: true }));
}

export function itemsGiven({ items, args }: Call): Item[] {
  return [...(items ?? args.map(certain))];
}

export function atIndex<T>(call: Call, use: (index: number) => T): T | undefined {
  const index = call.run.single(argument(call, 0));
  return index?.kind === "primitive" && typeof index.value === "number"
    ? use(index.value)
    : undefined;
}
