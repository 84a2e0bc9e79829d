import type { Project } from "../../source/project";
import { applyEdits, type Edit } from "../fix";
import { compareEdits } from "./patch";

/** The edits of the original text that do what `first` does and then `second`. */
export function composeEdits(
  project: Project,
  first: readonly Edit[],
  second: readonly Edit[],
): Edit[] {
  const files = new Set([...first, ...second].map(({ span }) => span.file));
  const composed = [...files].flatMap((file) => {
    const inFile = ({ span }: Edit): boolean => span.file === file;
    return composeInFile(
      file,
      project.text(file) ?? "",
      first.filter(inFile),
      second.filter(inFile),
    );
  });
  return composed.toSorted(compareEdits);
}

/** A stretch of the text between the two rounds, and how much each round changes its length. */
interface Stretch {
  start: number;
  end: number;
  firstGrowth: number;
  secondGrowth: number;
}

function composeInFile(
  file: string,
  original: string,
  first: readonly Edit[],
  second: readonly Edit[],
): Edit[] {
  const final = applyEdits(applyEdits(original, first), second);
  let firstShift = 0;
  let secondShift = 0;
  return changedStretches(first, second).map(({ start, end, firstGrowth, secondGrowth }) => {
    const span = { file, start: start - firstShift, end: end - firstShift - firstGrowth };
    const text = final.slice(start + secondShift, end + secondShift + secondGrowth);
    firstShift += firstGrowth;
    secondShift += secondGrowth;
    return { span, text };
  });
}

function changedStretches(first: readonly Edit[], second: readonly Edit[]): Stretch[] {
  let shift = 0;
  const written = first.map((edit): Stretch => {
    const start = edit.span.start + shift;
    shift += growthOf(edit);
    return { start, end: start + edit.text.length, firstGrowth: growthOf(edit), secondGrowth: 0 };
  });
  const replaced = second.map((edit): Stretch => ({
    ...edit.span,
    firstGrowth: 0,
    secondGrowth: growthOf(edit),
  }));
  const stretches: Stretch[] = [];
  for (const stretch of [...written, ...replaced].toSorted((a, b) => a.start - b.start)) {
    const last = stretches.at(-1);
    if (!last || last.end < stretch.start) {
      stretches.push(stretch);
      continue;
    }
    last.end = Math.max(last.end, stretch.end);
    last.firstGrowth += stretch.firstGrowth;
    last.secondGrowth += stretch.secondGrowth;
  }
  return stretches;
}

function growthOf({ span, text }: Edit): number {
  return text.length - (span.end - span.start);
}
