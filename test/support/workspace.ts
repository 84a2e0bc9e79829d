import { applyEdits, type Fix } from "../../server/src/fixes/fix";
import type { Span } from "../../server/src/model/span";
import type { EntryKind, FileSystem, Stat } from "../../server/src/source/file-system";
import { foldersUpFrom, joinPath, nameOf, parentOf } from "../../server/src/source/paths";
import { Workspace, type WorkspaceOptions } from "../../server/src/workspace/workspace";

/** File contents by path, relative to the project's root. */
export type Tree = Readonly<Record<string, string | Buffer>>;

export const ROOT = "/project";

/** A workspace over files in memory. A lone string is the file `graph.ts`. */
export function workspaceOf(tree: Tree | string, options: TestOptions = {}): TestWorkspace {
  return new TestWorkspace(typeof tree === "string" ? { "graph.ts": tree } : tree, options);
}

interface TestOptions extends Pick<WorkspaceOptions, "onConfigError"> {
  readonly root?: string;
}

export class TestWorkspace extends Workspace {
  readonly root: string;
  readonly disk: MemoryDisk;

  constructor(tree: Tree, { root = ROOT, onConfigError }: TestOptions) {
    const disk = new MemoryDisk();
    for (const [name, content] of Object.entries(tree)) disk.write(joinPath(root, name), content);
    super({ folders: [root], fileSystem: disk, onConfigError });
    this.root = root;
    this.disk = disk;
  }

  /** The findings of the whole project, as `superstep check` gives them. */
  get findings() {
    return this.check([this.root]).findings;
  }

  /** Every variant of every graph. */
  get graphs() {
    return this.check([this.root]).graphs;
  }

  path(name: string) {
    return joinPath(this.root, name);
  }

  text(name: string) {
    return this.project.text(this.path(name)) ?? "";
  }

  textAt(span: Span) {
    return this.project.text(span.file)?.slice(span.start, span.end);
  }

  /** Saves a file, or without content deletes it. */
  write(name: string, content: string | Buffer | undefined) {
    this.disk.write(this.path(name), content);
    this.refresh();
  }

  apply(fix: Fix) {
    for (const file of new Set(fix.edits.map(({ span }) => span.file))) {
      const edits = fix.edits.filter(({ span }) => span.file === file);
      this.disk.write(file, applyEdits(this.project.text(file) ?? "", edits));
    }
    this.refresh();
  }
}

export class MemoryDisk implements FileSystem {
  private readonly files = new Map<string, { bytes: Buffer; changed: number }>();
  private readonly folders = new Map<
    string,
    { entries: Map<string, EntryKind>; changed: number }
  >();
  private clock = 0;

  write(file: string, content: string | Buffer | undefined) {
    const changed = ++this.clock;
    let child = file;
    for (const path of foldersUpFrom(parentOf(file))) {
      const entries = this.folders.get(path)?.entries ?? new Map<string, EntryKind>();
      if (child === file && content === undefined) entries.delete(nameOf(child));
      else entries.set(nameOf(child), child === file ? "file" : "folder");
      this.folders.set(path, { entries, changed });
      child = path;
    }
    if (content === undefined) this.files.delete(file);
    else this.files.set(file, { bytes: Buffer.from(content), changed });
  }

  stat(path: string): Stat | undefined {
    const file = this.files.get(path);
    if (file) return { kind: "file", size: file.bytes.length, changed: file.changed };
    const folder = this.folders.get(path);
    return folder && { kind: "folder", size: 0, changed: folder.changed };
  }

  list(folder: string) {
    return new Map((this.folders.get(folder) ?? missing(folder)).entries);
  }

  read(file: string) {
    return (this.files.get(file) ?? missing(file)).bytes;
  }

  realPath(path: string) {
    return path;
  }
}

function missing(path: string): never {
  throw new Error(`ENOENT: no such file or directory, open '${path}'`);
}
