import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { createContext, Script } from "node:vm";
import { build } from "esbuild";
import { FOR_SERVER } from "../../scripts/bundle-options";
import { writeTree } from "../support/write-tree";
import type * as Checker from "./check-mutant";
import { type Mutant, mutantAt } from "./mutants";

const USAGE = `Checks damaged source files, and fails on any crash or hang.

npm run fuzz:input -- [options]
  --count N     how many files (100000)
  --seed N      the seed of the first; the others count up from it (0)
  --out FOLDER  where the programs that fail are written (.scratch/mutants)`;

const HANG_MS = 10_000;

const { values } = parseArgs({
  options: {
    count: { type: "string", default: "100000" },
    seed: { type: "string", default: "0" },
    out: { type: "string", default: ".scratch/mutants" },
    help: { type: "boolean" },
  },
});

const [first, count] = [Number(values.seed), Number(values.count)];
if (values.help || !Number.isInteger(first + count)) console.log(USAGE);
else void main();

async function main(): Promise<void> {
  const { checkMutant } = await loadChecker();
  // Only a script can be stopped in the middle of a loop.
  const call = new Script("work()");
  const context = createContext();
  const kinds = new Set<string>();
  let failures = 0;
  let slowest = { seed: first, time: 0 };
  for (let seed = first; seed < first + count; seed++) {
    const mutant = mutantAt(seed);
    const start = performance.now();
    try {
      context["work"] = () => checkMutant(mutant);
      call.runInContext(context, { timeout: HANG_MS, displayErrors: false });
    } catch (error) {
      failures++;
      const kind = String((error as Error).stack)
        .split("\n")
        .slice(0, 4)
        .join("\n");
      console.log(
        `seed ${seed}, saved in ${save(seed, mutant)}: ${kinds.has(kind) ? "as before" : kind}`,
      );
      kinds.add(kind);
    }
    const time = performance.now() - start;
    if (time > slowest.time) slowest = { seed, time };
    if ((seed - first + 1) % 10_000 === 0) console.log(`${seed - first + 1} files…`);
  }
  console.log(
    `${count} mutated files, ${failures} failed. The slowest, seed ${slowest.seed}, took ${Math.round(slowest.time)} ms.`,
  );
  process.exitCode = failures > 0 ? 1 : 0;
}

/** Bundled as the product is, which runs several times faster than the sources do. */
async function loadChecker(): Promise<typeof Checker> {
  const outfile = resolve(values.out, `checker-${first}.cjs`);
  await build({
    ...FOR_SERVER,
    entryPoints: [join(__dirname, "check-mutant.ts")],
    outfile,
    bundle: true,
  });
  return require(outfile);
}

function save(seed: number, { files, name, text }: Mutant): string {
  const folder = join(values.out, String(seed));
  writeTree(folder, { ...files, [name]: text });
  return folder;
}
