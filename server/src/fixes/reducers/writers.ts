import ts from "typescript";
import { groupBy } from "../../model/collections";
import type { Declaration, Field } from "../../model/field";
import type { Graph } from "../../model/graph";
import { spanKey } from "../../model/span";
import { supports } from "../../model/version";
import type { TaskWrite } from "../../rules/finding";
import { mayHoldItems } from "../../rules/holds-items";
import { liveWrites } from "../../rules/live-tasks";
import { isBlank, isMemberOf, usesOfField } from "../current-value";
import { need, type Patch } from "../edit/patch";
import { isWritableAt, variableOf } from "../edit/scope";
import {
  bare,
  choices,
  descendants,
  dressed,
  isNullish,
  isReference,
  isTypeScript,
  lastName,
} from "../edit/syntax";
import type { FixContext } from "../fix";
import { type MergeKind, MERGES } from "./catalogue";
import { idiomOf } from "./choose";
import { type Accumulation, writeOnlyAddition } from "./delta";
import { overwrite } from "./overwrite";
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
  /** The nodes whose writes change their meaning and could not be rewritten. */
  readonly unsettled: string[];
}

const ACCUMULATIONS: Partial<Record<MergeKind, Accumulation>> = {
  append: "list",
  prepend: "list",
  messages: "list",
  merge: "record",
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

/** A tool gets the state from a call, of which the model lists no reads, so the name has to do. */
export function usesFor(patch: Patch, made: TaskWrite): ts.Node[] {
  const { task, write } = made;
  const uses = usesOfField(patch, task, write.key);
  const value = write.value.includesCurrent && writtenValue(patch, made);
  if (uses.length > 0 || !value) return uses;
  return sourcesOf(value).filter((node) => lastName(node) === write.key);
}

/** Rewrites each write so that it means under the reducer what it meant without one. */
export function adaptWriters(
  patch: Patch,
  writers: readonly Writer[],
  kind: MergeKind,
): Adaptation {
  const result: Adaptation = { shortened: [], overwriting: [], unsettled: [] };
  const keepsItself = writers.some(({ value, writes }) => value && includesCurrent(writes));
  for (const writer of writers) {
    const outcome = adapt(patch, writer, kind, keepsItself);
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
  if (!value || !first || writes.some(({ write }) => write.value.overwrite)) return undefined;
  const accumulation = ACCUMULATIONS[kind];
  const isMerged = idiomOf(writer, first.field) === kind && !MERGES[kind].accumulates;
  if (isMerged || (!accumulation && writes.every(({ write }) => write.value.unchanged))) {
    return undefined;
  }
  if (writesOtherKeys(writer)) return readsCurrent(writer) ? "unsettled" : undefined;
  const canOverwrite = !parallel && supports(first.graph.version, "overwrite");
  if (accumulation && readsCurrent(writer) && shorten(patch, writer, accumulation))
    return "shortened";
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
  if (!canOverwrite) return isNeeded ? "unsettled" : undefined;
  if (!isNeeded && !isReset(value)) return undefined;
  overwrite(patch, value, first.field.declaration?.style !== "channels");
  return "overwriting";
}

function shorten(
  patch: Patch,
  { value, uses, writes }: Writer,
  accumulation: Accumulation,
): boolean {
  const declaration = need(writes[0]?.field.declaration);
  const isPartial = accumulation === "record" && hasRequiredKeys(patch, declaration);
  // A schema checks every write, and would refuse one that lacks a required key.
  if (isPartial && !["annotation", "channels"].includes(declaration.style)) return false;
  if (!writeOnlyAddition(patch, need(value), accumulation, uses)) return false;
  const object = need(value);
  if (isPartial && isTypeScript(object) && !/^\{[^:]*\[.+\]:/s.test(object.getText())) {
    const whole = uses.find((use) => isReference(use) && isWritableAt(use, object));
    patch.wrap(object, "", ` as ${whole ? `typeof ${whole.getText()}` : "never"}`);
  }
  return true;
}

/** Whether a record's type is a fixed set of keys, as far as its declaration shows. */
export function hasRequiredKeys(patch: Patch, declaration: Declaration): boolean {
  const { style } = declaration;
  const definition = patch.nodeAt(declaration.definition);
  const isSchema = style !== "annotation" && style !== "channels";
  const type = isSchema ? outputType(definition) : definition.getText().replace(/^[^<]*</, "");
  const isOpen = /^\s*(Record<\s*(string|number)|Partial<|\{\s*\[|any>)/.test(type);
  const isAllOptional = /^\s*\{/.test(type) && !/[^?]:/.test(type);
  return !isOpen && !isAllOptional && !/\.(record|partial)\(/.test(definition.getText());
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
  // Beside a write that adds, `[]` says "nothing to add".
  return writes.every(({ task, write }) =>
    task.writes.every(
      ({ key, carrier, value: { empty, constant } }) =>
        key !== write.key || carrier || empty || (constant && !constant.value),
    ),
  );
}

function isReset(value: ts.Node): boolean {
  return choices(value).every((choice) => isBlank(choice) || isNullish(bare(choice)));
}

function isLiteral(value: ts.Node): boolean {
  const node = bare(value);
  return ts.isArrayLiteralExpression(node) && !node.elements.some(ts.isSpreadElement);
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

/** The expressions in a value, and in the variables that it uses. */
function sourcesOf(value: ts.Node | undefined): ts.Node[] {
  const sources = new Set<ts.Node>(value ? descendants(value, ts.isExpression) : []);
  for (const node of sources) {
    const initializer = variableOf(node)?.initializer;
    for (const part of initializer ? descendants(initializer, ts.isExpression) : [])
      sources.add(part);
  }
  return [...sources];
}

/** Code such as `{ [key]: … }` that serves other fields too, which keep their meaning. */
function writesOtherKeys({ writes }: Writer): boolean {
  return writes.some(({ graph, write: { key, span } }) =>
    graph.tasks.some((task) =>
      task.writes.some((other) => other.key !== key && spanKey(other.span) === spanKey(span)),
    ),
  );
}
