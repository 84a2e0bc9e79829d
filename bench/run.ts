import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { cpus, platform, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { memo } from "../server/src/model/memo";
import { graphWith, HOSTILE, LARGE as LARGE_GRAPHS } from "../test/hard-input/inputs";
import { SAMPLE } from "../test/support/sample-project";
import { writeTree } from "../test/support/write-tree";
import { generate, type Shape } from "./generate";
import {
  type CommandLine,
  COMPILER,
  inTurns,
  milliseconds,
  peakMemory,
  printTable,
  run,
  SUPERSTEP,
  timed,
} from "./measure";
import { heapAfterEdits, timeEdit, timeRequests, timeStart } from "./server";

const USAGE = `Times Superstep beside TypeScript 7, and prints the tables of docs/performance.md.

npm run bench -- [goals] [requests] [commands] [scaling] [heap] [hard] [options]
  --seed N           of the generated workspaces (1)
  --rounds N         timed runs of each command (7)
  --projects FOLDER  also time the commands in each checkout in this folder
  --keep FOLDER      generate the workspaces there, and leave them`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    rounds: { type: "string", default: "7" },
    projects: { type: "string" },
    keep: { type: "string" },
    help: { type: "boolean" },
  },
});
const rounds = Number(options.rounds);
/** Requests take a few milliseconds, so they need more rounds for a steady median. */
const requestRounds = rounds * 7;

const SMALL: Shape = { graphs: 3, otherFiles: 50 };
const MEDIUM: Shape = { graphs: 20, otherFiles: 500 };
const LARGE: Shape = { graphs: 200, otherFiles: 5000 };
const CHECK: CommandLine = [...SUPERSTEP, "check"];
const COMMANDS = [
  ...["pretty", "json", "github", "sarif"].map((format) => ["check", "--format", format]),
  ...["text", "json", "mermaid"].map((format) => ["graph", "--format", format]),
];

const PARTS = new Map(Object.entries({ goals, requests, commands, scaling, heap, hard }));

async function main(): Promise<void> {
  const [cpu] = cpus();
  const memory = Math.round(totalmem() / 2 ** 30);
  const compiler = run([...COMPILER, "--version"], ".")
    .trim()
    .replace("Version", "TypeScript");
  console.log(
    `${cpus().length} × ${cpu?.model}, ${memory} GB, ${platform()}, Node ${process.versions.node}, ${compiler}; seed ${options.seed}, medians of ${rounds} runs.\n`,
  );
  for (const name of positionals.length > 0 ? positionals : PARTS.keys()) await PARTS.get(name)?.();
}

async function goals(): Promise<void> {
  const rows: string[][] = [];
  const addRow = (
    work: string,
    goal: number,
    [ours = NaN, theirs = NaN]: number[],
    memory = "",
  ): unknown =>
    rows.push([
      work,
      milliseconds(ours),
      milliseconds(theirs),
      (ours / theirs).toFixed(2),
      `${goal}`,
      memory,
    ]);
  const compile: CommandLine = [...COMPILER, "--noEmit"];
  for (const [shape, goal] of [
    [SMALL, 0.75],
    [MEDIUM, 0.4],
    [LARGE, 0.15],
  ] as const) {
    const root = workspaceOf(shape);
    const times = await inTurns(rounds, [
      () => timed(() => run(CHECK, root)),
      () => timed(() => run(compile, root, 0)),
    ]);
    const memory = `${peakMemory(CHECK, root)} against ${peakMemory(compile, root)}`;
    addRow(`Cold \`check\`, ${describe(shape)}`, goal, times, memory);
  }
  const root = workspaceOf(MEDIUM);
  addRow("Server start to first diagnostics, 20 graphs", 0.5, await timeStart(root, rounds));
  addRow("An edit to its diagnostics, 20 graphs", 0.1, await timeEdit(root, requestRounds));
  printTable(["Work", "Superstep", "TypeScript 7", "Ratio", "Goal", "Peak memory"], rows);
}

async function requests(): Promise<void> {
  const times = await timeRequests(workspaceOf(MEDIUM), requestRounds);
  printTable(
    ["Request, 20 graphs", "Time"],
    times.map(([name, time]) => [name, milliseconds(time)]),
  );
}

