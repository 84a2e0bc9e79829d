import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { fixGenerated, type Trial } from "./generated";

/** How many programs go into one run of the compiler. */
const BATCH = 50;

const USAGE = `Takes the first fixes on generated programs with conflicts, and checks what they leave.

npm run fuzz:fixes -- [options]
  --count N     how many programs with conflicts (500)
  --seed N      the first seed to try; the others count up from it (1)
  --out FOLDER  where failing programs are written, before and after (.scratch/fuzz-fixes)`;

const { values } = parseArgs({
  options: {
    count: { type: "string", default: "500" },
    seed: { type: "string", default: "1" },
    out: { type: "string", default: ".scratch/fuzz-fixes" },
    help: { type: "boolean" },
  },
});

if (values.help) console.log(USAGE);
else if (/^\d+ \d+$/.test(`${values.count} ${values.seed}`)) void main();
else {
  console.error(`--count and --seed take whole numbers.\n\n${USAGE}`);
  process.exitCode = 2;
}

async function main(): Promise<void> {
  const count = Number(values.count);
  const trials: Trial[] = [];
  const failed: Trial[] = [];
  while (trials.length < count) {
    const seed = (trials.at(-1)?.seed ?? Number(values.seed) - 1) + 1;
    const batch = await fixGenerated(seed, Math.min(BATCH, count - trials.length));
    for (const trial of batch.filter(({ failures }) => failures.length > 0)) {
      report(trial);
      failed.push(trial);
    }
    trials.push(...batch);
    console.error(`${trials.length} of ${count}`);
  }
  const fixes = trials.flatMap(({ settled }) => settled.taken);
  console.log(
    `${trials.length} programs with conflicts, from seeds ${values.seed} to ${trials.at(-1)?.seed}.`,
  );
  console.log(
    `State styles: ${tally(trials.map(({ program }) => program.plan.graphs.at(-1)!.style))}`,
  );
  console.log(`Library versions: ${tally(trials.map(({ program }) => program.plan.version))}`);
  console.log(`Rounds: ${tally(trials.map(({ settled }) => settled.rounds))}`);
  console.log(
    `${fixes.length} fixes, ${fixes.filter(({ preferred }) => preferred).length} of them preferred.`,
  );
  console.log(`By title: ${tally(fixes.map(({ title }) => title.split(" `")[0]!))}`);
  console.log(`${failed.length} programs failed.`);
  if (failed.length > 0) process.exitCode = 1;
}

function report({ seed, program, settled, failures }: Trial): void {
  for (const failure of failures)
    console.log(`seed ${seed}: ${failure.split("\n")[0]!.slice(0, 240)}`);
  const notes = {
    "notes.txt": [...settled.taken.map(({ title }) => title), ...failures].join("\n"),
  };
  for (const [side, files] of Object.entries({
    before: program.files,
    after: { ...settled.files, ...notes },
  })) {
    for (const [name, text] of Object.entries(files)) {
      const path = join(values.out, String(seed), side, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
  }
}

function tally(items: readonly (string | number)[]): string {
  const counts = new Map<string | number, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts]
    .toSorted((a, b) => b[1] - a[1])
    .map(([item, count]) => `${item} ×${count}`)
    .join(", ");
}
