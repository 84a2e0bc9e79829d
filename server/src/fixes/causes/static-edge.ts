import ts from "typescript";
import { declaredName } from "../../evaluate/syntax";
import { unique, uniqueBy } from "../../model/collections";
import { END, type Graph, type GraphNode } from "../../model/graph";
import { anyOf, implies } from "../../model/guard";
import { type Span, spanKey } from "../../model/span";
import type { Branch, Edge, Route, Task } from "../../model/task";
import type { Finding } from "../../rules/finding";
import { liveTasks } from "../../rules/live-tasks";
import { listOf, nodeName } from "../../rules/wording";
import { definingValue } from "../edit/definitions";
import { imported } from "../edit/imports";
import { inlineObjectText, keyText, stringText } from "../edit/layout";
import { appendItem } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { exportedName, isNew, resolved } from "../edit/scope";
import {
  bare,
  completes,
  descendants,
  isFunction,
  isMethodCall,
  enclosingFunction,
  type FunctionNode,
  holds,
  lastName,
  type MethodCall,
  resultsOf,
} from "../edit/syntax";
import { doubtful, type Draft, type Problem, type Remedy } from "../remedy";
import { nodesAfter, routesFrom } from "../topology";
import { declareEnds, nameText, nodeNamed, removeEdge } from "./builder";
import { addGotos, orElse } from "./commands";
import { allowDestination } from "./return-types";

/** A node whose static edges fire together with the `goto` or the router that it also has. */
export interface Fork {
  readonly node: string;
  readonly edges: readonly Edge[];
  readonly choices: readonly Route[];
  /**
   * How sure it is that the choice was meant to take the place of the edges. A `likely` fork comes
   * before a reducer, and a `possible` one after it. Only a `clear` one is preferred.
   */
  readonly certainty: "clear" | "likely" | "possible";
}

/**
 * The forks at which the run starts one task of `lineage` by an edge and another by choice, and
 * the clear ones that lead to the writers both ways in other runs.
 */
export function forksIn(graph: Graph, finding: Finding, lineage: ReadonlySet<Task>): Fork[] {
  const starts = (finding.run ?? [])
    .flat()
    .filter(({ task }) => lineage.has(task))
    .flatMap(({ startedBy }) => startedBy);
  const choosers = unique(starts.filter(({ route }) => !route.edge).map(({ from }) => from.node));
  const shown = choosers.flatMap((node) => {
    const fired = starts.filter(({ from }) => from.node === node).map(({ route }) => route);
    return forkAt(graph, node, staticEdges(fired)) ?? [];
  });
  const leadsToWriter = (node: string): boolean =>
    [node, ...nodesAfter(graph, [node])].some((each) => finding.nodes.includes(each));
  const others = unique(graph.tasks.map(({ node }) => node))
    .filter((node) => !shown.some((fork) => fork.node === node))
    .flatMap((node) => {
      const routes = routesFrom(graph, node);
      const doubled = staticEdges(routes).filter(
        ({ to }) => routes.some((it) => !it.edge && it.to === to.name) && leadsToWriter(to.name),
      );
      return forkAt(graph, node, doubled) ?? [];
    });
  return [...shown, ...others];
}

function staticEdges(routes: readonly Route[]): Edge[] {
  return unique(routes.flatMap(({ kind, edge }) => (kind === "edge" && edge) || []));
}

function forkAt(graph: Graph, node: string, edges: readonly Edge[]): Fork | undefined {
  if (edges.length === 0) return undefined;
  const choices = routesFrom(graph, node).filter(({ edge }) => !edge);
  const chosen = unique(choices.map(({ to }) => to)).filter((to) => to !== END);
  const isPartial = !alwaysChooses(graph, node);
  const byGoto = choices.some(({ kind }) => kind === "goto");
  const canEnd = !byGoto && choices.some(({ to }) => to === END);
  const leadsTo = (from: string, to: string): boolean =>
    nodesAfter(graph, [from], ({ edge }) => !edge || !edges.includes(edge)).has(to);
  const isCovered = edges.every(
    ({ to }) => chosen.includes(to.name) || chosen.every((from) => leadsTo(from, to.name)),
  );
  // An edge that leaves a loop would leave it in every lap.
  const isLoop = chosen.every((from) => from === node || leadsTo(from, node));
  const fork = { node, edges, choices };
  if (isCovered || (byGoto && isPartial) || (isLoop && (isPartial || canEnd))) {
    return { ...fork, certainty: "clear" };
  }
  const rejoins = edges.every(({ to }) => chosen.some((from) => leadsTo(from, to.name)));
  if (rejoins) return { ...fork, certainty: "likely" };
  // Where some node is always chosen, an edge to yet another one is a fan-out.
  return isPartial || canEnd ? { ...fork, certainty: "possible" } : undefined;
}

/** Deletes the edges, and sends each path that relied on them to their targets. */
export function deleteStaticEdges(fork: Fork, problem: Problem): Remedy {
  const { node, edges } = fork;
  const draft =
    (expects: Patch["expects"]): Draft =>
    (patch) =>
      unfork(patch, fork, problem, expects);
  // The model cannot show that a name which is read at run time is always one of the nodes.
  const reachesTargets = draft((after) =>
    edges.every(({ to }) => routesFrom(after, node).some((route) => route.to === to.name)),
  );
  return [
    draft((after) => alwaysChooses(after, node)),
    namesTargets(fork) ? reachesTargets : doubtful(reachesTargets),
  ];
}

function namesTargets({ edges, choices }: Fork): boolean {
  return edges.every(({ to }) => choices.some((route) => route.to === to.name));
}

