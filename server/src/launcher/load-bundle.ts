import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { readCodeCache, writeCodeCache } from "./code-cache";

const WRAPPER = "(function (module, require, __filename, __dirname) {";

type ModuleFunction = (
  module: { exports: unknown },
  load: NodeJS.Require,
  filename: string,
  folder: string,
) => void;

/** Runs a CommonJS bundle as `require` would, but from cached bytecode where there is some. */
export function loadBundle(filename: string): unknown {
  const text = readFileSync(filename, "ascii");
  const source = `${WRAPPER}${text}})`;
  const key = cacheKeyOf(text);
  const cachedData = readCodeCache(key);
  let script = cachedData && new Script(source, { filename, cachedData });
  if (script?.cachedDataRejected !== false) {
    writeCodeCache(key, () => (script = compileWhole(source, filename)).createCachedData());
  }
  const module = { exports: {} };
  const run = (script ?? new Script(source, { filename })).runInThisContext() as ModuleFunction;
  run(module, require, filename, dirname(filename));
  return module.exports;
}

/** V8 takes only bytecode that was made by its own version, and under the same flags. */
function cacheKeyOf(bundle: string): string {
  // The build ends each bundle with a comment that holds its digest.
  const digest = bundle.slice(bundle.lastIndexOf("/*"));
  const parts = [
    digest,
    process.versions.v8,
    process.arch,
    process.env["NODE_OPTIONS"],
    ...process.execArgv,
  ];
  return parts
    .join("-")
    .replace(/[^\w.-]/g, "")
    .slice(0, 200);
}

/**
 * V8 compiles a function when it is first called. Compiling all of them at once gives a cache that
 * serves every command and can be written at the start, before an editor has a chance to kill us.
 */
function compileWhole(source: string, filename: string): Script {
  setFlagsFromString("--no-lazy");
  try {
    // With the origin of a rejected attempt, V8 would hand back that attempt's lazy script.
    return new Script(source, { filename, columnOffset: -WRAPPER.length });
  } finally {
    setFlagsFromString("--lazy");
  }
}
