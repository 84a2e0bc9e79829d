import { type Graph, isComplete } from "../model/graph";
import { spanKey } from "../model/span";

/** A graph as users see it: all the ways in which one construction is built. */
export interface Site {
  readonly variants: readonly [Graph, ...Graph[]];
  readonly complete: boolean;
}

/** In the order of files and positions. */
export function sitesOf(graphs: readonly Graph[]): Site[] {
  const groups = new Map<string, [Graph, ...Graph[]]>();
  for (const graph of graphs) {
    const group = groups.get(spanKey(graph.site));
    if (group) group.push(graph);
    else groups.set(spanKey(graph.site), [graph]);
  }
  return [...groups.values()]
    .sort(([{ site: left }], [{ site: right }]) =>
      left.file === right.file ? left.start - right.start : left.file < right.file ? -1 : 1,
    )
    .map((variants) => ({ variants, complete: variants.every(isComplete) }));
}
