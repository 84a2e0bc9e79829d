import { unique } from "../model/collections";
import type { Inventory } from "../source/discovery";
import { isManifestName, manifestProblem } from "../source/manifests";
import {
  childOf,
  foldersUpFrom,
  isDeclaration,
  isSource,
  isWithin,
  nameOf,
  parentOf,
} from "../source/paths";
import type { SourceProblem } from "../source/project";
import type { Sources } from "../source/sources";
import type { Configs } from "./configs";

/** What a list of paths stands for. */
export interface Selection {
  readonly sources: readonly string[];
  /** Named files that are not code but can be imported: JSON and declarations. */
  readonly data: readonly string[];
  /** The files and folders among them, and the manifests above them, that cannot be used. */
  readonly problems: readonly SourceProblem[];
}

/** A path that is named is taken even if git ignores it. */
export function select(paths: readonly string[], sources: Sources, configs: Configs): Selection {
  const { files } = sources;
  const inventories = paths.map((path) => {
    const folder = files.kind(path) === "folder" ? path : parentOf(path);
    // A bad configuration is reported even where there is nothing to check.
    configs.inFolder(folder);
    const own = folder === path ? sources.layout.discovery.below(path) : inventoryOfFile(path);
    return { ...own, manifests: [...manifestsAbove(folder, sources), ...own.manifests] };
  });
  const all = (list: (inventory: Inventory) => string[]): string[] =>
    unique(inventories.flatMap(list)).filter((file) => !configs.ignores(file));
  const selected = all((inventory) => inventory.sources);
  const problems = [
    ...inventories.flatMap((inventory) => inventory.problems),
    ...all((inventory) => inventory.manifests).flatMap(
      (file) => manifestProblem(files, file) ?? [],
    ),
    ...selected.map((file) => files.content(file)).filter((content) => "problem" in content),
  ];
  const data = unique(paths).filter((path) => isDeclaration(path) || path.endsWith(".json"));
  return { sources: selected, data, problems };
}

function inventoryOfFile(file: string): Inventory {
  return {
    sources: isSource(file) ? [file] : [],
    manifests: isManifestName(nameOf(file)) ? [file] : [],
    problems: [],
  };
}

function manifestsAbove(start: string, { files, layout }: Sources): string[] {
  const root = layout.rootOf(start);
  return foldersUpFrom(start)
    .filter((folder) => isWithin(folder, root))
    .flatMap((folder) => [childOf(folder, "package.json"), childOf(folder, "tsconfig.json")])
    .filter((file) => files.kind(file) !== undefined);
}
