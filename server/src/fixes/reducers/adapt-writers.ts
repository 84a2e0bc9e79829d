import ts from "typescript";
import { dressed } from "../../evaluate/syntax";
import { spanKey } from "../../model/span";
import type { WrittenValue } from "../../model/task";
import { supports } from "../../model/version";
import type { TaskWrite } from "../../rules/finding";
import { mayHoldItems } from "../../rules/holds-items";
import { isBlank, isMemberOf } from "../current-value";
import { need, type Patch } from "../edit/patch";
import { isWritableAt } from "../edit/scope";
import {
  bare,
  choices,
  descendants,
  isNullish,
  isReference,
  isTypeScript,
  lastName,
} from "../edit/syntax";
import { partialSchemas } from "./bounds";
import { type MergeKind, MERGES } from "./catalogue";
import { writeOnlyChildAddition } from "./child-result";
import { type Accumulation, type Rewrite, writeOnlyAddition } from "./delta";
import { idiomOf } from "./idioms";
import { overwrite, replaceWithout } from "./overwrite";
import { sourcesOf } from "./sources";
import { hasRequiredKeys, schemaOf } from "./declared-type";
import { addsItems, type Writer } from "./writers";

export interface Adaptation {
  /** The nodes that now write only what they add. */
  readonly shortened: string[];
  /** The nodes that now replace the value with `Overwrite`. */
  readonly overwriting: string[];
  /** The nodes that now replace the value with `{ replaceWith }`. */
  readonly replacing: string[];
  /** The nodes whose empty list the reducer has to take for a reset. */
  readonly clearing: string[];
  /** The nodes whose writes change their meaning and could not be rewritten. */
  readonly unsettled: string[];
}

const ACCUMULATIONS: Partial<Record<MergeKind, Accumulation>> = {
  append: "list",
  prepend: "list",
  messages: "list",
  "by-id": "items",
  window: "window",
  merge: "record",
  "sum-by-key": "record-of-numbers",
  "append-by-key": "record-of-lists",
  map: "map",
  sum: "number",
  join: "string",
};

/** Rewrites each write so that it means under the reducer what it meant without one. */
export function adaptWriters(
  patch: Patch,
  writers: readonly Writer[],
  kind: MergeKind,
): Adaptation {
  const result: Adaptation = {
    shortened: [],
    overwriting: [],
    replacing: [],
    clearing: [],
    unsettled: [],
  };
  const keepsItself = writers.some(
    (it) => it.value && (includesCurrent(it.writes) || idiomOf(it, need(it.writes[0]).field)),
  );
  const resets = writers.filter((writer) => isResetWithoutOverwrite(writer, kind, keepsItself));
  const canClear = kind === "append" && writers.every((it) => resets.includes(it) || addsItems(it));
  for (const writer of writers) {
    const clears = resets.includes(writer) && (canClear || writer.parallel);
    const clearing = canClear ? "clearing" : "unsettled";
    const outcome = clears ? clearing : adapt(patch, writer, kind, keepsItself);
    // Only the analysis of the new code can tell whether another value has the current one in it.
    if (!outcome && MERGES[kind].accumulates && !(writer.value && isLiteral(writer.value))) {
      patch.certain = false;
    }
    if (outcome) result[outcome].push(...writer.writes.map(({ task }) => task.node));
  }
  return result;
}

/** A tool can be called twice in a turn, and two `Overwrite`s throw. Old versions have none. */
function isResetWithoutOverwrite(writer: Writer, kind: MergeKind, keepsItself: boolean): boolean {
  const { value, writes, parallel } = writer;
  if (!value || !isBlank(value) || !MERGES[kind].startsNeutral) return false;
  if (!parallel) {
    const isOld = writes.some(({ graph }) => !supports(graph.version, "overwrite"));
    const isFilled = writes.some(({ field, write, graph }) => mayHoldItems(field, write, graph));
    return isOld && isFilled && replaces(writer, kind, keepsItself);
  }
  return writes.every(
    ({ task, write: { key, tool } }) =>
      tool && task.writes.every((it) => it.key !== key || it.tool !== tool || isNothing(it.value)),
  );
}

