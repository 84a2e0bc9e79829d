import { DISK } from "../../server/src/source/file-system";
import { joinPath } from "../../server/src/source/paths";
import { Sources } from "../../server/src/source/sources";
import { temporaryProject } from "../support/temporary-project";
import { MemoryDisk } from "../support/memory-disk";
import type { Tree } from "../support/workspace";

/** Objects are written as JSON. */
export type Layout = Record<string, string | Buffer | object>;

export function sourcesInMemory(layout: Layout, root = "/project") {
  const disk = new MemoryDisk();
  for (const [name, content] of Object.entries(treeOf(layout)))
    disk.write(joinPath(root, name), content);
  return { ...view(new Sources(disk), root), disk };
}

export function sourcesOnDisk(layout: Layout, links?: Record<string, string>) {
  return view(new Sources(DISK), temporaryProject(treeOf(layout), links));
}

function view(sources: Sources, root: string) {
  sources.setOpenFolders([root]);
  const path = (name: string) => joinPath(root, name);
  const nameOf = (file: string) => file.replace(`${root}/`, "");
  return {
    sources,
    path,
    resolve(specifier: string, from: string) {
      const file = sources.resolve(specifier, path(from));
      return file && nameOf(file);
    },
    importersOf: (name: string) => sources.importersOf(path(name)).map(nameOf),
    discover: (folder = ".") => sources.layout.discovery.below(path(folder)).sources.map(nameOf),
  };
}

function treeOf(layout: Layout): Tree {
  const entries = Object.entries(layout).map(([name, content]) => {
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    return [name, isRaw ? content : JSON.stringify(content)] as const;
  });
  return Object.fromEntries(entries);
}
