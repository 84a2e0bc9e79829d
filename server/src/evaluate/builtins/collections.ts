import { and, type Guard, not } from "../../model/guard";
import { callBack } from "../calls";
import { booleanOf, firstOf } from "../choice";
import type { Interpreter } from "../interpreter";
import {
  forEachItem,
  inserted,
  itemsOf,
  listOf,
  narrowItems,
  newList,
  withoutRepeats,
} from "../lists";
import { getMember } from "../members";
import { type Builtin, builtinClass, lookUp } from "../natives";
import { equality } from "../operators";
import {
  argument,
  type Call,
  certain,
  type Item,
  type ListValue,
  UNDEFINED,
  type Value,
} from "../values";
import { anyPresent, type ListMethod } from "./arrays";

const METHODS: Readonly<Record<string, ListMethod>> = {
  has: (list, call) => booleanOf(anyPresent(matching(list, call))),
  get: (list, call) =>
    firstOf(
      matching(list, call).map(({ when, value }) => ({
        when,
        value: valueOf(call.run, list, value),
      })),
      UNDEFINED,
    ),
  add: (list, call) => store(list, call, argument(call, 0)),
  set: (list, call) => store(list, call, listOf(call.run, call.args)),
  delete: (list, call) => booleanOf(anyPresent(remove(list, call))),
  clear: (list, { run }) =>
    Object.assign(list, { items: narrowItems(list.items, not(run.pathSince(list.birth))) }),
  keys: (list, { run }) => view(run, list, (item) => keyOf(run, list, item)),
  values: (list, { run }) => view(run, list, (item) => valueOf(run, list, item)),
  entries: (list, { run }) =>
    view(run, list, (item) => listOf(run, [keyOf(run, list, item), valueOf(run, list, item)])),
  forEach: (list, call) => {
    const { run } = call;
    forEachItem(run, list.items, ({ value }) =>
      callBack(argument(call, 0), call, valueOf(run, list, value), keyOf(run, list, value)),
    );
    return UNDEFINED;
  },
};

export function collectionMethod(name: string): ListMethod | undefined {
  return lookUp(METHODS, name);
}

export function collectionClass(collection: "set" | "map"): Builtin {
  return builtinClass((call) => {
    const items = itemsOf(call.run, argument(call, 0));
    return newList(
      call.run,
      collection === "set" ? withoutRepeats(call.run, items) : [...items],
      collection,
    );
  });
}

function keyOf(run: Interpreter, list: ListValue, item: Value): Value {
  return list.collection === "map" ? getMember(run, item, "0") : item;
}

function valueOf(run: Interpreter, list: ListValue, item: Value): Value {
  return list.collection === "map" ? getMember(run, item, "1") : item;
}

function view(run: Interpreter, list: ListValue, show: (item: Value) => Value): Value {
  return newList(
    run,
    list.items.map(({ value, when, twice }) => ({ value: show(value), when, twice })),
  );
}

function hasKey(list: ListValue, call: Call, item: Item): Guard {
  const { run } = call;
  const key = keyOf(run, list, item.value);
  return item.twice !== false && key.kind === "unknown"
    ? run.chance()
    : equality(run, key, argument(call, 0));
}

function matching(list: ListValue, call: Call): Item[] {
  return list.items.flatMap((item) => narrowItems([item], hasKey(list, call, item)));
}

function remove(list: ListValue, call: Call): Item[] {
  const when = call.run.pathSince(list.birth);
  const removed = matching(list, call);
  list.items = list.items.flatMap((item) =>
    item.twice === false ? narrowItems([item], not(and(when, hasKey(list, call, item)))) : item,
  );
  return removed;
}

function store(list: ListValue, call: Call, item: Value): Value {
  const { run } = call;
  if (list.collection === "map") remove(list, call);
  const items = [...list.items, ...inserted(run, list, [certain(item)])];
  list.items = list.collection === "set" ? withoutRepeats(run, items) : items;
  return list;
}
