import ts from "typescript";
import { spanOf } from "../evaluate/syntax";
import { exportedName } from "../fixes/edit/scope";
import { keyOf } from "../fixes/edit/syntax";
import type { Edit, FixContext } from "../fixes/fix";
import { readGraphs } from "../langgraph/read-graphs";
import { spanHolds } from "../model/span";
import { fieldCard } from "./field-card";
import type { Hover } from "./hover";
import { card } from "./markdown";
import { nodeBefore } from "./name-slot";

const LIBRARY = "@langchain/langgraph";
const IMPORT = `;import { StateGraph as SuperstepProbe } from "${LIBRARY}";`;
const OPENING = "new SuperstepProbe(";

/** A Zod object is state only where it shows so itself, since most of them describe tools. */
const ZOD_STATE = /\.langgraph\.|withLangGraph|registry|MessagesZod/;

/**
 * The hover on a key from which no graph takes a channel, as when the state is written before its
 * graph. It tells what a graph would make of the schema.
 */
export function looseFieldHover(
  context: FixContext,
  file: string,
  offset: number,
): Hover | undefined {
  const source = context.project.text(file)?.includes(LIBRARY) && context.project.parse(file);
  if (!source || "problem" in source) return undefined;
  const property = propertyAt(source, offset) ?? propertyAt(source, offset + 1);
  const schema = property?.parent.parent;
  if (!property?.name || !schema || !isSchema(schema)) return undefined;

  const { start, end } = spanOf(schema);
  const statement = source.statements.find((candidate) => candidate.end >= end) ?? source;
  const insert = (at: number, text: string): Edit => ({ span: { file, start: at, end: at }, text });
  const { project } = context.withEdits([
    insert(statement.getStart(), IMPORT),
    insert(start, OPENING),
    insert(end, ")"),
  ]);
  const graph = readGraphs(file, project).find(({ site }) => site.start === start + IMPORT.length);
  const fields = graph ? [...graph.fields, ...graph.deadFields] : [];
  const field = fields.find(({ name }) => name === keyOf(property));
  const span = spanOf(property.name);
  if (!graph || !field || !spanHolds(span, file, offset)) return undefined;
  const { heading, facts, warnings } = fieldCard(field, graph.version);
  return { span, markdown: card(heading, [...facts, ...warnings]) };
}

function propertyAt(source: ts.SourceFile, end: number): ts.ObjectLiteralElementLike | undefined {
  const name = nodeBefore(source, end);
  const { parent } = name;
  return parent && ts.isObjectLiteralElementLike(parent) && parent.name === name
    ? parent
    : undefined;
}

function isSchema(node: ts.Node): boolean {
  if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return false;
  const name = exportedName(node.expression);
  if (name === "object" || name === "extend") return ZOD_STATE.test(node.getText());
  return name === "Root" || name === "StateSchema";
}
