import { and, type Guard, not, or } from "../../model/guard";
import { callBack } from "../calls";
import { booleanOf, firstOf, identityOf } from "../choice";
import { uniqueBy } from "../indices";
import type { Interpreter } from "../interpreter";
import {
  anyPresent,
  forEachItem,
  inserted,
  itemsOf,
  listOf,
  narrowItems,
  newList,
  onceIfAny,
  withoutRepeats,
} from "../lists";
import { getMember } from "../members";
import { Builtin, lookUp } from "../natives";
import { equality } from "../operators";
import { grown, keepForLaterTurns } from "../totals";
import { outlivedLoop } from "../turns";
import {
  argument,
  type Call,
  certain,
  type Item,
  type ListValue,
  type Single,
  UNDEFINED,
  type Value,
} from "../values";
import type { ListMethod } from "./arrays";
import { entriesOf, groupBy } from "./objects";

/** Entries under run-time keys that are kept. More would only be more of the same. */
const DATA_KEYS = 3;

const METHODS: Readonly<Record<string, ListMethod>> = {
  has: (list, call) => booleanOf(anyPresent(call.run, matching(list, call))),
  get: (list, call) =>
    firstOf(
      matching(list, call).map(({ when, value }) => ({
        when,
        value: valueOf(call.run, list, value),
      })),
      UNDEFINED,
    ),
  add: (list, call) => store(list, call, argument(call, 0)),
  set: setEntry,
  delete: (list, call) => booleanOf(anyPresent(call.run, remove(list, call))),
  clear: (list, { run }) =>
    Object.assign(list, { items: narrowItems(list.items, not(run.pathSince(list.birth))) }),
  keys: (list, { run }) => view(run, list, (item) => keyOf(run, list, item)),
  values: (list, { run }) => view(run, list, (item) => valueOf(run, list, item)),
  entries: (list, { run }) =>
    view(run, list, (item) => listOf(run, [keyOf(run, list, item), valueOf(run, list, item)])),
  union: (list, call) => {
    const { run } = call;
    const all = [...list.items, ...itemsOf(run, argument(call, 0))];
    return newList(run, withoutRepeats(run, all), "set");
  },
  intersection: (list, call) => sifted(list, call, (isInOther) => isInOther),
  difference: (list, call) => sifted(list, call, not),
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
  const construct = (call: Call): Value => {
    const { run } = call;
    const items = itemsOf(run, argument(call, 0));
    const kept =
      collection === "set"
        ? withoutRepeats(run, items)
        : newestForEachKey(
            run,
            items.flatMap((entry) => byKey(run, entry)),
          );
    return newList(run, kept, collection);
  };
  const recognises = (value: Single): boolean =>
    value.kind === "list" && value.collection === collection;
  return new Builtin({
    construct,
    recognises,
    members: collection === "map" ? { groupBy: groupedMap } : {},
  });
}

function groupedMap(call: Call): Value {
  const { run } = call;
  return newList(
    run,
    entriesOf(run, groupBy(call), (key, group) => listOf(run, [key, group])),
    "map",
  );
}

/** An entry gives way to a later one with the very same key. */
function newestForEachKey(run: Interpreter, entries: readonly Item[]): Item[] {
  const later = new Map<unknown, Guard>();
  const kept = entries.toReversed().flatMap((entry) => {
    const key = entry.twice === false ? run.single(getMember(run, entry.value, "0")) : undefined;
    if (!key) return entry;
    const replaced = later.get(identityOf(key)) ?? false;
    later.set(identityOf(key), or(replaced, entry.when));
    return narrowItems([entry], not(replaced));
  });
  return kept.toReversed();
}

function sifted(list: ListValue, call: Call, keeps: (isInOther: Guard) => Guard): Value {
  const { run } = call;
  const other = newList(run, itemsOf(run, argument(call, 0)), "set");
  const kept = list.items.flatMap((item) => {
    const isInOther = anyPresent(run, matching(other, { ...call, args: [item.value] }));
    return narrowItems([item], keeps(isInOther));
  });
  return newList(run, kept, "set");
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

/** Only constant keys are compared. Keys that are both run-time data are equal by chance. */
function hasKey(list: ListValue, call: Call, item: Item): Guard {
  const { run } = call;
  const [key, wanted] = [keyOf(run, list, item.value), argument(call, 0)];
  if (item.twice === false && (isConstant(run, key) || isConstant(run, wanted)))
    return equality(run, key, wanted);
  return (item.twice === false && identityOf(key) === identityOf(wanted)) || run.chance();
}

function isConstant(run: Interpreter, key: Value): boolean {
  return (
    key.kind !== "lazy" &&
    run.single(key)?.kind !== "unknown" &&
    (key.kind !== "choice" || key.options.every(({ value }) => value.kind === "primitive"))
  );
}

function matching(list: ListValue, call: Call): Item[] {
  return list.items.flatMap((item) => narrowItems([item], hasKey(list, call, item)));
}

function remove(list: ListValue, call: Call): Item[] {
  const { run } = call;
  const removed = matching(list, call);
  if (!isConstant(run, argument(call, 0))) return removed;
  const when = run.pathSince(list.birth);
  list.items = list.items.flatMap((item) =>
    isConstant(run, keyOf(run, list, item.value))
      ? narrowItems([item], not(and(when, hasKey(list, call, item))))
      : item,
  );
  return removed;
}

/** One entry for each constant that the key can be, however often it is set. */
export function byKey(run: Interpreter, entry: Item): Item[] {
  const keys = entry.twice === false ? [] : run.options(getMember(run, entry.value, "0"));
  if (keys.length === 0) return [entry];
  if (keys.some(({ value }) => value.kind !== "primitive"))
    return [uniqueBy(run, entry, getMember(run, entry.value, "0"))];
  return keys.flatMap(({ when, value: key }) => {
    const value = listOf(run, [key, getMember(run, entry.value, "1")]);
    return narrowItems([{ ...entry, value }], when).map((part) => onceIfAny(run, part));
  });
}

function setEntry(list: ListValue, call: Call): Value {
  const { run } = call;
  const given = argument(call, 1);
  keepForLaterTurns(run, given, list.birth);
  const value =
    given.kind === "list" && given.literal === "spreading" && outlivedLoop(run, list.birth)
      ? grown(run, given, UNDEFINED, 1)
      : given;
  return store(list, call, listOf(run, [argument(call, 0), value]));
}

function store(list: ListValue, call: Call, item: Value): Value {
  const { run } = call;
  const isData = (held: Value): boolean => !isConstant(run, keyOf(run, list, held));
  if (!isData(item) && list.collection === "map") remove(list, call);
  else if (isData(item) && list.items.filter(({ value }) => isData(value)).length >= DATA_KEYS)
    return list;
  const added = inserted(run, list, [certain(item)]);
  const items = [
    ...list.items,
    ...(list.collection === "map" ? added.flatMap((entry) => byKey(run, entry)) : added),
  ];
  list.items =
    list.collection === "set"
      ? withoutRepeats(run, items)
      : isData(item)
        ? newestForEachKey(run, items)
        : items;
  return list;
}
