import ts from "typescript";
import { argumentsOf, dressed } from "../../evaluate/syntax";
import type { Declaration, Field } from "../../model/field";
import { spanKey } from "../../model/span";
import { supports } from "../../model/version";
import { imported } from "../edit/imports";
import { objectText, stringText } from "../edit/layout";
import { appendItem, insertItemBefore } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { exportedName, isNew, isWritableAt } from "../edit/scope";
import {
  bare,
  enclosingFunction,
  holds,
  isFunction,
  isReference,
  isTypeScript,
  operandText,
  propertyNamed,
  propertyValue,
  typeArgumentOf,
} from "../edit/syntax";
import { attachToZod, usesAgentState } from "./attach-zod";
import { LOOSE_TYPES } from "./catalogue";
import { redeclare } from "./redeclare";
import { makeReducedValue, shapeSpread } from "./reduced-value";
import { neutralDefault, type Plan, reducerText } from "./reducer-text";
import type { Sharer } from "./writers";
import { zodImport } from "./zod-syntax";

/** A field whose declaration is in the project, with every graph that has it. */
export interface Target {
  readonly field: Field;
  readonly declaration: Declaration;
  readonly sharers: readonly Sharer[];
}

/** Gives the field the reducer, in the style of its state. */
export function attachReducer(patch: Patch, target: Target, plan: Plan): void {
  const { declaration, sharers, field } = target;
  const present = field.channel.reducer?.span;
  if (present) return replaceReducer(patch, target, plan);
  const value = patch.nodeAt(declaration.value);
  switch (declaration.style) {
    case "annotation":
      return attachToAnnotation(patch, target, plan);
    case "channels":
      return attachToChannel(patch, target, plan);
    case "state-schema":
      return attachToStateSchema(patch, target, value, plan);
    case "zod3":
    case "zod4": {
      const isZod4 = declaration.style === "zod4";
      const agents = sharers.filter(
        ({ graph }) => usesAgentState(graph.prebuilt) && supports(graph.version, "stateSchema"),
      );
      if (isZod4 || agents.length === 0) {
        return attachToZod(patch, { schema: value, sharers, isZod4 }, plan);
      }
      for (const { graph } of agents) {
        redeclare(patch, graph, {
          field,
          reducerAt: (at, type) => reducerText(patch, at, plan, type),
        });
      }
    }
  }
}

/**
 * The expression to change for the sake of this field alone: its definition, unless that serves
 * other fields too or could, as a helper's does.
 */
export function ownDefinition(patch: Patch, { declaration, field, sharers }: Target): ts.Node {
  const value = patch.nodeAt(declaration.value);
  const definition = patch.nodeAt(declaration.definition);
  if (holds(value, declaration.definition)) return isFunction(value) ? value : definition;
  const servesOthers = sharers.some(({ graph }) =>
    graph.fields.some(
      ({ name, declaration: other }) =>
        name !== field.name &&
        other &&
        spanKey(other.definition) === spanKey(declaration.definition),
    ),
  );
  return servesOthers || ts.isCallExpression(bare(value)) || isFunction(definition.parent)
    ? value
    : definition;
}

/** `<T>` for the field, to be written in place of `node`; nothing in JavaScript. */
export function typeArgumentsFor(patch: Patch, target: Target, node: ts.Node): string {
  if (!isTypeScript(node)) return "";
  const definition = patch.nodeAt(target.declaration.definition);
  const given = typeText(typeArgumentOf(definition), node);
  const isUseful = given !== undefined && given !== "unknown";
  return `<${isUseful ? given : LOOSE_TYPES[target.field.type.kind]}>`;
}

