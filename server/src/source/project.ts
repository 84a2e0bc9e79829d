import type ts from "typescript";
import type { LibraryVersion } from "../model/version";

/** All that the evaluator knows of the files. Paths are absolute, with `/`. */
export interface Project {
  /** The file's tree, with parent pointers and `fileName` equal to `file`. JSON files parse too. */
  parse(file: string): ts.SourceFile | SourceProblem;
  /** The text of a file, for a cheap look before parsing it. */
  text(file: string): string | undefined;
  /** The project's own source file that an import names; nothing for installed packages. */
  resolve(specifier: string, from: string): string | undefined;
  /** The package that an import map or an `npm:` dependency puts behind another name. */
  packageBehind(specifier: string, from: string): string | undefined;
  /** The files that import, require or re-export this one directly, sorted. */
  importersOf(file: string): readonly string[];
  /** The installed version, else the declared one, else the newest. */
  libraryVersion(file: string): LibraryVersion;
  /** The major version of `zod`, installed or else declared. */
  zodMajor(file: string): number | undefined;
  /** The exports of this file that a `langgraph.json` lists as graphs. */
  deployedExports(file: string): readonly string[];
}

/** Why a file cannot be used: it is unreadable or past a limit. */
export interface SourceProblem {
  readonly file: string;
  /** A clause that can follow the file's name: "is larger than the limit of 2 MB". */
  readonly problem: string;
}
