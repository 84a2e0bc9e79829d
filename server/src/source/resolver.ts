import ts from "typescript";
import { memo } from "../model/memo";
import { sourceOfOutput } from "./build-output";
import { textOf } from "./content";
import type { Files } from "./files";
import { applyImportMap, type ImportMap, importMapIn } from "./import-maps";
import { declaredDependency, DENO_CONFIGS, isPackage, PACKAGE_JSON } from "./manifests";
import type { Packages } from "./packages";
import {
  childOf,
  foldersUpFrom,
  isDeclaration,
  isInstalled,
  joinPath,
  nameOf,
  parentOf,
} from "./paths";
import { type Tsconfig, Tsconfigs } from "./tsconfigs";

const RELATIVE = /^\.\.?(?:\/|$)/;
const WITH_SCHEME = /^[a-z]{2,}:/;
const IN_PACKAGE = /^(.*?)\/node_modules\/((?:@[^/]+\/)?[^@/][^/]*)(.*)$/;

const PACKAGE_AND_SUBPATH = /^((?:@[^/]+\/)?[^/]+)(.*)$/;
const ROOT_ALIAS = /^(@|~|~~|\$lib)\/(.+)$/;
const IN_BUILD = /^(.*)\/(?:dist|build|out)\//;

/** All that decides what a specifier means, other than the folder that a relative one is in. */
interface Scope {
  /** The nearest folder with a manifest. */
  readonly folder: string;
  readonly configs: readonly Tsconfig[];
  readonly resolve: (specifier: string) => string | undefined;
}

/**
 * Finds the source that an import names. TypeScript does the resolving, in a view of the disk in
 * which the user's own packages are installed and built and no other package is. Valid until the
 * layout changes.
 */
export class Resolver {
  private readonly tsconfigs: Tsconfigs;

  constructor(
    private readonly files: Files,
    private readonly packages: Packages,
  ) {
    // A shared configuration can be installed, or be a package of the workspace.
    const locate = (path: string): string => this.linked(path)?.path ?? path;
    this.tsconfigs = new Tsconfigs(files, {
      useCaseSensitiveFileNames: true,
      readDirectory: () => [],
      fileExists: (path) => files.kind(locate(path)) === "file",
      readFile: (path) => this.read(locate(path)),
      realpath: locate,
    });
  }

  resolve(specifier: string, from: string): string | undefined {
    const folder = parentOf(from);
    if (RELATIVE.test(specifier)) return this.relativeIn(folder)(specifier);
    return this.scopeOf(folder).resolve(specifier);
  }

  /** Whether an import can only name a file or folder that is called like its last segment. */
  keepsName(specifier: string, from: string): boolean {
    if (RELATIVE.test(specifier)) return true;
    const [config] = this.scopeOf(parentOf(from)).configs;
    const paths = config?.options.paths ?? {};
    return (
      !Object.hasOwn(paths, specifier) &&
      Object.entries(paths).some(
        ([pattern, targets]) =>
          pattern.endsWith("/*") &&
          specifier.startsWith(pattern.slice(0, -1)) &&
          Array.isArray(targets) &&
          targets.every((target) => /(?:^|\/)\*$/.test(target)),
      )
    );
  }

  private readonly relativeIn = memo((folder: string) =>
    memo(
      (specifier: string) =>
        this.lookUp(specifier, folder, {}) ?? this.inOtherRoots(specifier, folder),
    ),
  );

  private inOtherRoots(specifier: string, folder: string): string | undefined {
    const config = this.tsconfigs.around(folder).find(({ options }) => options.rootDirs);
    return config && this.lookUp(specifier, folder, config.options);
  }

  private readonly scopeOf = memo((folder: string): Scope => {
    const configs = this.tsconfigs.around(folder);
    const parent = parentOf(folder);
    const outer =
      isPackage(this.files, folder) || parent === folder ? undefined : this.scopeOf(parent);
    const isSame = (others: readonly Tsconfig[]): boolean =>
      others.length === configs.length && others.every((other, index) => other === configs[index]);
    if (outer && isSame(outer.configs)) return outer;
    const scope: Scope = {
      folder: outer?.folder ?? folder,
      configs,
      resolve: memo((specifier: string) => this.resolveBare(specifier, scope)),
    };
    return scope;
  });

  private resolveBare(specifier: string, { folder, configs }: Scope): string | undefined {
    const mapped = applyImportMap(this.importMapOf(folder), specifier);
    if (WITH_SCHEME.test(mapped ?? specifier)) return undefined;
    if (mapped) return this.lookUp(mapped, folder, {});
    const aliasing = configs.filter(({ options }) => options.paths ?? options.baseUrl);
    for (const { options } of aliasing) {
      const found = this.lookUp(specifier, folder, options);
      if (found) return found;
    }
    const found =
      aliasing.length > 0 ? undefined : this.lookUp(specifier, folder, configs[0]?.options ?? {});
    return found ?? this.byConvention(specifier, folder);
  }

  /** Where a bundler's or a framework's configuration, which is never run, usually leads. */
  private byConvention(specifier: string, folder: string): string | undefined {
    for (const path of this.conventionalPaths(specifier, folder)) {
      const found = this.lookUp(path, folder, {});
      if (found) return found;
    }
    return undefined;
  }

