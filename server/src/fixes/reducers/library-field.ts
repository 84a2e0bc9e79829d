import ts from "typescript";
import { argumentsOf } from "../../evaluate/syntax";
import type { Field, StateStyle } from "../../model/field";
import type { Graph } from "../../model/graph";
import { supports } from "../../model/version";
import { code } from "../../rules/wording";
import { imported, LANGGRAPH_ZOD } from "../edit/imports";
import { keyText, objectText } from "../edit/layout";
import { appendItem } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { resolved } from "../edit/scope";
import { fileOf, isReference, isTypeScript, operandText, propertyValue } from "../edit/syntax";
import type { Draft, Problem } from "../remedy";
import { reducedValueText, stateSchemaOfZod3 } from "./attach-agent";
import { usesAgentState } from "./attach-zod";
import { LOOSE_TYPES } from "./catalogue";
import { zodImport } from "./zod-syntax";

const NEWEST = "(_current, next) => next";

/**
 * A field that the library declares gets a reducer by being declared again in the graph's own
 * schema, which comes first. Such fields are written whole, so it keeps the newest.
 */
export function declareLibraryField({ graph }: Problem, field: Field): Draft {
  return (patch) => {
    if (graph.prebuilt) declareInAgent(patch, graph, field);
    else
      extendSchema(patch, patch.nodeAt(graph.schemas.state.span), graph.schemas.state.style, field);
    patch.doubtful = true;
    return `Declare ${code(field.name)} in the state to keep the newest write, which drops the other writes`;
  };
}

function declareInAgent(patch: Patch, graph: Graph, field: Field): void {
  const argument = need(argumentsOf(patch.nodeAt(graph.site))[0]);
  const options = needKind(resolved(argument), ts.isObjectLiteralExpression);
  const schema = propertyValue(options, "stateSchema");
  const { style } = graph.schemas.state;
  const isAgentState = usesAgentState(graph.prebuilt);
  need(!isAgentState || supports(graph.version, "stateSchema"));
  if (schema && isAgentState && style === "zod3") {
    need(isReference(schema));
    const reduced = reducedField(patch, schema, field, "any");
    return patch.replace(schema, stateSchemaOfZod3(patch, schema, schema.getText(), reduced));
  }
  if (schema) return extendSchema(patch, schema, style, field);
  const anchor = options.properties.at(-1) ?? options;
  const made = isAgentState
    ? stateSchemaText(patch, anchor, field, [])
    : rootText(patch, anchor, field, `${imported(patch, anchor, "MessagesAnnotation")}.spec`);
  appendItem(patch, options, `stateSchema: ${made}`);
}

function extendSchema(
  patch: Patch,
  schema: ts.Node,
  style: StateStyle | undefined,
  field: Field,
): void {
  const name = operandText(schema);
  if (style === "annotation")
    return patch.replace(schema, rootText(patch, schema, field, `${name}.spec`));
  if (style === "state-schema") {
    return patch.replace(schema, stateSchemaText(patch, schema, field, [`...${name}.fields`]));
  }
  need(style === "zod3" || style === "zod4");
  const reducer = isTypeScript(schema) ? "(_current: any, next: any) => next" : NEWEST;
  const attach = imported(patch, schema, "withLangGraph", LANGGRAPH_ZOD);
  const declaration = `${attach}(${anySchema(patch, schema, field)}, { reducer: { fn: ${reducer} } })`;
  const fields = objectText(schema, [`${keyText(schema, field.name)}: ${declaration}`]);
  patch.replace(schema, `${name}.extend(${fields})`);
}

function rootText(patch: Patch, at: ts.Node, field: Field, spec: string): string {
  const annotation = imported(patch, at, "Annotation");
  const type = isTypeScript(at) ? `<${LOOSE_TYPES[field.type.kind]}>` : "";
  const declaration = `${keyText(at, field.name)}: ${annotation}${type}({ reducer: ${NEWEST} })`;
  return `${annotation}.Root(${objectText(at, [`...${spec}`, declaration])})`;
}

function stateSchemaText(
  patch: Patch,
  at: ts.Node,
  field: Field,
  others: readonly string[],
): string {
  const type =
    zodImport(at)?.module === "zod/v3" || patch.project.zodMajor(fileOf(at)) === 3
      ? "any"
      : undefined;
  const fields = objectText(at, [...others, reducedField(patch, at, field, type)]);
  return `new ${imported(patch, at, "StateSchema")}(${fields})`;
}

function reducedField(patch: Patch, at: ts.Node, field: Field, type: string | undefined): string {
  const reduced = reducedValueText(patch, at, anySchema(patch, at, field), NEWEST, type);
  return `${keyText(at, field.name)}: ${reduced}`;
}

function anySchema(patch: Patch, at: ts.Node, { initial, type }: Field): string {
  const zod = zodImport(at)?.name ?? imported(patch, at, "z", "zod");
  const startsEmpty = initial.kind === "default" && type.kind === "list";
  return `${zod}.any().${startsEmpty ? "default(() => [])" : "optional()"}`;
}
