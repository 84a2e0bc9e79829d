import ts from "typescript";
import { unique } from "../model/collections";
import { memo } from "../model/memo";
import type { Files } from "./files";
import { readManifest, TSCONFIG_NAME } from "./manifests";
import { childOf, isWithin, parentOf } from "./paths";

const MAIN_NAMES = ["tsconfig.json", "jsconfig.json"];

export interface Tsconfig {
  readonly options: ts.CompilerOptions;
  /** The folders that its `include` patterns start from. */
  readonly includes: readonly string[];
  readonly references: readonly string[];
}

/** Reads `tsconfig.json` and its kin with what they extend. Valid until the layout changes. */
export class Tsconfigs {
  constructor(
    private readonly files: Files,
    private readonly host: ts.ParseConfigHost,
  ) {}

  /** The configurations that can hold for the files of a folder, most likely first. */
  readonly around = memo((folder: string): readonly Tsconfig[] => {
    const all = this.inAndAbove(folder);
    const covers = ({ includes }: Tsconfig): boolean =>
      includes.some((included) => isWithin(folder, included));
    return [...all.filter(covers), ...all.filter((config) => !covers(config))];
  });

  /** Those in the folder itself, with the ones that they refer to. */
  readonly in = memo((folder: string): readonly Tsconfig[] => {
    const files = new Set(this.namesIn(folder).map((name) => childOf(folder, name)));
    for (const file of files) {
      // A reference into another folder is found from there.
      const siblings = this.read(file)?.references.filter((other) => parentOf(other) === folder);
      for (const sibling of siblings ?? []) files.add(sibling);
    }
    return [...files].flatMap((file) => this.read(file) ?? []);
  });

  private readonly inAndAbove = memo((folder: string): readonly Tsconfig[] => {
    const own = this.in(folder);
    const referenced = own.flatMap(({ references }) => references.map(this.read));
    const here = unique([...own, ...referenced]).filter((config) => config !== undefined);
    const parent = parentOf(folder);
    return parent === folder ? here : [...here, ...this.inAndAbove(parent)];
  });

  private readonly read = memo((file: string): Tsconfig | undefined => {
    const json = readManifest(this.files, file);
    if (json === undefined) return undefined;
    try {
      // TypeScript writes into the object that it is given.
      const own: unknown = structuredClone(json);
      const parsed = ts.parseJsonConfigFileContent(own, this.host, parentOf(file), {}, file);
      return {
        options: parsed.options,
        includes: Object.keys(parsed.wildcardDirectories ?? {}),
        references: (parsed.projectReferences ?? []).map(ts.resolveProjectReferencePath),
      };
    } catch {
      // Values of the wrong type can make TypeScript throw. Imports that need them then show as gaps.
      return undefined;
    }
  });

  private namesIn(folder: string): string[] {
    const isFile = (name: string): boolean => this.files.kind(childOf(folder, name)) === "file";
    const main = MAIN_NAMES.filter(isFile);
    if (main.length === 0 && !isFile("package.json")) return [];
    const listing = this.files.list(folder);
    const others = "problem" in listing ? [] : [...listing.keys()].sort();
    return [...main, ...others.filter((name) => TSCONFIG_NAME.test(name))];
  }
}
