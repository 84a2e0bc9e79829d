import { homedir, tmpdir } from "node:os";
import { memo } from "../model/memo";
import { type Deployment, deploymentsIn } from "./deployments";
import { Discovery, type Inventory } from "./discovery";
import type { Files } from "./files";
import { Importers } from "./importers";
import { isPackage, LANGGRAPH_JSON, PACKAGE_MARKERS } from "./manifests";
import { Packages } from "./packages";
import { childOf, foldersUpFrom, isWithin, nameOf, normalizePath, parentOf } from "./paths";
import { Resolver } from "./resolver";
import { versionIn } from "./versions";

const ROOT_MARKERS = [...PACKAGE_MARKERS, LANGGRAPH_JSON, "tsconfig.json"];

/** All that follows from which paths exist and what the manifests say. Replaced when that changes. */
export class Layout {
  readonly discovery: Discovery;
  readonly resolver: Resolver;
  /** Folders that hold much that belongs to no project, whatever stray files lie in them. */
  private readonly commons: readonly string[];

  constructor(
    private readonly files: Files,
    private readonly openFolders: readonly string[],
  ) {
    this.discovery = new Discovery(files);
    this.resolver = new Resolver(files, new Packages(files, this.discovery));
    this.commons = [homedir(), tmpdir()].map((path) => files.realPath(normalizePath(path)));
  }

  /**
   * The root of the project that a folder is in: its git repository, else the outermost folder
   * with a manifest, else the outermost open folder. A git-ignored folder is a world of its own.
   */
  readonly rootOf = memo((folder: string): string => {
    const candidates: string[] = [];
    for (const candidate of foldersUpFrom(folder)) {
      if (this.isCommon(candidate)) break;
      if (this.holds(candidate, ".git")) return candidate;
      candidates.push(candidate);
      if (this.discovery.isSkipped(candidate)) break;
    }
    return (
      candidates.findLast((candidate) =>
        ROOT_MARKERS.some((name) => this.holds(candidate, name)),
      ) ??
      candidates.findLast((candidate) => this.openFolders.includes(candidate)) ??
      folder
    );
  });

  projectAt(root: string): Inventory {
    return this.isCommon(root) ? this.discovery.directlyIn(root) : this.discovery.below(root);
  }

  readonly importersIn = memo(
    (root: string) => new Importers(this.files, this.resolver, this.projectAt(root).sources),
  );

  readonly deploymentsIn = memo((root: string): readonly Deployment[] =>
    this.projectAt(root)
      .manifests.filter((manifest) => nameOf(manifest) === LANGGRAPH_JSON)
      .flatMap((manifest) => deploymentsIn(this.files, manifest)),
  );

  readonly versionsOf = memo((name: string) =>
    memo((folder: string) => versionIn(this.files, this.packagesUpFrom(folder), name)),
  );

  /** The folders that can declare or install a dependency. */
  private readonly packagesUpFrom = memo((folder: string): readonly string[] => {
    const parent = parentOf(folder);
    const outer = parent === folder ? [] : this.packagesUpFrom(parent);
    return isPackage(this.files, folder) ? [folder, ...outer] : outer;
  });

  private isCommon(folder: string): boolean {
    return parentOf(folder) === folder || this.commons.some((common) => isWithin(common, folder));
  }

  private holds(folder: string, name: string): boolean {
    return this.files.kind(childOf(folder, name)) !== undefined;
  }
}
