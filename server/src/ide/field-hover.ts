import { groupBy, unique } from "../model/collections";
import type { Field } from "../model/field";
import type { Write } from "../model/task";
import type { Finding } from "../rules/finding";
import { summarizeRun } from "../schedule/format-run";
import { fieldCard } from "./field-card";
import type { FieldUse } from "./field-uses";
import { card, code, inlineList, traceBlock } from "./markdown";
import { findingsOf, groupBySite, type Site } from "./sites";
import { writersText } from "./writers";

const ORIGINS: Record<Field["origin"], string | undefined> = {
  state: undefined,
  input: "It is not in the state schema: the input schema adds it.",
  output: "It is not in the state schema: the output schema adds it.",
  "node-input": "It is not in the state schema: a node's `input` option adds it.",
};

/** One card for each different field at a place. Graphs that agree on a field share its card. */
export function fieldHovers(uses: readonly FieldUse[], findings: readonly Finding[]): string[] {
  const described = uses.map((use) => ({ ...use, card: fieldCard(use.field, use.graph.version) }));
  return groupBy(described, (use) => JSON.stringify(use.card)).map((same) => {
    const { name } = same[0].field;
    const { heading, facts, warnings } = same[0].card;
    const sites = groupBySite(unique(same.map(({ graph }) => graph)));
    const origins = unique(same.map(({ field }) => "origin" in field && ORIGINS[field.origin]));
    const text = card(heading, [
      same.every(({ fromPayload }) => fromPayload) &&
        "Here it is read from the `Send` payload, not from the channel.",
      origins.length === 1 && origins[0],
      ...facts,
      writersText(sites, name),
      ...warnings,
    ]);
    return [text, ...collision(sites, name, findings)].join("\n\n");
  });
}

/** For `...state`, a returned state or a subgraph: the fields that it writes without naming them. */
export function hiddenWritesHover(uses: readonly FieldUse[]): string {
  const names = (chosen: readonly FieldUse[]): string =>
    inlineList(unique(chosen.map(({ field }) => code(field.name))));
  const changed = new Set(
    uses.filter(({ write }) => isChange(write)).map(({ field }) => field.name),
  );
  const echoed = uses.filter(({ field }) => !changed.has(field.name));
  return card("**Hidden writes:** each of these fields that holds a value is written here.", [
    changed.size > 0 && `**Set by the subgraph:** ${inlineList([...changed].map(code))}`,
    echoed.length > 0 && `**Written back unchanged:** ${names(echoed)}`,
  ]);
}

function isChange(write: Write | undefined): boolean {
  return write?.carrier?.kind === "subgraph" && write.carrier.changes;
}

function collision(sites: readonly Site[], field: string, findings: readonly Finding[]): string[] {
  const run = sites
    .flatMap((site) => findingsOf(site, findings))
    .find(
      ({ rule, fields, run }) => rule === "concurrent-write" && fields.includes(field) && run,
    )?.run;
  return run
    ? ["Two writes meet in the last step of this run:", traceBlock(summarizeRun(run))]
    : [];
}
