import ts from "typescript";
import { argumentsOf } from "../../evaluate/syntax";
import type { Field, StateStyle } from "../../model/field";
import type { Graph } from "../../model/graph";
import { supports } from "../../model/version";
import { imported, LANGGRAPH_ZOD } from "../edit/imports";
import { keyText, memberText, objectText } from "../edit/layout";
import { appendItem, insertStatementBefore } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { freshName, isWritableAt, resolved, schemaNameAt } from "../edit/scope";
import {
  fileOf,
  holds,
  isReference,
  isTypeScript,
  operandText,
  propertyValue,
} from "../edit/syntax";
import { usesAgentState } from "./attach-zod";
import { outputType, zodImport } from "./zod-syntax";

/** A field, and the reducer that it is to have. */
export interface Redeclaration {
  readonly field: Field;
  /** The function, to be written at a place. `type` is given where the compiler infers none. */
  readonly reducerAt: (at: ts.Node, type?: string) => string;
}

/**
 * Gives a field a reducer by declaring it again in the graph's own schema, which comes first. That
 * is for a field that the library declares, and for Zod 3, whose reducers `createAgent` ignores.
 */
export function redeclare(patch: Patch, graph: Graph, wanted: Redeclaration): void {
  const { span, style } = graph.schemas.state;
  if (!graph.prebuilt) return extendSchema(patch, patch.nodeAt(span), style, wanted);
  const argument = need(argumentsOf(patch.nodeAt(graph.site))[0]);
  const options = needKind(resolved(argument), ts.isObjectLiteralExpression);
  if (!patch.isFirstAt(options)) return;
  const schema = propertyValue(options, "stateSchema");
  const isAgentState = usesAgentState(graph.prebuilt);
  need(!isAgentState || supports(graph.version, "stateSchema"));
  if (schema && isAgentState && style === "zod3") {
    return convertZod3(patch, schema, wanted, !propertyValue(options, "middleware"));
  }
  if (schema) return extendSchema(patch, schema, style, wanted);
  const anchor = options.properties.at(-1) ?? options;
  const made = isAgentState
    ? stateSchemaText(patch, anchor, [reducedField(patch, anchor, wanted)])
    : rootText(patch, anchor, wanted, `${imported(patch, anchor, "MessagesAnnotation")}.spec`);
  appendItem(patch, options, `stateSchema: ${made}`);
}

function extendSchema(
  patch: Patch,
  schema: ts.Node,
  style: StateStyle | undefined,
  wanted: Redeclaration,
): void {
  const name = operandText(schema);
  if (style === "annotation")
    return patch.replace(schema, rootText(patch, schema, wanted, `${name}.spec`));
  if (style === "state-schema") {
    const fields = [`...${name}.fields`, reducedField(patch, schema, wanted)];
    return patch.replace(schema, stateSchemaText(patch, schema, fields));
  }
  need(style === "zod3" || style === "zod4");
  const reducer = wanted.reducerAt(schema, isTypeScript(schema) ? "any" : undefined);
  const attach = imported(patch, schema, "withLangGraph", LANGGRAPH_ZOD);
  const declaration = `${attach}(${anySchema(patch, schema, wanted.field)}, { reducer: { fn: ${reducer} } })`;
  const fields = objectText(schema, [`${keyText(schema, wanted.field.name)}: ${declaration}`]);
  patch.replace(schema, `${name}.extend(${fields})`);
}

/**
 * A `StateSchema` takes the fields of a Zod 3 object at run time but not by its types. In
 * TypeScript it passes for the object, which keeps every other type as it is.
 */
function convertZod3(
  patch: Patch,
  schema: ts.Node,
  wanted: Redeclaration,
  hasAllFields: boolean,
): void {
  const name = isReference(schema) ? schema.getText() : hoist(patch, schema);
  const { declaration } = wanted.field;
  const hasField = declaration && (hasAllFields || holds(schema, declaration.key));
  const field = reducedField(patch, schema, wanted, hasField ? name : undefined);
  const isTyped = isTypeScript(schema);
  const fields = [isTyped ? `...(${name}.shape as object)` : `...${name}.shape`, field];
  const cast = isTyped ? ` as unknown as typeof ${name}` : "";
  patch.replace(schema, stateSchemaText(patch, schema, fields) + cast);
}

/** Declares the expression as a constant before its statement, and returns the name. */
function hoist(patch: Patch, expression: ts.Node): string {
  const statement = need(ts.findAncestor(expression, ts.isStatement));
  need("statements" in statement.parent && isWritableAt(expression, statement));
  const name = freshName("stateSchema", statement);
  insertStatementBefore(patch, statement, `const ${name} = ${expression.getText()}`);
  return name;
}

function rootText(
  patch: Patch,
  at: ts.Node,
  { field, reducerAt }: Redeclaration,
  spec: string,
): string {
  const annotation = imported(patch, at, "Annotation");
  const type = isTypeScript(at) ? "<any>" : "";
  const declaration = `${keyText(at, field.name)}: ${annotation}${type}({ reducer: ${reducerAt(at)} })`;
  return `${annotation}.Root(${objectText(at, [`...${spec}`, declaration])})`;
}

function stateSchemaText(patch: Patch, at: ts.Node, fields: readonly string[]): string {
  return `new ${imported(patch, at, "StateSchema")}(${objectText(at, fields)})`;
}

/** The field as a `ReducedValue`, with its own schema where a Zod `object` that has it is in scope. */
function reducedField(
  patch: Patch,
  at: ts.Node,
  { field, reducerAt }: Redeclaration,
  object?: string,
): string {
  const value = field.declaration && patch.nodeAt(field.declaration.value);
  const owner = object ?? (value && schemaNameAt(value, at));
  const schema = owner ? memberText(at, `${owner}.shape`, field.name) : anySchema(patch, at, field);
  const isZod3 =
    owner || zodImport(at)?.module === "zod/v3" || patch.project.zodMajor(fileOf(at)) === 3;
  const type = owner && value && isWritableAt(value, at) ? outputType(value) : "any";
  const head = isZod3 && isTypeScript(at) ? `<${type}>(${schema} as never` : `(${schema}`;
  const options = objectText(at, [`reducer: ${reducerAt(at)}`], 1);
  return `${keyText(at, field.name)}: new ${imported(patch, at, "ReducedValue")}${head}, ${options})`;
}

function anySchema(patch: Patch, at: ts.Node, { initial, type }: Field): string {
  const zod = zodImport(at)?.name ?? imported(patch, at, "z", "zod");
  const startsEmpty = initial.kind === "default" && type.kind === "list";
  return `${zod}.any().${startsEmpty ? "default(() => [])" : "optional()"}`;
}
