import { unique } from "../model/collections";
import { memo, weakMemo } from "../model/memo";
import { type Content, textOf } from "./content";
import type { Files } from "./files";
import { nameOf, parentOf, withoutExtension } from "./paths";
import type { Resolver } from "./resolver";

// Scanning tokens would take ten times as long. A match in a comment only costs a needless look.
const SPECIFIER = /(?:from|import|require)\s*(?:\(\s*(?:\/\*[^*]*\*\/\s*)?)?["'`]([^"'`\n]+)["'`]/g;

/** The key of the imports that have to be resolved before their target's name is known. */
const ANY_NAME = "*";
const INDEX = "index";

interface Import {
  readonly from: string;
  readonly specifier: string;
}

/**
 * Tells which files of one project import a file. Imports are grouped by their last segment, and a
 * group is resolved only when a file of that name is asked about. Valid until the layout changes.
 */
export class Importers {
  private revision = -1;
  private specifiers: readonly (readonly string[])[] = [];
  private lookUp: (file: string) => readonly string[] = () => [];

  constructor(
    private readonly files: Files,
    private readonly resolver: Resolver,
    private readonly sources: readonly string[],
  ) {}

  of(file: string): readonly string[] {
    if (this.revision !== this.files.revision) this.update();
    return this.lookUp(file);
  }

  private update(): void {
    const before = this.specifiers;
    this.revision = this.files.revision;
    this.specifiers = this.sources.map((file) => specifiersIn(this.files.content(file)));
    const isSame = (now: readonly string[], index: number): boolean =>
      now === before[index] || now.join("\n") === before[index]?.join("\n");
    if (!this.specifiers.every(isSame)) this.lookUp = this.index();
  }

  private index(): (file: string) => readonly string[] {
    const importsNamed = memo((_name: string): Import[] => []);
    this.sources.forEach((from, index) => {
      for (const specifier of this.specifiers[index] ?? []) {
        const name = this.resolver.keepsName(specifier, from) ? stemOf(specifier) : ANY_NAME;
        importsNamed(name).push({ from, specifier });
      }
    });
    const importersByName = memo((name: string) => {
      const importersOf = memo((_target: string | undefined): string[] => []);
      for (const { from, specifier } of importsNamed(name)) {
        importersOf(this.resolver.resolve(specifier, from)).push(from);
      }
      return importersOf;
    });
    return memo((file: string) => {
      const importers = namesFor(file).flatMap((name) => importersByName(name)(file));
      return unique(importers).sort();
    });
  }
}

const specifiersIn = weakMemo((content: Content): readonly string[] => {
  const matches = (textOf(content) ?? "").matchAll(SPECIFIER);
  return Array.from(matches, (match) => match[1] ?? "");
});

function namesFor(file: string): string[] {
  const stem = stemOf(file);
  return stem === INDEX ? [ANY_NAME, INDEX, stemOf(parentOf(file))] : [ANY_NAME, stem];
}

function stemOf(path: string): string {
  const name = nameOf(path);
  return name === "" || name === "." || name === ".." ? INDEX : withoutExtension(name);
}
