import ts from "typescript";
import { definingValue } from "../edit/definitions";
import type { Patch } from "../edit/patch";
import { isWritableAt } from "../edit/scope";
import { callChain, isMethodCall, type MethodCall } from "../edit/syntax";
import type { MergeKind } from "./catalogue";
import type { Writer } from "./writers";

/** The schemas for a field whose writes have become parts that its own schema could refuse. */
export interface PartSchemas {
  /** What each write has to pass. */
  readonly part: string;
  /** What the merged value has to pass, where `part` leaves a check out. */
  readonly whole?: string;
}

/** Checks that a whole can pass while the part that is added to it fails them. */
const BOUNDS =
  /^(min|gte?|positive|nonnegative|negative|nonpositive|lte?|length|nonempty|regex|includes|startsWith|refine|superRefine|trim)$/;

/** Nothing where every part that the writers can give passes the schema as it is. */
export function boundedSchemas(
  patch: Patch,
  value: ts.Node,
  writers: readonly Writer[],
  kind: MergeKind,
): PartSchemas | undefined {
  const schema = definingValue(patch, value);
  const calls = callChain(schema);
  const last = calls.findLastIndex((call) => isMethodCall(call, "array"));
  const adds = kind === "sum" && writers.every((it) => it.value?.getText().includes("-") !== true);
  const bounds = calls
    .slice(last + 1)
    .filter((call) => BOUNDS.test(call.expression.name.text) && !(adds && admitsGrowth(call)));
  if (bounds.length === 0) return undefined;
  if (!isWritableAt(schema, value) || schema.getSourceFile() !== value.getSourceFile()) {
    patch.doubtful = true;
    return undefined;
  }
  return { part: chainWithout(calls, bounds), whole: chainWithout(calls, []) };
}

/** For a record of fixed keys, of which each write gives some. */
export function partialSchemas(patch: Patch, value: ts.Node): PartSchemas | undefined {
  const calls = callChain(value);
  const object = calls.find((call) => isMethodCall(call, "object"));
  const source = object ?? calls[0]?.expression.expression ?? value;
  const definition = definingValue(patch, source);
  // A default of a key would be filled into every part, and replace what the others gave.
  const isPlain = isMethodCall(definition, "object") && !definition.getText().includes(".default(");
  return isPlain ? { part: `${source.getText()}.partial()` } : undefined;
}

function admitsGrowth(bound: MethodCall): boolean {
  return /^(nonnegative\(\)|(min|gte)\(0\b(?!\.))/.test(textOf(bound).slice(1));
}

function chainWithout(calls: readonly MethodCall[], left: readonly MethodCall[]): string {
  const kept = calls.filter(
    (call) => !left.includes(call) && !isMethodCall(call, "default", "describe", "register"),
  );
  return (calls[0]?.expression.expression.getText() ?? "") + kept.map(textOf).join("");
}

function textOf(call: MethodCall): string {
  return `.${call.getSourceFile().text.slice(call.expression.name.getStart(), call.end)}`;
}
