import { describe, expect, it } from "vitest";
import { compare } from "./compare";
import { observe } from "./observe";
import { type Program, programAt } from "./programs";

const SEEDS = Array.from({ length: 60 }, (_, index) => index + 1);

describe("generated programs", () => {
  it.each(SEEDS)("seed %i gets just the conflicts that the library throws", async (seed) => {
    const { mismatches } = await compare(programAt(seed), { runs: 12 });
    expect(mismatches).toEqual([]);
  });

  it("are the same for the same seed", () => {
    expect(programAt(7).files).toEqual(programAt(7).files);
    expect(programAt(7).files).not.toEqual(programAt(8).files);
  });

  it.each([
    ["a subgraph", ({ plan }) => plan.graphs.length > 1],
    ["a prebuilt agent", ({ plan }) => plan.agent !== undefined],
    ["a `ToolNode`", ({ files }) => /ToolNode\(/.test(Object.values(files).join())],
    ["a returned spread of the state", ({ plan }) => JSON.stringify(plan).includes('"spread":')],
    ["a `Send`", ({ files }) => /Send\(/.test(Object.values(files).join())],
  ] satisfies [string, (program: Program) => boolean][])(
    "have %s in one of twenty at least",
    (_, has) => {
      expect(SEEDS.map(programAt).filter(has).length).toBeGreaterThanOrEqual(SEEDS.length / 20);
    },
  );

  it("come in every state style, with and without conflicts", async () => {
    const kinds = new Set<string>();
    for (const program of SEEDS.map(programAt)) {
      const { conflicts } = await observe(program, { runs: 3 });
      kinds.add(program.plan.graphs[0]!.style).add(conflicts.size > 0 ? "conflicting" : "safe");
    }
    expect(kinds).toEqual(
      new Set(["annotation", "channels", "zod3", "zod4", "state-schema", "conflicting", "safe"]),
    );
  });
});
