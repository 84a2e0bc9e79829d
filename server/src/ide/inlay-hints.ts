import { channelLabel } from "../model/channel-facts";
import { groupBy, unique } from "../model/collections";
import type { Analysis } from "./analysis";
import { fieldCard } from "./field-card";
import { declarationsOf } from "./field-uses";
import { card, stacked } from "./markdown";

interface InlayHint {
  readonly offset: number;
  readonly label: string;
  /** Markdown. */
  readonly tooltip: string;
}

/** One hint after each field that the file declares, however many graphs have it. */
export function inlayHintsIn(analysis: Analysis, file: string): InlayHint[] {
  const hints = analysis.graphs.flatMap((graph) =>
    [...graph.fields, ...graph.deadFields].flatMap((field) => {
      const here = declarationsOf(field).filter(({ value }) => value.file === file);
      if (here.length === 0) return [];
      const { heading, facts } = fieldCard(field, graph.version);
      const label = "channel" in field ? channelLabel(field.channel) : "no channel";
      return here.map(({ value }) => ({ offset: value.end, label, tooltip: card(heading, facts) }));
    }),
  );
  return groupBy(hints, ({ offset }) => offset)
    .map((same) => ({
      offset: same[0].offset,
      label: unique(same.map(({ label }) => label)).join(" / "),
      tooltip: stacked(unique(same.map(({ tooltip }) => tooltip))),
    }))
    .toSorted((left, right) => left.offset - right.offset);
}
