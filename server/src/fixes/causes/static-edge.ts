import ts from "typescript";
import { declaredName } from "../../evaluate/syntax";
import { unique, uniqueBy } from "../../model/collections";
import { END, type Graph } from "../../model/graph";
import { anyOf, implies } from "../../model/guard";
import { type Span, spanKey } from "../../model/span";
import type { Branch, Edge, Route, Task } from "../../model/task";
import { liveTasks } from "../../rules/live-tasks";
import { listOf, nodeName } from "../../rules/wording";
import type { Run } from "../../schedule/run";
import { stringText } from "../edit/layout";
import { appendItem } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { exportedName, resolved } from "../edit/scope";
import { bare, enclosingFunction, holds, lastName, resultsOf } from "../edit/syntax";
import type { Draft, Problem } from "../remedy";
import { nodesAfter, routesFrom } from "../topology";
import { declareEnds, nameText, nodeNamed, removeEdge } from "./builder";
import { addGotos, orElse } from "./commands";
import { allowDestination } from "./return-types";

/** A node whose static edges fire together with the `goto` or the router that it also has. */
export interface Fork {
  readonly node: string;
  readonly edges: readonly Edge[];
  readonly choices: readonly Route[];
  /** Whether the choice was evidently meant to take the place of the edges. */
  readonly clear: boolean;
}

/** The forks at which the run starts one task of `lineage` by an edge and another by choice. */
export function forksIn(graph: Graph, run: Run, lineage: ReadonlySet<Task>): Fork[] {
  const starts = run
    .flat()
    .filter(({ task }) => lineage.has(task))
    .flatMap(({ startedBy }) => startedBy);
  const choosers = starts.filter(({ route }) => !route.edge).map(({ from }) => from.node);
  return unique(choosers).flatMap((node) => {
    const fired = starts.flatMap(
      ({ from, route }) => (from.node === node && route.kind === "edge" && route.edge) || [],
    );
    return fired.length > 0 ? (forkAt(graph, node, unique(fired)) ?? []) : [];
  });
}

function forkAt(graph: Graph, node: string, edges: readonly Edge[]): Fork | undefined {
  const choices = routesFrom(graph, node).filter(({ edge }) => !edge);
  const chosen = unique(choices.map(({ to }) => to)).filter((to) => to !== END);
  const isPartial = !alwaysChooses(graph, node);
  const byGoto = choices.some(({ kind }) => kind === "goto");
  const leadsTo = (from: string, to: string): boolean =>
    nodesAfter(graph, [from], ({ edge }) => !edge || !edges.includes(edge)).has(to);
  const isCovered = edges.every(
    ({ to }) => chosen.includes(to.name) || chosen.every((from) => leadsTo(from, to.name)),
  );
  if (isCovered || (byGoto && isPartial)) return { node, edges, choices, clear: true };
  // Where some node is always chosen, an edge to yet another one is a fan-out.
  const canEnd = !byGoto && choices.some(({ to }) => to === END);
  return isPartial || canEnd ? { node, edges, choices, clear: false } : undefined;
}

/** Deletes the edges, and sends each path that relied on them to their targets. */
export function deleteStaticEdges(fork: Fork, problem: Problem): Draft {
  const { node, edges, choices } = fork;
  const { graph } = problem;
  return (patch) => {
    for (const edge of edges) removeEdge(patch, edge, graph);
    const branch = choices.find((route) => route.branch)?.branch;
    const byGoto = choices.some(({ kind }) => kind === "goto");
    const rerouted = byGoto
      ? rerouteNode(patch, fork, problem)
      : rerouteRouter(patch, fork, need(branch), problem);
    patch.doubtful ||= !fork.clear;
    if (rerouted) patch.expects = (after) => alwaysChooses(after, node);
    const targets = listOf(edges.map(({ to }) => to.name));
    const source = nodeName(node);
    const rest = rerouted ? `, and go there where nothing else is chosen` : "";
    return `Delete the static edge from ${source} to ${targets}, so that its ${byGoto ? "`goto`" : "router"} decides${rest}`;
  };
}

