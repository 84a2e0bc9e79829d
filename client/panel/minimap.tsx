import type { VNode } from "preact";
import { type Camera, visiblePart } from "./camera";
import { type Box, cornerOf, pathOf, type Point, type Size } from "./geometry";
import type { Layout } from "./layout";
import type { Highlights } from "./run";

const LARGEST: Size = { width: 130, height: 190 };

interface Props {
  readonly layout: Layout;
  readonly highlights: Highlights;
  readonly camera: Camera;
  readonly viewport: Size;
  readonly onPick: (point: Point) => void;
}

/** The whole graph in small, while some of it is out of view. Dragging in it pans. */
export function Minimap({ layout, highlights, camera, viewport, onPick }: Props): VNode | null {
  const visible = visiblePart(camera, viewport);
  const isVisible = ({ x, y, width, height }: Box): boolean =>
    2 * Math.abs(x - visible.x) + width <= visible.width &&
    2 * Math.abs(y - visible.y) + height <= visible.height;
  if ([...layout.nodes.values()].every(isVisible)) return null;

  const scale = Math.min(LARGEST.width / layout.width, LARGEST.height / layout.height);
  const pick = ({ buttons, offsetX, offsetY }: PointerEvent): void => {
    if (buttons === 1) onPick({ x: offsetX / scale, y: offsetY / scale });
  };
  return (
    <svg
      class="minimap"
      width={layout.width * scale}
      height={layout.height * scale}
      viewBox={`0 0 ${layout.width} ${layout.height}`}
      aria-hidden="true"
      onPointerDown={pick}
      onPointerMove={pick}
    >
      {[...layout.edges].map(([id, { curve }]) => (
        <path key={id} d={pathOf(curve)} />
      ))}
      {[...layout.nodes].map(([id, box]) => (
        <rect
          key={id}
          class={highlights.flagged.get(id) ?? (highlights.stepsOf.has(id) ? "info" : undefined)}
          {...cornerOf(box)}
        />
      ))}
      <rect class="visible" {...cornerOf(visible)} />
    </svg>
  );
}
