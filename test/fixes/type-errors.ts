import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Version } from "../support/library";

export interface Sample {
  readonly files: Readonly<Record<string, string>>;
  readonly version: Version;
}

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const COMPILER = join(ROOT, "bench/compiler/node_modules/typescript/bin/tsc");
const PACKAGES = {
  "1.7.5": "node_modules",
  "0.4.10": "test/libraries/0.4/node_modules",
  "0.2.74": "test/libraries/0.2/node_modules",
};
const OPTIONS = {
  strict: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  target: "es2023",
  module: "preserve",
  skipLibCheck: true,
  noEmit: true,
  types: [],
};

/** The errors of each sample, from one run of the native compiler over all of them. */
export function typeErrors(samples: readonly Sample[]): string[][] {
  const root = mkdtempSync(join(tmpdir(), "superstep-types-"));
  try {
    for (const [index, { files, version }] of samples.entries()) {
      for (const [name, text] of Object.entries(files)) {
        const path = join(root, version, String(index), name);
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, text);
      }
    }
    const errors = samples.map((): string[] => []);
    // The versions extend Zod's types in different ways, so each is a program of its own.
    for (const version of new Set(samples.map((sample) => sample.version))) {
      for (const [index, error] of compile(join(root, version), version))
        errors[index]!.push(error);
    }
    return errors;
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

function compile(folder: string, version: Version): [number, string][] {
  symlinkSync(join(ROOT, PACKAGES[version]), join(folder, "node_modules"));
  writeFileSync(join(folder, "empty.ts"), "");
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions: OPTIONS }));
  const { stdout, stderr, status } = spawnSync(process.execPath, [COMPILER, "--pretty", "false"], {
    cwd: folder,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const errors = [...stdout.matchAll(/^(\d+)\/(.*: error TS.*(?:\n .*)*)/gm)];
  if (status !== 0 && errors.length === 0)
    throw new Error(`The compiler failed: ${stdout}${stderr}`);
  return errors.map(([, index, error]) => [Number(index), error!]);
}
