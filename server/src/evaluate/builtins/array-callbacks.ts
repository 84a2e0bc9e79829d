/** The methods of arrays that call a function for each item. */
import ts from "typescript";
import { and, type Guard, not, or } from "../../model/guard";
import { callValue } from "../calls";
import { type Carried, carriedBy } from "../carried";
import { uniqueBy } from "../indices";
import { forEachItem, inserted, narrowItems, newList, withoutRepeats } from "../lists";
import { getMember } from "../members";
import { truthiness } from "../operators";
import { argumentsOf, changesSomething, excerpt } from "../syntax";
import { tallyOf } from "../tallies";
import {
  argument,
  type Call,
  certain,
  type Item,
  type ListValue,
  UNDEFINED,
  type Value,
} from "../values";

const FIRST_PLACE = /^(?:(\w+) ?===? ?)?([\w.]+)\.(indexOf|findIndex)\((.*)\)(?: ?===? ?(\w+))?$/;
const SAME_KEY = /^\(?(\w+)(?:: \w+)?\)? ?=> ?(\w+)\.(\w+) ?===? ?(\w+)\.\3$/;

export function mapItems(list: ListValue, call: Call): Item[] {
  const steered = turnByTurn(list, call, (value, index) => [
    certain(visit(list, call, value, index)),
  ]);
  if (steered) return steered;
  const mapped: Item[] = [];
  forEachItem(call.run, list.items, (item, index) => {
    mapped.push({ ...item, value: visit(list, call, item.value, index), whole: undefined });
  });
  return mapped;
}

/** Calls the callback of a method such as `map`, whose second argument is its `this`. */
function visit(list: ListValue, { run, node, args }: Call, item: Value, index: Value): Value {
  return callValue(args[0] ?? UNDEFINED, { run, node, args: [item, index, list], self: args[1] });
}

export function forEach(list: ListValue, call: Call): Value {
  forEachItem(
    call.run,
    list.items,
    ({ value }, index) => visit(list, call, value, index),
    () => carriedByCallback(call),
  );
  return UNDEFINED;
}

export function passing(
  list: ListValue,
  call: Call,
  adjust: (passes: Guard) => Guard = (passes) => passes,
): Item[] {
  const kept: Item[] = [];
  forEachItem(call.run, list.items, (item, index) => {
    const passes = adjust(truthiness(call.run, visit(list, call, item.value, index)));
    kept.push(...narrowItems([{ ...item, whole: undefined }], passes));
  });
  const [test] = argumentsOf(call.node);
  return kept.map((item) =>
    item.twice === false
      ? item
      : { ...item, ...tallyOf(call.run, item, test && excerpt(test))?.occurs },
  );
}

/** The items that pass, for a method that stops at the first. Only effects can tell the difference. */
export function searched(
  list: ListValue,
  call: Call,
  adjust: (passes: Guard) => Guard = (passes) => passes,
): Item[] {
  const { run } = call;
  const test = argument(call, 0);
  if (test.kind !== "closure" || !changesSomething(test.node)) return passing(list, call, adjust);
  let stopped: Guard = false;
  const found = passing(list, call, (verdict) => {
    const passes = adjust(verdict);
    stopped = or(stopped, and(run.path, passes));
    run.path = and(run.path, not(passes));
    return passes;
  });
  run.path = or(run.path, stopped);
  return found;
}

export function filtered(list: ListValue, call: Call): Item[] {
  const { run } = call;
  const firstCopies = withoutLaterCopies(list, call);
  if (firstCopies) return firstCopies;
  const kept = turnByTurn(list, call, (value, index) =>
    narrowItems([certain(value)], truthiness(run, visit(list, call, value, index))),
  );
  return kept ?? passing(list, call);
}

/** `list.filter((item, index) => list.indexOf(item) === index)`, and the same by a key with `findIndex`. */
function withoutLaterCopies({ items }: ListValue, call: Call): Item[] | undefined {
  const { run, node } = call;
  const test = run.single(argument(call, 0));
  if (test?.kind !== "closure" || !test.node.body || test.node.parameters.length < 2)
    return undefined;
  const [item, index, whole] = test.node.parameters.map(({ name }) => excerpt(name));
  const receiver =
    ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)
      ? excerpt(node.expression.expression)
      : undefined;
  const text = excerpt(test.node.body, 200).replace(/^\{ ?return |;? ?\}$/g, "");
  const [, before, list, method, sought = "", after] = FIRST_PLACE.exec(text) ?? [];
  if (!list || (before ?? after) !== index || (list !== whole && list !== receiver))
    return undefined;
  if (method === "indexOf") return sought === item ? withoutRepeats(run, items) : undefined;
  const [, other, left, key, right] = SAME_KEY.exec(sought) ?? [];
  const [only, second] = items;
  if (!key || !only || second || ![item, other].every((name) => name === left || name === right))
    return undefined;
  return [uniqueBy(run, { ...only, whole: undefined }, getMember(run, only.value, key))];
}

/** Where one turn steers the next, as by a flag, the result is built as a loop would build it. */
function turnByTurn(
  list: ListValue,
  call: Call,
  produce: (value: Value, index: Value) => Item[],
): Item[] | undefined {
  const { run } = call;
  const carried = list.items.some(({ twice }) => twice !== false) ? carriedByCallback(call) : [];
  if (carried.length === 0) return undefined;
  const result = newList(run, []);
  const turn = ({ value }: Item, index: Value): void => {
    for (const { when, value: made } of produce(value, index))
      run.under(when, () => result.items.push(...inserted(run, result, [certain(made)])));
  };
  forEachItem(run, list.items, turn, () => carried);
  return result.items;
}

function carriedByCallback(call: Call): Carried[] {
  const callback = argument(call, 0);
  return callback.kind === "closure" ? carriedBy(callback.node, callback.scope) : [];
}
