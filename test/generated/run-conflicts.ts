import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { compare, MISMATCH_KINDS, type MismatchKind } from "./compare";
import { type Program, programAt } from "./programs";
import { shrink } from "./shrink";

const USAGE = `Holds the analyser against the real library on generated programs.

npm run fuzz -- [options]
  --count N     how many programs (2000)
  --seed N      the seed of the first; the others count up from it (1)
  --runs N      runs of each program, with random decisions (24)
  --search N    further runs for a reported conflict that has not been thrown yet (3000)
  --shrink N    seconds to spend on shrinking each failing program (10)
  --out FOLDER  where failing programs are written (.scratch/fuzz)`;

const { values } = parseArgs({
  options: {
    count: { type: "string", default: "2000" },
    seed: { type: "string", default: "1" },
    runs: { type: "string", default: "24" },
    search: { type: "string", default: "3000" },
    shrink: { type: "string", default: "10" },
    out: { type: "string", default: ".scratch/fuzz" },
    help: { type: "boolean" },
  },
});

if (values.help) console.log(USAGE);
else void main();

async function main(): Promise<void> {
  const [first, count] = [wholeNumber("seed"), wholeNumber("count")];
  const effort = { runs: wholeNumber("runs"), searchRuns: wholeNumber("search") };
  const seconds = wholeNumber("shrink");
  const failures = new Map<MismatchKind, number>();
  const totals = { graphs: 0, clean: 0, confirmed: 0, runs: 0 };
  for (let seed = first; seed < first + count; seed++) {
    const program = programAt(seed);
    const { mismatches, confirmed, runs } = await compare(program, effort);
    totals.graphs += program.plan.graphs.length + (program.plan.agent ? 1 : 0);
    totals.clean += Number(confirmed === 0 && mismatches.length === 0);
    totals.confirmed += confirmed;
    totals.runs += runs;
    for (const { kind, detail } of mismatches) {
      failures.set(kind, (failures.get(kind) ?? 0) + 1);
      console.log(`seed ${seed}: ${kind}: ${detail}`);
    }
    if (mismatches[0])
      save(seed, seconds > 0 ? await shrink(seed, mismatches[0], seconds) : program);
  }
  console.log(
    `${count} programs from seed ${first}, with ${totals.graphs} graphs; ${totals.clean} programs ` +
      `have no conflict. ${totals.confirmed} conflicts reported and thrown, in ${totals.runs} runs.`,
  );
  console.log(MISMATCH_KINDS.map((kind) => `${kind}: ${failures.get(kind) ?? 0}`).join(", "));
  if (failures.size > 0) process.exitCode = 1;
}

function save(seed: number, { files }: Program): void {
  const folder = join(values.out, String(seed));
  rmSync(folder, { recursive: true, force: true });
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  console.log(`seed ${seed}: written to ${folder}`);
}

function wholeNumber(option: "count" | "seed" | "runs" | "search" | "shrink"): number {
  if (/^\d+$/.test(values[option])) return Number(values[option]);
  console.error(`--${option} takes a whole number, not "${values[option]}".\n\n${USAGE}`);
  return process.exit(2);
}
