import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import type { Point, Size } from "./geometry";
import type { Shape, ShapeEdge, ShapeNode } from "./shape-of-view";

export const MARGIN = 16;

/** How far an edge from a node to itself stands out. */
export const LOOP_REACH = 26;

export interface Ranking {
  readonly width: number;
  /** From the top. */
  readonly rows: readonly Row[];
  readonly nodes: ReadonlyMap<string, Stop>;
  readonly labels: ReadonlyMap<ShapeEdge, Stop>;
  /** The stops of each edge, from its source to its target. */
  readonly lanes: ReadonlyMap<ShapeEdge, readonly Stop[]>;
}

/** A rank of nodes or labels. Edges cross it in a straight line, and bend only between two. */
export interface Row {
  y: number;
  height: number;
}

/** A node, a label, or the point at which an edge passes a row. */
export interface Stop extends Size {
  readonly x: number;
  readonly row: Row;
}

const POINT: Size = { width: 0, height: 0 };

/** Lets dagre put the nodes and labels in rows, and find each edge a lane through them. */
export function rank(shape: Shape, nodeSeparation: number): Ranking {
  const placed = runDagre(shape, nodeSeparation);
  const { left, right } = extentOf(placed);
  const rows = new Map<number, Row>();
  const stopAt = ({ x = 0, y = 0 }: Partial<Point>, { width, height }: Size): Stop => {
    const row = rows.get(y) ?? { y, height };
    row.height = Math.max(row.height, height);
    rows.set(y, row);
    // Dagre puts siblings in the reverse of the order in which the code adds them.
    return { x: right - x + MARGIN, row, width, height };
  };

  const nodes = new Map([...placed.nodes].map(([node, at]) => [node.id, stopAt(at, node)]));
  const labels = new Map<ShapeEdge, Stop>();
  for (const [edge, at] of placed.edges) if (edge.label) labels.set(edge, stopAt(at, edge.label));

  const lanes = new Map<ShapeEdge, Stop[]>();
  for (const edge of shape.edges) {
    const [from, to] = [nodes.get(edge.from), nodes.get(edge.to)];
    const passes =
      placed.edges
        .get(edge)
        ?.points?.slice(1, -1)
        .filter(({ y }) => rows.has(y)) ?? [];
    if (from && to) lanes.set(edge, [from, ...passes.map((point) => stopAt(point, POINT)), to]);
  }
  const width = right - left + 2 * MARGIN;
  return { width, rows: [...rows.values()].toSorted((a, b) => a.y - b.y), nodes, labels, lanes };
}

interface Placement {
  readonly nodes: Map<ShapeNode, NodeLabel>;
  readonly edges: Map<ShapeEdge, EdgeLabel>;
}

function runDagre(shape: Shape, nodesep: number): Placement {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ nodesep, edgesep: 16 });
  const placed: Placement = { nodes: new Map(), edges: new Map() };
  // Dagre keeps nodes in plain objects, so it never sees the user's names.
  const keys = new Map<string, string>();
  const looping = new Set(shape.edges.filter(({ from, to }) => from === to).map(({ to }) => to));
  for (const [index, node] of shape.nodes.entries()) {
    const at = {
      width: node.width + (looping.has(node.id) ? 2 * LOOP_REACH : 0),
      height: node.height,
    };
    placed.nodes.set(node, at);
    keys.set(node.id, `n${index}`);
    graph.setNode(`n${index}`, at);
  }
  for (const [index, edge] of shape.edges.entries()) {
    const [from, to] = [keys.get(edge.from), keys.get(edge.to)];
    if (!from || !to || from === to) continue;
    const at: EdgeLabel = { ...edge.label, labelpos: "c" };
    placed.edges.set(edge, at);
    graph.setEdge(from, to, at, `e${index}`);
  }
  layout(graph, { useDynamic: false });
  return placed;
}

/** Dagre's own bounds leave out the edges that go round the outermost nodes. */
function extentOf({ nodes, edges }: Placement): { left: number; right: number } {
  const points = [...edges.values()].flatMap((edge) => edge.points ?? []);
  const parts: Partial<Point & Size>[] = [...nodes.values(), ...edges.values(), ...points];
  let [left, right] = [Infinity, -Infinity];
  for (const { x, width = 0 } of parts) {
    if (x === undefined) continue;
    left = Math.min(left, x - width / 2);
    right = Math.max(right, x + width / 2);
  }
  return { left, right };
}
