import type { Finding } from "../../server/src/rules/finding";
import { observe } from "../generated/observe";
import { type Program, programAt } from "../generated/programs";
import { workspaceOf } from "../support/workspace";
import { MOST_ROUNDS, settle, type Settled } from "./settle";
import { typeErrors } from "./type-errors";

export interface Trial {
  readonly seed: number;
  readonly program: Program;
  readonly settled: Settled;
  readonly failures: readonly string[];
}

/** Fixes the first `count` programs with a conflict from a seed on, and judges the results. */
export async function fixGenerated(firstSeed: number, count: number): Promise<Trial[]> {
  const fixed: Omit<Trial, "failures">[] = [];
  for (let seed = firstSeed; fixed.length < count; seed++) {
    const program = programAt(seed);
    if (!workspaceOf(program.files).findings.some(isConflict)) continue;
    const settled = settle(program.files, isConflict);
    // The graphs of the findings would keep every syntax tree alive.
    const findings = settled.findings.filter(isConflict);
    fixed.push({ seed, program, settled: { ...settled, findings } });
  }
  const errors = typeErrors(
    fixed.flatMap(({ program, settled }) =>
      [program.files, settled.files].map((files) => ({ files, version: program.plan.version })),
    ),
  );
  const trials: Trial[] = [];
  for (const [index, trial] of fixed.entries()) {
    const { program, settled } = trial;
    const observed = await observe({ ...program, files: settled.files });
    const failures = [
      ...(settled.rounds > MOST_ROUNDS ? [`not settled in ${MOST_ROUNDS} rounds`] : []),
      ...settled.findings.map(({ message }) => `not fixed: ${message}`),
      ...addedErrors(errors[2 * index]!, errors[2 * index + 1]!).map(
        (error) => `type error: ${error}`,
      ),
      ...[...observed.conflicts].map((conflict) => `the library refuses a write to ${conflict}`),
      ...observed.errors.slice(0, 1).map((error) => `the library throws ${String(error)}`),
    ];
    trials.push({ ...trial, failures });
  }
  return trials;
}

function isConflict({ rule }: Finding): boolean {
  return rule === "concurrent-write";
}

/** Edits move errors and change the types in their text, so they are compared by file and code. */
function addedErrors(before: readonly string[], after: readonly string[]): string[] {
  const kindOf = (error: string) => /^(.*?)\(.*?(TS\d+)/.exec(error)!.slice(1).join();
  const known = before.map(kindOf);
  return after.filter((error) => {
    const index = known.indexOf(kindOf(error));
    if (index >= 0) known.splice(index, 1);
    return index < 0;
  });
}
