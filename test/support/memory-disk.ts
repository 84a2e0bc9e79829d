import type { EntryKind, FileSystem, Stat } from "../../server/src/source/file-system";
import { foldersUpFrom, nameOf, parentOf } from "../../server/src/source/paths";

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

  read(file: string, into: Buffer) {
    return (this.files.get(file) ?? missing(file)).bytes.copy(into);
  }

  realPath(path: string) {
    return path;
  }
}

function missing(path: string): never {
  throw new Error(`ENOENT: no such file or directory, open '${path}'`);
}
