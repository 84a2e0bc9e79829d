import ts from "typescript";
import { isAtLeast } from "../../model/version";
import { imported, importForEffect, LANGGRAPH_ZOD } from "../edit/imports";
import { fittingObjectText, objectText, stringText } from "../edit/layout";
import { chainAfter, chainAnchor, removeCall, setProperty } from "../edit/lists";
import { need, type Patch } from "../edit/patch";
import { exportedName, resolved } from "../edit/scope";
import { bare, callChain, isFunction, isMethodCall, isTypeScript } from "../edit/syntax";
import { MERGES } from "./catalogue";
import {
  defaultProperty,
  neutralDefault,
  neutralText,
  type Plan,
  reducerText,
} from "./reducer-text";
import type { Sharer } from "./writers";
import { defaultCall, isFreshSchema, outputType, zodImport } from "./zod-syntax";

/** A field of a Zod object that is a graph's state. */
export interface ZodField {
  readonly schema: ts.Node;
  readonly sharers: readonly Sharer[];
  readonly isZod4: boolean;
}

/** Gives the schema a reducer, by the means of its version of Zod and of the library. */
export function attachToZod(patch: Patch, target: ZodField, plan: Plan): void {
  const { schema, sharers, isZod4 } = target;
  const { graph, field } = need(sharers[0]);
  const metadata = metadataOf(schema);
  const type = isTypeScript(schema) ? outputType(metadata?.schema ?? schema) : undefined;
  if (!isZod4 && !isAtLeast(graph.version, [0, 3, 0])) {
    makeOwnCopy(patch, target, field.name);
    importForEffect(patch, schema, LANGGRAPH_ZOD);
    if (plan.replaceable && !field.initial.kind.endsWith("default")) {
      patch.wrap(schema, "", `.default(${neutralText(schema, plan.kind)})`);
    }
    return chainAfter(patch, schema, `langgraph.reducer(${reducerText(patch, schema, plan)})`);
  }
  // Only the type that `withLangGraph` gives is sure to admit an `Overwrite`.
  const registers = isZod4 && !(plan.overwritten && type);
  const reducer = fittingObjectText(
    registers ? chainAnchor(schema) : schema,
    [
      ...(plan.schemas ? [`schema: ${plan.schemas.part}`] : []),
      `fn: ${reducerText(patch, schema, plan, type)}`,
    ],
    1,
  );
  if (metadata) return setProperty(patch, metadata.object, "reducer", reducer);
  makeOwnCopy(patch, target, field.name);
  const hasDefault = field.initial.kind.endsWith("default") || defaultCall(resolved(schema));
  const initial = hasDefault ? carryDefault(patch, target, plan, type) : neutralDefault(plan, type);
  attachMetadata(patch, schema, [`reducer: ${reducer}`, ...initial], registers);
}

/** Gives LangGraph the schema's metadata, with `.register` or else with `withLangGraph`. */
export function attachMetadata(
  patch: Patch,
  schema: ts.Node,
  properties: readonly string[],
  registers: boolean,
): void {
  if (!registers) {
    const attach = imported(patch, schema, "withLangGraph", LANGGRAPH_ZOD);
    return patch.wrap(schema, `${attach}(`, `, ${objectText(schema, properties)})`);
  }
  const registry = imported(patch, schema, "registry", LANGGRAPH_ZOD);
  chainAfter(
    patch,
    schema,
    `register(${registry}, ${objectText(chainAnchor(schema), properties)})`,
  );
}

/** The metadata that the expression's last call gives LangGraph, and the schema that gets it. */
export function metadataOf(node: ts.Node): { schema: ts.Node; object: ts.Node } | undefined {
  const call = bare(node);
  if (!ts.isCallExpression(call)) return undefined;
  const [first, object] = call.arguments;
  if (!first || !object || !ts.isObjectLiteralExpression(object)) return undefined;
  if (exportedName(call.expression) === "withLangGraph") return { schema: first, object };
  const isRegistered = isMethodCall(call, "register") && exportedName(first) === "registry";
  return isRegistered ? { schema: call.expression.expression, object } : undefined;
}