/** The type of a definition, as the code can name it where `node` refers to that definition. */
function typeText(defined: ts.TypeNode | undefined, node: ts.Node): string | undefined {
  if (defined && isWritableAt(defined, node)) return defined.getText();
  const value = bare(node);
  if (!defined) return typeArgumentOf(value)?.getText();
  if (isReference(value)) {
    return ts.isCallOrNewExpression(defined.parent)
      ? `typeof ${value.getText()}.ValueType`
      : undefined;
  }
  if (!ts.isCallExpression(value) || !isReference(value.expression)) return undefined;
  const [parameter, another] = enclosingFunction(defined)?.typeParameters ?? [];
  const argument = typeArgumentOf(value);
  if (!parameter || another || !argument) return undefined;
  const isPlain = ts.isTypeReferenceNode(argument) || !/[|&]|=>/.test(argument.getText());
  const text = isPlain ? argument.getText() : `(${argument.getText()})`;
  return defined
    .getText()
    .replace(/[\p{ID_Continue}$]+/gu, (word) => (word === parameter.name.text ? text : word));
}

function attachToAnnotation(patch: Patch, target: Target, plan: Plan): void {
  const node = ownDefinition(patch, target);
  const reducer = `reducer: ${reducerText(patch, node, plan)}`;
  const types = typeArgumentsFor(patch, target, node);
  const callee =
    ts.isCallExpression(node) || ts.isExpressionWithTypeArguments(node) ? node.expression : node;
  const [options] = argumentsOf(node);
  if (exportedName(callee) === "Annotation" && options && hasProperties(options)) {
    if (!typeArgumentOf(node)) patch.insert(node, callee.end, types);
    return addToOptions(patch, options, reducer, plan);
  }
  const factory = initialFactory(patch, target, node);
  const properties = [reducer, ...(factory ? [`default: ${factory}`] : neutralDefault(plan))];
  const call = `(${objectText(node, properties)})`;
  const given = typeArgumentOf(node);
  if (exportedName(callee) === "Annotation" && given && given.getText() !== "unknown") {
    // The type stays where it is, with any comments in it.
    const typesEnd = node.getSourceFile().text.indexOf(">", given.end) + 1;
    patch.replaceRange(node, typesEnd, node.end, call);
  } else {
    patch.replace(node, `${imported(patch, node, "Annotation")}${types}${call}`);
  }
}

/** The function that gives a channel instance its first value, to be written in place of `node`. */
function initialFactory(patch: Patch, { declaration }: Target, node: ts.Node): string | undefined {
  const definition = patch.nodeAt(declaration.definition);
  const [first] = argumentsOf(definition);
  const factory = isNew(definition, "LastValue")
    ? first
    : propertyValue(first, "initialValueFactory");
  if (!factory) return undefined;
  return isWritableAt(factory, node) ? factory.getText() : `() => ${operandText(node)}.get()`;
}

function attachToChannel(patch: Patch, target: Target, plan: Plan): void {
  const node = bare(ownDefinition(patch, target));
  const type = needsTypes(patch, target, node) ? channelType(patch, target, node) : undefined;
  const reducer = `reducer: ${reducerText(patch, node, plan, type)}`;
  if (hasProperties(node)) return addToOptions(patch, node, reducer, plan);
  const definition = bare(patch.nodeAt(target.declaration.definition));
  const inherited = hasProperties(definition) && propertyNamed(definition, "default");
  const initial = inherited ? [inherited.getText()] : neutralDefault(plan, type);
  patch.replace(node, objectText(node, [reducer, ...initial]));
}

/** The field's type, by the state type that the graph's constructor is given. */
function channelType(patch: Patch, { field, sharers }: Target, at: ts.Node): string {
  const state = typeArgumentOf(patch.nodeAt(need(sharers[0]).graph.site));
  const isNameable = state && ts.isTypeReferenceNode(state) && isWritableAt(state, at);
  return isNameable ? `${state.getText()}[${stringText(at, field.name)}]` : "any";
}

/** Whether nothing tells the compiler the types of a reducer in this `{ channels }` object. */
function needsTypes(patch: Patch, { declaration }: Target, node: ts.Node): boolean {
  if (!isTypeScript(node)) return false;
  const value = patch.nodeAt(declaration.value);
  if (!holds(value, declaration.definition) && node !== bare(value)) return true;
  const channels = dressed(value).parent.parent;
  if (ts.isSatisfiesExpression(channels.parent)) return false;
  const holder = ts.findAncestor(
    channels,
    (at) => ts.isNewExpression(at) || ts.isVariableDeclaration(at) || ts.isFunctionLike(at),
  );
  if (holder && ts.isNewExpression(holder)) return !holder.typeArguments;
  const type = holder && "type" in holder ? (holder.type as ts.Node | undefined) : undefined;
  return !type || /\bany\b/.test(type.getText());
}

