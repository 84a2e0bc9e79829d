import { unique } from "../model/collections";
import { isComplete } from "../model/graph";
import type { Span } from "../model/span";
import type { Finding } from "../rules/finding";
import type { Analysis } from "./analysis";
import { counted } from "./counted";
import { fieldsOf, findingsOf, groupBySite, nodesOf, type Site } from "./sites";

export interface CodeLens {
  readonly site: Span;
  readonly title: string;
}

export function codeLensesIn(analysis: Analysis, file: string): CodeLens[] {
  return groupBySite(analysis.graphs.filter(({ site }) => site.file === file)).map((site) => ({
    site: site.graph.site,
    title: summaryOf(site, analysis.findings),
  }));
}

/** "7 nodes · 5 fields · 1 conflict". A graph with gaps is never said to have no conflicts. */
export function summaryOf(site: Site, findings: readonly Finding[]): string {
  const conflicts = unique(
    findingsOf(site, findings).flatMap(({ rule, fields }) =>
      rule === "concurrent-write" ? fields : [],
    ),
  );
  const complete = site.variants.every(isComplete);
  return [
    counted(nodesOf(site).length, "node"),
    counted(fieldsOf(site).length, "field"),
    ...(complete || conflicts.length > 0 ? [counted(conflicts.length, "conflict")] : []),
    ...(complete ? [] : ["partly understood"]),
  ].join(" · ");
}
