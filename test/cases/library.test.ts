import { describe, expect, it } from "vitest";
import { runOnLibrary } from "../support/library";
import { CASES, plainResult } from "./cases";

/** The wrong results of the cases whose `observed` is "No error: …". */
const SILENT_RESULTS: Record<string, Record<string, unknown>> = {
  "parcel-tracking": { scans: ["P7 collected", "P7 collected", "P7 cleared", "P7 delivered"] },
  "ticket-routing": { urgency: undefined, queue: "technical backlog" },
  "claim-intake": { decision: undefined },
  "wire-approval": { rate: undefined, receipt: "sent 400" },
  "firmware-rollout": { haltReason: undefined, report: "halted: no reason given" },
  "auction-bids": { bids: [105, 105] },
};

describe.each(CASES)("$name on the library", ({ name, source, observed, ...fixed }) => {
  it("goes wrong as reported", async () => {
    const { error, result } = await runOnLibrary(source);
    if (observed.startsWith("No error")) {
      expect(error).toBeUndefined();
      expect(result).toEqual({ ...result, ...SILENT_RESULTS[name] });
      expect(plainResult(result)).not.toEqual(fixed.fixedResult);
    } else {
      expect(String(error)).toContain(observed.replace("At import: ", ""));
    }
  });

  it("gives the intended result once fixed", async () => {
    const { error, result } = await runOnLibrary(fixed.fixedSource);
    expect(error).toBeUndefined();
    expect(plainResult(result)).toEqual(fixed.fixedResult);
  });
});

describe("going on past a refusal", () => {
  it.each(CASES.filter(({ rule }) => rule === "concurrent-write"))(
    "notes $field in $name and finishes the run",
    async ({ source, field }) => {
      const { error, refusals } = await runOnLibrary(source, { pastRefusals: true });
      expect(error).toBeUndefined();
      expect(refusals.map((refusal) => refusal.field)).toContain(field);
    },
  );
});
