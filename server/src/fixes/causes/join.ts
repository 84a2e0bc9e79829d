import ts from "typescript";
import { unique, uniqueBy } from "../../model/collections";
import { type Graph, START } from "../../model/graph";
import type { Edge, Task } from "../../model/task";
import { supports } from "../../model/version";
import { code, listOf } from "../../rules/wording";
import type { Run } from "../../schedule/run";
import { stringText } from "../edit/layout";
import { chainAfter } from "../edit/lists";
import { need, type Patch } from "../edit/patch";
import { bare } from "../edit/syntax";
import type { Remedy } from "../remedy";
import { nodesAfter, routesFrom } from "../topology";
import { deferNode, nameText, nodeNamed, ownCall, removeEdge } from "./builder";

/** Makes a node that branches of unequal length lead to wait for all of them. */
export function waitForBranches(graph: Graph, node: string): Remedy {
  return [
    (patch) => joinWithList(patch, graph, node),
    (patch) => joinByDeferring(patch, graph, node),
    (patch) => joinByPadding(patch, graph, node),
  ];
}

/** The nodes among `lineage` that the run starts while a branch to them is still under way. */
export function earlyJoins(graph: Graph, run: Run, lineage: ReadonlySet<Task>): string[] {
  const early = run.flatMap((step) =>
    step.filter(({ task }) => {
      const others = step.map((it) => it.task.node).filter((node) => node !== task.node);
      const isOnItsWay = nodesAfter(graph, others).has(task.node);
      return (
        lineage.has(task) && !task.sent && isOnItsWay && sourcesOf(graph, task.node).length > 1
      );
    }),
  );
  const nodes = unique(early.map(({ task }) => task.node));
  // A later join can only wait for one that has stopped running twice.
  const rank = (node: string): number => nodesAfter(graph, [node]).size;
  return nodes.toSorted((left, right) => rank(right) - rank(left));
}

/** Turns a list edge that waits for a member in vain into plain edges to a deferred node. */
export function splitListEdge(patch: Patch, graph: Graph, edge: Edge): void {
  const call = ownCall(patch, edge, graph);
  const [list, target] = call.arguments;
  const written = bare(need(list));
  const members =
    ts.isArrayLiteralExpression(written) && written.elements.length === edge.from.length
      ? written.elements.map((element) => element.getText())
      : edge.from.map((name) => nameText(patch, call, name));
  const [first, ...rest] = members;
  patch.replace(need(list), need(first));
  for (const member of rest)
    chainAfter(patch, call, `addEdge(${member}, ${need(target).getText()})`);
}

function joinWithList(patch: Patch, graph: Graph, node: string): string {
  const sources = sourcesOf(graph, node);
  const edges = graph.edges.filter(
    ({ from, to }) => to.name === node && from.some(({ name }) => sources.includes(name)),
  );
  const members = uniqueBy(
    edges.flatMap(({ from }) => from),
    ({ name }) => name,
  );
  const isRouted = sources.some((source) =>
    routesFrom(graph, source).some(({ to, edge }) => to === node && !edge),
  );
  need(
    !isRouted &&
      !sources.includes(START) &&
      members.length > 1 &&
      edges.every(({ when }) => when === true),
  );
  // Where a route is only guessed, nothing shows that every member runs.
  need(graph.tasks.every(({ gaps }) => gaps.every(({ hides }) => hides !== "routes")));
  const last = need(edges.at(-1));
  const call = ownCall(patch, last, graph);
  for (const edge of edges) if (edge !== last) removeEdge(patch, edge, graph, true);
  patch.replace(
    need(call.arguments[0]),
    `[${members.map((name) => nameText(patch, call, name)).join(", ")}]`,
  );
  return `Make ${code(node)} wait for ${listOf(members.map(({ name }) => name))} with one list edge`;
}

function joinByDeferring(patch: Patch, graph: Graph, node: string): string {
  need(supports(graph.version, "defer") && !nodeNamed(graph, node).defer);
  deferNode(patch, nodeNamed(graph, node), graph);
  return `Make ${code(node)} wait for the other branches with \`defer: true\``;
}

/** Where there is no `defer`, idle nodes make the short branches as long as the longest. */
function joinByPadding(patch: Patch, graph: Graph, node: string): string {
  need(!supports(graph.version, "defer"));
  const steps = firstSteps(graph);
  const sources = sourcesOf(graph, node);
  const last = Math.max(...sources.map((source) => need(steps.get(source))));
  const early = sources.filter((source) => steps.get(source) !== last);
  for (const source of early) {
    const edge = need(
      graph.edges.find(
        ({ from, to, join }) => !join && to.name === node && from[0]?.name === source,
      ),
    );
    const call = ownCall(patch, edge, graph);
    const target = need(call.arguments[1]);
    const names = Array.from({ length: last - need(steps.get(source)) }, (_, index) =>
      stringText(call, `${source.replaceAll("_", "")}Wait${index + 1}`),
    );
    const nodes = names.map((name) => `addNode(${name}, () => ({})).`);
    patch.insert(call, call.expression.name.getStart(), nodes.join(""));
    patch.replace(target, need(names[0]));
    for (const [index, name] of names.entries()) {
      chainAfter(patch, call, `addEdge(${name}, ${names[index + 1] ?? target.getText()})`);
    }
  }
  return `Make ${code(node)} wait for the other branches, with idle nodes after ${listOf(early)}`;
}

/** The earliest step in which each node can run. */
function firstSteps(graph: Graph): Map<string, number> {
  const steps = new Map([[START, 0]]);
  for (const [node, step] of steps) {
    for (const { to } of routesFrom(graph, node)) if (!steps.has(to)) steps.set(to, step + 1);
  }
  return steps;
}

/** The nodes that lead to `node` and can run before it, which leaves out the ends of its loops. */
function sourcesOf(graph: Graph, node: string): string[] {
  const before = [START, ...nodesAfter(graph, [START], ({ to }) => to !== node)];
  return before.filter((source) =>
    routesFrom(graph, source).some(({ to, send }) => to === node && !send),
  );
}
