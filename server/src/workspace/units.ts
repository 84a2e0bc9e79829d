import { mayBuildGraph } from "../langgraph/read-graphs";
import { unique } from "../model/collections";
import { memo, untilChanged, weakMemo } from "../model/memo";
import { type Content, textOf } from "../source/content";
import { foldersUpFrom, isSource, isWithin, parentOf } from "../source/paths";
import type { Sources } from "../source/sources";
import type { Configs } from "./configs";
import { analyse, type Unit, usesAny } from "./unit";

/** So few that analysing them all is quick. */
const FEW_GRAPH_FILES = 8;
/** So few that reading them all is quick. */
const FEW_SOURCES = 300;

/** Keeps the analyses up to date, and finds those that concern a file without doing them all. */
export class Units {
  /** The graph files of an editor's folders, which can use a file of another project among them. */
  scanned: readonly string[] | undefined;

  private readonly known = new Map<string, { readonly unit: Unit; readonly revision: number }>();
  private readonly graphFilesIn = untilChanged(
    () => this.sources.files.revision,
    () => memo((root: string) => this.graphFilesAmong(this.sources.layout.projectAt(root).sources)),
  );

  constructor(
    private readonly sources: Sources,
    private readonly configs: Configs,
  ) {}

  graphFilesAmong(files: readonly string[]): string[] {
    return files.filter((file) => mayHoldGraph(this.sources.files.content(file)));
  }

  of(file: string): Unit {
    const { revision } = this.sources.files;
    const known = this.known.get(file);
    if (known?.revision === revision) return known.unit;
    const unit = analyse(file, this.sources, known?.unit);
    this.known.set(file, { unit, revision });
    return unit;
  }

  /**
   * The units of the files' projects that use any of them, in the order of their paths. A graph
   * can also get a file's code from a caller that imports both. Unless `thorough`, many graphs that
   * were never analysed are searched for such callers only when no other graph uses the files.
   */
  using(files: readonly string[], thorough: boolean): Unit[] {
    const wanted = new Set(files);
    const nearby = thorough || this.scanned ? [] : this.nearbyUsers(wanted);
    if (nearby.length > 0) return nearby;
    const graphFiles = this.graphFilesAround(files);
    const isDue = (file: string): boolean => wanted.has(file) || this.known.has(file);
    const usersAmong = (isCandidate: (file: string) => boolean): Unit[] =>
      this.usersIn(
        graphFiles.filter((file) => isDue(file) || isCandidate(file)),
        wanted,
      );
    if (graphFiles.every(isDue)) return usersAmong(isDue);

    const above = this.withImporters(files);
    const importing = usersAmong((file) => above.has(file));
    if (importing.length > 0 && !thorough && graphFiles.length > FEW_GRAPH_FILES) return importing;
    return usersAmong((file) => [...this.withImporters([file])].some((other) => above.has(other)));
  }

  /** The files read by the analyses that read this one. */
  readBeside(file: string): Set<string> {
    const read = new Set([file]);
    for (const { unit } of this.known.values()) {
      if (unit.recording.read.has(file)) unit.recording.read.forEach((other) => read.add(other));
    }
    return read;
  }

  /** Frees the analyses of files that are gone. */
  prune(): void {
    for (const file of this.known.keys()) {
      if (this.sources.files.kind(file) !== "file") this.known.delete(file);
    }
  }

  /**
   * Until a large project has been scanned, an answer does not wait for all its files to be read:
   * the nearest graphs that use the files stand for all, and the scan brings the others.
   */
  private nearbyUsers(wanted: ReadonlySet<string>): Unit[] {
    const [file] = wanted;
    if (file === undefined) return [];
    const { sources } = this.sources.layout.projectAt(this.sources.rootOf(file));
    if (sources.length <= FEW_SOURCES) return [];
    for (const folder of foldersUpFrom(parentOf(file))) {
      const near = sources.filter((other) => isWithin(other, folder));
      const graphFiles = near.length <= FEW_SOURCES && this.graphFilesAmong(near);
      if (!graphFiles || graphFiles.length > FEW_GRAPH_FILES) break;
      const users = this.usersIn(graphFiles, wanted);
      if (users.length > 0) return users;
    }
    return [];
  }

  private usersIn(graphFiles: readonly string[], wanted: ReadonlySet<string>): Unit[] {
    return graphFiles
      .filter((file) => !this.configs.ignores(file))
      .map((file) => this.of(file))
      .filter((unit) => usesAny(unit, wanted));
  }

  private graphFilesAround(files: readonly string[]): string[] {
    const { sources, scanned = [] } = this;
    const roots = unique(files.map((file) => sources.rootOf(file)));
    const isOutside = (file: string): boolean => !roots.includes(sources.rootOf(file));
    // An open file counts even if git ignores it.
    const open = sources.files.buffered.filter((file) => !isOutside(file));
    const others = this.graphFilesAmong([...files, ...open, ...scanned.filter(isOutside)]);
    return unique([...others, ...roots.flatMap(this.graphFilesIn())]).sort();
  }

  private withImporters(files: readonly string[]): Set<string> {
    const found = new Set(files);
    for (const file of found) this.sources.importersOf(file).forEach((other) => found.add(other));
    return found;
  }
}

const mayHoldGraph = weakMemo(
  (content: Content) => isSource(content.file) && mayBuildGraph(textOf(content) ?? ""),
);
