import type ts from "typescript";
import { applyEdits, type Edit, type FixContext } from "../fixes/fix";
import { memo } from "../model/memo";
import { type Content, contentOfText, textOf } from "../source/content";
import { parseContent } from "../source/parse";
import type { Project, SourceProblem } from "../source/project";
import { findingsOf } from "./findings";
import { analyse, type Unit } from "./unit";

/** What fixes may ask about a project, and about the project as edits would leave it. */
export function fixContextOf(
  project: Project,
  unitsUsing: (file: string) => readonly Unit[],
): FixContext {
  return {
    project,
    findingsOf,
    graphsUsing: memo((file: string) => unitsUsing(file).flatMap((unit) => unit.graphs)),
    withEdits(edits) {
      const edited = editedProject(project, edits);
      const redo = memo((unit: Unit) => analyse(unit.file, edited, unit));
      return fixContextOf(edited, (file) => unitsUsing(file).map(redo));
    },
  };
}

function editedProject(project: Project, edits: readonly Edit[]): Project {
  const editedContent = memo((file: string): Content | undefined => {
    const own = edits.filter(({ span }) => span.file === file);
    if (own.length === 0) return undefined;
    return contentOfText(file, applyEdits(project.text(file) ?? "", own));
  });
  return {
    parse(file): ts.SourceFile | SourceProblem {
      const content = editedContent(file);
      return content ? parseContent(content) : project.parse(file);
    },
    text(file): string | undefined {
      const content = editedContent(file);
      return content ? textOf(content) : project.text(file);
    },
    resolve: (specifier, from) => project.resolve(specifier, from),
    packageBehind: (specifier, from) => project.packageBehind(specifier, from),
    importersOf: (file) => project.importersOf(file),
    libraryVersion: (file) => project.libraryVersion(file),
    zodMajor: (file) => project.zodMajor(file),
    deployedExports: (file) => project.deployedExports(file),
  };
}
