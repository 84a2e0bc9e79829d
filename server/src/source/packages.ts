import picomatch from "picomatch";
import { memo } from "../model/memo";
import type { Discovery } from "./discovery";
import type { Files } from "./files";
import {
  declaredDependency,
  DENO_CONFIGS,
  LERNA_JSON,
  PACKAGE_JSON,
  PNPM_WORKSPACE,
  readManifest,
  stringAt,
  stringsAt,
} from "./manifests";
import {
  childOf,
  foldersUpFrom,
  isInstalled,
  isWithin,
  joinPath,
  parentOf,
  pathBelow,
} from "./paths";

/** Knows the packages whose source is the user's own. Valid until the layout changes. */
export class Packages {
  constructor(
    private readonly files: Files,
    private readonly discovery: Discovery,
  ) {}

  /** Where `folder/node_modules/name` links to, or would after an install. */
  linkedFrom(folder: string, name: string): string | undefined {
    if (this.nameOf(folder) === name) return folder;
    const member = this.membersOf(folder).get(name);
    if (member) return member;
    const declared = declaredDependency(this.files, folder, name) ?? "";
    const renamed = /^workspace:(@?[^@]+)@/.exec(declared)?.[1];
    if (renamed) return this.memberAbove(folder, renamed);
    const relative = /^(?:file:|link:|portal:|workspace:(?=\.))(.*)/.exec(declared)?.[1];
    const link = joinPath(folder, relative ?? `node_modules/${name}`);
    if (this.files.kind(link) !== "folder") return undefined;
    const target = this.files.realPath(link);
    return isInstalled(target) ? undefined : target;
  }

  private memberAbove(folder: string, name: string): string | undefined {
    return [...foldersUpFrom(folder)].map((root) => this.membersOf(root).get(name)).find(Boolean);
  }

  /** The packages of the npm, pnpm, Yarn, Lerna or Deno workspace that has its root here, by name. */
  private readonly membersOf = memo((root: string): ReadonlyMap<string, string> => {
    const members = new Map<string, string>();
    const globs = this.memberGlobsIn(root).map((glob) => glob.replace(/\/+$/, ""));
    const included = globs.filter((glob) => /^[^!]/.test(glob));
    if (included.length === 0) return members;
    const ignore = globs.filter((glob) => /^!./.test(glob)).map((glob) => glob.slice(1));
    const isMember = picomatch(included, { ignore, dot: true });
    // Shortest first, since a build can copy a manifest into its output.
    const folders = this.discovery
      .below(root)
      .manifests.map(parentOf)
      .filter((folder) => folder !== root && isWithin(folder, root))
      .sort((left, right) => left.length - right.length);
    for (const folder of folders) {
      if (!isMember(pathBelow(root, folder))) continue;
      const name = this.nameOf(folder);
      if (name !== undefined && !members.has(name)) members.set(name, folder);
    }
    return members;
  });

  private readonly nameOf = memo((folder: string): string | undefined =>
    [PACKAGE_JSON, ...DENO_CONFIGS]
      .map((name) => stringAt(readManifest(this.files, childOf(folder, name)), "name"))
      .find(Boolean),
  );

  private memberGlobsIn(root: string): string[] {
    const globsIn = (name: string, ...keys: string[]): string[] =>
      stringsAt(readManifest(this.files, childOf(root, name)), ...keys);
    return [
      ...globsIn(PACKAGE_JSON, "workspaces"),
      ...globsIn(PACKAGE_JSON, "workspaces", "packages"),
      ...globsIn(PNPM_WORKSPACE, "packages"),
      ...globsIn(LERNA_JSON, "packages"),
      ...DENO_CONFIGS.flatMap((name) => [
        ...globsIn(name, "workspace"),
        ...globsIn(name, "workspace", "members"),
      ]),
    ];
  }
}
