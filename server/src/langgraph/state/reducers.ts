import type ts from "typescript";
import { callValue } from "../../evaluate/calls";
import { identityOf } from "../../evaluate/choice";
import type { Interpreter } from "../../evaluate/interpreter";
import { listOf, newList } from "../../evaluate/lists";
import { getMember } from "../../evaluate/members";
import { objectOf } from "../../evaluate/objects";
import { presentAlternatives, type Shape } from "../../evaluate/shape";
import { excerpt, spanOf } from "../../evaluate/syntax";
import {
  certain,
  isCallable,
  type ListValue,
  primitive,
  type Single,
  type Value,
} from "../../evaluate/values";
import type { Reducer } from "../../model/field";
import type { Literal } from "../../model/term";
import type { Written } from "../arguments";
import { LibraryReducer, type ReducerSource } from "./field-spec";
import { kindOf } from "./field-type";
import { collectionOf, KeyedItem, membersOf, sampleOf, watched } from "./samples";

type Kind = Reducer["kind"];

/** Tells what a reducer does by evaluating it on small sample values. */
export function classifyReducer(
  run: Interpreter,
  source: ReducerSource,
  type: Shape,
  takesList = false,
): Reducer {
  const reducer = run.single(source.value);
  const text = source.node ? excerpt(source.node) : "";
  if (reducer instanceof LibraryReducer) {
    return {
      kind: reducer.merges,
      text: reducer.name,
      ignoresEmpty: reducer.merges === "messages",
      mutations: [],
    };
  }
  const unread: Reducer = { kind: "other", text, ignoresEmpty: false, mutations: [] };
  const node = reducer?.kind === "closure" ? reducer.node : source.node;
  if (!reducer || !node || !isCallable(reducer)) return unread;
  const probe = new Probe(run, { value: reducer, node }, takesList);
  let result = unread;
  run.within(run.newActivity("task", true), () => {
    const kind = probe.kindFor(type);
    probe.watchParts(type);
    const ignoresEmpty =
      (kind === "append" || kind === "union" || kind === "messages") && probe.ignoresEmpty();
    result = {
      kind,
      text,
      span: reducer.kind === "closure" ? spanOf(node) : undefined,
      ignoresEmpty,
      mutations: [...probe.mutations].map(spanOf),
    };
    return reducer;
  });
  return result;
}

class Probe {
  readonly mutations = new Set<ts.Node>();

  constructor(
    private readonly run: Interpreter,
    private readonly reducer: Written,
    private readonly takesList: boolean,
  ) {}

  kindFor(type: Shape): Kind {
    const [collection] = presentAlternatives(type).map(collectionOf);
    if (collection === "map") return this.onMaps() ?? "other";
    if (collection === "set") return this.onLists("set") ?? "other";
    switch (kindOf(type)) {
      case "list":
      case "messages":
        return this.onLists() ?? "other";
      case "record":
        return this.onMembers(type) ?? this.onRecords() ?? "other";
      case "number":
        return this.onConstants(3, 5) ?? "other";
      case "string":
        return this.onConstants("<1>", "<2>") ?? "other";
      case "boolean":
        return this.onConstants(false, true) ?? "other";
      case "other":
        return this.onLists() ?? this.onRecords() ?? this.onConstants(3, 5) ?? "other";
    }
  }

  /** Merges two values that have the same keys, to see what inside the first is changed. */
  watchParts(type: Shape): void {
    const current = sampleOf(this.run, type, (node) => this.mutations.add(node));
    if (current.kind !== "unknown")
      this.apply(
        current,
        sampleOf(this.run, type, () => undefined),
      );
  }

  ignoresEmpty(): boolean {
    const old = this.run.unknown();
    const results = this.apply(this.watchedList(old), listOf(this.run, []));
    return results.every(
      (result) =>
        result instanceof LibraryReducer ||
        (result.kind === "list" && result.items.length === 1 && this.count(result, old) === 1),
    );
  }

