import { codeFrameColumns } from "@babel/code-frame";
import colors from "picocolors";
import type { Span } from "../../model/span";
import type { Finding } from "../../rules/finding";
import type { Places } from "../places";
import { printable, usesColor } from "../terminal";
import { type Checked, lastLine } from "./checked";

const SEVERITY_COLORS = { error: "red", warning: "yellow", info: "cyan" } as const;
const FRAME_WIDTH = 120;
const MOST_RELATED = 10;

export function pretty(checked: Checked): string {
  const blocks = checked.findings.map((finding) => blockOf(finding, checked));
  return [...blocks, lastLine(checked)].join("\n\n");
}

function blockOf(finding: Finding, { places, repairsFor }: Checked): string {
  const { rule, severity, message, span, related } = finding;
  const paint = colors.createColors(usesColor());
  const link = (place: Span): string => printable(places.label(place));
  const hidden = related.length - MOST_RELATED;
  const [fix] = repairsFor(finding, 1);
  return [
    `${paint.bold(link(span))} ${paint[SEVERITY_COLORS[severity]](severity)} ${paint.dim(rule)}`,
    `  ${printable(message)}`,
    frameOf(span, places),
    ...related
      .slice(0, MOST_RELATED)
      .map((other) => `  ${paint.dim(link(other.span))} ${printable(other.message)}`),
    hidden > 0 && `  and ${hidden} more`,
    fix && `  ${paint.green("fix:")} ${printable(fix.title)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** Marks the span's first line. Long lines are cut to a window around it. */
function frameOf(span: Span, places: Places): string | undefined {
  if (span.start === span.end) return undefined;
  const { line, column, endLine, endColumn } = places.of(span);
  const startLine = Math.max(1, line - 1);
  const cut = column > FRAME_WIDTH - 20 ? column - FRAME_WIDTH / 3 : 0;
  const lines = places.lines(span.file, startLine, line + 1).map((text) => windowOf(text, cut));
  const lineEnd = (lines[line - startLine]?.length ?? 0) + 1;
  const end = endLine === line ? Math.min(endColumn - cut, lineEnd) : lineEnd;
  const options = { startLine, forceColor: usesColor() };
  const marked = { start: { line, column: column - cut }, end: { line, column: end } };
  return codeFrameColumns(lines.join("\n"), marked, options).replace(/^/gm, "  ");
}

function windowOf(line: string, cut: number): string {
  const shown = printable(line.slice(cut, cut + FRAME_WIDTH));
  const opened = cut > 0 ? shown.replace(/^./, "…") : shown;
  return line.length > cut + FRAME_WIDTH ? `${opened}…` : opened;
}
