import { groupBy, unique } from "../model/collections";
import type { Write } from "../model/task";
import { liveTasks } from "../rules/live-tasks";
import { code, inlineList } from "./markdown";
import { gapsOf, type Site } from "./sites";

const MOST_GRAPHS = 4;

/** The line of a field's hover that says who writes it, with a line below it for each of several graphs. */
export function writersText(sites: readonly Site[], field: string): string {
  const graphs = sites
    .map((site) => ({ name: code(site.graph.name), writers: writersIn(site, field) }))
    .filter(({ writers }) => writers !== "");
  const unsure = sites.flatMap(gapsOf).some(({ hides }) => hides === "writes" || hides === "nodes");
  const doubt = unsure ? ", and perhaps by code that could not be followed" : "";
  const [first] = graphs;
  if (!first) return `**Written by** no ${unsure ? "known " : ""}node${doubt}.`;
  if (sites.length === 1) return `**Written by** ${first.writers}${doubt}.`;
  const lines = graphs.slice(0, MOST_GRAPHS).map(({ name, writers }) => `in ${name}: ${writers}`);
  if (graphs.length > MOST_GRAPHS) lines.push(`and in ${graphs.length - MOST_GRAPHS} more`);
  return [`**Written by** these nodes${doubt}:`, ...lines].join("\n  - ");
}

/** Those that name the key first, then the others by how they come to write it. */
function writersIn(site: Site, field: string): string {
  const writers = groupBy(site.variants.flatMap(liveTasks), ({ node }) => node).flatMap((tasks) => {
    const writes = tasks.flatMap((task) => task.writes).filter(({ key }) => key === field);
    const manners = unique(writes.map(mannerOf));
    if (manners.length === 0) return [];
    return { name: code(tasks[0].node), manner: manners.includes("") ? "" : inlineList(manners) };
  });
  return groupBy(writers, ({ manner }) => manner)
    .toSorted(([left], [right]) => Number(left.manner !== "") - Number(right.manner !== ""))
    .map((alike) => {
      const [{ manner }] = alike;
      return inlineList(alike.map(({ name }) => name)) + (manner && ` (${manner})`);
    })
    .join("; ");
}

/** Empty for a key in the node's own result. */
function mannerOf({ carrier, tool, through }: Write): string {
  if (carrier?.kind === "state") return "passing on the whole state";
  if (carrier) return carrier.changes ? "subgraph output" : "handed back by the subgraph";
  if (tool !== undefined) return `tool ${code(tool)}`;
  if (through === "error-handler") return "error handler";
  return through === "parent-command" ? "`Command.PARENT`" : "";
}
