import ts from "typescript";
import { uniqueBy } from "../model/collections";
import { END, type Graph, START } from "../model/graph";
import { type Span, spanKey } from "../model/span";
import type { Branch } from "../model/task";
import type { Analysis } from "./analysis";
import { type NameSlot, nameSlotAt } from "./name-slot";
import { nodeLabel } from "./node-mentions";

export interface Completion {
  readonly label: string;
  readonly detail: string;
  readonly replace: Span;
  readonly text: string;
}

type Offer = Pick<Completion, "label" | "detail">;

/** Node names, for edges, path maps, `ends`, `goto`, `Send` and a router's result. */
export function completionsAt(analysis: Analysis, file: string, offset: number): Completion[] {
  if (analysis.graphs.length === 0) return [];
  const source = analysis.project.parse(file);
  const slot = "problem" in source ? undefined : nameSlotAt(source, offset);
  if (!slot) return [];
  const replace = { file, start: slot.start, end: slot.end };
  return uniqueBy(offersFor(slot, analysis.graphs), ({ label }) => label).map((offer) => ({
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
      return quote === undefined ? [] : routedOffers(node, graphs);
    case "parent-target":
      return parentsOf(ownersOf(node, graphs), graphs).flatMap((graph) => namesOf(graph, END));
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
  return [
    site,
    ...nodes.flatMap(({ call, body }) => (body ? [call, body] : [call])),
    ...[...edges, ...branches].map(({ call }) => call),
    ...tasks.flatMap(({ routes, writes, reads }) =>
      [...routes, ...writes, ...reads].map(({ span }) => span),
    ),
  ];
}

/** The graphs that run one of these. A `Command` for the parent may be on record only in the parent. */
function parentsOf(owners: readonly Graph[], graphs: readonly Graph[]): Graph[] {
  const sites = new Set(owners.map(({ site }) => spanKey(site)));
  const childrenOf = ({ nodes, tasks }: Graph): Graph[] => [
    ...nodes.flatMap(({ subgraph }) => subgraph ?? []),
    ...tasks.flatMap(({ writes }) =>
      writes.flatMap(({ carrier }) => (carrier?.kind === "subgraph" ? carrier.graph : [])),
    ),
  ];
  return graphs.filter((graph) => childrenOf(graph).some(({ site }) => sites.has(spanKey(site))));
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