/** A reducer belongs to the schema instance, so a shared one would bring it to other fields. */
function makeOwnCopy(patch: Patch, { schema, isZod4 }: ZodField, name: string): void {
  if (isFreshSchema(schema)) return;
  if (!ts.isLeftHandSideExpression(schema)) patch.wrap(schema, "(", ")");
  const description = `${bare(schema).getText()}.description ?? ${stringText(schema, name)}`;
  patch.wrap(schema, "", isZod4 ? ".clone()" : `.describe(${description})`);
}

/**
 * Zod 4 puts a `.default()` into the input of every invoke, and so through the reducer, and with
 * one the library types the field as possibly `undefined`. So the default moves to the metadata.
 * Where the schema needs one of its own, it keeps a neutral one. Returns the metadata to add.
 */
function carryDefault(
  patch: Patch,
  target: ZodField,
  plan: Plan,
  type: string | undefined,
): string[] {
  const { schema, sharers, isZod4 } = target;
  const call = defaultCall(schema);
  const value = call?.arguments[0];
  const neutral = neutralText(schema, plan.kind);
  const isNeutral = isBlankDefault(defaultCall(resolved(schema))?.arguments[0], neutral);
  const isRefilled = isZod4 || sharers.some(isExplicitInput);
  const isHarmful =
    isRefilled && !isNeutral && (MERGES[plan.kind].accumulates || plan.kind === "merge");
  // An agent drops a default in the metadata, and takes its types from the schema as it is.
  if (sharers.some(({ graph }) => usesAgentState(graph.prebuilt))) return [];
  if (call && value && (type || isHarmful) && plan.kind !== "newest" && isMovable(target)) {
    removeCall(patch, call);
    return [movedDefault(value, type)];
  }
  if (isHarmful && value && neutral) patch.replace(value, neutral);
  else if (isHarmful) patch.doubtful = true;
  if (type) castToOutput(patch, target, type);
  return isHarmful && value ? [movedDefault(value, type)] : [];
}

export function usesAgentState(prebuilt: string | undefined): boolean {
  return prebuilt === "createAgent" || prebuilt === "createDeepAgent";
}

export function isBlankDefault(value: ts.Node | undefined, neutral: string | undefined): boolean {
  const made = value && isFunction(value) ? value.body : value;
  const text = made && bare(made).getText();
  return text === neutral || text === "null";
}

export function movedDefault(value: ts.Node, type: string | undefined): string {
  if (ts.isArrowFunction(value) && !ts.isBlock(value.body)) {
    return defaultProperty(value.body.getText(), type);
  }
  return isFunction(resolved(value))
    ? `default: ${value.getText()}`
    : defaultProperty(value.getText(), type);
}

function isMovable({ schema, sharers }: ZodField): boolean {
  const changesType = callChain(schema).some(
    ({ expression }) =>
      /^(optional|nullish|catch|transform|pipe|array)$/.test(expression.name.text) &&
      isMethodCall(bare(expression.expression)),
  );
  const isParsed = /\.(parse|safeParse)(Async)?\(/.test(
    schema.getSourceFile().text.replaceAll("JSON.", ""),
  );
  return !changesType && !isParsed && !sharers.some(isExplicitInput);
}

function isExplicitInput({ graph, field }: Sharer): boolean {
  return graph.schemas.input?.keys.includes(field.name) === true;
}

function castToOutput(patch: Patch, { schema, isZod4 }: ZodField, type: string): void {
  const zod = need(zodImport(schema));
  if (!isZod4) return patch.wrap(schema, "", ` as ${zod.name}.ZodType<${type}>`);
  const base = zod.module.endsWith("mini") ? "ZodMiniType" : "ZodType";
  patch.wrap(schema, "(", ` as ${zod.name}.${base}<${type}, ${type}>)`);
}
