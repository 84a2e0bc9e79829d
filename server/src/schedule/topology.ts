import { groupBy, unique } from "../model/collections";
import type { Field } from "../model/field";
import type { Graph, GraphNode } from "../model/graph";
import { and, anyOf, type Guard } from "../model/guard";
import { memo, weakMemo } from "../model/memo";
import type { Span } from "../model/span";
import type { Edge, Route, Task, Write } from "../model/task";
import { withinLimits } from "./budget";

/** The tasks that `START` can lead to, and the routes between them. */
export interface Topology {
  readonly graph: Graph;
  readonly entry: Vertex;
  /** Each comes before those that it leads to, except by a way back round a loop. */
  readonly vertices: readonly Vertex[];
  readonly vertexOf: ReadonlyMap<Task, Vertex>;
  readonly fields: ReadonlyMap<string, Field>;
  readonly writesTo: ReadonlyMap<string, readonly VertexWrite[]>;
}

export interface Vertex {
  readonly task: Task;
  /** A `Send` to a deferred node is not deferred. */
  readonly deferred: boolean;
  readonly hasRouter: boolean;
  /** Where `interruptBefore` or `interruptAfter` names its node. */
  readonly stopsBefore: Span | undefined;
  readonly stopsAfter: Span | undefined;
  readonly incoming: Link[];
  readonly outgoing: Link[];
  /** The list edges into it, in the order in which the library tries them. */
  readonly joins: readonly Join[];
  /** Its index in `vertices`. */
  position: number;
}

export interface Link {
  readonly from: Vertex;
  readonly to: Vertex;
  /** The first of the routes that it stands for. */
  readonly route: Route;
  readonly when: Guard;
  /** Set when the route is an arrival at a list edge. */
  readonly join: Join | undefined;
}

export interface Join {
  readonly edge: Edge;
  readonly members: readonly string[];
}

export interface VertexWrite {
  readonly vertex: Vertex;
  readonly write: Write;
}

export const topologyOf = weakMemo((graph: Graph): Topology => {
  const { entry, linksFrom } = wire(graph);
  const vertices = reachInOrder(entry, linksFrom);
  const writes = vertices.flatMap((vertex) =>
    vertex.task.writes.filter(({ when }) => when !== false).map((write) => ({ vertex, write })),
  );
  return {
    graph,
    entry,
    vertices,
    vertexOf: new Map(vertices.map((vertex) => [vertex.task, vertex])),
    fields: new Map(graph.fields.map((field) => [field.name, field])),
    writesTo: indexBy(writes, ({ write }) => write.key),
  };
});

/** Whether a task that the topology does not lead to can be taken never to run. */
export function knowsAllRoutes({ graph, vertices }: Topology): boolean {
  const gaps = [graph, ...vertices.map(({ task }) => task)].flatMap((owner) => owner.gaps);
  return gaps.every(({ hides }) => hides === "fields" || hides === "writes");
}

function wire(graph: Graph): { entry: Vertex; linksFrom: (from: Vertex) => Link[] } {
  // Opposite arms of an `if` can each add a node of one name.
  const nodesByName = indexBy(graph.nodes, (node) => node.name);
  const listEdges = indexBy(
    graph.edges.filter((edge) => edge.join),
    (edge) => edge.to.name,
  );
  const vertexOfNode = memo((node: GraphNode) => {
    const sameEdges = groupBy(listEdges.get(node.name) ?? [], membersKey);
    const joins = sameEdges.map(([edge]) => ({ edge, members: membersOf(edge) }));
    return newVertex(graph, node.task, node.defer, joins);
  });
  const vertexOfSend = memo((task: Task) => newVertex(graph, task, false, []));
  const keyOf = memo(membersKey);

  const linksOf = (from: Vertex, route: Route): Link[] => {
    if (route.unmapped) return [];
    if (route.send) {
      const { task } = route.send;
      return task
        ? [{ from, to: vertexOfSend(task), route, when: route.when, join: undefined }]
        : [];
    }
    return (nodesByName.get(route.to) ?? []).map((node) => {
      const to = vertexOfNode(node);
      const key = route.kind === "join" && route.edge && keyOf(route.edge);
      const join = to.joins.find(({ edge }) => keyOf(edge) === key);
      return { from, to, route, when: and(route.when, node.when), join };
    });
  };
  return {
    entry: newVertex(graph, graph.entry, false, []),
    linksFrom: (from) => merged(from.task.routes.flatMap((route) => linksOf(from, route))),
  };
}

/** One link for all the ways in which a router, or a node's `goto`, names the same target. */
function merged(links: readonly Link[]): Link[] {
  const possible = links.filter(({ when }) => when !== false);
  if (possible.length < 2) return possible;
  return groupBy(possible, ({ to }) => to).flatMap((toOne) =>
    groupBy(toOne, ({ route }) =>
      route.send || route.guessed ? route : (route.edge ?? route.branch),
    ).flatMap((same) => {
      const when = withinLimits(() => anyOf(same.map((link) => link.when)));
      return when === undefined ? same : [{ ...same[0], when }];
    }),
  );
}

/** Links the vertices as it finds them, and gives them in reverse postorder. */
function reachInOrder(entry: Vertex, linksFrom: (from: Vertex) => Link[]): Vertex[] {
  const seen = new Set<Vertex>();
  const finished: Vertex[] = [];
  const stack: { vertex: Vertex; unvisited: Link[] }[] = [];
  const enter = (vertex: Vertex): void => {
    seen.add(vertex);
    for (const link of linksFrom(vertex)) {
      vertex.outgoing.push(link);
      link.to.incoming.push(link);
    }
    stack.push({ vertex, unvisited: [...vertex.outgoing] });
  };
  enter(entry);
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const link = top.unvisited.pop();
    if (!link) {
      finished.push(top.vertex);
      stack.pop();
    } else if (!seen.has(link.to)) enter(link.to);
  }
  const vertices = finished.toReversed();
  vertices.forEach((vertex, position) => (vertex.position = position));
  return vertices;
}

function newVertex(graph: Graph, task: Task, deferred: boolean, joins: readonly Join[]): Vertex {
  const [stopsBefore, stopsAfter] = [graph.interruptBefore, graph.interruptAfter].map(
    (names) => names.find(({ name }) => name === task.node)?.span,
  );
  return {
    task,
    deferred,
    hasRouter: task.routes.some(({ branch }) => branch !== undefined),
    stopsBefore,
    stopsAfter,
    incoming: [],
    outgoing: [],
    joins,
    position: 0,
  };
}

function membersOf(edge: Edge): string[] {
  return unique(edge.from.map(({ name }) => name));
}

/** The library makes one barrier of list edges that are spelled alike. */
function membersKey(edge: Edge): string {
  return JSON.stringify(edge.from.map(({ name }) => name));
}

export function indexBy<Item, Key>(
  items: readonly Item[],
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  return new Map(groupBy(items, keyOf).map((group) => [keyOf(group[0]), group]));
}
