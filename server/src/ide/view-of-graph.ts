import { channelLabel } from "../model/channel-facts";
import { groupBy, unique } from "../model/collections";
import { END, type GraphNode, START } from "../model/graph";
import type { Span } from "../model/span";
import type { Finding } from "../rules/finding";
import { summarizeRun } from "../schedule/format-run";
import type { Analysis } from "./analysis";
import { summaryOf } from "./code-lenses";
import { type DrawnEdge, edgesOf } from "./edges";
import type { FindingView, GraphView, NodeView, RunRequest } from "./graph-view";
import { nodeLabel } from "./node-mentions";
import {
  fieldsOf,
  fieldsTouchedBy,
  findingsOf,
  gapsOf,
  groupBySite,
  nodesOf,
  type Site,
} from "./sites";
import { timelineOf } from "./timeline";

/** The panel's data for the graph whose construction starts where `at` does. */
export function viewOfGraph<Place>(
  analysis: Analysis,
  at: Span,
  request: RunRequest,
  locate: (span: Span) => Place,
): GraphView<Place> | undefined {
  const [site] = groupBySite(
    analysis.graphs.filter(({ site }) => site.file === at.file && site.start === at.start),
  );
  if (!site) return undefined;
  const edges = edgesOf(site.variants);
  const findings = identified(findingsOf(site, analysis.findings));
  const chosen = findings.find(({ id, finding }) => id === request.finding && finding.run);
  return {
    name: site.graph.name,
    place: locate(site.graph.site),
    summary: summaryOf(site, analysis.findings),
    checkpointed: site.variants.some(({ checkpointed }) => checkpointed),
    nodes: nodeViews(site, edges, locate),
    edges: edges.map(({ span, ...edge }) => ({ ...edge, place: locate(span) })),
    fields: fieldsOf(site).map(({ name, channel, declaration }) => ({
      name,
      channel: channel.class,
      hint: channelLabel(channel),
      place: declaration && locate(declaration.key),
    })),
    gaps: gapsOf(site).map(({ hides, reason, node, span }) => ({
      hides,
      reason,
      node,
      place: locate(span),
    })),
    findings: findings.map(({ id, finding }) => findingView(id, finding, locate)),
    timeline: {
      finding: chosen?.id,
      ...timelineOf(site, chosen?.finding, request.picks ?? [], locate),
    },
  };
}

function nodeViews<Place>(
  site: Site,
  edges: readonly DrawnEdge[],
  locate: (span: Span) => Place,
): NodeView<Place>[] {
  const unclear = new Set(gapsOf(site).map(({ node }) => node));
  const bare = (id: string, kind: NodeView<Place>["kind"]): NodeView<Place> => ({
    id,
    label: nodeLabel(id),
    kind,
    deferred: false,
    complete: !unclear.has(id),
    reads: [],
    writes: [],
  });
  const declared = ({ name, kind, body, span, defer, subgraph }: GraphNode): NodeView<Place> => ({
    ...bare(name, kind),
    ...fieldsTouchedBy(site, name),
    place: locate(body ?? span),
    deferred: defer,
    subgraph: subgraph && { name: subgraph.name, place: locate(subgraph.site) },
  });
  const nodes = nodesOf(site).filter(({ name }) => name !== START && name !== END);
  const known = new Set([START, END, ...nodes.map(({ name }) => name)]);
  const ends = unique(edges.flatMap(({ from, to }) => [from, to]));
  return [
    bare(START, "start"),
    ...nodes.map(declared),
    ...ends.filter((name) => !known.has(name)).map((name) => bare(name, "missing")),
    ...(ends.includes(END) ? [bare(END, "end")] : []),
  ];
}

function identified(findings: readonly Finding[]): { id: string; finding: Finding }[] {
  const kindOf = ({ rule, fields, nodes }: Finding): string =>
    JSON.stringify([rule, fields, nodes]);
  return groupBy(findings, kindOf).flatMap((alike) =>
    alike.map((finding, index) => ({ id: `${kindOf(finding)}${index}`, finding })),
  );
}

function findingView<Place>(
  id: string,
  finding: Finding,
  locate: (span: Span) => Place,
): FindingView<Place> {
  const { rule, severity, message, fields, nodes, run, span } = finding;
  return {
    id,
    rule,
    severity,
    message,
    fields,
    nodes,
    trace: run && summarizeRun(run),
    place: locate(span),
  };
}
