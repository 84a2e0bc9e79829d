import { select } from "d3-selection";
import { zoom, type D3ZoomEvent, zoomIdentity } from "d3-zoom";
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { bringIntoView, type Camera, fitAll, fitReadably, keepPlace } from "./camera";
import type { Point, Size } from "./geometry";
import type { Layout } from "./layout";

export interface CameraControls {
  readonly camera: Camera;
  readonly zoomBy: (factor: number) => void;
  readonly panBy: (offset: Point) => void;
  readonly centreOn: (point: Point) => void;
  readonly fit: () => void;
  readonly showNodes: (ids: readonly string[]) => void;
}

/** Pan and zoom of an element. The graph is kept fitted until the user moves it. */
export function useCamera(
  element: RefObject<HTMLElement | null>,
  layout: Layout,
  viewport: Size,
): CameraControls {
  const [camera, setCamera] = useState<Camera>(zoomIdentity);
  const behaviour = useMemo(
    () => zoom<HTMLElement, unknown>().scaleExtent([0.05, 3]).clickDistance(4),
    [],
  );
  const fitting = useRef<typeof fitReadably | undefined>(fitReadably);
  const previous = useRef(layout);

  const moveTo = ({ k, x, y }: Camera): void => {
    if (element.current)
      behaviour.transform(select(element.current), zoomIdentity.translate(x, y).scale(k));
  };
  const moveByHand = (to: Camera): void => {
    fitting.current = undefined;
    moveTo(to);
  };

  useLayoutEffect(() => {
    behaviour.on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      if (sourceEvent) fitting.current = undefined;
      setCamera(transform);
    });
    if (element.current) select(element.current).call(behaviour).on("dblclick.zoom", null);
  }, [behaviour, element]);

  useLayoutEffect(() => {
    if (layout.direction !== previous.current.direction) fitting.current = fitReadably;
    moveTo(
      fitting.current?.(layout, viewport) ?? keepPlace(camera, previous.current, layout, viewport),
    );
    previous.current = layout;
  }, [layout, viewport]);

  return {
    camera,
    zoomBy(factor) {
      fitting.current = undefined;
      if (element.current) behaviour.scaleBy(select(element.current), factor);
    },
    panBy: ({ x, y }) => moveByHand({ k: camera.k, x: camera.x + x, y: camera.y + y }),
    centreOn: ({ x, y }) =>
      moveByHand({
        k: camera.k,
        x: viewport.width / 2 - x * camera.k,
        y: viewport.height / 2 - y * camera.k,
      }),
    fit() {
      fitting.current = fitAll;
      moveTo(fitAll(layout, viewport));
    },
    showNodes(ids) {
      const to = bringIntoView(
        camera,
        ids.flatMap((id) => layout.nodes.get(id) ?? []),
        viewport,
      );
      if (to.x !== camera.x || to.y !== camera.y) moveByHand(to);
    },
  };
}
