import { uniqueBy } from "../model/collections";
import { type Span, spanKey } from "../model/span";
import type { Graph } from "../model/graph";
import { gapsOf, groupBySite } from "./sites";

interface GraphStatus {
  readonly name: string;
  readonly site: Span;
  /** What could not be followed. Empty when the graph is fully understood. */
  readonly gaps: readonly { readonly reason: string; readonly span: Span }[];
}

/** One entry for each graph as users see it. */
export function statusOf(graphs: readonly Graph[]): GraphStatus[] {
  return groupBySite(graphs).map((site) => ({
    name: site.graph.name,
    site: site.graph.site,
    gaps: uniqueBy(gapsOf(site), ({ reason, span }) => `${spanKey(span)} ${reason}`).map(
      ({ reason, span }) => ({ reason, span }),
    ),
  }));
}
