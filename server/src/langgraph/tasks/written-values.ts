import { identityOf } from "../../evaluate/choice";
import { asLeft } from "../../evaluate/in-place";
import type { Interpreter } from "../../evaluate/interpreter";
import { spanOf } from "../../evaluate/syntax";
import { type Single, type Symbolic, type Value } from "../../evaluate/values";
import { groupBy } from "../../model/collections";
import { and, anyOf, type Guard } from "../../model/guard";
import type { Carrier, Write, WrittenValue } from "../../model/task";
import { supports } from "../../model/version";
import { Overwrite } from "../control";
import { withinSchema } from "../state/zod-parsing";
import { StateSource } from "./incoming-state";
import { casesOf } from "./routed-values";
import { SubgraphSource } from "./subgraph";
import type { TaskRecord, Update } from "./task-record";

/** Values within values that are searched for the field's incoming one. */
const DEPTH = 8;

/** The writes of one update entry: one for each value, where the value matters to a rule. */
export function writesOf(record: TaskRecord, update: Update, valueMatters: boolean): Write[] {
  const { run, state, plan } = record.reader;
  const { key, entry, node, when, twice, tool, through } = update;
  const carrier = carrierOf(update);
  const span = spanOf(carrier ? (entry.via ?? node) : (entry.key ?? entry.via ?? node));
  const valueSpan = entry.expression && spanOf(entry.expression);
  const base = { key, when, twice, span, carrier, tool, through, value: { span: valueSpan } };
  if (entry.value.kind === "lazy" && !entry.value.result && !valueMatters) return [base];
  const current = state.valueOf(key)?.term;
  const canOverwrite = supports(plan.context.version, "overwrite");
  const described = (
    valueMatters
      ? run.options(withinSchema(run, entry.value))
      : [{ when: true, value: atHand(run, entry.value) }]
  ).flatMap((option): { when: Guard; value: WrittenValue | undefined }[] => {
    const value =
      option.value && describe(run, asLeft(run, option.value, when), current, canOverwrite);
    const isNew = valueMatters && twice === false && !value?.unchanged && !value?.restored;
    if (!isNew || option.value?.kind !== "unknown") return [{ when: option.when, value }];
    return casesOf(option.value.term, record.routes).map(({ when: holds, answers }) => ({
      when: and(option.when, holds),
      value: answers.length > 0 ? { ...value, answers } : value,
    }));
  });
  const [first] = described;
  const isAlike = described.every(
    ({ value }) => JSON.stringify(value) === JSON.stringify(first?.value),
  );
  if (isAlike) return [{ ...base, value: { span: valueSpan, ...first?.value } }];
  // Two items of a list can take different options, so a repeated write is parted only by what
  // decides whether a channel refuses it.
  if (twice !== false) {
    const parts = groupBy(described, ({ value }) => value?.overwrite === true);
    return parts.map((part) => {
      const holds = parts.length === 1 || anyOf(part.map((option) => option.when));
      const value = { span: valueSpan, ...commonTo(part) };
      return { ...base, when: and(when, holds), twice: and(twice, holds), value };
    });
  }
  return described.map((option) => ({
    ...base,
    when: and(when, option.when),
    value: { span: valueSpan, ...option.value },
  }));
}

function atHand(run: Interpreter, value: Value): Single | undefined {
  return value.kind === "choice" ? undefined : run.single(value);
}

function commonTo(described: readonly { value: WrittenValue | undefined }[]): WrittenValue {
  return {
    overwrite: described.every(({ value }) => value?.overwrite),
    includesCurrent: described.some(({ value }) => value?.includesCurrent),
  };
}

function carrierOf({ entry: { source } }: Update): Carrier | undefined {
  if (source instanceof SubgraphSource) return source.carrier;
  return source instanceof StateSource ? { kind: "state" } : undefined;
}

function describe(
  run: Interpreter,
  value: Single,
  current: Symbolic | undefined,
  canOverwrite: boolean,
): WrittenValue {
  if (value.kind === "primitive") return { constant: { value: value.value } };
  const isWrapper =
    value.kind === "object" &&
    canOverwrite &&
    (value.properties.has("__overwrite__") ||
      isOverwriteTag(value.properties.get("type")?.[0]?.value));
  if (value instanceof Overwrite || isWrapper) return { overwrite: true };
  if (value.kind === "unknown" && value.term === current)
    return { unchanged: true, includesCurrent: true };
  const isRestored =
    current !== undefined && value.kind === "unknown" && value.term.copies === current;
  if (isRestored) return { restored: true, includesCurrent: true };
  const isEmpty =
    value.kind === "list"
      ? value.items.length === 0
      : value.kind === "object" && value.properties.size + value.open.length === 0;
  if (isEmpty) return { empty: true };
  if (current && includes(run, value, current, 0)) return { includesCurrent: true };
  const repeatsItems =
    current !== undefined &&
    value.kind === "list" &&
    value.items.some((item) => isOwnItem(run, item.value, current));
  if (repeatsItems) return { repeatsItems };
  const isArray = value.kind === "list" && value.collection === "array";
  const isCertain =
    isArray && value.items.every(({ when, twice }) => when === true && twice === false);
  return isCertain ? { length: value.items.length } : {};
}

/** An item of the field's list, in whatever order, or a copy of one with some keys changed. */
function isOwnItem(run: Interpreter, item: Value, current: Symbolic): boolean {
  if (item.kind === "lazy" && !item.result) return false;
  return run.options(item).some(({ value }) => {
    if (value.kind === "object")
      return wholeParts(value).some((part) => isOwnItem(run, part, current));
    if (value.kind !== "unknown" || !value.term.perItem || value.term.derivation) return false;
    const list = value.from?.owner;
    const isRearranged =
      list?.term.fields.length === 1 && list.parts?.map(identityOf).includes(current);
    return list?.term === current || isRearranged;
  });
}

function isOverwriteTag(value: Value | undefined): boolean {
  return value?.kind === "primitive" && value.value === "__overwrite__";
}

function includes(run: Interpreter, value: Value, current: Symbolic, depth: number): boolean {
  if (depth > DEPTH) return false;
  // An unknown is taken as it is, since the options of one that was changed are what came of it.
  const singles = value.kind === "unknown" ? [{ value }] : run.options(value);
  return singles.some(({ value: single }) => {
    if (single.kind === "unknown" && single.term === current) return true;
    return wholeParts(single).some((part) => includes(run, part, current, depth + 1));
  });
}

function wholeParts(value: Single): readonly Value[] {
  if (value.kind === "list") return value.items.flatMap(({ whole }) => whole ?? []);
  if (value.kind === "unknown") return value.parts ?? [];
  if (value.kind !== "object") return [];
  const spreadOwners = [...value.properties.values()]
    .flat()
    .flatMap(({ value: held, key }) =>
      !key && held.kind === "unknown" && held.from ? held.from.owner : [],
    );
  return [...value.open.map(({ source }) => source), ...spreadOwners];
}
