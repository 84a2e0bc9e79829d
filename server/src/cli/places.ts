import { relative, sep } from "node:path";
import type { Span } from "../model/span";
import { memo } from "../model/memo";
import type { Project } from "../source/project";

/** A span as users see it. Lines and columns start at 1, and the end is past the last character. */
export interface Place {
  /** Relative to the working directory, with `/`. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

interface Lines {
  readonly path: string;
  readonly text: string;
  readonly starts: readonly number[];
}

export class Places {
  private readonly linesOf: (file: string) => Lines;

  constructor(project: Project, workingDirectory: string) {
    this.linesOf = memo((file) => {
      const text = project.text(file) ?? "";
      const breaks = Array.from(
        text.matchAll(/\r\n?|\n/g),
        (match) => match.index + match[0].length,
      );
      const path = relative(workingDirectory, file).replaceAll(sep, "/") || ".";
      return { path, text, starts: [0, ...breaks] };
    });
  }

  of(span: Span): Place {
    const { path, starts } = this.linesOf(span.file);
    const [line, column] = positionOf(span.start, starts);
    const [endLine, endColumn] = positionOf(span.end, starts);
    return { file: path, line, column, endLine, endColumn };
  }

  /** `src/state.ts:4:3`, which terminals and editors turn into a link. */
  label(span: Span): string {
    const { file, line, column } = this.of(span);
    return `${file}:${line}:${column}`;
  }

  /** The text of those lines from `first` to `last` that the file has. */
  lines(file: string, first: number, last: number): string[] {
    const { text, starts } = this.linesOf(file);
    return starts
      .slice(first - 1, last)
      .filter((start) => start < text.length)
      .map((start, index) => text.slice(start, starts[first + index]).trimEnd());
  }
}

export function byPosition(
  { span: left }: { span: Span },
  { span: right }: { span: Span },
): number {
  if (left.file === right.file) return left.start - right.start;
  return left.file < right.file ? -1 : 1;
}

function positionOf(offset: number, starts: readonly number[]): [line: number, column: number] {
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if ((starts[middle] ?? Infinity) <= offset) low = middle;
    else high = middle;
  }
  return [low + 1, offset - (starts[low] ?? 0) + 1];
}
