import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Tree } from "./workspace";
import { writeTree } from "./write-tree";

/** Writes files and links to a new folder on disk, which is removed after the test. */
export function temporaryProject(tree: Tree, links?: Record<string, string>): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "superstep-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  writeTree(root, tree, links);
  return root;
}
