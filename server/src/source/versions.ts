import type * as Semver from "semver";
import type { LibraryVersion } from "../model/version";
import { textOf } from "./content";
import type { Files } from "./files";
import { importMapIn } from "./import-maps";
import {
  declaredDependency,
  PACKAGE_JSON,
  PNPM_WORKSPACE,
  readManifest,
  stringAt,
} from "./manifests";
import { childOf, parentOf } from "./paths";

/**
 * The version of a package in the nearest of these folders: the installed one, else the lowest that the
 * nearest declaration allows. One that is installed further up for another project is passed over.
 */
export function versionIn(
  files: Files,
  folders: readonly string[],
  name: string,
): LibraryVersion | undefined {
  let declared: string | undefined;
  for (const folder of folders) {
    const manifest = childOf(folder, `node_modules/${name}/${PACKAGE_JSON}`);
    const installed = stringAt(readManifest(files, manifest), "version");
    if (installed && (declared === undefined || allows(declared, installed))) {
      return lowestIn(installed);
    }
    declared ??= rangeDeclaredIn(files, folder, name);
  }
  return lowestIn(declared);
}

/** The version in a Deno specifier of the file, such as `npm:zod@^3.25`. */
export function versionInSpecifiers(
  files: Files,
  file: string,
  name: string,
): LibraryVersion | undefined {
  return lowestIn(rangeAfterName(textOf(files.content(file)) ?? "", name));
}

function rangeDeclaredIn(files: Files, folder: string, name: string): string | undefined {
  const declared = declaredDependency(files, folder, name);
  if (declared?.startsWith("catalog:")) {
    return rangeInCatalog(files, folder, declared.slice("catalog:".length) || "default", name);
  }
  const targets = declared ? [declared] : importMapIn(files, folder).map(([, target]) => target);
  return targets.map((target) => rangeAfterName(target, name)).find(Boolean) ?? declared;
}

function rangeAfterName(text: string, name: string): string | undefined {
  const prefix = `npm:${name}@`;
  const start = text.indexOf(prefix);
  return start < 0 ? undefined : /^[^"'`/\n]+/.exec(text.slice(start + prefix.length))?.[0];
}

function rangeInCatalog(
  files: Files,
  folder: string,
  catalog: string,
  name: string,
): string | undefined {
  const workspace = readManifest(files, childOf(folder, PNPM_WORKSPACE));
  const range =
    stringAt(workspace, "catalogs", catalog, name) ??
    (catalog === "default" ? stringAt(workspace, "catalog", name) : undefined);
  const parent = parentOf(folder);
  return range ?? (parent === folder ? undefined : rangeInCatalog(files, parent, catalog, name));
}

function allows(range: string, version: string): boolean {
  // Loaded here because only packages that are hoisted, or not installed, need it.
  const semver = require("semver") as typeof Semver;
  return !semver.validRange(range) || semver.satisfies(version, range, { includePrerelease: true });
}

/** Ranges are written from their lower bound. Tags, paths and `*` have none. */
function lowestIn(range: string | undefined): LibraryVersion | undefined {
  const [, major, minor = 0, patch = 0] =
    /^[\s^~>=v]*(\d+)(?:\.(\d+))?(?:\.(\d+))?/.exec(range ?? "") ?? [];
  return major === undefined ? undefined : [Number(major), Number(minor), Number(patch)];
}
