import type { VNode } from "preact";
import { EDGE_NAMES, EdgeLine } from "./edge-line";
import { Icon, type IconName } from "./icon";
import type { View } from "./messages";
import { iconsOf } from "./shape-of-view";

const SAMPLE_CURVE = [0, 10, 20, 28].map((x) => ({ x, y: 8 }));

const ICON_NAMES: Partial<Record<IconName, string>> = {
  missing: "no such node",
  unknown: "not followed",
};

/** Explains only what this graph has. */
export function GraphLegend({ view }: { view: View }): VNode {
  return (
    <ul class="legend">
      {[...new Set(view.edges.map(({ kind }) => kind))].map((kind) => (
        <li key={kind}>
          <svg class={`edge lit ${kind}`} width="28" height="16" aria-hidden="true">
            <EdgeLine kind={kind} curve={SAMPLE_CURVE} />
          </svg>
          {EDGE_NAMES[kind]}
        </li>
      ))}
      {[...new Set(view.nodes.flatMap(iconsOf))].map((name) => (
        <li key={`icon ${name}`}>
          <Icon name={name} />
          {ICON_NAMES[name] ?? name}
        </li>
      ))}
      <li>
        <span class="step-badge">n</span>step
      </li>
    </ul>
  );
}
