/** Bytecode is run as it is found, so it is kept where only the user can write. Never throws. */
import {
  accessSync,
  constants,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** Enough for a few versions of the command and of Node side by side. */
const KEPT_FILES = 8;

export function readCodeCache(key: string): Buffer | undefined {
  try {
    const folder = cacheFolder();
    if (!isPrivate(folder)) return undefined;
    const stored = readFileSync(join(folder, key));
    // V8 crashes on damaged bytecode. Comparing two copies is faster than loading a checksum.
    const data = stored.subarray(0, stored.length / 2);
    return data.equals(stored.subarray(data.length)) ? data : undefined;
  } catch {
    return undefined;
  }
}

/** Calls `create` only if its result can be stored. */
export function writeCodeCache(key: string, create: () => Buffer): void {
  try {
    const folder = cacheFolder();
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    if (!isPrivate(folder)) return;
    const data = create();
    const temporary = join(folder, `${key}.${process.pid}`);
    writeFileSync(temporary, Buffer.concat([data, data]), { mode: 0o600 });
    renameSync(temporary, join(folder, key));
    removeOldest(folder);
  } catch {
    // Without a cache the next start is only slower.
  }
}

function cacheFolder(): string {
  const given = process.env["XDG_CACHE_HOME"] ?? process.env["LOCALAPPDATA"];
  const base = given && isAbsolute(given) ? given : join(homedir(), ".cache");
  return join(base, "superstep", "bytecode");
}

function isPrivate(folder: string): boolean {
  const { uid, mode } = statSync(folder);
  // Windows has no user ids, and keeps each user's application data private itself.
  return !process.getuid || (uid === process.getuid() && (mode & 0o077) === 0);
}

function removeOldest(folder: string): void {
  const newestFirst = readdirSync(folder)
    .map((name) => join(folder, name))
    .sort((left, right) => statSync(right).mtimeMs - statSync(left).mtimeMs);
  for (const file of newestFirst.slice(KEPT_FILES)) rmSync(file);
}
