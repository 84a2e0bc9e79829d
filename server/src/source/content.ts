import type { FileSystem, Stat } from "./file-system";
import type { SourceProblem } from "./project";

const SIZE_LIMIT_MB = 2;
const SIZE_LIMIT = SIZE_LIMIT_MB * 1024 * 1024;
const TOO_LARGE = `is larger than the limit of ${SIZE_LIMIT_MB} MB`;

/** One version of a file. What is derived from the text is cached by this object's identity. */
export type Content = SourceText | SourceProblem;

export interface SourceText {
  readonly file: string;
  readonly text: string;
}

export function contentOfText(file: string, text: string): Content {
  return text.length > SIZE_LIMIT ? { file, problem: TOO_LARGE } : { file, text };
}

export function readContent(disk: FileSystem, file: string, stat: Stat | undefined): Content {
  if (stat && stat.size > SIZE_LIMIT) return { file, problem: TOO_LARGE };
  // Reading a pipe or a device could block for ever.
  if (stat && stat.kind !== "file") return { file, problem: "is not a regular file" };
  try {
    return { file, text: decode(disk.read(file)) };
  } catch (error) {
    return unreadable(file, error);
  }
}

export function unreadable(file: string, error: unknown): SourceProblem {
  const message = error instanceof Error ? error.message : String(error);
  // Node says "EACCES: permission denied, open '/path'".
  const cause = /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
  return { file, problem: `could not be read: ${cause}` };
}

export function textOf(content: Content): string | undefined {
  return "text" in content ? content.text : undefined;
}

export function isSameContent(left: Content, right: Content): boolean {
  if ("text" in left) return left.text === textOf(right);
  return "problem" in right && left.problem === right.problem;
}

const UTF8 = new TextDecoder();

/** Drops the byte order mark, as editors do, so that offsets agree with theirs. */
function decode(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  return UTF8.decode(bytes);
}
