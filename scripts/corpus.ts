import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { report } from "./corpus/report";
import { type Survey, survey } from "./corpus/survey";

const USAGE = `Runs the checker over a folder of checkouts, one project in each subfolder.

npm run corpus -- FOLDER [options]
  --save FILE     write the results as JSON
  --since FILE    list the findings that changed since a saved run
  --findings      list every finding
  --only NAME     check just this project; can be repeated`;

try {
  console.log(run());
} catch (error) {
  console.error(`${error instanceof Error ? error.message : String(error)}\n\n${USAGE}`);
  process.exitCode = 2;
}

function run(): string {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      save: { type: "string" },
      since: { type: "string" },
      findings: { type: "boolean" },
      only: { type: "string", multiple: true },
      help: { type: "boolean" },
    },
  });
  if (values.help) return USAGE;
  const [folder, ...others] = positionals;
  if (folder === undefined || others.length > 0) throw new Error("Give one folder.");
  const earlier = values.since === undefined ? undefined : readSaved(values.since);
  const surveys = projectsIn(folder, values.only).map((name) => survey(join(folder, name)));
  if (values.save !== undefined) writeFileSync(values.save, JSON.stringify(surveys, null, 2));
  if (surveys.some(({ failure }) => failure !== undefined)) process.exitCode = 1;
  return report(surveys, { earlier, listsFindings: values.findings });
}

function projectsIn(folder: string, only: readonly string[] | undefined): readonly string[] {
  const names = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isFile() && !entry.name.startsWith("."))
    .map(({ name }) => name);
  const absent = only?.find((name) => !names.includes(name));
  if (absent !== undefined) throw new Error(`There is no project "${absent}" in ${folder}.`);
  return only ?? names.toSorted();
}

function readSaved(file: string): Survey[] {
  const saved: unknown = JSON.parse(readFileSync(file, "utf8"));
  if (!Array.isArray(saved)) throw new Error(`${file} is not a saved run.`);
  return saved;
}
