import { describe, expect, it } from "vitest";
import { compare } from "./compare";
import { observe } from "./observe";
import { programAt } from "./programs";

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
