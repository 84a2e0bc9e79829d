import type { Fix } from "../../fixes/fix";
import { counted } from "../../ide/counted";
import type { Finding } from "../../rules/finding";
import { SEVERITIES } from "../../rules/registry";
import { coverageText, type Summary } from "../analyse";
import type { Places } from "../places";

/** What each format of `check` is made from. */
export interface Checked {
  /** In the order of files and positions. */
  readonly findings: readonly Finding[];
  readonly summary: Summary;
  readonly places: Places;
  /** The fixes that change the code, best first. Only as many as are asked for are worked out. */
  readonly repairsFor: (finding: Finding, most?: number) => readonly Fix[];
}

export type CheckFormat = (checked: Checked) => string;

/** `1 error, 2 warnings. 3 graphs found in 120 files, 0 only in part.` */
export function lastLine({ findings, summary }: Checked): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    if (length === 0) return [];
    return severity === "info" ? `${length} info` : counted(length, severity);
  });
  return `${counts.join(", ") || "No findings"}. ${coverageText(summary)}`;
}
