import { describe } from "vitest";
import { respell, RESPELLINGS } from "./respell";
import { SAMPLES } from "./samples";
import { testScenarios } from "./scenarios";

describe("as written", () => testScenarios(SAMPLES));

for (const way of Object.keys(RESPELLINGS) as (keyof typeof RESPELLINGS)[]) {
  describe(`with ${way}`, async () => {
    const samples = SAMPLES.filter(({ needsTypes }) => !needsTypes || way !== "CommonJS");
    testScenarios(await Promise.all(samples.map((sample) => respell(sample, way))));
  });
}