  private conventionalPaths(specifier: string, folder: string): string[] {
    const [, alias, aliased] = ROOT_ALIAS.exec(specifier) ?? [];
    if (alias)
      return (alias === "$lib" ? ["src/lib"] : ["src", "."]).map((root) =>
        joinPath(folder, `${root}/${aliased}`),
      );
    for (const owner of foldersUpFrom(folder)) {
      const linked = this.linked(childOf(owner, `node_modules/${specifier}`));
      if (!linked) continue;
      const subpath = linked.path.slice(linked.folder.length) || "/index";
      return ["src", "lib"].map((root) => childOf(linked.folder, root + subpath));
    }
    return [];
  }

  /** The installed package that an import map or a dependency gives this other name. */
  packageBehind(specifier: string, from: string): string | undefined {
    if (RELATIVE.test(specifier)) return undefined;
    const { folder } = this.scopeOf(parentOf(from));
    const [, name = specifier, subpath = ""] = PACKAGE_AND_SUBPATH.exec(specifier) ?? [];
    const map = this.importMapOf(folder);
    const target = applyImportMap(map, name) ?? declaredDependency(this.files, folder, name);
    const mapped = applyImportMap(map, specifier) ?? (target && target + subpath);
    return mapped && /^(npm|https):/.test(mapped) ? mapped : undefined;
  }

  private readonly importMapOf = memo((folder: string): ImportMap => {
    const parent = parentOf(folder);
    const own = importMapIn(this.files, folder);
    return parent === folder ? own : [...own, ...this.importMapOf(parent)];
  });

  private lookUp(specifier: string, folder: string, given: ts.CompilerOptions): string | undefined {
    const options: ts.CompilerOptions = {
      module: ts.ModuleKind.Preserve,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      allowJs: true,
      resolveJsonModule: true,
      baseUrl: given.baseUrl,
      paths: given.paths,
      rootDirs: given.rootDirs,
      pathsBasePath: given["pathsBasePath"],
      customConditions: [
        ...(given.customConditions ?? []),
        "source",
        "development",
        "node",
        "require",
      ],
    };
    // A package's `imports` and its own name lead to its build, as its `exports` do.
    const ownPackage = this.namesOwnPackage(specifier, folder) ? folder : undefined;
    let declaration: string | undefined;
    const sourceAt = (path: string): string | undefined => {
      const source = this.sourceAt(path, ownPackage);
      if (!source || !isDeclaration(source)) return source;
      declaration ??= source;
      return undefined;
    };
    const host: ts.ModuleResolutionHost = {
      fileExists: (path) => sourceAt(path) !== undefined,
      readFile: (path) => this.read(sourceAt(path) ?? path),
    };
    const found = resolveQuietly(specifier, childOf(folder, "index.ts"), options, host);
    const source = (found && sourceAt(found)) ?? declaration;
    const real = source && this.files.realPath(source);
    return real && !isInstalled(real) ? real : undefined;
  }

  private namesOwnPackage(specifier: string, folder: string): boolean {
    if (specifier.startsWith("#")) return true;
    if (RELATIVE.test(specifier)) return false;
    return this.linked(childOf(folder, `node_modules/${specifier}`))?.folder === folder;
  }

  /** The file that stands at a path in the view. */
  private sourceAt(path: string, ownPackage: string | undefined): string | undefined {
    const linked = this.linked(path);
    if (!linked && isInstalled(path)) return undefined;
    const file = linked?.path ?? path;
    const folder = linked?.folder ?? ownPackage ?? this.packageBuiltInto(file);
    const source = folder && sourceOfOutput(this.files, file, folder, this.tsconfigs.in(folder));
    if (source) return source;
    const standIns = linked && nameOf(file) === PACKAGE_JSON ? DENO_CONFIGS : [];
    const candidates = [file, ...standIns.map((name) => childOf(parentOf(file), name))];
    return candidates.find((candidate) => this.files.kind(candidate) === "file");
  }

  /** The package whose build is to make a file that is not there yet, or only declared. */
  private packageBuiltInto(file: string): string | undefined {
    const folder = IN_BUILD.exec(file)?.[1];
    if (folder === undefined || (this.files.kind(file) && !isDeclaration(file))) return undefined;
    return isPackage(this.files, folder) ? folder : undefined;
  }

  /** Where a path through `node_modules` leads, if to one of the user's own packages. */
  private linked(path: string): { folder: string; path: string } | undefined {
    const [, owner, name, rest] = IN_PACKAGE.exec(path) ?? [];
    const folder = name && this.packages.linkedFrom(owner || "/", name);
    return folder ? { folder, path: folder + rest } : undefined;
  }

  private read(file: string): string | undefined {
    return this.files.kind(file) === "file" ? textOf(this.files.content(file)) : undefined;
  }
}

/** Manifests with values of the wrong type can make TypeScript throw. */
function resolveQuietly(...args: Parameters<typeof ts.resolveModuleName>): string | undefined {
  try {
    return ts.resolveModuleName(...args).resolvedModule?.resolvedFileName;
  } catch {
    return undefined;
  }
}
