import type { Files } from "./files";
import { DENO_CONFIGS, entriesAt, readManifest, stringAt } from "./manifests";
import { childOf, joinPath, parentOf } from "./paths";

/** Deno's `imports`, with relative targets made absolute. Longest key first. */
export type ImportMap = readonly (readonly [key: string, target: string])[];

export function importMapIn(files: Files, folder: string): ImportMap {
  return DENO_CONFIGS.flatMap((name) => {
    const config = childOf(folder, name);
    const external = stringAt(readManifest(files, config), "importMap");
    return importsOf(files, external ? joinPath(folder, external) : config);
  }).sort(([left], [right]) => right.length - left.length);
}

export function applyImportMap(map: ImportMap, specifier: string): string | undefined {
  for (const [key, target] of map) {
    if (specifier === key) return target;
    if (key.endsWith("/") && specifier.startsWith(key)) {
      return childOf(target, specifier.slice(key.length));
    }
  }
  return undefined;
}

function importsOf(files: Files, file: string): ImportMap {
  return entriesAt(readManifest(files, file), "imports").flatMap(([key, target]) => {
    if (typeof target !== "string") return [];
    return [[key, target.startsWith(".") ? joinPath(parentOf(file), target) : target] as const];
  });
}
