import type ts from "typescript";
import { untilChanged } from "../model/memo";
import { type LibraryVersion, NEWEST_VERSION } from "../model/version";
import { textOf } from "./content";
import type { FileSystem } from "./file-system";
import { Files } from "./files";
import { Layout } from "./layout";
import { parseContent } from "./parse";
import { parentOf } from "./paths";
import type { Project, SourceProblem } from "./project";
import { versionInSpecifiers } from "./versions";

/** The `Project` of the real files. Its answers follow every change that `files` learns of. */
export class Sources implements Project {
  readonly files: Files;
  private openFolders: readonly string[] = [];
  private readonly currentLayout = untilChanged(
    () => this.files.layoutRevision,
    () => new Layout(this.files, this.openFolders),
  );

  constructor(disk: FileSystem) {
    this.files = new Files(disk);
  }

  get layout(): Layout {
    return this.currentLayout();
  }

  /** These bound the projects that have neither a repository nor a manifest. */
  setOpenFolders(folders: readonly string[]): void {
    this.openFolders = folders;
    this.files.noteChange(true);
  }

  parse(file: string): ts.SourceFile | SourceProblem {
    return parseContent(this.files.content(file));
  }

  text(file: string): string | undefined {
    return textOf(this.files.content(file));
  }

  resolve(specifier: string, from: string): string | undefined {
    return this.layout.resolver.resolve(specifier, from);
  }

  packageBehind(specifier: string, from: string): string | undefined {
    return this.layout.resolver.packageBehind(specifier, from);
  }

  importersOf(file: string): readonly string[] {
    return this.layout.importersIn(this.rootOf(file)).of(file);
  }

  libraryVersion(file: string): LibraryVersion {
    return this.versionOf("@langchain/langgraph", file) ?? NEWEST_VERSION;
  }

  zodMajor(file: string): number | undefined {
    return this.versionOf("zod", file)?.[0];
  }

  deployedExports(file: string): readonly string[] {
    const deployments = this.layout.deploymentsIn(this.rootOf(file));
    return deployments.filter((entry) => entry.file === file).map((entry) => entry.exported);
  }

  rootOf(file: string): string {
    return this.layout.rootOf(parentOf(file));
  }

  private versionOf(name: string, file: string): LibraryVersion | undefined {
    return (
      versionInSpecifiers(this.files, file, name) ?? this.layout.versionsOf(name)(parentOf(file))
    );
  }
}
