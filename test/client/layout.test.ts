import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Box, Point } from "../../client/panel/geometry";
import { type Layout, layOut } from "../../client/panel/layout";
import type { Shape } from "../../client/panel/shape-of-view";
import { shapeOf } from "./shapes";

const shapes = fc
  .tuple(
    fc.array(fc.integer({ min: 56, max: 240 }), { minLength: 1, maxLength: 40, size: "max" }),
    fc.array(
      fc.tuple(
        fc.nat(),
        fc.nat(),
        fc.constantFrom("static", "route", "send"),
        fc.option(fc.integer({ min: 30, max: 160 }), { freq: 2 }),
      ),
      { maxLength: 50, size: "max" },
    ),
  )
  .map(([widths, edges]): Shape => ({
    nodes: widths.map((width, index) => ({ id: `node${index}`, width, height: 30 })),
    edges: edges.map(([from, to, kind, labelWidth], index) => ({
      id: `edge${index}`,
      from: `node${from % widths.length}`,
      to: `node${to % widths.length}`,
      kind,
      label: labelWidth === null ? undefined : { width: labelWidth, height: 17 },
    })),
  }));

describe.each(["down", "right"] as const)("random graphs laid out %s", (direction) => {
  const cases = fc
    .sample(shapes, { seed: 5, numRuns: 40 })
    .map((shape) => ({ shape, layout: layOut(shape, direction) }));

  test("have no node or label on another", () => {
    for (const { shape, layout } of cases) {
      expect(layout.nodes.size).toBe(shape.nodes.length);
      const boxes = boxesOf(layout);
      const overlapping = boxes.filter((box) =>
        boxes.some((other) => other !== box && overlaps(box, other)),
      );
      expect(overlapping).toEqual([]);
    }
  });

  test("have no edge through a node", () => {
    for (const { layout } of cases) {
      const nodes = [...layout.nodes.values()];
      const hidden = pointsOf(layout).filter((point) =>
        nodes.some((node) => overlaps(node, dot(point, -0.5))),
      );
      expect(hidden).toEqual([]);
    }
  });

  test("have nothing outside their bounds", () => {
    for (const { layout } of cases) {
      const outside = [
        ...boxesOf(layout),
        ...pointsOf(layout).map((point) => dot(point, 0)),
      ].filter(
        ({ x, y, width, height }) =>
          !(
            x >= width / 2 &&
            y >= height / 2 &&
            x + width / 2 <= layout.width &&
            y + height / 2 <= layout.height
          ),
      );
      expect(outside).toEqual([]);
    }
  });

  test("have each edge run from its source to its target", () => {
    for (const { shape, layout } of cases) {
      for (const { id, from, to } of shape.edges) {
        const { curve } = layout.edges.get(id)!;
        expect(overlaps(layout.nodes.get(from)!, dot(curve[0]!, 0.5))).toBe(true);
        expect(overlaps(layout.nodes.get(to)!, dot(curve.at(-1)!, 0.5))).toBe(true);
      }
    }
  });
});

test("nodes that run together share a row, and a loop leaves the start on top", () => {
  const { nodes } = layOut(
    shapeOf([
      ["start", "a"],
      ["start", "b"],
      ["a", "join"],
      ["b", "join"],
      ["join", "a"],
    ]),
    "down",
  );
  expect([...nodes].sort(([, a], [, b]) => a.y - b.y).map(([id]) => id)).toEqual([
    "start",
    "a",
    "b",
    "join",
  ]);
  expect(nodes.get("a")!.y).toBe(nodes.get("b")!.y);
});

test("names that mean something to JavaScript objects are ordinary", () => {
  const layout = layOut(
    shapeOf([
      ["__proto__", "constructor"],
      ["constructor", "0"],
    ]),
    "down",
  );
  const rows = [...layout.nodes.values()].map(({ y }) => y);
  expect(new Set(rows).size).toBe(3);
  expect(rows).toEqual(rows.toSorted((a, b) => a - b));
});

function boxesOf({ nodes, edges }: Layout) {
  return [...nodes.values(), ...[...edges.values()].flatMap(({ label }) => label ?? [])];
}

function pointsOf({ edges }: Layout) {
  const points: Point[] = [];
  for (const { curve } of edges.values()) {
    for (let start = 0; start + 3 < curve.length; start += 3) {
      for (const t of [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]) {
        const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t ** 2 * (1 - t), t ** 3];
        const blend = (axis: "x" | "y") =>
          weights.reduce((sum, weight, index) => sum + weight * curve[start + index]![axis], 0);
        points.push({ x: blend("x"), y: blend("y") });
      }
    }
  }
  return points;
}

function dot(point: Point, size: number) {
  return { ...point, width: size, height: size };
}

function overlaps(a: Box, b: Box) {
  return (
    Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2
  );
}
