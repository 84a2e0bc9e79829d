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
  utimesSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** Enough for a few versions of the command and of Node side by side. */
const KEPT_FILES = 8;
/**
 * V8 crashes on damaged bytecode. A finished file is given this date, which any later write takes
 * away, so no checksum has to be computed at every start.
 */
const SEAL = new Date("2000-01-01T00:00:00Z");

export function readCodeCache(key: string): Buffer | undefined {
  try {
    const folder = cacheFolder();
    const file = join(folder, key);
    return isPrivate(folder) && statSync(file).mtimeMs === SEAL.getTime()
      ? readFileSync(file)
      : undefined;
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
    const temporary = join(folder, `${key}.${process.pid}`);
    writeFileSync(temporary, create(), { mode: 0o600, flush: true });
    utimesSync(temporary, SEAL, SEAL);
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
    .sort((left, right) => statSync(right).ctimeMs - statSync(left).ctimeMs);
  for (const file of newestFirst.slice(KEPT_FILES)) rmSync(file);
}
