import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { editorOn } from "../lsp/editor";
import { COMMAND } from "../support/lsp-client";
import { SAMPLE } from "../support/sample-project";
import { temporaryProject } from "../support/temporary-project";

function setUp() {
  const home = temporaryProject({});
  const cwd = temporaryProject(SAMPLE);
  const folder = join(home, "superstep", "bytecode");
  const check = (cacheHome = home) => {
    const env = { ...process.env, XDG_CACHE_HOME: cacheHome };
    const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, "check"], {
      cwd,
      env,
      encoding: "utf8",
    });
    expect({ status, stderr, stdout }).toEqual({
      status: 1,
      stderr: "",
      stdout: expect.stringContaining("concurrent-write"),
    });
  };
  return { home, folder, check, file: () => join(folder, readdirSync(folder)[0]!) };
}

test("the cache is private, and V8 accepts it", () => {
  const { folder, check, file } = setUp();
  check();
  const written = statSync(file());
  expect([statSync(folder).mode & 0o777, written.mode & 0o777]).toEqual([0o700, 0o600]);
  check();
  expect(statSync(file()).ino).toBe(written.ino);
});

test.each<[string, (data: Buffer) => Buffer, boolean]>([
  ["emptied", () => Buffer.alloc(0), false],
  ["damaged inside", (data) => data.fill(7, 5000, 50_000), false],
  ["cut off, with its date kept", (data) => data.subarray(0, 100_000), true],
  ["from another V8", (data) => data.fill(0, 4, 8), true],
])("a cache that is %s is replaced", (_name, spoil, keepsDate) => {
  const { check, file } = setUp();
  check();
  const { size, mtime } = statSync(file());
  const spoilt = spoil(readFileSync(file()));
  writeFileSync(file(), spoilt);
  if (keepsDate) utimesSync(file(), mtime, mtime);
  check();
  expect(readFileSync(file()).equals(spoilt)).toBe(false);
  expect(statSync(file()).size / size).toBeCloseTo(1, 1);
});

test("a folder that others can write to, or that cannot be made, is not used", () => {
  const { folder, check, file } = setUp();
  check();
  writeFileSync(file(), "planted");
  chmodSync(folder, 0o777);
  check();
  expect(readFileSync(file(), "utf8")).toBe("planted");
  check(file());
});

test("a server has written the cache by the time it answers", async ({ onTestFinished }) => {
  const { home, folder } = setUp();
  vi.stubEnv("XDG_CACHE_HOME", home);
  onTestFinished(() => void vi.unstubAllEnvs());
  await editorOn().initialized;
  expect(readdirSync(folder)).toHaveLength(1);
});
