import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Tree } from "./workspace";

/** Writes files, and symbolic links by their targets, below a folder. */
export function writeTree(root: string, tree: Tree, links: Record<string, string> = {}): void {
  for (const [name, content] of Object.entries(tree)) writeFileSync(placeFor(root, name), content);
  for (const [name, target] of Object.entries(links)) symlinkSync(target, placeFor(root, name));
}

/** The path of a file, with its folder made. */
export function placeFor(root: string, name: string): string {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  return join(root, name);
}
