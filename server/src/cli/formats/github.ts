import type { Finding } from "../../rules/finding";
import { printable } from "../terminal";
import { type Checked, lastLine } from "./checked";

const COMMANDS = { error: "error", warning: "warning", info: "notice" } as const;

/** Workflow commands, which GitHub Actions shows as annotations on the changed lines. */
export function github(checked: Checked): string {
  const annotations = checked.findings.map((finding) => annotationOf(finding, checked));
  return [...annotations, lastLine(checked)].join("\n");
}

function annotationOf(finding: Finding, { places, repairsFor }: Checked): string {
  const { file, line, column, endLine, endColumn } = places.of(finding.span);
  const properties = [
    `file=${escapeProperty(file)}`,
    `line=${line}`,
    `endLine=${endLine}`,
    // GitHub takes columns only for an annotation on one line.
    ...(line === endLine ? [`col=${column}`, `endColumn=${endColumn}`] : []),
    `title=${escapeProperty(`superstep(${finding.rule})`)}`,
  ];
  const [fix] = repairsFor(finding, 1);
  const lines = [
    finding.message,
    ...finding.related.map(({ span, message }) => `${places.label(span)} ${message}`),
    ...(fix ? [`Fix: ${fix.title}`] : []),
  ];
  return `::${COMMANDS[finding.severity]} ${properties.join(",")}::${escapeData(lines.join("\n"))}`;
}

function escapeData(text: string): string {
  return printable(text.replace(/[%\r\n]/g, encodeURIComponent));
}

function escapeProperty(text: string): string {
  return escapeData(text).replace(/[:,]/g, encodeURIComponent);
}
