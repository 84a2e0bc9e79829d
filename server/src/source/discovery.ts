import ignore, { type Ignore } from "ignore";
import { memo } from "../model/memo";
import { textOf } from "./content";
import type { EntryKind } from "./file-system";
import type { Files } from "./files";
import { isManifestName } from "./manifests";
import { childOf, isSource, isWithin, nameOf, parentOf, pathBelow } from "./paths";
import type { SourceProblem } from "./project";

const SKIPPED_FOLDERS = new Set(["node_modules", ".git"]);

/** What is below a folder, in a stable order and by real paths. */
export interface Inventory {
  readonly sources: string[];
  readonly manifests: string[];
  /** The folders that could not be listed. */
  readonly problems: SourceProblem[];
}

interface IgnoreFile {
  readonly folder: string;
  readonly patterns: Ignore;
}

/** Finds the files that git would see. Valid until the layout changes. */
export class Discovery {
  constructor(private readonly files: Files) {}

  /** A folder that is asked for is searched even if git ignores it. */
  readonly below = memo((folder: string): Inventory => this.search(folder, Infinity));

  readonly directlyIn = memo((folder: string): Inventory => this.search(folder, 0));

  /** Whether a search from the folder above passes over this one. */
  readonly isSkipped = memo((folder: string): boolean => {
    const parent = parentOf(folder);
    if (parent === folder) return false;
    return SKIPPED_FOLDERS.has(nameOf(folder)) || isIgnored(`${folder}/`, this.rulesIn(parent));
  });

  /** The ignore files that hold in a folder, nearest first. */
  private readonly rulesIn = memo((folder: string): readonly IgnoreFile[] => {
    const parent = parentOf(folder);
    const isRepository = this.files.kind(childOf(folder, ".git")) !== undefined;
    const startsAfresh = parent === folder || isRepository || this.isSkipped(folder);
    const own = (isRepository ? [".gitignore", ".git/info/exclude"] : [".gitignore"])
      .map((name) => childOf(folder, name))
      .filter((file) => this.files.kind(file) === "file")
      .map((file) => textOf(this.files.content(file)) ?? "")
      .map((text) => ({
        folder,
        patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text),
      }));
    if (startsAfresh) return own;
    // A folder that a nearer file brings back is free of the file that ignores it.
    return [...own, ...this.rulesIn(parent).filter((rules) => !isIgnored(`${folder}/`, [rules]))];
  });

  private search(start: string, depth: number): Inventory {
    const found: Inventory = { sources: [], manifests: [], problems: [] };
    // A link into a tree that is searched anyway, or out to a folder above one, is not followed.
    const trees = [start];
    const isNewTree = (target: string): boolean =>
      !trees.some((tree) => isWithin(target, tree) || isWithin(tree, target));

    const visitEntry = (path: string, kind: EntryKind | undefined, depthLeft: number): void => {
      if (kind === "folder") {
        if (depthLeft > 0) visitFolder(path, depthLeft - 1);
      } else if (isSource(path)) found.sources.push(path);
      else if (isManifestName(nameOf(path))) found.manifests.push(path);
    };

    const visitFolder = (folder: string, depthLeft: number): void => {
      const listing = this.files.list(folder);
      if ("problem" in listing) return void found.problems.push(listing);
      for (const name of [...listing.keys()].sort()) {
        const path = childOf(folder, name);
        const kind = this.files.kind(path);
        if (!this.isWanted(path, kind)) continue;
        const isLink = listing.get(name) === "link" && kind !== undefined;
        const target = isLink ? this.files.realPath(path) : path;
        if (isLink && !isNewTree(target)) continue;
        if (isLink) trees.push(target);
        visitEntry(target, kind, depthLeft);
      }
    };

    visitFolder(start, depth);
    return found;
  }

  private isWanted(path: string, kind: EntryKind | undefined): boolean {
    if (kind === "folder") return !this.isSkipped(path);
    if (!isSource(path) && !isManifestName(nameOf(path))) return false;
    return !isIgnored(path, this.rulesIn(parentOf(path)));
  }
}

/** The nearest file with a matching pattern decides. A folder's path ends with `/`. */
function isIgnored(path: string, rules: readonly IgnoreFile[]): boolean {
  for (const { folder, patterns } of rules) {
    const { ignored, unignored } = patterns.test(pathBelow(folder, path));
    if (ignored || unignored) return ignored;
  }
  return false;
}
