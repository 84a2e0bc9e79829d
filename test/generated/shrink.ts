import fc from "fast-check";
import { analyse, type Mismatch } from "./compare";
import { observe } from "./observe";
import { type Program, programAt, programs } from "./programs";

/** The smallest form of the seed's program, found in the time given, that goes wrong alike. */
export async function shrink(seed: number, mismatch: Mismatch, seconds: number): Promise<Program> {
  const verdicts = new Map<string, boolean>();
  const deadline = Date.now() + seconds * 1000;
  let smallest = programAt(seed);
  const property = fc.asyncProperty(programs, async (program) => {
    const text = JSON.stringify(program.files);
    if (!verdicts.has(text)) {
      verdicts.set(text, Date.now() < deadline && (await goesWrong(program, mismatch)));
    }
    if (verdicts.get(text)) smallest = program;
    return !verdicts.get(text);
  });
  await fc.check(property, { seed, numRuns: 1 });
  return smallest;
}

/** The analyser is far quicker than the library, so it is asked first. */
async function goesWrong(program: Program, { kind, detail }: Mismatch): Promise<boolean> {
  const { reported, problems } = analyse(program);
  if (kind === "incomplete" || kind === "crash") return problems.some((it) => it.kind === kind);
  if (kind !== "broken" && reported.includes(detail) === (kind === "miss")) return false;
  const wanted = kind === "broken" ? [] : [detail];
  const seen = await observe(program, {
    runs: wanted.length > 0 ? 0 : 24,
    wanted,
    searchRuns: 150,
  });
  if (kind === "broken") return seen.errors.length > 0;
  if (kind === "miss") return seen.conflicts.has(detail);
  return !seen.conflicts.has(detail) && !seen.conflictsAlone.has(detail);
}
