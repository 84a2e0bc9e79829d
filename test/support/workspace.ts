import { applyEdits, type Fix } from "../../server/src/fixes/fix";
import type { Span } from "../../server/src/model/span";
import { joinPath } from "../../server/src/source/paths";
import { Workspace, type WorkspaceOptions } from "../../server/src/workspace/workspace";
import { MemoryDisk } from "./memory-disk";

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