function unfork(patch: Patch, fork: Fork, problem: Problem, expects: Patch["expects"]): string {
  const { node, edges, choices } = fork;
  const { graph } = problem;
  for (const edge of edges) removeEdge(patch, edge, graph);
  const branch = choices.find((route) => route.branch)?.branch;
  const byGoto = choices.some(({ kind }) => kind === "goto");
  const rerouted = byGoto
    ? rerouteNode(patch, fork, problem)
    : rerouteRouter(patch, fork, need(branch), problem);
  need(rerouted || byGoto || edges.every((edge) => hasOtherWayIn(graph, edge, edges)));
  patch.doubtful ||= fork.certainty !== "clear";
  if (rerouted) patch.expects = expects;
  const targets = listOf(edges.map(({ to }) => to.name));
  const source = nodeName(node);
  const rest = rerouted ? `, and go there where nothing else is chosen` : "";
  return `Delete the static edge from ${source} to ${targets}, so that its ${byGoto ? "`goto`" : "router"} decides${rest}`;
}

/** Whether `compile` still reaches the edge's target, whichever optional edges are built. */
function hasOtherWayIn(graph: Graph, { to }: Edge, deleted: readonly Edge[]): boolean {
  const isTarget = ({ name }: { name: string }): boolean => name === to.name;
  return (
    graph.edges.some(
      (edge) => edge.when === true && isTarget(edge.to) && !deleted.includes(edge),
    ) ||
    graph.branches.some(({ pathMap }) => pathMap?.some((entry) => isTarget(entry.to)) ?? true) ||
    graph.nodes.some(({ ends }) => ends?.some(isTarget))
  );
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
    ...(node.ends
      ? []
      : gotos.map(
          ({ to, span }) => graph.nodes.find((it) => it.name === to) ?? { name: to, span },
        )),
    ...targets.filter((target) => isPartial || gotos.some(({ to }) => to === target.name)),
  ];
  declareEnds(
    patch,
    node,
    graph,
    uniqueBy(ends, (end) => end.name),
  );
  if (!isPartial) return false;
  const fn = chooserOf(patch, node, gotos, problem);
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

/** The function whose results are the node's: its own, or the one that it wraps or hands over to. */
function chooserOf(
  patch: Patch,
  node: GraphNode,
  gotos: readonly Route[],
  problem: Problem,
): FunctionNode {
  const body = node.body && patch.nodeAt(node.body);
  const isShared = !isOwnCode(node.body, (each) => each.nodes.map((it) => it.body), problem);
  const [holder, another] = unique(gotos.map(({ span }) => enclosingFunction(patch.nodeAt(span))));
  const isCommand = (result: ts.Node): boolean => isNew(resolved(result), "Command");
  const results = holder ? resultsOf(holder) : [];
  const [only, second] = body && isFunction(body) ? resultsOf(body).map(resolved) : [];
  const handsOver = only && !second && !ts.isNewExpression(only);
  const isPartial = holder && (!results.every(isCommand) || completes(holder.body));
  const choosesForItself =
    holder && !another && results.some(isCommand) && (isPartial || handsOver);
  // The result of a generic wrapper is that of whatever it wraps.
  need(choosesForItself || !body || !enclosingFunction(body)?.typeParameters);
  if (!choosesForItself || holder === body) return patch.functionAt(need(!isShared && node.body));
  const users = problem.graph.tasks.filter(({ routes }) =>
    routes.some(({ span }) => holds(holder, span)),
  );
  need(users.every((task) => task.node === node.name));
  return holder;
}

/** A router that never names the edge's target left it to the edge, by returning `END` or nothing. */
function rerouteRouter(patch: Patch, fork: Fork, branch: Branch, problem: Problem): boolean {
  const { node, edges, choices } = fork;
  const ends = !namesTargets(fork) && choices.some(({ to }) => to === END);
  // A router that returns nothing throws, so only an empty list leads nowhere.
  const canBeEmpty = mayReturnList(patch, branch);
  const isPartial =
    canBeEmpty &&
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
  const isEdited = patch.attempt(() =>
    editRouter(patch, fork, branch, { ends, isPartial }, problem),
  );
  if (!isEdited) mapEndTo(patch, call, need(!isPartial && fork), problem.graph);
  return true;
}

function mayReturnList(patch: Patch, { router }: Branch): boolean {
  const isList = (node: ts.Node): node is ts.Node =>
    ts.isArrayLiteralExpression(node) || isMethodCall(node, "map", "filter", "flatMap");
  return descendants(definingValue(patch, patch.nodeAt(router)), isList).length > 0;
}

/** For a router that is the library's or serves others too: a path map turns its `END` elsewhere. */
function mapEndTo(patch: Patch, call: MethodCall, { choices, edges }: Fork, graph: Graph): void {
  need(edges.length === 1 && choices.every(({ guessed, send }) => !guessed && !send));
  const names = unique(choices.map((route) => route.to)).filter((name) => name !== END);
  const pathMap = inlineObjectText([
    ...names.map(
      (name) => `${keyText(call, name)}: ${nameText(patch, call, nodeNamed(graph, name))}`,
    ),
    `[${imported(patch, call, "END")}]: ${targetsText(patch, call, edges)}`,
  ]);
  const given = call.arguments[2];
  if (given) patch.replace(needKind(given, ts.isArrayLiteralExpression), pathMap);
  else appendItem(patch, call, pathMap);
}

function editRouter(
  patch: Patch,
  { edges, choices }: Fork,
  branch: Branch,
  { ends, isPartial }: { readonly ends: boolean; readonly isPartial: boolean },
  problem: Problem,
): void {
  const given = patch.callAt(branch.call).arguments[2];
  const pathMap = given && bare(given);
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
