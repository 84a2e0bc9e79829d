import { groupBy, unique } from "../model/collections";
import type { Graph } from "../model/graph";
import type { Write } from "../model/task";
import type { Finding } from "../rules/finding";
import { liveTasks } from "../rules/live-tasks";
import { summarizeRun } from "../schedule/format-run";
import { fieldCard } from "./field-card";
import type { FieldUse } from "./field-uses";
import { card, code, inlineList, traceBlock } from "./markdown";
import { findingsOf, gapsOf, groupBySite, type Site } from "./sites";

/** One card for each different field at a place. Graphs that agree on a field share its card. */
export function fieldHovers(uses: readonly FieldUse[], findings: readonly Finding[]): string[] {
  const described = uses.map((use) => ({ ...use, card: fieldCard(use.field, use.graph.version) }));
  return groupBy(described, (use) => JSON.stringify(use.card)).map((same) => {
    const [
      {
        field,
        card: { heading, facts, warnings },
      },
    ] = same;
    const sites = groupBySite(same.map(({ graph }) => graph));
    const text = card(heading, [
      same.every(({ fromPayload }) => fromPayload) &&
        "Here it is read from the `Send` payload, not from the channel.",
      ...facts,
      `**Written by** ${writersText(sites, field.name)}.`,
      ...warnings.map((warning) => `⚠ ${warning}`),
    ]);
    return [text, ...collision(sites, field.name, findings)].join("\n\n");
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

/** How a write comes about, where that is not simply a key in the node's result. */
function writeManner({ carrier, tool, through }: Write): string | undefined {
  if (carrier?.kind === "state") return "passes on the whole state";
  if (carrier) return carrier.changes ? "subgraph output" : "subgraph hands it back";
  if (tool !== undefined) return `tool ${code(tool)}`;
  if (through === "error-handler") return "error handler";
  return through === "parent-command" ? "`Command.PARENT`" : undefined;
}

function isChange(write: Write | undefined): boolean {
  return write?.carrier?.kind === "subgraph" && write.carrier.changes;
}

function writersText(sites: readonly Site[], field: string): string {
  const bySite = sites.flatMap(({ graph, variants }) => {
    const writers = inlineList(writersIn(variants, field));
    if (!writers) return [];
    return sites.length > 1 ? `${writers} in ${code(graph.name)}` : writers;
  });
  const known = inlineList(unique(bySite), "; ");
  const unsure = sites.flatMap(gapsOf).some(({ hides }) => hides === "writes" || hides === "nodes");
  if (!unsure) return known || "no node";
  return `${known ? `${known}, and` : "no known node, but"} perhaps by code that could not be followed`;
}

function writersIn(variants: readonly Graph[], field: string): string[] {
  const writes = variants
    .flatMap(liveTasks)
    .flatMap(({ node, writes }) =>
      writes.filter(({ key }) => key === field).map((write) => ({ node, write })),
    );
  return groupBy(writes, ({ node }) => node).map((own) => {
    const manners = unique(own.map(({ write }) => writeManner(write)));
    const name = code(own[0].node);
    return manners.includes(undefined) ? name : `${name} (${manners.join(", ")})`;
  });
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
