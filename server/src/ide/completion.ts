import ts from "typescript";
import { uniqueBy } from "../model/collections";
import { END, type Graph, START } from "../model/graph";
import { type Span, spanKey } from "../model/span";
import type { Branch } from "../model/task";
import type { Analysis } from "./analysis";
import { type NameSlot, nameSlotAt } from "./name-slot";
import { nodeLabel } from "./node-mentions";

interface Completion {
  readonly label: string;
  readonly detail: string;
  readonly replace: Span;
  readonly text: string;
}

type Offer = Pick<Completion, "label" | "detail">;

/** Node names, for edges, path maps, `ends`, `goto`, `Send` and a router's result. */
export function completionsAt(
  { graphs, project }: Pick<Analysis, "graphs" | "project">,
  file: string,
  offset: number,
): Completion[] {
  if (graphs.length === 0) return [];
  const source = project.parse(file);
  const slot = "problem" in source ? undefined : nameSlotAt(source, offset);
  if (!slot) return [];
  const replace = { file, start: slot.start, end: slot.end };
  return uniqueBy(offersFor(slot, graphs), ({ label }) => label).map((offer) => ({
    ...offer,
    replace,
    text: spell(offer.label, slot.quote),
  }));
}

function offersFor({ role, node, quote }: NameSlot, graphs: readonly Graph[]): Offer[] {
  switch (role) {
    case "result":
      return routerOffers(ts.findAncestor(node, ts.isFunctionLike) ?? node, graphs);
    case "other":
      return quote === undefined
        ? []
        : [...routedOffers(node, graphs), ...mappedOffers(node, graphs)];
    case "parent-target":
      return parentOffers(node, graphs);
    default: {
      const also = { source: START, target: END, node: undefined }[role];
      return ownersOf(node, graphs).flatMap((graph) => namesOf(graph, also));
    }
  }
}

/** The graphs with a part in the smallest piece of syntax around `node` in which any has one. */
function ownersOf(node: ts.Node, graphs: readonly Graph[]): Graph[] {
  const parts = graphs.map((graph) => ({ graph, spans: partsOf(graph) }));
  for (let around: ts.Node | undefined = node; around; around = around.parent) {
    const owners = parts.filter(({ spans }) => spans.some(liesIn(around)));
    if (owners.length > 0) return owners.map(({ graph }) => graph);
  }
  return [];
}

function partsOf({ site, nodes, edges, branches, tasks }: Graph): Span[] {
  const writes = tasks
    .flatMap((task) => task.writes)
    .filter(({ through }) => through !== "parent-command");
  // The routes of a subgraph node are those of commands that stand in the subgraph's own code.
  const subgraphs = new Set(nodes.filter(({ subgraph }) => subgraph).map(({ name }) => name));
  const routes = tasks.flatMap((task) =>
    task.routes.filter(({ kind }) => kind !== "goto" || !subgraphs.has(task.node)),
  );
  return [
    site,
    ...nodes.flatMap(({ call, body }) => (body ? [call, body] : [call])),
    ...[...edges, ...branches].map(({ call }) => call),
    ...[...writes, ...routes].map(({ span }) => span),
  ];
}

function parentOffers(node: ts.Node, graphs: readonly Graph[]): Offer[] {
  const routed = routedOffers(node, graphs);
  if (routed.length > 0) return routed;
  const sites = new Set(ownersOf(node, graphs).map(({ site }) => spanKey(site)));
  return graphs
    .filter(({ nodes }) =>
      nodes.some(({ subgraph }) => subgraph && sites.has(spanKey(subgraph.site))),
    )
    .flatMap((graph) => namesOf(graph, END));
}

function routerOffers(func: ts.Node, graphs: readonly Graph[]): Offer[] {
  return graphs.flatMap((graph) => {
    const routed = graph.tasks.flatMap(({ routes }) =>
      routes.filter(({ span }) => liesIn(func)(span)),
    );
    const isRouter = (branch: Branch): boolean =>
      liesIn(func)(branch.router) || routed.some((route) => route.branch === branch);
    return graph.branches.filter(isRouter).flatMap((branch) => resultsOf(branch, graph));
  });
}

/** For a string that the graph is seen to route by, such as one kept in a variable first. */
function routedOffers(literal: ts.Node, graphs: readonly Graph[]): Offer[] {
  return graphs.flatMap((graph) =>
    graph.tasks
      .flatMap(({ routes }) => routes.filter(({ span }) => liesIn(literal)(span)))
      .flatMap(({ branch, send }) =>
        branch && !send ? resultsOf(branch, graph) : namesOf(graph, END),
      ),
  );
}

/** For a value of a path map that is declared apart from its call. */
function mappedOffers(literal: ts.Node, graphs: readonly Graph[]): Offer[] {
  const isTarget = ({ pathMap = [] }: Branch): boolean =>
    pathMap.some(({ to }) => liesIn(literal)(to.span));
  return graphs
    .filter(({ branches }) => branches.some(isTarget))
    .flatMap((graph) => namesOf(graph, END));
}

function resultsOf({ pathMap }: Branch, graph: Graph): Offer[] {
  if (!pathMap) return namesOf(graph, END);
  return pathMap.map(({ label, to }) => ({ label, detail: `leads to ${nodeLabel(to.name)}` }));
}

function namesOf(graph: Graph, also: string | undefined): Offer[] {
  if (graph.prebuilt !== undefined) return [];
  return [
    ...graph.nodes.map(({ name }) => ({ label: name, detail: `node of ${graph.name}` })),
    ...(also === undefined ? [] : [{ label: also, detail: nodeLabel(also) }]),
  ];
}

function liesIn(node: ts.Node): (span: Span) => boolean {
  const { fileName } = node.getSourceFile();
  return ({ file, start, end }) => file === fileName && node.pos <= start && end <= node.end;
}

/** The name as it has to be written inside the string, or where there is none as a whole string. */
function spell(name: string, quote: string | undefined): string {
  const literal = JSON.stringify(name);
  if (quote === undefined) return literal;
  const inside = literal.slice(1, -1);
  return quote === '"' ? inside : inside.replace(quote === "'" ? /'/g : /`|\$(?=\{)/g, "\\$&");
}
