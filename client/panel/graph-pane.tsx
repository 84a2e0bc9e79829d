import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { directionOf, moveFocus } from "./arrow-keys";
import { betterLayout } from "./camera";
import { Drawing } from "./drawing";
import type { Size } from "./geometry";
import { GraphLegend } from "./graph-legend";
import { IconButton } from "./icon";
import { type Direction, type Layout, layOut, MOST_PARTS } from "./layout";
import type { View } from "./messages";
import { Minimap } from "./minimap";
import type { Highlights } from "./run";
import { shapeOfView } from "./shape-of-view";
import { useCamera } from "./use-camera";

const ZOOM_STEP = 1.25;
const PAN_STEP = 60;

interface Props {
  readonly view: View;
  readonly highlights: Highlights;
}

export function GraphPane(props: Props): VNode {
  const parts = props.view.nodes.length + props.view.edges.length;
  if (parts <= MOST_PARTS) return <MovableGraph {...props} />;
  return (
    <section class="graph" aria-label="Graph">
      <p class="notice">
        This graph has {parts} nodes and edges, and the panel draws up to {MOST_PARTS}.
      </p>
    </section>
  );
}

function MovableGraph({ view, highlights }: Props): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [viewport, setViewport] = useState<Size>();
  const [layout, turn] = useLayout(view, viewport);
  const { camera, zoomBy, panBy, centreOn, fit, showNodes } = useCamera(
    element,
    layout,
    viewport ?? layout,
  );

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry && entry.contentRect.width > 0) setViewport(entry.contentRect);
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);

  useEffect(() => showNodes(highlights.spotlight), [JSON.stringify(highlights.spotlight)]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const direction = directionOf(event);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "+" || event.key === "=") zoomBy(ZOOM_STEP);
    else if (event.key === "-") zoomBy(1 / ZOOM_STEP);
    else if (event.key === "0") fit();
    else if (direction && event.shiftKey)
      panBy({ x: -direction.x * PAN_STEP, y: -direction.y * PAN_STEP });
    else moveFocus(event, ".node > .name");
  };

  return (
    <section class="graph" aria-label="Graph" onKeyDown={onKeyDown}>
      <div class="viewport" ref={element}>
        {viewport && (
          <div
            class={`canvas ${layout.direction}`}
            style={{ transform: `translate(${camera.x}px, ${camera.y}px) scale(${camera.k})` }}
          >
            <Drawing
              view={view}
              layout={layout}
              highlights={highlights}
              onNodeFocus={(id) => showNodes([id])}
            />
          </div>
        )}
      </div>
      <footer>
        {viewport && <Minimap {...{ layout, highlights, camera, viewport }} onPick={centreOn} />}
        <GraphLegend view={view} />
        <IconButton icon="minus" title="Zoom out (-)" onClick={() => zoomBy(1 / ZOOM_STEP)} />
        <IconButton icon="plus" title="Zoom in (+)" onClick={() => zoomBy(ZOOM_STEP)} />
        <IconButton icon="fit" title="Fit the whole graph (0)" onClick={fit} />
        <IconButton icon="turn" title="Turn the layout" onClick={turn} />
      </footer>
    </section>
  );
}

/** The direction is chosen once, for the room there is, so that an edit never turns the graph. */
function useLayout(view: View, viewport: Size | undefined): [layout: Layout, turn: () => void] {
  const [direction, setDirection] = useState<Direction>();
  const shape = useMemo(() => shapeOfView(view, measureText), [view]);
  const layout = useMemo(
    () => layOut(shape, direction ?? "down"),
    [JSON.stringify(shape), direction ?? "down"],
  );
  useLayoutEffect(() => {
    if (viewport && !direction)
      setDirection(betterLayout(layout, layOut(shape, "right"), viewport).direction);
  }, [viewport]);
  return [layout, () => setDirection(layout.direction === "down" ? "right" : "down")];
}

const ruler = document.createElement("canvas").getContext("2d");

function measureText(text: string, fontSize: number): number {
  if (!ruler) return text.length * fontSize;
  ruler.font = `500 ${fontSize}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}
