import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { COMMAND } from "../test/support/lsp-client";

export type CommandLine = readonly [string, ...string[]];

export const SUPERSTEP: CommandLine = [process.execPath, COMMAND];

/** The native executable, without the Node script that npm puts in front of it. */
export const COMPILER: CommandLine = [
  join(
    __dirname,
    `../node_modules/@typescript/typescript-${process.platform}-${process.arch}/lib/tsc`,
  ),
];

/** Runs each task `rounds` times, in turns, after a round that warms the caches. Gives medians. */
export async function inTurns(
  rounds: number,
  tasks: readonly (() => Promise<number> | number)[],
): Promise<number[]> {
  const times = tasks.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, task] of tasks.entries()) {
      const time = await task();
      if (round > 0) times[index]?.push(time);
    }
  }
  return times.map((all) => all.sort((left, right) => left - right)[all.length >> 1] ?? NaN);
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Gives the output. Exit code 1 stands for findings, and is a failure only where it is not allowed. */
export function run([program, ...args]: CommandLine, cwd: string, worstExit = 1): string {
  const result = spawnSync(program, args, { cwd, encoding: "utf8", maxBuffer: Infinity });
  if (result.error) throw result.error;
  if (result.status === null || result.status > worstExit) {
    throw new Error(
      `${program} failed in ${cwd}:\n${result.stdout.slice(0, 2000)}${result.stderr}`,
    );
  }
  return result.stdout;
}

/** The peak of resident memory by GNU time, which not every system has. */
export function peakMemory(command: CommandLine, cwd: string): string {
  const { stderr } = spawnSync("time", ["-f", "%M", ...command], {
    cwd,
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  const kilobytes = /^(\d+)\n$/m.exec(stderr ?? "")?.[1];
  return kilobytes ? `${Math.round(Number(kilobytes) / 1024)} MB` : "needs GNU time";
}

export function milliseconds(time = NaN): string {
  return `${time.toFixed(time < 20 ? 1 : 0)} ms`;
}

export function printTable(head: readonly string[], rows: readonly (readonly string[])[]): void {
  const lines = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`${lines.join("\n")}\n`);
}
