import ts from "typescript";
import { groupBy } from "../../model/collections";
import type { Declaration, Field } from "../../model/field";
import type { Graph } from "../../model/graph";
import { spanKey } from "../../model/span";
import type { WrittenValue } from "../../model/task";
import { supports } from "../../model/version";
import type { TaskWrite } from "../../rules/finding";
import { mayHoldItems } from "../../rules/holds-items";
import { liveWrites } from "../../rules/live-tasks";
import { aliasTarget } from "../causes/return-types";
import { isMemberOf, usesOfField } from "../current-value";
import { definingValue, definitionOf } from "../edit/definitions";
import { need, type Patch } from "../edit/patch";
import { isUse, isWritableAt, variableOf } from "../edit/scope";
import {
  bare,
  choices,
  descendants,
  dressed,
  isFallback,
  isNullish,
  isReference,
  isTypeScript,
  lastName,
  typeArgumentOf,
} from "../edit/syntax";
import type { FixContext } from "../fix";
import { partialSchemas } from "./bounds";
import { type MergeKind, MERGES } from "./catalogue";
import { isChildResult, writeOnlyChildAddition } from "./child-result";
import { type Accumulation, type Rewrite, writeOnlyAddition } from "./delta";
import { idiomOf } from "./idioms";
import { overwrite, replaceWithout } from "./overwrite";
import { sourcesOf } from "./sources";
import { outputType } from "./zod-syntax";

/** A field in one of the graphs that have its declaration. */
export interface Sharer {
  readonly graph: Graph;
  readonly field: Field;
}

/** One place in the code that writes a field. */
export interface Writer {
  readonly writes: readonly (TaskWrite & Sharer)[];
  /** The expression that is written, if the code names the key. */
  readonly value: ts.Node | undefined;
  /** The expressions that stand for the field's incoming value there. */
  readonly uses: readonly ts.Node[];
  /** Whether it can share a step with another write. */
  readonly parallel: boolean;
}

export interface Adaptation {
  /** The nodes that now write only what they add. */
  readonly shortened: string[];
  /** The nodes that now replace the value with `Overwrite`. */
  readonly overwriting: string[];
  /** The nodes that now replace the value with `{ replaceWith }`. */
  readonly replacing: string[];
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

export function sharersOf(declaration: Declaration, name: string, context: FixContext): Sharer[] {
  const definition = spanKey(declaration.definition);
  return context.graphsUsing(declaration.definition.file).flatMap((graph) => {
    const field = graph.fields.find((each) => each.name === name);
    const own = field?.declaration;
    return own && spanKey(own.definition) === definition ? [{ graph, field }] : [];
  });
}

export function writersOf(patch: Patch, sharers: readonly Sharer[], context: FixContext): Writer[] {
  const parallel = new Set(
    sharers
      .flatMap(({ graph }) => context.findingsOf(graph))
      .filter(({ rule }) => rule === "concurrent-write" || rule === "discarded-write")
      .flatMap(({ writes = [] }) => writes.map(({ write }) => write)),
  );
  const all = sharers.flatMap((sharer) =>
    liveWrites(sharer.graph, ({ write }) => write.key === sharer.field.name)
      .flat()
      .map((made) => ({ ...made, ...sharer })),
  );
  return groupBy(all, ({ write }) => spanKey(write.value.span ?? write.span)).map((writes) => ({
    writes,
    value: writtenValue(patch, writes[0]),
    uses: writes.flatMap((made) => usesFor(patch, made)),
    parallel: writes.some(({ write }) => parallel.has(write)),
  }));
}

export function writtenValue(patch: Patch, { write }: TaskWrite): ts.Node | undefined {
  if (write.carrier || write.through === "library") return undefined;
  const node = patch.nodeAt(write.value.span ?? write.span);
  if (ts.isShorthandPropertyAssignment(node)) return node.name;
  return write.value.span || ts.isShorthandPropertyAssignment(node.parent) ? node : undefined;
}

/**
 * The model lists no reads of a value that a helper or a `Send` is given, or that a tool gets from
 * a call. Where it knows the value to be in the write, its name or its place has to tell which it is.
 */
export function usesFor(patch: Patch, made: TaskWrite): ts.Node[] {
  const { task, write } = made;
  const uses = usesOfField(patch, task, write.key);
  const value = write.value.includesCurrent && writtenValue(patch, made);
  if (!value) return uses;
  const sources = sourcesOf(value);
  if (sources.some((node) => uses.includes(node)) || isChildResult(value)) return uses;
  const given = sources.filter(
    (node) => isReference(node) && (!ts.isIdentifier(node) || (isUse(node) && !variableOf(node))),
  );
  const named = given.filter((node) => lastName(node) === write.key);
  const spread = given.filter((node) => {
    const { parent } = dressed(isFallback(node.parent) ? node.parent : node);
    return ts.isSpreadElement(parent) || ts.isSpreadAssignment(parent);
  });
  return [...uses, ...(named.length === 0 && spread.length === 1 ? spread : named)];
}

/** Rewrites each write so that it means under the reducer what it meant without one. */
export function adaptWriters(
  patch: Patch,
  writers: readonly Writer[],
  kind: MergeKind,
): Adaptation {
  const result: Adaptation = { shortened: [], overwriting: [], replacing: [], unsettled: [] };
  const keepsItself = writers.some(({ value, writes }) => value && includesCurrent(writes));
  for (const writer of writers) {
    const outcome = adapt(patch, writer, kind, keepsItself);
    // Only the analysis of the new code can tell whether another value has the current one in it.
    if (!outcome && MERGES[kind].accumulates && !(writer.value && isLiteral(writer.value))) {
      patch.certain = false;
    }
    if (outcome) result[outcome].push(...writer.writes.map(({ task }) => task.node));
  }
  return result;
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

/** The schema that checks each write to the field, in the styles that have one. */
export function schemaOf(patch: Patch, { style, value }: Declaration): ts.Node | undefined {
  return style === "annotation" || style === "channels" ? undefined : patch.nodeAt(value);
}

/** Whether a record's type is a fixed set of keys, not all optional, as far as its declaration shows. */
export function hasRequiredKeys(patch: Patch, declaration: Declaration): boolean {
  const type = declaredType(patch, declaration);
  const isAllOptional =
    type.startsWith("Partial<") || (type.startsWith("{") && !/[^?]:/.test(type));
  return !isAllOptional && !isOpenRecord(patch, declaration);
}

/** Whether a record's type takes any string as a key. */
export function isOpenRecord(patch: Patch, declaration: Declaration): boolean {
  return /^(Record<\s*(string|number)|\{\s*\[|any$)/.test(declaredType(patch, declaration));
}

function declaredType(patch: Patch, declaration: Declaration): string {
  const definition = patch.nodeAt(declaration.definition);
  if (schemaOf(patch, declaration)) {
    const text = definition.getText();
    if (/^[^(]*\.record\(/.test(text)) return "any";
    const type = outputType(definingValue(patch, definition));
    return text.includes(".partial(") ? `Partial<${type}>` : type.replace(/^any$/, "object");
  }
  const given = typeArgumentOf(definition);
  const named = given && ts.isTypeReferenceNode(given) && definitionOf(patch, given.typeName);
  if (named && ts.isInterfaceDeclaration(named) && !named.heritageClauses) {
    return `{${named.members.map((member) => member.getText()).join(" ")}}`;
  }
  if (given) return aliasTarget(patch, given).getText();
  return isTypeScript(definition) ? "object" : "any";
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
