import { createHash } from "node:crypto";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { FOR_NODE, FOR_SERVER } from "./bundle-options";
import { noticesFor } from "./notices";

const ROOT = join(__dirname, "..");

/** Every byte of a bundle is loaded at every start, so these get files of their own. */
const RARELY_NEEDED = ["yaml", "semver"];

const BUNDLES: readonly BuildOptions[] = [
  { ...FOR_NODE, entryPoints: { superstep: "server/src/launcher/launcher.ts" } },
  analyser("server", RARELY_NEEDED),
  // The launcher gives the other bundle to whoever asks for the language server.
  analyser("main", [...RARELY_NEEDED, "../lsp/server"]),
  { ...FOR_NODE, entryPoints: RARELY_NEEDED.map((name) => ({ in: name, out: name })) },
  { ...FOR_NODE, entryPoints: { client: "client/extension.ts" }, external: ["vscode"] },
  {
    platform: "browser",
    format: "iife",
    target: "es2022",
    entryPoints: { panel: "client/panel/main.ts" },
  },
];

function analyser(name: string, leftOut: readonly string[]): BuildOptions {
  const leaveOut: Plugin = {
    name: "leave-out",
    setup: (bundler) =>
      bundler.onResolve({ filter: /./ }, ({ path }) =>
        leftOut.includes(path) ? { path: `./${basename(path)}.js`, external: true } : undefined,
      ),
  };
  return {
    ...FOR_SERVER,
    entryPoints: { [name]: "server/src/cli/main.ts" },
    plugins: [leaveOut, ...(FOR_SERVER.plugins ?? [])],
  };
}

/** Gives the files that went in. `--readable` keeps the names of functions, for profiles. */
async function bundle(options: BuildOptions): Promise<string[]> {
  const { outputFiles, metafile } = await build({
    ...options,
    absWorkingDir: ROOT,
    outdir: "dist",
    bundle: true,
    minify: !process.argv.includes("--readable"),
    write: false,
    metafile: true,
  });
  for (const { path, text } of outputFiles)
    write(path, options.platform === "node" ? inAscii(text) : text);
  return Object.keys(metafile.inputs);
}

/** esbuild leaves other characters in regular expressions, and one doubles a script in memory. */
function inAscii(script: string): string {
  return script.replace(
    /[\x80-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Replaces the file in one step, so that a process that starts meanwhile never reads half of it. */
function write(path: string, text: string): void {
  const isProgram = text.startsWith("#!");
  // The launcher keys its code cache by the end of the bundle.
  const digest = `/* ${createHash("sha256").update(text).digest("hex").slice(0, 16)} */\n`;
  const temporary = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(temporary, text + digest, { mode: isProgram ? 0o755 : 0o644 });
  renameSync(temporary, path);
}

Promise.all(BUNDLES.map(bundle))
  .then((inputs) =>
    writeFileSync(join(ROOT, "dist/THIRD-PARTY-NOTICES.txt"), noticesFor(ROOT, inputs.flat())),
  )
  .catch((error: unknown) => {
    // esbuild has already printed its own errors.
    if (!(error instanceof Error && "errors" in error)) console.error(error);
    process.exitCode = 1;
  });