async function commands(): Promise<void> {
  const { projects } = options;
  const checkouts = projects
    ? readdirSync(projects).map((name) => [name, join(projects, name)])
    : [];
  const generated = [MEDIUM, LARGE].map((shape) => [describe(shape), workspaceOf(shape)]);
  const rows: string[][] = [];
  for (const [name = "", root = ""] of [...generated, ...checkouts]) {
    const tasks = COMMANDS.map((args) => () => timed(() => run([...SUPERSTEP, ...args], root)));
    rows.push([name, ...(await inTurns(rounds, tasks)).map(milliseconds)]);
  }
  printTable(
    ["Project", ...COMMANDS.map(([command, , format]) => `\`${command}\` ${format}`)],
    rows,
  );
}

async function scaling(): Promise<void> {
  const pairs: [string, Shape, Shape][] = [
    ["100 to 1,000 graphs", { graphs: 100, otherFiles: 50 }, { graphs: 1000, otherFiles: 50 }],
    ["2,000 to 20,000 files", { graphs: 3, otherFiles: 2000 }, { graphs: 3, otherFiles: 20_000 }],
    [
      "100 to 1,000 parallel nodes",
      { graphs: 1, otherFiles: 1, workers: 100 },
      { graphs: 1, otherFiles: 1, workers: 1000 },
    ],
  ];
  const rows: string[][] = [];
  for (const [name, ...shapes] of pairs) {
    const roots = shapes.map(workspaceOf);
    const times = await inTurns(
      rounds,
      roots.map((root) => () => timed(() => run(CHECK, root))),
    );
    const memory = roots.map((root) => peakMemory(CHECK, root));
    rows.push([name, times.map(milliseconds).join(" to "), memory.join(" to ")]);
  }
  printTable(["Ten times the input", "Cold `check`", "Peak memory"], rows);
}

async function heap(): Promise<void> {
  const [early = NaN, late = NaN] = await heapAfterEdits(workspaceOf(MEDIUM), [200, 2000]);
  const sizes = [early, late].map((bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`);
  const growth = `${((late / early - 1) * 100).toFixed(1)}%`;
  printTable(
    ["Heap at edit 200", "At edit 2,000", "Growth", "Goal"],
    [[...sizes, growth, "under 10%"]],
  );
}

async function hard(): Promise<void> {
  const large = Object.entries(LARGE_GRAPHS).map(
    ([name, calls]) => [name, { tree: { "hard.ts": graphWith(calls) }, links: {} }] as const,
  );
  const rows: string[][] = [];
  for (const [name, { tree, links }] of [...Object.entries(HOSTILE), ...large]) {
    const root = join(folder, name.replace(/\W+/g, "-"));
    rmSync(root, { recursive: true, force: true });
    writeTree(root, { ...SAMPLE, ...tree }, links);
    rows.push([name, milliseconds(await timed(() => run(CHECK, root))), peakMemory(CHECK, root)]);
  }
  printTable(["Hard input", "Cold `check`, one run", "Peak memory"], rows);
}

/** Writes the workspace, and makes sure that what is timed finds the conflicts that are in it. */
const workspaceOf = memo((shape: Shape): string => {
  const root = join(folder, Object.values(shape).join("-"));
  const { files, conflicts } = generate(shape, Number(options.seed));
  rmSync(root, { recursive: true, force: true });
  writeTree(root, files, { node_modules: join(__dirname, "../node_modules") });
  const { diagnostics, summary } = JSON.parse(run([...CHECK, "--format", "json"], root));
  assert.deepEqual(
    [diagnostics.length, summary.graphs, summary.incomplete],
    [conflicts, shape.graphs, 0],
  );
  return root;
});

function describe({ graphs, otherFiles }: Shape): string {
  return `${graphs} graphs and ${otherFiles.toLocaleString("en")} other files`;
}

const folder = options.keep ?? realpathSync(mkdtempSync(join(tmpdir(), "superstep-bench-")));
if (!options.keep) process.on("exit", () => rmSync(folder, { recursive: true }));
if (options.help || !positionals.every((name) => PARTS.has(name))) console.log(USAGE);
else void main();
