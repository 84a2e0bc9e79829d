import type { VNode } from "preact";

const CIRCLE = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2z";

const STROKES = {
  subgraph: "M2.5 5.5h8v8h-8zM5.5 5.5v-3h8v8h-3",
  tools: "M2.5 5.5h11v7h-11zM6 5.5v-2h4v2M2.5 8.5h11M8 7.5v2.5",
  missing: `${CIRCLE}M3.8 12.2l8.4-8.4`,
  deferred: `${CIRCLE}M8 4.5V8l2.5 1.5`,
  unknown: `${CIRCLE}M6.2 6.5a1.8 1.8 0 1 1 2.7 1.5c-.6.4-.9.6-.9 1.2M8 11.2v.1`,
  error: `${CIRCLE}M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4`,
  warning: "M8 2.3l6.2 11.2H1.8zM8 6.5v3M8 11.5v.1",
  info: `${CIRCLE}M8 7.5V11M8 5.2v.1`,
  enter: "M6 4l4 4-4 4",
  back: "M13 8H3M7 4L3 8l4 4",
  expand: "M4 6l4 4 4-4",
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  reset: "M3 8a5 5 0 1 0 1.6-3.7L3 6M3 2.8V6h3.2",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  turn: "M3.5 3.5h10M11 1.5l2.5 2-2.5 2M3.5 3.5v10M1.5 11l2 2.5 2-2.5",
  graphs: "M2.5 4h11M2.5 8h11M2.5 12h11",
} as const;

export type IconName = keyof typeof STROKES;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={STROKES[name]} />
    </svg>
  );
}

export function IconButton(props: { icon: IconName; title: string; onClick: () => void }): VNode {
  return (
    <button
      class="icon-button"
      title={props.title}
      aria-label={props.title}
      onClick={props.onClick}
    >
      <Icon name={props.icon} />
    </button>
  );
}
