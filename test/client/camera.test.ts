import { expect, test } from "vitest";
import {
  betterLayout,
  bringIntoView,
  type Camera,
  fitAll,
  fitReadably,
  keepPlace,
} from "../../client/panel/camera";
import { nextInDirection, type Point } from "../../client/panel/geometry";
import { layOut } from "../../client/panel/layout";
import { chainOf, hubOf, shapeOf } from "./shapes";

const VIEWPORT = { width: 700, height: 500 };

function onScreen({ k, x, y }: Camera, point: Point) {
  return { x: Math.round(point.x * k + x), y: Math.round(point.y * k + y) };
}

test("a graph that fits is centred", () => {
  expect(fitAll({ width: 1400, height: 400 }, VIEWPORT)).toEqual({ k: 0.5, x: 0, y: 150 });
});

test("a long graph stays readable and is shown from its start", () => {
  const layout = layOut(chainOf(40), "down");
  const camera = fitReadably(layout, VIEWPORT);
  expect(camera.k).toBeGreaterThan(2 * fitAll(layout, VIEWPORT).k);
  const start = onScreen(camera, layout.nodes.get("n0")!);
  expect(start.x).toBe(350);
  expect(start.y).toBeGreaterThan(0);
  expect(start.y).toBeLessThan(40);
});

test.each([
  ["a chain", chainOf(7), "down"],
  ["a hub", hubOf(14), "right"],
])("%s is laid out in the direction that shows it larger", (_, shape, direction) => {
  expect(betterLayout(layOut(shape, "down"), layOut(shape, "right"), VIEWPORT).direction).toBe(
    direction,
  );
});

test("the node in the middle stays put when an edit adds nodes above it", () => {
  const before = layOut(
    shapeOf([
      ["start", "a"],
      ["a", "b"],
    ]),
    "down",
  );
  const after = layOut(
    shapeOf([
      ["start", "new"],
      ["start", "other"],
      ["new", "a"],
      ["a", "b"],
    ]),
    "down",
  );
  const b = before.nodes.get("b")!;
  const camera = { k: 2, x: 350 - 2 * b.x, y: 250 - 2 * b.y };
  expect(onScreen(keepPlace(camera, before, after, VIEWPORT), after.nodes.get("b")!)).toEqual({
    x: 350,
    y: 250,
  });
});

test("only a node that is out of view moves the camera", () => {
  const camera = { k: 1, x: 0, y: 0 };
  const box = { x: 100, y: 100, width: 80, height: 30 };
  expect(bringIntoView(camera, [box], VIEWPORT)).toEqual(camera);
  expect(bringIntoView(camera, [{ ...box, y: 900 }], VIEWPORT)).toEqual({ k: 1, x: 0, y: -439 });
});

test("an arrow key prefers what lies straight ahead, and stops at the edge", () => {
  const [ahead, aside] = [
    { x: 0, y: 100 },
    { x: 70, y: 50 },
  ];
  const next = (direction: Point) =>
    nextInDirection({ x: 0, y: 0 }, direction, [aside, ahead], (point) => point);
  expect(next({ x: 0, y: 1 })).toBe(ahead);
  expect(next({ x: 1, y: 0 })).toBe(aside);
  expect(next({ x: 0, y: -1 })).toBeUndefined();
});
