import { execFileSync } from "node:child_process";
import { ROOT } from "./project";
import { chromium, codeServer, neovim } from "./tools";

/** Installs the editors that are missing, and packages the extension that they are to test. */
export function setup(): void {
  for (const tool of [codeServer, neovim, chromium]) console.log(`Using ${tool().join(" ")}`);
  packageExtension();
}

export function packageExtension(): void {
  execFileSync("npm", ["run", "package"], { cwd: ROOT, stdio: ["ignore", "ignore", "inherit"] });
}
