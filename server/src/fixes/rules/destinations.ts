import ts from "typescript";
import { END, type Graph } from "../../model/graph";
import { spanKey } from "../../model/span";
import type { Branch } from "../../model/task";
import { supports } from "../../model/version";
import { code } from "../../rules/wording";
import { declareEnds, deferNode, nameText, nodeNamed } from "../causes/builder";
import { splitListEdge } from "../causes/join";
import { imported } from "../edit/imports";
import { keyText, stringText } from "../edit/layout";
import { appendItem } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { resolved } from "../edit/scope";
import type { Draft, Problem, Remedy } from "../remedy";

/** For `unknown-destination`, and an `invalid-graph` about a node's name. */
export function destinationRemedies(problem: Problem): Remedy[] {
  const drafts = [correctName, mapResult, declareReachable, splitEdgeToEnd];
  return drafts.map((draft) => [(patch) => draft(patch, problem)]);
}

/** For `stalled-join`. */
export function stalledJoinRemedies({ finding, graph }: Problem): Remedy[] {
  const draft: Draft = (patch) => {
    const edge = need(
      graph.edges.find(({ call, join }) => join && spanKey(call) === spanKey(finding.span)),
    );
    const node = nodeNamed(graph, edge.to.name);
    splitListEdge(patch, graph, edge);
    if (!supports(graph.version, "defer"))
      return `Replace the list edge to ${code(node.name)} with separate edges`;
    if (!node.defer) deferNode(patch, node, graph);
    return `Replace the list edge with separate edges and \`defer: true\`, so that ${code(node.name)} waits only for the branches that run`;
  };
  return [[draft]];
}

function correctName(patch: Patch, { finding }: Problem): string {
  const meant = need(finding.suggestion);
  const name = patch.nodeAt(finding.span);
  need(ts.isExpression(name) && ts.isStringLiteralLike(resolved(name)));
  patch.replace(name, meant === END ? imported(patch, name, "END") : stringText(name, meant));
  return `Change to ${code(meant === END ? "END" : meant)}`;
}

/** A router returns a node's name that its path map lacks. */
function mapResult(patch: Patch, { finding, graph }: Problem): string {
  const routes = graph.tasks.flatMap((task) => task.routes);
  const route = need(
    routes.find(({ unmapped, span }) => unmapped && spanKey(span) === spanKey(finding.span)),
  );
  need(route.to === END || graph.nodes.some(({ name }) => name === route.to));
  return addToPathMap(patch, need(route.branch), route.to, graph);
}

/** A node is reached at run time, but not by anything that `compile` knows of. */
function declareReachable(patch: Patch, { finding, graph }: Problem): string {
  const target = need(graph.nodes.find(({ span }) => spanKey(span) === spanKey(finding.span)));
  const leadsThere = ({ to, guessed }: { to: string; guessed?: boolean }): boolean =>
    to === target.name && !guessed;
  const task = need(graph.tasks.find(({ routes }) => routes.some(leadsThere)));
  const { branch } = need(task.routes.find(leadsThere));
  if (branch) return addToPathMap(patch, branch, target.name, graph);
  declareEnds(patch, nodeNamed(graph, task.node), graph, [target]);
  // `ends` only informs `compile`.
  patch.certain = true;
  return `Add ${code(target.name)} to the \`ends\` of ${code(task.node)}`;
}

function splitEdgeToEnd(patch: Patch, { finding, graph }: Problem): string {
  const edge = graph.edges.find(
    ({ join, to }) => join && to.name === END && spanKey(to.span) === spanKey(finding.span),
  );
  splitListEdge(patch, graph, need(edge));
  return "Replace the list edge to `END` with separate edges";
}

function addToPathMap(patch: Patch, branch: Branch, name: string, graph: Graph): string {
  const pathMap = resolved(need(patch.callAt(branch.call).arguments[2]));
  const span = name === END ? branch.call : nodeNamed(graph, name).span;
  const text = nameText(patch, pathMap, { name, span });
  if (ts.isArrayLiteralExpression(pathMap)) appendItem(patch, pathMap, text);
  else
    appendItem(
      patch,
      needKind(pathMap, ts.isObjectLiteralExpression),
      `${name === END ? `[${text}]` : keyText(pathMap, name)}: ${text}`,
    );
  return `Add ${code(name === END ? "END" : name)} to the path map`;
}
