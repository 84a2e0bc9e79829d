import type { Box, Point, Size } from "./geometry";
import { MARGIN, rank, type Ranking, type Row, type Stop } from "./rank";
import { routeEdges } from "./route-edges";
import type { Shape } from "./shape-of-view";

export type Direction = "down" | "right";

export interface Layout extends Size {
  readonly direction: Direction;
  readonly nodes: ReadonlyMap<string, Box>;
  readonly edges: ReadonlyMap<string, PlacedEdge>;
}

export interface PlacedEdge {
  /** A start, and then three points for each cubic curve. */
  readonly curve: readonly Point[];
  readonly label?: Box;
}

const GAP = { node: 24, label: 11, most: 110 };

interface Spacing {
  readonly betweenNodes: number;
  /** How much a gap between rows grows for each pixel that an edge goes sideways in it. */
  readonly slant: number;
}

const SPACING: Record<Direction, Spacing> = {
  down: { betweenNodes: 16, slant: 0.07 },
  right: { betweenNodes: 12, slant: 0.3 },
};

/** Past this a drawing helps nobody, and takes seconds. */
export const MOST_PARTS = 600;

export function layOut(shape: Shape, direction: Direction): Layout {
  if (direction === "down") return layOutDown(shape, SPACING.down);
  const turned = layOutDown(
    {
      nodes: shape.nodes.map(turnSize),
      edges: shape.edges.map((edge) => ({ ...edge, label: edge.label && turnSize(edge.label) })),
    },
    SPACING.right,
  );
  const edges = [...turned.edges].map(([id, { curve, label }]): [string, PlacedEdge] => [
    id,
    { curve: curve.map(turnPoint), label: label && turnBox(label) },
  ]);
  const nodes = new Map([...turned.nodes].map(([id, box]) => [id, turnBox(box)]));
  return { ...turnSize(turned), direction, nodes, edges: new Map(edges) };
}

function layOutDown(shape: Shape, spacing: Spacing): Layout {
  const ranking = rank(shape, spacing.betweenNodes);
  const height = spaceRows(ranking, spacing);
  const edges = new Map<string, PlacedEdge>();
  for (const [edge, curve] of routeEdges(ranking.lanes)) {
    const label = ranking.labels.get(edge);
    edges.set(edge.id, { curve, label: label && boxOf(label) });
  }
  const nodes = new Map([...ranking.nodes].map(([id, stop]) => [id, boxOf(stop)]));
  return { direction: "down", width: ranking.width, height, nodes, edges };
}

function boxOf({ x, row, width, height }: Stop): Box {
  return { x, y: row.y, width, height };
}

/** Gives each gap the room that its most slanted edge needs. Returns the height of the whole. */
function spaceRows({ rows, nodes, lanes }: Ranking, { slant }: Spacing): number {
  const nodeRows = new Set([...nodes.values()].map(({ row }) => row));
  const slantAbove = new Map<Row, number>();
  for (const stops of lanes.values()) {
    for (const [index, stop] of stops.entries()) {
      const previous = stops[index - 1] ?? stop;
      const lower = stop.row.y > previous.row.y ? stop.row : previous.row;
      slantAbove.set(lower, Math.max(slantAbove.get(lower) ?? 0, Math.abs(stop.x - previous.x)));
    }
  }
  let bottom = 0;
  for (const row of rows) {
    const least = nodeRows.has(row) ? GAP.node : GAP.label;
    const gap = Math.min(GAP.most, least + slant * (slantAbove.get(row) ?? 0));
    row.y = bottom + (bottom === 0 ? MARGIN : gap) + row.height / 2;
    bottom = row.y + row.height / 2;
  }
  return bottom + MARGIN;
}

function turnPoint({ x, y }: Point): Point {
  return { x: y, y: x };
}

function turnSize<T extends Size>(size: T): T {
  return { ...size, width: size.height, height: size.width };
}

function turnBox(box: Box): Box {
  return { ...turnSize(box), ...turnPoint(box) };
}
