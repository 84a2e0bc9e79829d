import ts from "typescript";
import { spanOf, unwrap, walk } from "../evaluate/syntax";
import { declarationOf } from "../fixes/edit/scope";
import type { Graph } from "../model/graph";
import { weakMemo } from "../model/memo";
import type { Span } from "../model/span";
import type { Read } from "../model/task";
import { liveTasks } from "../rules/live-tasks";
import type { Project } from "../source/project";
import type { FieldUse } from "./field-uses";

/** `variable.key`, `variable["key"]` or `{ key } = variable`. */
interface Access {
  readonly key: string;
  readonly span: Span;
  readonly variable: ts.Node;
}

type Holder = Pick<Read, "fromPayload">;

/**
 * The uses of fields in one file that the evaluator had no need or no way to reach, as in a callback
 * of unknown code, a dead branch or a node that is not added yet. They are the accesses to a
 * variable that is seen to hold the state, or to one that is declared with the same type.
 */
export function unrecordedUses(
  graphs: readonly Graph[],
  file: string,
  project: Project,
): FieldUse[] {
  const source = graphs.length > 0 && project.parse(file);
  if (!source || "problem" in source) return [];
  const recorded = new Set(graphs.flatMap((graph) => [...readsIn(graph, file).keys()]));
  const accesses = syntaxOf(source).accesses.filter(({ span }) => !recorded.has(span.end));
  return graphs.flatMap((graph) => {
    const holders = holdersOfState(graph, source);
    const fields = new Map(graph.fields.map((field) => [field.name, field]));
    return accesses.flatMap(({ key, span, variable }): FieldUse | [] => {
      const field = fields.get(key);
      const holder = field && (holders.get(variable) ?? holders.get(typeNameOf(variable)));
      return holder ? { graph, field, role: "read", span, fromPayload: holder.fromPayload } : [];
    });
  });
}

/** By a variable's declaration, and by the name of its type. */
function holdersOfState(graph: Graph, source: ts.SourceFile): Map<unknown, Holder> {
  const { accesses, firstParameters } = syntaxOf(source);
  const holders = new Map<unknown, Holder>();
  const add = (variable: ts.Node | undefined, holder: Holder | undefined): void => {
    if (variable && holder)
      holders.set(variable, holder).set(typeNameOf(variable) ?? variable, holder);
  };
  for (const { body, kind } of graph.nodes) {
    if (kind === "function" && body?.file === source.fileName)
      add(firstParameters.get(body.end), { fromPayload: false });
  }
  const reads = readsIn(graph, source.fileName);
  for (const { span, variable } of accesses) add(variable, reads.get(span.end));
  return holders;
}

/** By the end of the key. */
function readsIn(graph: Graph, file: string): Map<number, Holder> {
  const reads = liveTasks(graph)
    .flatMap((task) => task.reads)
    .filter(({ span, bySubgraph }) => span.file === file && !bySubgraph);
  return new Map(reads.map((read) => [read.span.end, read]));
}

const syntaxOf = weakMemo((source: ts.SourceFile) => {
  const accesses: Access[] = [];
  /** By the end of their function. Of `(a) => (b) => …` it is the inner one's. */
  const firstParameters = new Map<number, ts.ParameterDeclaration | undefined>();
  walk(source, (node) => {
    const access = accessAt(node);
    if (access) accesses.push(access);
    if (ts.isFunctionLike(node)) firstParameters.set(node.end, node.parameters[0]);
  });
  return { accesses, firstParameters };
});

function accessAt(node: ts.Node): Access | undefined {
  if (ts.isPropertyAccessExpression(node)) return accessOf(node.name, variableOf(node.expression));
  if (ts.isElementAccessExpression(node) && ts.isStringLiteralLike(node.argumentExpression))
    return accessOf(node.argumentExpression, variableOf(node.expression));
  if (!ts.isBindingElement(node) || node.dotDotDotToken || !ts.isObjectBindingPattern(node.parent))
    return undefined;
  const owner = node.parent.parent;
  const value = ts.isVariableDeclaration(owner) ? owner.initializer : undefined;
  return accessOf(node.propertyName ?? node.name, value ? variableOf(value) : owner);
}

function accessOf(key: ts.Node, variable: ts.Node | undefined): Access | undefined {
  const isName = ts.isIdentifier(key) || ts.isStringLiteralLike(key);
  return isName && variable ? { key: key.text, span: spanOf(key), variable } : undefined;
}

function variableOf(expression: ts.Expression): ts.Node | undefined {
  const name = unwrap(expression);
  return ts.isIdentifier(name) ? declarationOf(name)?.parent : undefined;
}

/** `State` or `typeof State.State`, and nothing as loose as `any` or `Record<string, unknown>`. */
function typeNameOf(variable: ts.Node): string | undefined {
  const type = ts.isParameter(variable) ? variable.type : undefined;
  if (!type || !(ts.isTypeReferenceNode(type) || ts.isTypeQueryNode(type))) return undefined;
  const name = type.getText();
  return name.startsWith("Record<") ? undefined : name;
}
