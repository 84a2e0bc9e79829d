import { channelFacts } from "../model/channel-facts";
import { groupBy, type NonEmpty, unique } from "../model/collections";
import type { Graph, GraphNode } from "../model/graph";
import type { Edge } from "../model/task";
import { nodesBeside } from "../schedule/beside";
import { type DrawnEdge, edgesOf } from "./edges";
import { checkpointText } from "./field-card";
import { card, code, inlineList, prose } from "./markdown";
import { nodeLabel } from "./node-mentions";
import { fieldsTouchedBy, gapsOf, nodesOf, type Site } from "./sites";

export function nodeHover(site: Site, name: string): string | undefined {
  const node = nodesOf(site).find((candidate) => candidate.name === name);
  if (!node) return undefined;
  const { reads, writes } = fieldsTouchedBy(site, name);
  const gaps = gapsOf(site).filter((gap) => gap.node === name);
  const orNothing = (list: readonly string[]): string =>
    inlineList(list) || (gaps.length > 0 ? "nothing known" : "nothing");
  const targets = edgesOf(site.variants).filter(({ from }) => from === name);
  return card(`**${code(name)}** · ${kindText(node)} of ${code(site.graph.name)}`, [
    `**Reads** ${inlineList(reads.map(code)) || "no field by name"}.`,
    `**Writes** ${orNothing(writes.map(code))}.`,
    `**Goes to** ${orNothing(groupBy(targets, ({ to }) => to).map(targetText))}.`,
    besideText(site, name),
    node.defer && "**Deferred:** it waits until no other node is triggered.",
    gaps.length > 0 &&
      `⚠ Not followed: ${inlineList(unique(gaps.map(({ reason }) => prose(reason))), "; ")}.`,
  ]);
}

/** For `addEdge(["a", "b"], "c")`. */
export function barrierHover(graph: Graph, edge: Edge): string {
  const deferred = graph.nodes.some(({ name, defer }) => defer && name === edge.to.name);
  const barrier = deferred ? "NamedBarrierValueAfterFinish" : "NamedBarrierValue";
  const facts = channelFacts({ class: barrier }, graph.version);
  const target = code(edge.to.name);
  const members = inlineList(edge.from.map(({ name }) => code(name)));
  const moment = deferred
    ? "when no other node is triggered"
    : "in the step after the last of them";
  return card(`**List edge** · ${code(barrier)} channel`, [
    `This barrier waits for all of ${members}, in whichever steps they run.`,
    `${target} then runs once, ${moment}, and the barrier resets.`,
    `If one of them never runs, it does not start ${target}, and there is no error.`,
    facts && checkpointText(facts),
  ]);
}

const EDGE_WORDS: Record<DrawnEdge["kind"], string> = {
  static: "edge",
  route: "route",
  goto: "`goto`",
  send: "`Send`",
  join: "list edge",
  guessed: "perhaps",
};

function kindText({ kind }: GraphNode): string {
  return { function: "node", subgraph: "subgraph node", tools: "tool node" }[kind];
}

function targetText(edges: NonEmpty<DrawnEdge>): string {
  return `${code(nodeLabel(edges[0].to))} (${edges.map(({ kind }) => EDGE_WORDS[kind]).join(", ")})`;
}

function besideText(site: Site, name: string): string {
  const searches = site.variants.map((graph) => nodesBeside(graph, name));
  const beside = unique(searches.flatMap(({ nodes }) => nodes));
  const verb = searches.every(({ exact }) => exact) ? "Can" : "Might";
  const names = beside.map((other) => (other === name ? "copies of itself" : code(other)));
  if (names.length > 0) return `**${verb} run beside** ${inlineList(names)}.`;
  const unsure = gapsOf(site).some(({ hides }) => hides !== "writes" && hides !== "fields");
  return `**Runs alone** in its step${unsure ? ", as far as the graph could be followed" : ""}.`;
}
