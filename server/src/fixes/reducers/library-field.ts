import ts from "typescript";
import { argumentsOf } from "../../evaluate/syntax";
import type { Field } from "../../model/field";
import type { Graph } from "../../model/graph";
import { supports } from "../../model/version";
import { code } from "../../rules/wording";
import { imported, LANGGRAPH_ZOD } from "../edit/imports";
import { keyText, lineBreak, objectText } from "../edit/layout";
import { appendItem } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { resolved } from "../edit/scope";
import { isReference, isTypeScript, operandText, propertyValue } from "../edit/syntax";
import type { Draft, Problem } from "../remedy";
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
    const site = patch.nodeAt(graph.site);
    const options =
      graph.prebuilt &&
      needKind(resolved(need(argumentsOf(site)[0])), ts.isObjectLiteralExpression);
    const schema = options
      ? propertyValue(options, "stateSchema")
      : patch.nodeAt(graph.schemas.state.span);
    if (schema) extendSchema(patch, schema, graph, field);
    else
      appendItem(
        patch,
        need(options || undefined),
        `stateSchema: ${newSchema(patch, need(options || undefined), graph, field)}`,
      );
    patch.doubtful = true;
    return `Declare ${code(field.name)} in the state to keep the newest write, which drops the other writes`;
  };
}

function newSchema(
  patch: Patch,
  options: ts.ObjectLiteralExpression,
  graph: Graph,
  field: Field,
): string {
  const anchor = options.properties.at(-1) ?? options;
  if (usesAgentState(graph.prebuilt)) return stateSchemaText(patch, anchor, graph, field, []);
  return rootText(patch, anchor, field, `${imported(patch, anchor, "MessagesAnnotation")}.spec`);
}

function extendSchema(patch: Patch, schema: ts.Node, graph: Graph, field: Field): void {
  const name = operandText(schema);
  const { style } = graph.schemas.state;
  need(isReference(schema) || !name.includes("\n") || style !== undefined);
  if (style === "annotation")
    return patch.replace(schema, rootText(patch, schema, field, `${name}.spec`));
  if (style === "state-schema" || (style === "zod3" && usesAgentState(graph.prebuilt))) {
    const fields = `...${name}.${style === "zod3" ? "shape" : "fields"}`;
    return patch.replace(schema, stateSchemaText(patch, schema, graph, field, [fields]));
  }
  need(style === "zod3" || style === "zod4");
  const reducer = isTypeScript(schema) ? "(_current: any, next: any) => next" : NEWEST;
  const attach = imported(patch, schema, "withLangGraph", LANGGRAPH_ZOD);
  const declaration = `${attach}(${anySchema(patch, schema)}, { reducer: { fn: ${reducer} } })`;
  patch.replace(
    schema,
    `${name}.extend(${objectText(schema, [`${keyText(schema, field.name)}: ${declaration}`])})`,
  );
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
  graph: Graph,
  field: Field,
  others: readonly string[],
): string {
  need(supports(graph.version, "stateSchema"));
  const initial =
    field.initial.kind === "default" && field.type.kind === "list"
      ? ".default(() => [])"
      : ".optional()";
  const reduced = `new ${imported(patch, at, "ReducedValue")}(${anySchema(patch, at)}${initial}, {${lineBreak(at, 2)}reducer: ${NEWEST},${lineBreak(at, 1)}})`;
  const fields = objectText(at, [...others, `${keyText(at, field.name)}: ${reduced}`]);
  return `new ${imported(patch, at, "StateSchema")}(${fields})`;
}

function anySchema(patch: Patch, at: ts.Node): string {
  return `${zodImport(at)?.name ?? imported(patch, at, "z", "zod")}.any()`;
}