function rerouteNode(
  patch: Patch,
  { node: name, edges, choices }: Fork,
  problem: Problem,
): boolean {
  const { graph } = problem;
  const node = nodeNamed(graph, name);
  const gotos = choices.filter(({ kind, guessed }) => kind === "goto" && !guessed);
  const isPartial = !alwaysChooses(graph, name);
  const targets = edges.map(({ to }) => to);
  const ends = [
    ...(node.ends ? [] : gotos.map(({ to, span }) => ({ name: to, span }))),
    ...targets.filter((target) => isPartial || gotos.some(({ to }) => to === target.name)),
  ];
  declareEnds(
    patch,
    node,
    graph,
    uniqueBy(ends, (end) => end.name),
  );
  if (!isPartial) return false;
  need(isOwnCode(node.body, (each) => each.nodes.map(({ body }) => body), problem));
  const fn = patch.functionAt(node.body);
  const helpers = gotos
    .map(({ span }) => enclosingFunction(patch.nodeAt(span)))
    .map((it) => it && it !== fn && declaredName(it));
  const routes = (result: ts.Node): boolean => {
    const value = resolved(result);
    const isHelper =
      ts.isCallExpression(value) && helpers.includes(lastName(value.expression) ?? "");
    return isHelper || gotos.some(({ span }) => holds(value, span));
  };
  addGotos(patch, fn, targetsText(patch, fn, edges), routes);
  for (const target of targets)
    allowDestination(
      patch,
      fn,
      gotos.map(({ to }) => to),
      stringText(fn, target.name),
    );
  return true;
}

/** A router that never names the edge's target left it to the edge, by returning `END` or nothing. */
function rerouteRouter(patch: Patch, fork: Fork, branch: Branch, problem: Problem): boolean {
  const { node, edges, choices } = fork;
  const isChosen = edges.every(({ to }) => choices.some((route) => route.to === to.name));
  const ends = !isChosen && choices.some(({ to }) => to === END);
  const isPartial =
    !alwaysChooses(problem.graph, node) &&
    !choices.some(({ send, to }) => send && edges.some((edge) => edge.to.name === to));
  if (!ends && !isPartial) return false;
  const call = patch.callAt(branch.call);
  const pathMap = call.arguments[2] && bare(call.arguments[2]);
  if (pathMap && ts.isObjectLiteralExpression(pathMap) && !isPartial && edges.length === 1) {
    const values = pathMap.properties.filter(ts.isPropertyAssignment).map((it) => it.initializer);
    for (const end of values.filter(isEnd)) patch.replace(end, targetsText(patch, call, edges));
    return true;
  }
  need(isOwnCode(branch.router, (each) => each.branches.map(({ router }) => router), problem));
  const router = patch.functionAt(branch.router);
  if (pathMap) addToPathMap(patch, pathMap, branch, edges);
  const target = targetsText(patch, router, edges);
  const results = resultsOf(router);
  need(!ends || results.some(isEnd));
  for (const result of results) {
    if (ends && isEnd(result)) patch.replace(result, target);
    else if (isPartial) orElse(patch, result, target);
  }
  for (const { to } of edges)
    allowDestination(
      patch,
      router,
      choices.map((route) => route.to),
      stringText(router, to.name),
    );
  return true;
}

function isEnd(node: ts.Node): boolean {
  const value = resolved(node);
  return ts.isStringLiteralLike(value) ? value.text === END : exportedName(value) === "END";
}

function addToPathMap(
  patch: Patch,
  pathMap: ts.Node,
  branch: Branch,
  edges: readonly Edge[],
): void {
  const missing = edges.filter(({ to }) => !branch.pathMap?.some(({ label }) => label === to.name));
  for (const { to } of missing) {
    appendItem(patch, needKind(pathMap, ts.isArrayLiteralExpression), nameText(patch, pathMap, to));
  }
}

function targetsText(patch: Patch, at: ts.Node, edges: readonly Edge[]): string {
  const names = edges.map(({ to }) => nameText(patch, at, to)).join(", ");
  return edges.length > 1 ? `[${names}]` : names;
}

/** Whether every way through the node takes a `goto` or a route of its router. */
function alwaysChooses(graph: Graph, node: string): boolean {
  return liveTasks(graph)
    .filter((task) => task.node === node)
    .every(({ finishes, routes }) =>
      implies(finishes, anyOf(routes.filter(({ edge }) => !edge).map(({ when }) => when))),
    );
}

/** Whether the function serves one node or branch, so that a change to it reaches no other. */
function isOwnCode(
  span: Span | undefined,
  usersIn: (graph: Graph) => (Span | undefined)[],
  { context }: Problem,
): boolean {
  if (!span) return false;
  const graphs = uniqueBy(context.graphsUsing(span.file), ({ site }) => spanKey(site));
  return (
    graphs.flatMap(usersIn).filter((user) => user && spanKey(user) === spanKey(span)).length <= 1
  );
}