function addToOptions(
  patch: Patch,
  options: ts.ObjectLiteralExpression,
  reducer: string,
  plan: Plan,
): void {
  const unset = propertyNamed(options, "reducer", "value");
  if (unset) patch.replace(unset, reducer);
  else insertItemBefore(patch, need(options.properties[0]), reducer);
  if (propertyNamed(options, "default")) return;
  for (const property of neutralDefault(plan)) appendItem(patch, options, property);
}

function hasProperties(node: ts.Node): node is ts.ObjectLiteralExpression {
  return ts.isObjectLiteralExpression(node) && node.properties.length > 0;
}

function attachToStateSchema(patch: Patch, target: Target, value: ts.Node, plan: Plan): void {
  const { field, sharers } = target;
  const optionsAt = (at: ts.Node): string[] => [
    ...(plan.schemas ? [`inputSchema: ${plan.schemas.part}`] : []),
    `reducer: ${reducerText(patch, at, plan)}`,
  ];
  if (field.channel.class === "UntrackedValue") {
    const node = ownDefinition(patch, target);
    const open = `new ${imported(patch, node, "ReducedValue")}(`;
    return unwrapUntracked(patch, target, open, `, ${objectText(node, optionsAt(node))})`);
  }
  const spread = shapeSpread(patch, value, need(sharers[0]).graph);
  makeReducedValue(patch, { name: field.name, value, spread }, optionsAt);
}

/** Puts `open` and `close` around the schema in place of the `UntrackedValue`. */
export function unwrapUntracked(patch: Patch, target: Target, open: string, close: string): void {
  const node = bare(ownDefinition(patch, target));
  const definition = bare(patch.nodeAt(target.declaration.definition));
  const [schema] = argumentsOf(needKind(definition, ts.isNewExpression));
  const hasSchema = schema && schema.getText() !== "undefined";
  if (hasSchema && node === definition) {
    patch.replaceRange(node, node.getStart(), schema.getStart(), open);
    return patch.replaceRange(node, schema.end, node.end, close);
  }
  if (hasSchema && isWritableAt(schema, node)) {
    return patch.replace(node, open + schema.getText() + close);
  }
  const zod = zodImport(node)?.name ?? imported(patch, node, "z", "zod");
  const made = `${zod}.custom${typeArgumentsFor(patch, target, node)}()`;
  // The helper's own schema has checks that this one lacks.
  patch.doubtful ||= hasSchema === true;
  patch.replace(node, open + made + close);
}

/** Puts the reducer in place of the one that the field has. */
function replaceReducer(patch: Patch, target: Target, plan: Plan): void {
  const { declaration, field } = target;
  const definition = patch.nodeAt(declaration.definition);
  need(holds(ownDefinition(patch, target), declaration.definition));
  const span = need(field.channel.reducer?.span);
  const fn = holds(definition, span)
    ? patch.nodeAt(span)
    : needKind(reducerProperty(definition), ts.isPropertyAssignment).initializer;
  need(ts.isExpression(fn));
  const declared = isFunction(fn) ? fn.parameters[1]?.type?.getText() : undefined;
  const isInferred =
    !declaration.style.startsWith("zod") &&
    (typeArgumentOf(definition) || declaration.style === "state-schema");
  const loose = isTypeScript(fn) && !isInferred ? LOOSE_TYPES[field.type.kind] : undefined;
  patch.replace(fn, reducerText(patch, fn, plan, isInferred ? undefined : (declared ?? loose)));
}

function reducerProperty(definition: ts.Node): ts.Node | undefined {
  const options = argumentsOf(definition).at(-1) ?? definition;
  const property = propertyNamed(options, "reducer", "value");
  const inner =
    property && ts.isPropertyAssignment(property) && propertyNamed(property.initializer, "fn");
  return inner || property;
}
