import {
  closeSync,
  constants,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";
import { normalizePath } from "./paths";

/** The disk, or what stands in for it in a test. Every method may throw as Node's would. */
export interface FileSystem {
  /** Follows symbolic links. */
  stat(path: string): Stat | undefined;
  list(folder: string): ReadonlyMap<string, EntryKind>;
  /** Fills the buffer from the start of the file, as far as both go. Gives the count of bytes. */
  read(file: string, into: Buffer): number;
  realPath(path: string): string;
}

export type EntryKind = "file" | "folder" | "link" | "other";

export interface Stat {
  readonly kind: EntryKind;
  readonly size: number;
  /** When its content or permissions last changed, in milliseconds since 1970. */
  readonly changed: number;
}

export const DISK: FileSystem = {
  stat(path) {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && { kind: kindOf(stats), size: stats.size, changed: stats.ctimeMs };
  },
  list(folder) {
    const entries = readdirSync(folder, { withFileTypes: true });
    return new Map(entries.map((entry) => [entry.name, kindOf(entry)]));
  },
  read(file, into) {
    // Else a pipe that is named like a source file would block for ever.
    const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      for (let length = 0; ;) {
        const count = readSync(descriptor, into, length, into.length - length, null);
        if (count === 0) return length;
        length += count;
      }
    } finally {
      closeSync(descriptor);
    }
  },
  realPath: (path) => normalizePath(realpathSync.native(path)),
};

function kindOf(
  entry: Record<"isFile" | "isDirectory" | "isSymbolicLink", () => boolean>,
): EntryKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "other";
}
