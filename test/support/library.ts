import { AsyncLocalStorage } from "node:async_hooks";
import { setMaxListeners } from "node:events";
import { createRequire } from "node:module";
import { posix } from "node:path";
import { compileFunction } from "node:vm";
import { transformSync } from "esbuild";

/** One module, or files by relative path. The entry is `graph.*`, else the first file. */
export type Source = string | Readonly<Record<string, string>>;

export type Version = keyof typeof INSTALLS;

/** What a program exports. It is run by `run()`, else by `graph.invoke(input, config)`. */
export type Exports = Record<string, any>;

export interface LoadOptions {
  readonly version?: Version;
  readonly entry?: string;
  /** Values for the names that the program only declares. */
  readonly globals?: Readonly<Record<string, unknown>>;
  /** Stand-ins for packages that are not installed, by specifier. */
  readonly packages?: ReadonlyMap<string, unknown>;
}

export interface WatchOptions {
  /** Go on after a refused write, with the one write that `keep` picks: by default the last. */
  readonly pastRefusals?: boolean;
  readonly keep?: (field: string, count: number) => number;
}

export interface Outcome {
  readonly result?: any;
  /** What loading or running threw. */
  readonly error?: Error;
  readonly refusals: readonly Refusal[];
}

/** A channel refused a second write in one step. */
export interface Refusal {
  readonly field: string;
  /** All nodes of the graph that owns the channel, which tell a subgraph from its parent. */
  readonly graphNodes: readonly string[];
}

const INSTALLS = {
  "1.7.5": "../../package.json",
  "0.4.10": "../libraries/0.4/package.json",
  "0.2.74": "../libraries/0.2/package.json",
};
const LOADERS = { ts: "ts", mts: "ts", cts: "ts", tsx: "tsx", json: "json" } as const;
const SUFFIXES = ["", ".ts", ".tsx", ".mts", ".js", ".mjs", ".cjs", "/index.ts", "/index.js"];

const MAX_COMPILED_MODULES = 200;

const compiledModules = new Map<string, Function>();
const libraries = new Map<Version, NodeJS.Require>();
const watchers = new AsyncLocalStorage<WatchOptions & { refusals: Refusal[] }>();

// The library listens on one abort signal for each task of a step, and Node warns at eleven.
setMaxListeners(0);

/** Loads a program and runs it once on the real library. Never rejects. */
export function runOnLibrary(
  source: Source,
  options: LoadOptions & WatchOptions = {},
): Promise<Outcome> {
  return watch(() => start(load(source, options), options.version), options);
}

/** Runs the program's modules, and throws what building its graphs throws. */
export function load(source: Source, options: LoadOptions = {}): Exports {
  const files = new Map(Object.entries(filesOf(source)));
  const { version, globals = {}, packages } = options;
  const modules = new Map<string, { exports: Exports }>();

  function evaluate(file: string): Exports {
    const loaded = modules.get(file);
    if (loaded) return loaded.exports;
    const module = { exports: {} };
    modules.set(file, module);
    const require = (specifier: string) =>
      specifier.startsWith(".")
        ? evaluate(resolve(specifier, file, files))
        : (packages?.get(specifier) ?? library(specifier, version));
    const scope = { ...globals, module, exports: module.exports, require };
    compiledModule(file, files.get(file)!, Object.keys(scope))(...Object.values(scope));
    return module.exports;
  }

  const names = [...files.keys()];
  return evaluate(options.entry ?? names.find((name) => /(^|\/)graph\./.test(name)) ?? names[0]!);
}

/** Runs a loaded program, and answers its interrupt if it exports `resume`. */
export async function start(program: Exports, version?: Version): Promise<unknown> {
  if (program.run) return program.run();
  const { graph, input = {}, config, resume } = program;
  const result = await graph.invoke(input, config);
  if (resume === undefined) return result;
  const { Command } = library("@langchain/langgraph", version);
  return graph.invoke(new Command({ resume }), config);
}

/** Notes each write that a channel of a loaded program refuses during `action`. Never rejects. */
export async function watch(action: () => unknown, options: WatchOptions = {}): Promise<Outcome> {
  const refusals: Refusal[] = [];
  try {
    return { result: await watchers.run({ ...options, refusals }, action), refusals };
  } catch (error) {
    return { error: error as Error, refusals };
  }
}

/** A package as programs of that version get it. Its classes are not those of an `import`. */
export function library(specifier: string, version: Version = "1.7.5"): any {
  let require = libraries.get(version);
  if (!require) {
    require = createRequire(new URL(INSTALLS[version], import.meta.url));
    libraries.set(version, require);
    watchCompiledGraphs(require("@langchain/langgraph").StateGraph.prototype);
  }
  return require(specifier);
}

/** A `package.json` that tells the analyser which version a program is for. */
export function manifestFor(version: Version): string {
  const zod = version === "1.7.5" ? "4.6.7" : "3.25.76";
  return `${JSON.stringify({ dependencies: { "@langchain/langgraph": version, zod } }, null, 2)}\n`;
}

export function filesOf(source: Source): Readonly<Record<string, string>> {
  return typeof source === "string" ? { "graph.ts": source } : source;
}

function compiledModule(file: string, text: string, parameters: string[]): Function {
  const key = JSON.stringify([file, parameters, text]);
  if (!compiledModules.has(key)) {
    if (compiledModules.size >= MAX_COMPILED_MODULES) compiledModules.clear();
    const code = toCommonJs(file, text);
    compiledModules.set(key, compileFunction(code, parameters, { filename: file }));
  }
  return compiledModules.get(key)!;
}

function toCommonJs(file: string, text: string): string {
  const extension = posix.extname(file).slice(1) as keyof typeof LOADERS;
  return transformSync(text, {
    loader: LOADERS[extension] ?? "js",
    format: "cjs",
    target: "node20",
    supported: { "dynamic-import": false },
    sourcefile: file,
  }).code;
}

function resolve(specifier: string, from: string, files: ReadonlyMap<string, string>): string {
  const path = posix.join(posix.dirname(from), specifier);
  const found = [path, path.replace(/\.m?js$/, "")]
    .flatMap((stem) => SUFFIXES.map((suffix) => stem + suffix))
    .find((candidate) => files.has(candidate));
  if (found === undefined) throw new Error(`Cannot find "${specifier}" from ${from}`);
  return found;
}

function watchCompiledGraphs(builderPrototype: any): void {
  const { compile } = builderPrototype;
  builderPrototype.compile = function (...args: unknown[]) {
    const compiled = compile.apply(this, args);
    const graphNodes = Object.keys(this.nodes);
    for (const field of Object.keys(this.channels)) {
      if (!compiled.channels[field]?.lg_is_channel) continue;
      // One channel instance can serve several fields and graphs, so it is left as it is.
      const standIn = Object.create(compiled.channels[field]);
      compiled.channels[field] = watchChannel(standIn, { field, graphNodes });
    }
    return compiled;
  };
}

function watchChannel(channel: any, refusal: Refusal): unknown {
  const { update, fromCheckpoint } = channel;
  channel.fromCheckpoint = (...args: unknown[]) =>
    watchChannel(fromCheckpoint.apply(channel, args), refusal);
  channel.update = (values: unknown[]) => {
    try {
      return update.call(channel, values);
    } catch (error) {
      const watcher = watchers.getStore();
      if (!watcher || !/only.* one .*value per step/.test(String(error))) throw error;
      watcher.refusals.push(refusal);
      if (!watcher.pastRefusals) throw error;
      return update.call(channel, [values.at(watcher.keep?.(refusal.field, values.length) ?? -1)]);
    }
  };
  return channel;
}
