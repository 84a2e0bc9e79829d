import { type Box, distance, leastBy, type Point, type Size } from "./geometry";
import type { Layout } from "./layout";

/** A point of the layout is shown at `point * k + (x, y)`. */
export interface Camera extends Point {
  readonly k: number;
}

const LARGEST_FIT = 1.1;
/** Below this a node's name is under seven pixels high. */
const SMALLEST_READABLE = 0.5;
const COMFORTABLE = 0.72;
const EDGE_MARGIN = 24;

/** Shows the whole layout, centred. */
export function fitAll(layout: Size, viewport: Size): Camera {
  const k = Math.min(LARGEST_FIT, viewport.width / layout.width, viewport.height / layout.height);
  return {
    k,
    x: (viewport.width - layout.width * k) / 2,
    y: (viewport.height - layout.height * k) / 2,
  };
}

/** Shows the whole layout where that can be read, and otherwise as much as can, from its start. */
export function fitReadably(layout: Layout, viewport: Size): Camera {
  const whole = fitAll(layout, viewport);
  const [start] = layout.nodes.values();
  if (whole.k >= SMALLEST_READABLE || !start) return whole;
  const k = COMFORTABLE;
  const offset = (focus: number, content: number, room: number): number =>
    content * k <= room
      ? (room - content * k) / 2
      : clamp(room / 2 - focus * k, room - content * k, 0);
  return {
    k,
    x: offset(start.x, layout.width, viewport.width),
    y: offset(start.y, layout.height, viewport.height),
  };
}

/** Downwards reads best, so the layout turns only where that makes it readable and clearly larger. */
export function betterLayout(down: Layout, right: Layout, viewport: Size): Layout {
  const { k } = fitAll(right, viewport);
  return k >= SMALLEST_READABLE && k > 1.1 * fitAll(down, viewport).k ? right : down;
}

/** The part of the layout that the viewport shows. */
export function visiblePart({ k, x, y }: Camera, { width, height }: Size): Box {
  return { x: (width / 2 - x) / k, y: (height / 2 - y) / k, width: width / k, height: height / k };
}

/** After an edit, keeps the node nearest the middle of the viewport where it is on the screen. */
export function keepPlace(camera: Camera, before: Layout, after: Layout, viewport: Size): Camera {
  const { k, x, y } = camera;
  const middle = visiblePart(camera, viewport);
  const [id, was] =
    leastBy(before.nodes, ([name, box]) =>
      after.nodes.has(name) ? distance(box, middle) : Infinity,
    ) ?? [];
  const now = id === undefined ? undefined : after.nodes.get(id);
  return was && now ? { k, x: x + (was.x - now.x) * k, y: y + (was.y - now.y) * k } : camera;
}

/** Pans as little as it takes to show the boxes. Where not all fit, the first is shown. */
export function bringIntoView(camera: Camera, boxes: readonly Box[], viewport: Size): Camera {
  const { k } = camera;
  const pan = (offset: number, centre: number, extent: number, room: number): number => {
    const [near, far] = [(centre - extent / 2) * k, (centre + extent / 2) * k];
    const isVisible = near + offset >= 0 && far + offset <= room;
    return isVisible ? offset : clamp(offset, EDGE_MARGIN - near, room - EDGE_MARGIN - far);
  };
  return boxes.reduceRight<Camera>(
    ({ x, y }, box) => ({
      k,
      x: pan(x, box.x, box.width, viewport.width),
      y: pan(y, box.y, box.height, viewport.height),
    }),
    camera,
  );
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
