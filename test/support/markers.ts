import type { TestWorkspace } from "./workspace";

/**
 * A comment that expects a finding on its line, or on the next if it stands alone:
 *
 *     notes: Annotation<string>, // error: concurrent-write on notes "START → web + wiki"
 *
 * `on FIELD`, the quoted part of the message and `in VERSION, VERSION` are optional, in that order.
 * A semicolon parts several expectations in one comment.
 */
export interface Marker {
  readonly file: string;
  readonly line: number;
  readonly severity: string;
  readonly rule: string;
  readonly field?: string;
  readonly message?: string;
  readonly versions?: readonly string[];
}

const COMMENT = /\/\/ ((?:error|warning|info): .*)$/;
const MARKER = /^(error|warning|info): ([a-z-]+)(?: on (\S+))?(?: "(.*)")?(?: in ([\d., ]+))?$/;

export function markersIn(files: Readonly<Record<string, string>>): Marker[] {
  return Object.entries(files).flatMap(([file, text]) =>
    text.split(/\r?\n/).flatMap((source, index) => {
      const line = index + (source.trimStart().startsWith("//") ? 2 : 1);
      const parts = COMMENT.exec(source)?.[1]?.split("; ") ?? [];
      return parts.map((part) => parseMarker(part.trim(), file, line));
    }),
  );
}

/** One line for each marker without a finding and each finding without a marker. */
export function unmatched(workspace: TestWorkspace, markers: readonly Marker[]): string[] {
  const open = [...markers];
  const surplus = workspace.findings.flatMap(({ rule, severity, message, fields, span }) => {
    const file = span.file.slice(workspace.root.length + 1);
    const line = workspace.text(file).slice(0, span.start).split("\n").length;
    const index = open.findIndex(
      (marker) =>
        marker.file === file &&
        marker.line === line &&
        marker.rule === rule &&
        marker.severity === severity &&
        (marker.field === undefined || fields.includes(marker.field)) &&
        message.includes(marker.message ?? ""),
    );
    if (index < 0) return [`unexpected ${file}:${line} ${severity}: ${rule}: ${message}`];
    open.splice(index, 1);
    return [];
  });
  const missing = open.map(
    ({ file, line, severity, rule, field = "", message = "" }) =>
      `missing ${file}:${line} ${severity}: ${rule}: ${field} ${message}`,
  );
  return [...missing, ...surplus];
}

function parseMarker(text: string, file: string, line: number): Marker {
  const match = MARKER.exec(text);
  if (!match) throw new Error(`${file}:${line}: cannot read the marker "${text}"`);
  const [, severity, rule, field, message, versions] = match;
  return {
    file,
    line,
    severity: severity!,
    rule: rule!,
    field,
    message,
    versions: versions?.split(", "),
  };
}