  private onLists(collection: ListValue["collection"] = "array"): Kind | undefined {
    const { run } = this;
    const [old, added] = [run.unknown(), run.unknown()];
    const holding = (item: Value): Value => newList(run, [certain(item)], collection);
    const update = holding(added);
    const results = this.apply(this.watchedList(old, collection), update);
    if (results.some((result) => result instanceof LibraryReducer)) return "messages";
    const has = (item: Value): boolean =>
      results.some(
        (result) =>
          result.kind === "list" &&
          result.items.some(({ value }) =>
            run.options(value).some((held) => identityOf(held.value) === identityOf(item)),
          ),
      );
    if (!has(old)) return has(added) && results.every(isList) ? "newest" : undefined;
    if (!has(added)) return has(update) ? "append" : undefined;
    // It looks at the items, and sometimes starts anew.
    if (results.some((result) => result === update)) return undefined;
    const isRepeated = (item: Value): boolean => {
      const repeats = this.apply(this.watchedList(item, collection), holding(item)).filter(isList);
      return repeats.length > 0 && repeats.every((result) => this.count(result, item) === 2);
    };
    return isRepeated(old) && isRepeated(new KeyedItem()) ? "append" : "union";
  }

  private onMaps(): Kind | undefined {
    const { run } = this;
    const [old, added] = ["old key", "new key"].map((key) =>
      newList(run, [certain(listOf(run, [primitive(key), run.unknown()]))], "map"),
    );
    const results = old && added ? this.apply(old, added) : [];
    if (results.some((result) => result.kind === "list" && result.items.length > 1)) return "merge";
    return results.length > 0 && results.every((result) => result === added) ? "newest" : undefined;
  }

  /** A record whose members are summed or appended counts a value again as a number or list does. */
  private onMembers(type: Shape): Kind | undefined {
    const { run } = this;
    const members = presentAlternatives(type).flatMap((shape) => [...membersOf(shape)]);
    const item = run.unknown();
    const sample = (): Value => {
      const values = members.map(([key, member]): [string, Value] => {
        const kind = kindOf(member());
        return [
          key,
          kind === "number" ? primitive(3) : kind === "list" ? listOf(run, [item]) : item,
        ];
      });
      return objectOf(run, Object.fromEntries(values));
    };
    const [result, other] = this.apply(sample(), sample());
    if (result?.kind !== "object" || other) return undefined;
    const merged = members.flatMap(([key]) => run.single(getMember(run, result, key)) ?? []);
    if (merged.some((value) => value.kind === "primitive" && value.value === 6)) return "sum";
    return merged.some((value) => this.count(value, item) === 2) ? "append" : undefined;
  }

  private onRecords(): Kind | undefined {
    const { run } = this;
    const current = objectOf(run, { "old key": run.unknown() });
    watched(current, (node) => this.mutations.add(node));
    const update = objectOf(run, { "new key": run.unknown() });
    const results = this.apply(current, update);
    const has = (key: string): boolean =>
      results.some((result) => result.kind === "object" && result.properties.has(key));
    if (!has("new key")) return undefined;
    if (has("old key")) return "merge";
    const isUpdate = (result: Single): boolean =>
      result.kind === "object" && result.properties.size === 1 && result.open.length === 0;
    return results.every(isUpdate) ? "newest" : undefined;
  }

  private onConstants<T extends number | string | boolean>(first: T, second: T): Kind | undefined {
    const [forward, backward] = [
      this.constantResult(first, second),
      this.constantResult(second, first),
    ];
    if (forward === undefined) return undefined;
    if (forward === second && backward === first) return "newest";
    if (typeof first === "number" && forward === first + Number(second)) return "sum";
    if (
      typeof forward === "string" &&
      forward.includes(String(first)) &&
      forward.includes(String(second))
    )
      return "concat";
    return forward === backward && (forward === first || forward === second)
      ? "combine"
      : undefined;
  }

  private constantResult(current: Literal, update: Literal): Literal {
    const [only, other] = this.apply(primitive(current), primitive(update));
    return only?.kind === "primitive" && !other ? only.value : undefined;
  }

  private watchedList(item: Value, collection?: ListValue["collection"]): Value {
    const list = newList(this.run, [certain(item)], collection);
    list.onChange = (call) => this.mutations.add(call);
    return list;
  }

  /** How many times the item is certainly in the list. */
  private count(list: Single, item: Value): number {
    if (list.kind !== "list") return 0;
    const isItem = (value: Value): boolean =>
      identityOf(this.run.single(value) ?? value) === identityOf(item);
    return list.items.filter(({ value, when }) => isItem(value) && this.run.must(when)).length;
  }

  private apply(current: Value, update: Value): Single[] {
    const { run, reducer } = this;
    const args = [current, this.takesList ? listOf(run, [update]) : update];
    const result = run.within(run.activity, () =>
      callValue(reducer.value, { run, node: reducer.node, args }),
    );
    return run.options(result).map(({ value }) => value);
  }
}

function isList(value: Single): boolean {
  return value.kind === "list";
}
