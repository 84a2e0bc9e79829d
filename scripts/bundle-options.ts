import { join } from "node:path";
import type { BuildOptions } from "esbuild";
import { slimTypeScript } from "./slim-typescript";

export const FOR_NODE: BuildOptions = {
  platform: "node",
  format: "cjs",
  target: "node20",
  // The CommonJS build of jsonc-parser hides its `require` calls from bundlers.
  mainFields: ["module", "main"],
};

export const FOR_SERVER: BuildOptions = {
  ...FOR_NODE,
  plugins: [slimTypeScript(join(__dirname, "../server/src"))],
};
