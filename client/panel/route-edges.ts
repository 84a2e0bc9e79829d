import type { Point } from "./geometry";
import { LOOP_REACH, type Stop } from "./rank";
import type { ShapeEdge } from "./shape-of-view";

const PORT_SPACING = 18;
/** The straight end of an edge, on which its arrowhead sits. */
const STEM = 9;
/** A lane this near to the line of a port follows that line. */
const KINK = 12;

/** Where the edges of one kind and direction meet the top or the bottom of a node. */
interface Port {
  readonly neighbours: number[];
  x: number;
}

/** Turns the stops of each edge into curves, in a layout that runs downwards. */
export function routeEdges(
  edges: ReadonlyMap<ShapeEdge, readonly Stop[]>,
): Map<ShapeEdge, Point[]> {
  const sides = new Map<Stop, Map<boolean, Map<string, Port>>>();
  const portOn = (node: Stop, neighbour: Stop, name: string): Port => {
    const side = ensure(
      ensure(sides, node, () => new Map()),
      neighbour.row.y > node.row.y,
      () => new Map(),
    );
    const port = ensure(side, name, () => ({ neighbours: [], x: node.x }));
    port.neighbours.push(neighbour.x);
    return port;
  };

  const drawings = new Map<ShapeEdge, () => Point[]>();
  const loopsOn = new Map<Stop, number>();
  for (const [edge, stops] of edges) {
    const [from, second, beforeLast, to] = [stops[0], stops[1], stops.at(-2), stops.at(-1)];
    if (!from || !second || !beforeLast || !to) continue;
    if (from === to) {
      const earlier = loopsOn.get(from) ?? 0;
      loopsOn.set(from, earlier + 1);
      drawings.set(edge, () => loop(from, earlier));
      continue;
    }
    const exit = portOn(from, second, "out");
    const entry = portOn(to, beforeLast, edge.kind);
    drawings.set(edge, () =>
      curveThrough({ ...from, x: exit.x }, stops.slice(1, -1), { ...to, x: entry.x }),
    );
  }
  for (const [node, bothSides] of sides) {
    for (const side of bothSides.values()) spread([...side.values()], node);
  }
  return new Map([...drawings].map(([edge, draw]) => [edge, draw()]));
}

/** Orders the ports as their neighbours lie, so that edges do not cross at the node. */
function spread(ports: Port[], node: Stop): void {
  const pull = ({ neighbours }: Port): number =>
    neighbours.reduce((sum, x) => sum + x) / neighbours.length;
  const spacing = Math.min(PORT_SPACING, (node.width - 6) / ports.length);
  for (const [index, port] of ports.sort((a, b) => pull(a) - pull(b)).entries()) {
    port.x = node.x + (index - (ports.length - 1) / 2) * spacing;
  }
}

function curveThrough(from: Stop, lane: readonly Stop[], to: Stop): Point[] {
  const sign = Math.sign(to.row.y - from.row.y);
  const at = ({ x, row }: Stop, height: number): Point => ({ x, y: row.y + (sign * height) / 2 });
  const straighten = (stop: Stop): Stop => ({
    ...stop,
    x: [from.x, to.x].find((x) => Math.abs(x - stop.x) <= KINK) ?? stop.x,
  });
  const corners = [
    at(from, from.height),
    at(from, from.row.height),
    ...lane
      .map(straighten)
      .flatMap((stop) => [at(stop, -stop.row.height), at(stop, stop.row.height)]),
    at(to, -to.row.height - 2 * STEM),
    at(to, -to.height),
  ];
  return corners.flatMap((corner, index) => {
    const previous = corners[index - 1];
    if (!previous) return [corner];
    const y = (previous.y + corner.y) / 2;
    return [{ x: previous.x, y }, { x: corner.x, y }, corner];
  });
}

/** Loops take turns on the two sides of their node. */
function loop({ x, row, width }: Stop, earlier: number): Point[] {
  const sign = earlier % 2 === 0 ? 1 : -1;
  const edge = x + (sign * width) / 2;
  const far = edge + sign * LOOP_REACH * 1.2;
  const [top, bottom] = [row.y - 8, row.y + 8];
  return [
    { x: edge, y: top },
    { x: far, y: top - 6 },
    { x: far, y: bottom },
    { x: edge, y: bottom },
  ];
}

function ensure<Key, Value>(map: Map<Key, Value>, key: Key, create: () => NoInfer<Value>): Value {
  const value = map.get(key) ?? create();
  map.set(key, value);
  return value;
}
