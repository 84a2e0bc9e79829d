import type ts from "typescript";
import { callValue } from "../../evaluate/calls";
import { identityOf } from "../../evaluate/choice";
import type { Interpreter } from "../../evaluate/interpreter";
import { listOf } from "../../evaluate/lists";
import { objectOf } from "../../evaluate/objects";
import { excerpt, spanOf } from "../../evaluate/syntax";
import { type Closure, primitive, type Single, type Value } from "../../evaluate/values";
import type { FieldType, Reducer } from "../../model/field";
import type { Literal } from "../../model/term";
import { LibraryReducer, type ReducerSource } from "./field-spec";

type Kind = Reducer["kind"];

/** Tells what a reducer does by evaluating it on small sample values. */
export function classifyReducer(
  run: Interpreter,
  source: ReducerSource,
  type: FieldType["kind"],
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
  if (reducer?.kind !== "closure") return unread;
  const probe = new Probe(run, reducer, takesList);
  let result = unread;
  run.within(run.newActivity("task", true), () => {
    const kind = probe.kindFor(type);
    const ignoresEmpty =
      (kind === "append" || kind === "union" || kind === "messages") && probe.ignoresEmpty();
    result = {
      kind,
      text,
      span: spanOf(reducer.node),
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
    private readonly reducer: Closure,
    private readonly takesList: boolean,
  ) {}

  kindFor(type: FieldType["kind"]): Kind {
    switch (type) {
      case "list":
      case "messages":
        return this.onLists() ?? "other";
      case "record":
        return this.onRecords() ?? "other";
      case "number":
        return this.onConstants(3, 5) ?? "other";
      case "string":
        return this.onConstants("a", "b") ?? "other";
      case "boolean":
        return this.onConstants(false, true) ?? "other";
      case "other":
        return this.onLists() ?? this.onRecords() ?? this.onConstants(3, 5) ?? "other";
    }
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

  private onLists(): Kind | undefined {
    const { run } = this;
    const [old, added] = [run.unknown(), run.unknown()];
    const update = listOf(run, [added]);
    const results = this.apply(this.watchedList(old), update);
    if (results.some((result) => result instanceof LibraryReducer)) return "messages";
    if (results.length === 0 || !results.every((result) => result.kind === "list"))
      return undefined;
    const has = (item: Value): boolean =>
      results.some(
        (result) =>
          result.kind === "list" &&
          result.items.some(({ value }) =>
            run.options(value).some((held) => identityOf(held.value) === identityOf(item)),
          ),
      );
    if (!has(old)) return has(added) ? "newest" : undefined;
    if (!has(added)) return has(update) ? "append" : undefined;
    const repeats = this.apply(this.watchedList(old), listOf(run, [old]));
    return repeats.every((result) => this.count(result, old) === 2) ? "append" : "union";
  }

  private onRecords(): Kind | undefined {
    const { run } = this;
    const current = objectOf(run, { "old key": run.unknown() });
    current.onAssign = (_, assignment) => this.mutations.add(assignment);
    const update = objectOf(run, { "new key": run.unknown() });
    const results = this.apply(current, update);
    const has = (key: string): boolean =>
      results.some((result) => result.kind === "object" && result.properties.has(key));
    if (!has("new key")) return undefined;
    return has("old key")
      ? "merge"
      : results.every((result) => result === update)
        ? "newest"
        : undefined;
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

  private watchedList(item: Value): Value {
    const list = listOf(this.run, [item]);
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
      callValue(reducer, { run, node: reducer.node, args }),
    );
    return run.options(result).map(({ value }) => value);
  }
}
