import ts from "typescript";
import { argumentsOf, dressed } from "../../evaluate/syntax";
import { END, type Graph, type GraphNode } from "../../model/graph";
import { spanKey } from "../../model/span";
import type { Edge, Name } from "../../model/task";
import { imported } from "../edit/imports";
import { stringText } from "../edit/layout";
import { appendItem, removeCall, setProperty } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { declarationOf, lookUp, resolved } from "../edit/scope";
import {
  descendants,
  holds,
  isMethodCall,
  isReference,
  type MethodCall,
  propertyValue,
} from "../edit/syntax";
import { keepStateType } from "./state-type";

export function nodeNamed(graph: Graph, name: string): GraphNode {
  return need(graph.nodes.find((node) => node.name === name));
}

/** The `addEdge` call that makes this edge and no other. */
export function ownCall(patch: Patch, edge: Edge, graph: Graph): MethodCall {
  need(graph.edges.every((other) => other === edge || spanKey(other.call) !== spanKey(edge.call)));
  return needKind(patch.callAt(edge.call), (node) =>
    isMethodCall(node, "addEdge", "setEntryPoint"),
  );
}

/** Removes the edge's call, its row in a table of edges, or its link in a sequence. */
export function removeEdge(patch: Patch, edge: Edge, graph: Graph, keepsComment = false): void {
  if (patch.attempt(() => removeCall(patch, ownCall(patch, edge, graph), keepsComment))) return;
  const call = patch.callAt(edge.call);
  if (call.expression.name.text === "addSequence") return splitSequence(patch, call, edge);
  const loop = ts.findAncestor(
    call,
    (it) => ts.isForOfStatement(it) || isMethodCall(it, "forEach"),
  );
  const rows = loop && (isMethodCall(loop) ? loop.expression : loop).expression;
  const table = needKind(rows && resolved(rows), ts.isArrayLiteralExpression);
  const names = [...edge.from, edge.to].map(({ name }) => name);
  const row = table.elements.find((element) => {
    const cells = descendants(element, ts.isStringLiteralLike).map(({ text }) => text);
    return cells.join("\n") === names.join("\n");
  });
  patch.removedItems.add(need(row));
}

function splitSequence(patch: Patch, call: MethodCall, { to }: Edge): void {
  const list = need(call.arguments[0]);
  const item = need(ts.findAncestor(patch.nodeAt(to.span), ({ parent }) => parent === list));
  const [open, close] = ts.isArrayLiteralExpression(list) ? "[]" : "{}";
  patch.replaceRange(item, item.pos - 1, item.pos, `${close}).addSequence(${open}`);
}

/** A node's name for the code at `at`, spelt as the graph spells it where that is in scope. */
export function nameText(patch: Patch, at: ts.Node, { name, span }: Name): string {
  if (name === END) return imported(patch, at, "END");
  const spelt = patch.nodeAt(span);
  const [root] = descendants(spelt, ts.isIdentifier);
  const declaration = root && isReference(spelt) ? declarationOf(root) : undefined;
  const isConstant =
    declaration &&
    !ts.findAncestor(
      declaration,
      (it) => ts.isFunctionLike(it) || ts.isIterationStatement(it, false),
    );
  return isConstant && lookUp(declaration.text, at) === declaration
    ? spelt.getText()
    : stringText(at, name);
}

export function deferNode(patch: Patch, node: GraphNode, graph: Graph): void {
  const call = patch.callAt(node.call);
  const isShared =
    isMethodCall(call, "addNode") && call.arguments.length > 1 && sharesCall(node, graph);
  if (!isShared) return setNodeOption(patch, node, graph, "defer", "true");
  const name = need(call.arguments[0]).getText();
  const deferred = graph.nodes.filter(
    (it) => it === node || (it.defer && spanKey(it.call) === spanKey(node.call)),
  );
  const tests = deferred.map((it) => `${name} === ${stringText(call, it.name)}`);
  setNodeOption(patch, node, graph, "defer", tests.join(" || "));
}

/** Makes the node's `ends` list these nodes. */
export function declareEnds(
  patch: Patch,
  node: GraphNode,
  graph: Graph,
  names: readonly Name[],
): void {
  const call = patch.callAt(node.call);
  const missing = names.filter(({ name }) => !node.ends?.some((end) => end.name === name));
  if (missing.length === 0) return;
  need(call.arguments.length === 1 || !sharesCall(node, graph));
  const texts = missing.map((name) => nameText(patch, call, name));
  const ends = propertyValue(optionsHolder(patch, node).options, "ends");
  const list = ends && resolved(ends);
  if (
    ends &&
    list &&
    holds(ends, { file: node.call.file, start: list.pos, end: list.end }) &&
    ts.isArrayLiteralExpression(list)
  ) {
    return appendItem(patch, list, texts.join(", "));
  }
  const given = ends ? [`...${ends.getText()}`] : [];
  need(ends !== undefined || !node.ends);
  setNodeOption(patch, node, graph, "ends", `[${[...given, ...texts].join(", ")}]`);
}

function setNodeOption(
  patch: Patch,
  node: GraphNode,
  graph: Graph,
  name: string,
  value: string,
): void {
  const { holder, options } = optionsHolder(patch, node);
  if (!options) keepStateType(patch, argumentsOf(holder)[1], graph);
  if (!options) appendItem(patch, holder, `{ ${name}: ${value} }`);
  else if (ts.isObjectLiteralExpression(options)) setProperty(patch, options, name, value);
  else patch.wrap(options, "{ ...", `, ${name}: ${value} }`);
}

/** The call or tuple whose third item is the node's options. */
function optionsHolder(patch: Patch, node: GraphNode): { holder: ts.Node; options?: ts.Node } {
  const call = patch.callAt(node.call);
  if (call.arguments.length > 1) return { holder: call, options: call.arguments[2] };
  const tuple = needKind(dressed(patch.nodeAt(node.action)).parent, ts.isArrayLiteralExpression);
  return { holder: tuple, options: tuple.elements[2] };
}

function sharesCall(node: GraphNode, graph: Graph): boolean {
  return graph.nodes.some(
    (other) => other.name !== node.name && spanKey(other.call) === spanKey(node.call),
  );
}
