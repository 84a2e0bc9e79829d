import type { FileSystem } from "./file-system";
import type { SourceProblem } from "./project";

const SIZE_LIMIT_MB = 2;
const SIZE_LIMIT = SIZE_LIMIT_MB * 1024 * 1024;
const TOO_LARGE = `is larger than the limit of ${SIZE_LIMIT_MB} MB`;

/** By the first two bytes of a byte order mark. */
const MARKED_ENCODINGS = new Map([
  [0xefbb, "utf-8"],
  [0xfffe, "utf-16le"],
  [0xfeff, "utf-16be"],
]);

/** One version of a file. What is derived from the text is cached by this object's identity. */
export type Content = SourceText | SourceProblem;

export interface SourceText {
  readonly file: string;
  readonly text: string;
}

export function contentOfText(file: string, text: string): Content {
  return text.length > SIZE_LIMIT ? { file, problem: TOO_LARGE } : { file, text };
}

/** Shared by all reads: for thousands of small files, asking for sizes and buffers is half the time. */
let scratch: Buffer | undefined;

export function readContent(disk: FileSystem, file: string): Content {
  scratch ??= Buffer.allocUnsafeSlow(SIZE_LIMIT + 1);
  try {
    const length = disk.read(file, scratch);
    return length > SIZE_LIMIT
      ? { file, problem: TOO_LARGE }
      : { file, text: decode(scratch, length) };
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

/** Drops the byte order mark, as editors do, so that offsets agree with theirs. */
function decode(bytes: Buffer, length: number): string {
  const encoding = length >= 2 && MARKED_ENCODINGS.get(bytes.readUInt16BE());
  return encoding
    ? new TextDecoder(encoding).decode(bytes.subarray(0, length))
    : bytes.toString("utf8", 0, length);
}
