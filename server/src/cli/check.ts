import { repairsFor } from "../fixes/fixes-for";
import { SEVERITIES } from "../rules/registry";
import { analyse, summaryOf } from "./analyse";
import type { CheckCommand } from "./arguments";
import { extras } from "./extras";
import type { CheckFormat } from "./formats/checked";
import { byPosition } from "./places";
import type { Result } from "./result";

const FORMATS: Record<CheckCommand["format"], () => Promise<CheckFormat>> = {
  pretty: async () => (await import("./formats/pretty")).pretty,
  json: async () => (await import("./formats/json")).json,
  github: async () => (await import("./formats/github")).github,
  sarif: async () => (await import("./formats/sarif")).sarif,
};

export async function check({ paths, format, failOn }: CheckCommand): Promise<Result> {
  const { workspace, report, places } = analyse(paths);
  const findings = report.findings.toSorted(byPosition);
  const render = await FORMATS[format]();
  const output = render({
    findings,
    places,
    summary: summaryOf(report),
    repairsFor: (finding, most) =>
      extras(
        `the fixes at ${places.label(finding.span)}`,
        () => repairsFor(finding, workspace.fixContext),
        most,
      ),
  });
  const failing = failOn === "never" ? [] : SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1);
  return { output, failed: findings.some(({ severity }) => failing.includes(severity)) };
}
