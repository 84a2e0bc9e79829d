import type { VNode } from "preact";
import type { Cell } from "../../server/src/ide/graph-view";
import type { View } from "./messages";

interface Entry {
  /** The classes of its sample. */
  readonly sample: string;
  readonly text: string;
  readonly shows: (cell: Cell<unknown>) => boolean;
}

const ENTRIES: readonly Entry[] = [
  { sample: "mark initial", text: "input or default", shows: ({ effect }) => effect === "initial" },
  { sample: "write written", text: "replaces", shows: ({ effect }) => effect === "written" },
  { sample: "write merged", text: "merges", shows: ({ effect }) => effect === "merged" },
  { sample: "write collides", text: "collides", shows: ({ effect }) => effect === "collides" },
  {
    sample: "write dropped",
    text: "dropped",
    shows: ({ writes }) => writes.some(({ dropped }) => dropped),
  },
  {
    sample: "write conditional",
    text: "on some paths",
    shows: ({ writes }) => writes.some(({ conditional }) => conditional),
  },
  {
    sample: "write hidden",
    text: "hidden write",
    shows: ({ writes }) => writes.some(({ hidden }) => hidden),
  },
  { sample: "mark expired", text: "expires", shows: ({ effect }) => effect === "expired" },
  ...(
    [
      ["value", "in the checkpoint"],
      ["maybe", "if it was set"],
      ["writes", "rebuilt from writes"],
      ["untracked", "not checkpointed"],
      ["failed", "no checkpoint: the run throws"],
    ] as const
  ).map(([held, text]): Entry => ({
    sample: `holds-${held}`,
    text,
    shows: ({ checkpoint }) => checkpoint === held,
  })),
];

/** Explains only what this run has. */
export function TimelineLegend({ view }: { view: View }): VNode {
  const cells = view.timeline.steps.flatMap((step) => step.cells);
  return (
    <ul class="legend">
      <li class="ending">{view.timeline.ending}</li>
      {ENTRIES.filter(({ shows }) => cells.some(shows)).map(({ sample, text }) => (
        <li key={sample}>
          <span class={`sample ${sample}`} />
          {text}
        </li>
      ))}
      {!view.checkpointed && <li>No checkpointer is set; the lines show what one would hold.</li>}
    </ul>
  );
}
