import { groupBy, unique } from "../model/collections";
import type { Graph } from "../model/graph";
import { satisfiable } from "../model/guard";
import type { Span } from "../model/span";
import type { Route } from "../model/task";
import { liveTasks } from "../rules/live-tasks";
import { canAll } from "./conditions";
import type { EdgeView } from "./graph-view";

/** All the routes of one kind between two nodes. */
export interface DrawnEdge extends Omit<EdgeView<Span>, "place"> {
  readonly span: Span;
}

const KINDS = { edge: "static", join: "join", router: "route", goto: "goto" } as const;

export function edgesOf(variants: readonly Graph[]): DrawnEdge[] {
  const taken = variants.flatMap(routedEdges);
  const ends = new Set(taken.map(({ from, to }) => JSON.stringify([from, to])));
  // An edge is drawn even where it is never taken: from a node that always throws, or from none.
  const untaken = variants
    .flatMap(staticEdges)
    .filter(({ from, to }) => !ends.has(JSON.stringify([from, to])));
  return groupBy([...taken, ...untaken], ({ id }) => id).map((same) => {
    const label = unique(same.flatMap(({ label }) => label ?? [])).join(", ");
    const many = same.some((edge) => edge.many);
    return { ...same[0], many, label: label || undefined };
  });
}

export function edgeId(from: string, route: Route): string {
  return idOf(from, route.to, kindOf(route));
}

function routedEdges(graph: Graph): DrawnEdge[] {
  return liveTasks(graph).flatMap(({ node, routes }) =>
    routes.map((route) => ({
      id: edgeId(node, route),
      from: node,
      to: route.to,
      kind: kindOf(route),
      label: labelOf(route),
      many: route.send !== undefined && sendsMany(route, routes),
      span: route.edge?.call ?? route.span,
    })),
  );
}

function staticEdges(graph: Graph): DrawnEdge[] {
  return graph.edges.flatMap(({ from, to: { name: to }, join, call }) => {
    const kind = join ? "join" : "static";
    return from.map(({ name }) => ({
      id: idOf(name, to, kind),
      from: name,
      to,
      kind,
      many: false,
      span: call,
    }));
  });
}

function sendsMany(route: Route, routes: readonly Route[]): boolean {
  return (
    satisfiable(route.send?.twice ?? false) ||
    routes.some(
      (other) =>
        other !== route && other.send && other.to === route.to && canAll([route.when, other.when]),
    )
  );
}

function kindOf(route: Route): DrawnEdge["kind"] {
  if (route.guessed) return "guessed";
  return route.send ? "send" : KINDS[route.kind];
}

function labelOf({ branch, to, send }: Route): string | undefined {
  if (send) return undefined;
  const entries = branch?.pathMap?.filter((entry) => entry.to.name === to && entry.label !== to);
  return entries?.map(({ label }) => label).join(", ") || undefined;
}

function idOf(from: string, to: string, kind: DrawnEdge["kind"]): string {
  return JSON.stringify([from, to, kind]);
}
