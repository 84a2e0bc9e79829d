import { groupBy, unique } from "../model/collections";
import type { Span } from "../model/span";
import type { Analysis } from "./analysis";
import { innermost } from "./innermost";
import { fieldHovers, hiddenWritesHover } from "./field-hover";
import { stacked } from "./markdown";
import { barrierHover, nodeHover } from "./node-hover";
import { groupBySite } from "./sites";
import { type Subject, subjectAt } from "./subject";

export interface Hover {
  readonly span: Span;
  readonly markdown: string;
}

/** A computed key or a name in a loop can stand for many; more than this is no longer a hover. */
const MOST_CARDS = 3;

export function hoverAt(analysis: Analysis, file: string, offset: number): Hover | undefined {
  const subject = subjectAt(analysis, file, offset);
  const joins = analysis.graphs.flatMap((graph) =>
    graph.edges.filter(({ join }) => join).map((edge) => ({ graph, edge, span: edge.call })),
  );
  const barriers = innermost(joins, file, offset);
  const span = subject?.span ?? barriers[0]?.span;
  const cards = [
    ...fewOf(subject ? cardsOf(subject, analysis) : []),
    ...fewOf(barriers.map(({ graph, edge }) => barrierHover(graph, edge))),
  ];
  return span && cards.length > 0 ? { span, markdown: stacked(cards) } : undefined;
}

function cardsOf(subject: Subject, analysis: Analysis): string[] {
  switch (subject.kind) {
    case "field":
      return fieldHovers(subject.uses, analysis.findings);
    case "hidden-writes":
      return [hiddenWritesHover(subject.uses)];
    case "node":
      return groupBy(subject.mentions, ({ name }) => name).flatMap((same) =>
        groupBySite(unique(same.map(({ graph }) => graph))).flatMap(
          (site) => nodeHover(site, same[0].name) ?? [],
        ),
      );
  }
}

function fewOf(cards: readonly string[]): string[] {
  const different = unique(cards);
  const hidden = different.length - MOST_CARDS;
  return hidden > 0 ? [...different.slice(0, MOST_CARDS), `… and ${hidden} more.`] : different;
}
