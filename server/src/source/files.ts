import { isDeepStrictEqual } from "node:util";
import { type Content, contentOfText, isSameContent, readContent, unreadable } from "./content";
import type { EntryKind, FileSystem, Stat } from "./file-system";
import { childOf, isSource, nameOf, parentOf } from "./paths";
import type { SourceProblem } from "./project";

/** A file system's clock ticks coarsely, so a change this recent can hide a second one. */
const CLOCK_TICK_MS = 50;
/** As many as can be looked at in under a millisecond. */
const FEW_FILES = 150;

export type Listing = ReadonlyMap<string, EntryKind> | SourceProblem;

interface SeenFile {
  /** Taken at the first refresh, which a command that runs once never needs. */
  stamp?: string;
  content: Content;
}

interface SeenFolder {
  stamp?: string;
  listing?: Listing;
  /** What single names were found to be, with links followed. */
  readonly probes: Map<string, EntryKind | undefined>;
}

/** The disk as it was last seen, under the editor's unsaved buffers. */
export class Files {
  /** Grows with every change. */
  revision = 0;
  /** Grows when a path appears or disappears, or a file changes that is not source code. */
  layoutRevision = 0;

  private readonly buffers = new Map<string, Content>();
  private readonly seenFiles = new Map<string, SeenFile>();
  /** Those of them that are not source code. */
  private readonly seenSettings = new Set<string>();
  private readonly seenFolders = new Map<string, SeenFolder>();

  constructor(private readonly disk: FileSystem) {}

  content(file: string): Content {
    return this.buffers.get(file) ?? (this.seenFiles.get(file) ?? this.read(file)).content;
  }

  /** What a path is, with links followed. */
  kind(path: string): EntryKind | undefined {
    if (this.buffers.has(path)) return "file";
    return this.kindOnDisk(path) ?? (this.unsavedIn(path).length > 0 ? "folder" : undefined);
  }

  list(folder: string): Listing {
    const listing = (this.seenFolder(folder).listing ??= this.listOnDisk(folder));
    const unsaved = this.unsavedIn(folder);
    if (unsaved.length === 0) return listing;
    return new Map([...unsaved, ...("problem" in listing ? [] : listing)]);
  }

  /** The one name of a file that links may give several. It need not exist. */
  realPath(path: string): string {
    try {
      return this.disk.realPath(path);
    } catch {
      const parent = parentOf(path);
      return parent === path ? path : childOf(this.realPath(parent), nameOf(path));
    }
  }

  get buffered(): string[] {
    return [...this.buffers.keys()];
  }

  /** Without a text, the file is again what the disk holds. */
  setBuffer(file: string, text: string | undefined): void {
    const before = this.kind(file) === "file" ? this.content(file) : undefined;
    if (text === undefined) {
      this.buffers.delete(file);
      this.refresh([file]);
      if (this.kind(file) !== "file") this.noteChange(true);
      else if (this.content(file) !== before) this.noteChange(!isSource(file));
      return;
    }
    const content = contentOfText(file, text);
    const isSame = before !== undefined && isSameContent(before, content);
    this.buffers.set(file, isSame ? before : content);
    if (!isSame) this.noteChange(!before || !isSource(file));
  }

  /** Looks again at these files, by default all that were read, and at every folder. */
  refresh(files: Iterable<string> = [...this.seenFiles.keys()]): void {
    for (const [folder, seen] of this.seenFolders) this.refreshFolder(folder, seen);
    for (const file of files) this.refreshFile(file);
  }

  /** A refresh that is cheap enough for every request: of the files that matter, if there are many. */
  refreshAtLeast(files: Iterable<string>): void {
    this.refresh(this.seenFiles.size > FEW_FILES ? [...files, ...this.seenSettings] : undefined);
  }

  private refreshFile(file: string): void {
    const seen = this.seenFiles.get(file);
    if (!seen) return;
    const stat = this.stat(file);
    const stamp = stampOf(stat);
    if (stamp !== undefined && stamp === seen.stamp) return;
    seen.stamp = stamp;
    const content = readContent(this.disk, file);
    if (isSameContent(seen.content, content)) return;
    seen.content = content;
    if (!stat) this.seenFiles.delete(file);
    if (!this.buffers.has(file)) this.noteChange(!isSource(file));
  }

  private refreshFolder(folder: string, seen: SeenFolder): void {
    const stamp = stampOf(this.stat(folder));
    if (stamp !== undefined && stamp === seen.stamp) return;
    seen.stamp = stamp;
    const isSame =
      (!seen.listing || isDeepStrictEqual(seen.listing, this.listOnDisk(folder))) &&
      [...seen.probes].every(([name, kind]) => this.stat(childOf(folder, name))?.kind === kind);
    if (isSame) return;
    this.seenFolders.delete(folder);
    this.noteChange(true);
  }

  noteChange(changesLayout: boolean): void {
    this.revision++;
    if (changesLayout) this.layoutRevision++;
  }

  private read(file: string): SeenFile {
    const seen = { content: readContent(this.disk, file) };
    this.seenFiles.set(file, seen);
    if (!isSource(file)) this.seenSettings.add(file);
    return seen;
  }

  private kindOnDisk(path: string): EntryKind | undefined {
    const name = nameOf(path);
    const { listing, probes } = this.seenFolder(parentOf(path));
    if (name && listing && !("problem" in listing) && listing.get(name) !== "link") {
      return listing.get(name);
    }
    if (!probes.has(name)) probes.set(name, this.stat(path)?.kind);
    return probes.get(name);
  }

  /** The entries that a folder needs in order to hold the buffers below it. */
  private unsavedIn(folder: string): [string, EntryKind][] {
    const prefix = childOf(folder, "");
    const entries: [string, EntryKind][] = [];
    for (const file of this.buffers.keys()) {
      if (!file.startsWith(prefix)) continue;
      const [name = "", ...below] = file.slice(prefix.length).split("/");
      entries.push([name, below.length > 0 ? "folder" : "file"]);
    }
    return entries;
  }

  private seenFolder(folder: string): SeenFolder {
    let seen = this.seenFolders.get(folder);
    if (!seen) {
      seen = { probes: new Map() };
      this.seenFolders.set(folder, seen);
    }
    return seen;
  }

  private listOnDisk(folder: string): Listing {
    try {
      return this.disk.list(folder);
    } catch (error) {
      return unreadable(folder, error);
    }
  }

  private stat(path: string): Stat | undefined {
    try {
      return this.disk.stat(path);
    } catch {
      // Whoever goes on to read the path is told the cause.
      return undefined;
    }
  }
}

/** Equal stamps mean that nothing changed in between. Missing while that cannot be told. */
function stampOf(stat: Stat | undefined): string | undefined {
  if (!stat) return "missing";
  const isRecent = Math.abs(Date.now() - stat.changed) < CLOCK_TICK_MS;
  return isRecent ? undefined : `${stat.changed} ${stat.size}`;
}
