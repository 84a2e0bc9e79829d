import { expect, test } from "vitest";
import { CASES } from "../cases/cases";
import { checkMutant } from "./check-mutant";
import { mutantAt } from "./mutants";

test("every prefix of a file, as while it is typed", () => {
  const { source } = CASES.find(({ name }) => name === "chapter-digest")!;
  const files = { "graph.ts": "" };
  for (let end = 0; end <= source.length; end++) {
    const cursor = end % 20 === 0 ? end : undefined;
    const mutant = { files, name: "graph.ts", text: source.slice(0, end), cursor };
    expect(() => checkMutant(mutant), `${end} characters`).not.toThrow();
  }
});

test("seeded deletions and swaps of tokens", () => {
  for (let seed = 0; seed < 1500; seed += 5) {
    expect(() => checkMutant(mutantAt(seed)), `seed ${seed}`).not.toThrow();
  }
});
