import type { VNode } from "preact";
import type { EdgeView } from "../../server/src/ide/graph-view";
import { pathOf, type Point } from "./geometry";

type EdgeKind = EdgeView<unknown>["kind"];

export const EDGE_NAMES: Record<EdgeKind, string> = {
  static: "edge",
  route: "route",
  goto: "goto",
  send: "Send",
  join: "join",
  guessed: "possible route",
};

const ARROW = "M-.5 0L-7-3.5v7z";

/** They point right. The kinds differ in shape or dashes too, and never in colour alone. */
const TIPS: Record<EdgeKind, string> = {
  static: ARROW,
  route: ARROW,
  guessed: ARROW,
  goto: "M-.5 0L-5-3.5-9.5 0-5 3.5z",
  send: `${ARROW}M-6 0l-6.5-3.5v7z`,
  join: `${ARROW}M-11-7h2v14h-2z`,
};

export function EdgeLine({
  kind,
  curve,
}: {
  kind: EdgeKind;
  curve: readonly Point[];
}): VNode | null {
  const [before, end] = curve.slice(-2);
  if (!before || !end) return null;
  const path = pathOf(curve);
  const angle = (Math.atan2(end.y - before.y, end.x - before.x) * 180) / Math.PI;
  return (
    <>
      <path class="reach" d={path} />
      <path class="line" d={path} />
      <path
        class="tip"
        d={TIPS[kind]}
        transform={`translate(${end.x} ${end.y}) rotate(${angle})`}
      />
    </>
  );
}
