import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ROOT } from "./project";

/** A program and its first arguments. */
export type Command = readonly [string, ...string[]];

export function codeServer(): Command {
  const given = process.env.SUPERSTEP_CODE_SERVER ?? onPath("code-server");
  if (given) return [given];
  const prefix = fromCondaForge("code-server", "4.114.0", "SUPERSTEP_CODE_SERVER");
  // Its own wrapper would run whichever `node` is on PATH.
  return [join(prefix, "bin/node"), join(prefix, "share/code-server/out/node/entry.js")];
}

export function neovim(): Command {
  const found = onPath("nvim");
  const hasLspConfig =
    found && /^NVIM v(?!0\.(\d|10)\.)/.test(spawnSync(found, ["--version"]).stdout.toString());
  const given = process.env.SUPERSTEP_NVIM ?? (hasLspConfig ? found : undefined);
  return [given ?? join(fromCondaForge("nvim", "0.12.2", "SUPERSTEP_NVIM"), "bin/nvim")];
}

export function chromium(): Command {
  const given =
    process.env.SUPERSTEP_CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome");
  if (given) return [given];
  const packages = ["chromium", "fonts-dejavu-core"];
  if (process.getuid?.() !== 0 || !onPath("apt-get")) {
    throw new Error(
      `Chromium is missing. Install it (on Debian: sudo apt-get install ${packages.join(" ")}), or set SUPERSTEP_CHROMIUM to its path.`,
    );
  }
  const apt = ["-qq", "-o", "Acquire::Retries=3", "-o", "DPkg::Lock::Timeout=300"];
  install("apt-get", [...apt, "update"]);
  install("apt-get", [...apt, "install", "--yes", "--no-install-recommends", ...packages]);
  return ["/usr/bin/chromium"];
}

function fromCondaForge(name: string, version: string, setting: string): string {
  const prefix = join(ROOT, "node_modules/.cache/superstep-editors", `${name}-${version}`);
  const finished = join(prefix, ".installed");
  if (existsSync(finished)) return prefix;
  if (!onPath("micromamba")) {
    throw new Error(
      `${name} is missing or too old. Put micromamba on PATH, so that ${name} ${version} can be installed from conda-forge, or install it yourself and set ${setting} to its path.`,
    );
  }
  rmSync(prefix, { recursive: true, force: true });
  const channel = ["--override-channels", "--channel", "conda-forge"];
  install("micromamba", [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    prefix,
    ...channel,
    `${name}=${version}`,
  ]);
  writeFileSync(finished, "");
  return prefix;
}

function install(program: string, args: readonly string[]): void {
  console.log(`${program} ${args.join(" ")}`);
  execFileSync(program, args, {
    stdio: ["ignore", "ignore", "inherit"],
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
  });
}

function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}
