import type { Shape } from "../../client/panel/shape-of-view";

/** A shape from edges such as `["a", "b"]`. The first node that is named is the start. */
export function shapeOf(edges: readonly (readonly [from: string, to: string])[]): Shape {
  return {
    nodes: [...new Set(edges.flat())].map((id) => ({ id, width: 90, height: 30 })),
    edges: edges.map(([from, to]) => ({ id: `${from} ${to}`, from, to, kind: "static" })),
  };
}

export function chainOf(length: number) {
  return shapeOf(Array.from({ length: length - 1 }, (_, index) => [`n${index}`, `n${index + 1}`]));
}

export function hubOf(spokes: number) {
  const names = Array.from({ length: spokes }, (_, index) => `spoke${index}`);
  return shapeOf([
    ["start", "hub"],
    ...names.map((name) => ["hub", name] as const),
    ...names.map((name) => [name, "hub"] as const),
  ]);
}
