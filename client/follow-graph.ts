import type { Location } from "vscode-languageclient";
import type { GraphSummary } from "../server/src/lsp/protocol";

export type GraphName = Pick<GraphSummary, "name" | "site">;

/**
 * Finds a graph again after its file was edited, which can move, rename or remove it. `before` and
 * `after` are the graphs built in that file, in order, and `before` includes `shown`.
 */
export function followGraph(
  shown: GraphName,
  before: readonly GraphName[],
  after: readonly GraphName[],
): GraphName | undefined {
  const isNamesake = (graph: GraphName): boolean => graph.name === shown.name;
  const namesakesBefore = before.filter(isNamesake);
  const namesakes = after.filter(isNamesake);
  if (namesakes.length === namesakesBefore.length) {
    return namesakes[namesakesBefore.findIndex((graph) => startsAt(graph, shown.site))];
  }
  const knownNames = new Set(before.map((graph) => graph.name));
  const renamed = after.filter((graph) => !knownNames.has(graph.name));
  const distance = (graph: GraphName): number =>
    Math.abs(graph.site.range.start.line - shown.site.range.start.line);
  return (namesakes.length > 0 ? namesakes : renamed).toSorted(
    (a, b) => distance(a) - distance(b),
  )[0];
}

export function graphAt<Graph extends GraphName>(
  graphs: readonly Graph[],
  site: Location,
): Graph | undefined {
  return graphs.find((graph) => startsAt(graph, site));
}

function startsAt({ site }: GraphName, { uri, range }: Location): boolean {
  const { line, character } = site.range.start;
  return site.uri === uri && line === range.start.line && character === range.start.character;
}
