import ts from "typescript";
import { groupBy } from "../../model/collections";
import type { Declaration, Field } from "../../model/field";
import type { Graph } from "../../model/graph";
import { spanKey } from "../../model/span";
import type { TaskWrite } from "../../rules/finding";
import { liveWrites } from "../../rules/live-tasks";
import { usesOfField } from "../current-value";
import type { Patch } from "../edit/patch";
import { isUse, variableOf } from "../edit/scope";
import { bare, choices, isReference, lastName, withFallback } from "../edit/syntax";
import type { FixContext } from "../fix";
import { isChildResult } from "./child-result";
import { sourcesOf } from "./sources";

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
    const { parent } = withFallback(node);
    return ts.isSpreadElement(parent) || ts.isSpreadAssignment(parent);
  });
  return [...uses, ...(named.length === 0 && spread.length === 1 ? spread : named)];
}

/** Whether the write is a list with at least one item, so that an empty one can mean a reset. */
export function addsItems({ value }: Writer): boolean {
  const hasItem = (list: ts.Node): boolean =>
    ts.isArrayLiteralExpression(list) && !list.elements.every(ts.isSpreadElement);
  return value !== undefined && choices(value).map(bare).every(hasItem);
}
