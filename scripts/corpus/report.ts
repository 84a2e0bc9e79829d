import { groupBy } from "../../server/src/model/collections";
import type { Survey, SurveyedGraph } from "./survey";

export interface ReportOptions {
  /** A saved run to compare with. */
  readonly earlier?: readonly Survey[];
  readonly listsFindings?: boolean;
}

export function report(surveys: readonly Survey[], options: ReportOptions = {}): string {
  const sections = [
    section("Graphs (own: each `new StateGraph` outside tests)", coverage(surveys)),
    section("Why own graphs are incomplete", reasons(surveys, true)),
    section("Why the others are incomplete", reasons(surveys, false)),
    section("Findings by rule", ruleCounts(surveys)),
  ];
  if (options.listsFindings) sections.push(section("Findings", surveys.flatMap(findingLines)));
  if (options.earlier)
    sections.push(section("Changed findings", changes(surveys, options.earlier)));
  const failures = surveys.flatMap(({ project, failure }) =>
    failure ? `${project}: ${failure}` : [],
  );
  if (failures.length > 0) sections.push(section("Failures", failures));
  return sections.join("\n\n");
}

function coverage(surveys: readonly Survey[]): string[] {
  const row = (name: string, part: readonly Survey[]): string[] => {
    const all = part.flatMap(({ graphs }) => graphs);
    const milliseconds = part.reduce((sum, survey) => sum + survey.milliseconds, 0);
    return [name, ...counts(all.filter(({ own }) => own)), ...counts(all), milliseconds.toFixed(0)];
  };
  return table([
    ["Project", "Own", "Complete", "All", "Complete", "ms"],
    ...surveys.map((survey) => row(survey.project, [survey])),
    row("Total", surveys),
  ]);
}

function counts(graphs: readonly SurveyedGraph[]): string[] {
  return [graphs, graphs.filter(({ gaps }) => gaps.length === 0)].map(({ length }) => `${length}`);
}

/** Reasons that differ only in the names they quote count as one, once for each graph. */
function reasons(surveys: readonly Survey[], own: boolean): string[] {
  const gaps = surveys.flatMap(({ project, graphs }) =>
    graphs
      .filter((graph) => graph.own === own)
      .flatMap((graph) => graph.gaps.map((gap) => ({ ...gap, project, graph }))),
  );
  return groupBy(gaps, ({ reason }) => kindOf(reason))
    .map((alike) => ({ alike, graphs: new Set(alike.map(({ graph }) => graph)).size }))
    .toSorted((left, right) => right.graphs - left.graphs)
    .flatMap(({ alike, graphs }) => [
      `${graphs} × ${kindOf(alike[0].reason)}`,
      ...new Set(alike.map(({ project, place, reason }) => `    ${project}/${place} ${reason}`)),
    ]);
}

function kindOf(reason: string): string {
  return reason.replace(/`[^`]*`/g, "…");
}

function ruleCounts(surveys: readonly Survey[]): string[] {
  const findings = surveys.flatMap((survey) => survey.findings);
  const groups = groupBy(findings, ({ rule, severity }) => `${rule} ${severity}`);
  const rows = groups.map((alike) => [
    `${alike[0].rule} (${alike[0].severity})`,
    `${alike.length}`,
  ]);
  return table(rows.toSorted(([left = ""], [right = ""]) => left.localeCompare(right)));
}

/** A project that only one of the runs has is left out, so that `--only` shows no removals. */
function changes(surveys: readonly Survey[], earlier: readonly Survey[]): string[] {
  return surveys.flatMap((survey) => {
    const saved = earlier.find(({ project }) => project === survey.project);
    if (!saved) return [];
    const [before, after] = [findingLines(saved), findingLines(survey)];
    return [
      ...before.filter((line) => !after.includes(line)).map((line) => `- ${line}`),
      ...after.filter((line) => !before.includes(line)).map((line) => `+ ${line}`),
    ];
  });
}

function findingLines({ project, findings }: Survey): string[] {
  return findings.map(
    ({ place, severity, rule, message }) => `${project}/${place} ${severity} ${rule}: ${message}`,
  );
}

/** The first column is set left and the others right. */
function table(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number): number =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widthOf(column)) : cell.padStart(widthOf(column));
  return rows.map((row) => row.map(pad).join("  "));
}

function section(title: string, lines: readonly string[]): string {
  return [title, ...(lines.length > 0 ? lines : ["none"]).map((line) => `  ${line}`)].join("\n");
}