function adapt(
  patch: Patch,
  writer: Writer,
  kind: MergeKind,
  keepsItself: boolean,
): keyof Adaptation | undefined {
  const { value, writes, parallel } = writer;
  const [first] = writes;
  if (!value && MERGES[kind].isOpaque) return "unsettled";
  if (!value || !first || writes.some(({ write }) => write.value.overwrite)) return undefined;
  const accumulation = ACCUMULATIONS[kind];
  const isMerged =
    idiomOf(writer, first.field) === kind && !MERGES[kind].accumulates && kind !== "by-id";
  if (isMerged || (!accumulation && writes.every(({ write }) => write.value.unchanged))) {
    return undefined;
  }
  if (writesOtherKeys(writer)) return readsCurrent(writer) ? "unsettled" : undefined;
  const hasOverwrite = supports(first.graph.version, "overwrite");
  const rewrite = accumulation && {
    patch,
    kind: accumulation,
    uses: writer.uses,
    subtracts: parallel || !hasOverwrite,
  };
  if (rewrite && readsCurrent(writer) && shorten(writer, rewrite)) return "shortened";
  const isFromChild = parallel && includesCurrent(writes) && /^(append|sum|join)$/.test(kind);
  if (isFromChild && writeOnlyChildAddition(patch, value, first.field, kind)) return "shortened";
  if (parallel) {
    const isHarmful =
      accumulation && kind !== "messages" && readsCurrent(writer) && !isLiteral(value);
    return isHarmful ? "unsettled" : undefined;
  }
  if (!replaces(writer, kind, keepsItself)) return undefined;
  // For these, even `false` and `0` are values that a write has to replace.
  const isNeeded =
    ["and", "maximum", "minimum"].includes(kind) ||
    writes.some(({ field, write, graph }) => mayHoldItems(field, write, graph));
  if (hasOverwrite) {
    overwrite(patch, value, first.field.declaration?.style !== "channels");
    return "overwriting";
  }
  if (!isNeeded) return undefined;
  // The wrapper would be stored as it is in a field that is still empty, and `??` skips a missing value.
  const isUnwrapped = MERGES[kind].startsNeutral && !choices(value).map(bare).some(isNullish);
  if (!isUnwrapped || first.field.type.optional) return "unsettled";
  replaceWithout(patch, value);
  return "replacing";
}

function shorten({ value, uses, writes }: Writer, rewrite: Rewrite): boolean {
  const { patch, kind } = rewrite;
  const declaration = need(writes[0]?.field.declaration);
  const object = need(value);
  const isPartial =
    kind.startsWith("record") &&
    (kind === "record" || descendants(object, ts.isSpreadAssignment).length > 0) &&
    hasRequiredKeys(patch, declaration);
  // A schema checks every write, and would refuse one that lacks a required key.
  const schema = schemaOf(patch, declaration);
  if (isPartial && schema && !partialSchemas(patch, schema)) return false;
  if (!writeOnlyAddition(object, rewrite)) return false;
  if (isPartial && isTypeScript(object) && !/^\{[^:]*\[.+\]:/s.test(object.getText())) {
    const whole = uses.find((use) => isReference(use) && isWritableAt(use, object));
    patch.wrap(object, "", ` as ${whole ? `typeof ${whole.getText()}` : "never"}`);
  }
  return true;
}

/** Whether a write that is alone in its step was meant to take the place of the value. */
function replaces(writer: Writer, kind: MergeKind, keepsItself: boolean): boolean {
  const { value, writes } = writer;
  if (!value) return false;
  const absorbing = { or: true, and: false };
  if (kind === "or" || kind === "and") {
    return writes.some(({ write }) => write.value.constant?.value !== absorbing[kind]);
  }
  // An author who carries the value along elsewhere knows that a plain write replaces it.
  if (keepsItself || readsCurrent(writer)) return true;
  const clears = writes.some(({ write }) => isNothing(write.value));
  if (clears && writer.uses.length > 0) return true;
  // Beside a write that adds, `[]` says "nothing to add", unless the node has used what it clears.
  return writes.every(({ task, write }) =>
    task.writes.every(
      ({ key, carrier, value: written }) => key !== write.key || carrier || isNothing(written),
    ),
  );
}

function isNothing({ empty, constant }: WrittenValue): boolean {
  return empty === true || (constant !== undefined && !constant.value);
}

function isLiteral(value: ts.Node): boolean {
  const node = bare(value);
  const isList = ts.isArrayLiteralExpression(node) && !node.elements.some(ts.isSpreadElement);
  return isList || ts.isLiteralExpression(node);
}

function includesCurrent(writes: readonly TaskWrite[]): boolean {
  return writes.some(({ write }) => write.value.includesCurrent);
}

/** Whether the value is computed from the current one. Its length does not count. */
function readsCurrent({ value, uses, writes }: Writer): boolean {
  if (includesCurrent(writes)) return true;
  const isCounted = (use: ts.Node): boolean => {
    const { parent } = dressed(use);
    return isMemberOf(dressed(use), parent) && lastName(parent) === "length";
  };
  return sourcesOf(value).some((node) => uses.includes(node) && !isCounted(node));
}

/** Code such as `{ [key]: … }` that serves other fields too, which keep their meaning. */
function writesOtherKeys({ writes }: Writer): boolean {
  return writes.some(({ graph, write: { key, span } }) =>
    graph.tasks.some((task) =>
      task.writes.some((other) => other.key !== key && spanKey(other.span) === spanKey(span)),
    ),
  );
}
