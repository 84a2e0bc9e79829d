import { counted } from "../../ide/counted";
import { nodeLabel } from "../../ide/node-mentions";
import { groupBy } from "../../model/collections";
import { formatRun } from "../../schedule/format-run";
import type { PlayedRun } from "../../schedule/play";
import { coverageText, type Summary } from "../analyse";
import { printable } from "../terminal";
import type { EdgeOutline, FieldOutline, GapOutline, NodeOutline, Outline } from "./outline";

type Row = readonly string[];

const WIDEST_COLUMN = 80;

const ENDINGS: Record<PlayedRun["ending"], string> = {
  end: "END",
  repeat: "(repeats)",
  throw: "(throws)",
  limit: "(and so on)",
};

export function graphText(outlines: readonly Outline[], summary: Summary): string {
  return [...outlines.map(blockOf), coverageText(summary)].join("\n\n");
}

function blockOf(outline: Outline): string {
  const { name, prebuilt, file, line, fields, nodes, edges, gaps } = outline;
  const played = outline.play();
  const steps = `Steps of the longest run${outline.complete ? "" : ", as far as known"}`;
  const size = [
    prebuilt ?? [],
    counted(nodes.length, "node"),
    counted(fields.length, "field"),
  ].flat();
  return [
    printable(`${name}  ${file}:${line}  (${size.join(", ")})`),
    ...section("Fields", fields.map(fieldRow)),
    ...section("Nodes", nodes.map(nodeRow)),
    ...section(
      "Edges",
      groupBy(edges, ({ from }) => from).map((same) => [
        nodeLabel(same[0].from),
        `→ ${same.map(targetOf).join(", ")}`,
      ]),
    ),
    ...section(steps, played ? [[`${formatRun(played.run)} → ${ENDINGS[played.ending]}`]] : []),
    ...section("Not followed", gaps.map(gapRow)),
  ].join("\n");
}

function fieldRow({ name, channel, behaviour, writers }: FieldOutline): Row {
  return [name, channel, behaviour, writers.length > 0 ? `written by ${writers.join(", ")}` : ""];
}

function nodeRow({ name, kind, defer, reads, writes, complete }: NodeOutline): Row {
  const notes = [
    kind !== "function" && `${kind} node`,
    defer && "deferred",
    reads.length > 0 && `reads ${reads.join(", ")}`,
    writes.length > 0 && `writes ${writes.join(", ")}`,
    !complete && "known only in part",
  ];
  return [name, notes.filter(Boolean).join("; ")];
}

function targetOf({ to, kind, label }: EdgeOutline): string {
  return kind === "edge" ? nodeLabel(to) : `${nodeLabel(to)} (${kind}${label ? ` ${label}` : ""})`;
}

function gapRow({ file, line, column, node, hides, reason }: GapOutline): Row {
  const owner = node === undefined ? "" : ` of ${nodeLabel(node)}`;
  return [`${file}:${line}:${column}`, `${hides}${owner}: ${reason}`];
}

/** A heading above rows in aligned columns, or nothing without rows. */
function section(heading: string, rows: readonly Row[]): string[] {
  const widths = rows[0]?.map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  if (!widths) return [];
  const lines = rows.map((row) =>
    row.map((cell, column) => cell.padEnd(Math.min(widths[column] ?? 0, WIDEST_COLUMN))).join("  "),
  );
  return [`  ${heading}`, ...lines.map((line) => `    ${printable(line).trimEnd()}`)];
}
