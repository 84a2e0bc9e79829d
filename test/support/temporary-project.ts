import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Tree } from "./workspace";

/** Writes files to a new folder on disk, which is removed after the test. */
export function temporaryProject(tree: Tree, links: Record<string, string> = {}): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "superstep-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(tree)) writeFileSync(placeFor(root, name), content);
  for (const [name, target] of Object.entries(links)) symlinkSync(target, placeFor(root, name));
  return root;
}

/** The path of a file, with its folder made. */
export function placeFor(root: string, name: string): string {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  return join(root, name);
}
