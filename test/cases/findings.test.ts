import { describe, expect, it } from "vitest";
import { workspaceOf } from "../support/workspace";
import { CASES } from "./cases";

describe.each(CASES)("$name", ({ source, fixedSource, rule, field }) => {
  it(`gets ${rule}`, () => {
    const findings = workspaceOf(source).findings.filter((finding) => finding.rule === rule);
    expect(findings).not.toEqual([]);
    if (field) expect(findings.flatMap(({ fields }) => fields)).toContain(field);
  });

  it("gets no error or warning once fixed", () => {
    const { findings } = workspaceOf(fixedSource);
    expect(findings.filter(({ severity }) => severity !== "info").map((it) => it.message)).toEqual(
      [],
    );
  });

  it("is followed in full", () => {
    const workspace = workspaceOf({ "bug.ts": source, "fixed.ts": fixedSource });
    const { sites } = workspace.check([workspace.root]);
    expect(sites.length).toBeGreaterThanOrEqual(2);
    expect(sites.filter(({ complete }) => !complete)).toEqual([]);
  });
});
