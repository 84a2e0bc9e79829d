import { mayBuildGraph } from "../langgraph/read-graphs";
import { unique } from "../model/collections";
import { type Content, textOf } from "../source/content";
import { memo, untilChanged, weakMemo } from "../model/memo";
import type { Sources } from "../source/sources";
import type { Configs } from "./configs";
import { analyse, type Unit, usesAny } from "./unit";

const mayHoldGraph = weakMemo((content: Content) => mayBuildGraph(textOf(content) ?? ""));

/** Keeps the analyses up to date, and finds those that concern a file without doing them all. */
export class Units {
  private readonly known = new Map<string, { readonly unit: Unit; readonly revision: number }>();

  constructor(
    private readonly sources: Sources,
    private readonly configs: Configs,
  ) {}

  isGraphFile(file: string): boolean {
    return mayHoldGraph(this.sources.files.content(file)) && !this.configs.ignores(file);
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
   * can also get a file's code from a caller that imports both. Unless `thorough`, graphs that
   * were never analysed are searched for such callers only when no other graph uses the files.
   */
  using(files: readonly string[], thorough: boolean): Unit[] {
    const wanted = new Set(files);
    const graphFiles = this.graphFilesAround(files);
    const isDue = (file: string): boolean => wanted.has(file) || this.known.has(file);
    const usersAmong = (candidates: string[]): Unit[] =>
      candidates.map((file) => this.of(file)).filter((unit) => usesAny(unit, wanted));
    if (graphFiles.every(isDue)) return usersAmong(graphFiles);

    const above = this.withImporters(files);
    const importing = usersAmong(graphFiles.filter((file) => isDue(file) || above.has(file)));
    if (importing.length > 0 && !thorough) return importing;
    const sharesImporter = (file: string): boolean =>
      [...this.withImporters([file])].some((importer) => above.has(importer));
    return usersAmong(graphFiles.filter((file) => isDue(file) || sharesImporter(file)));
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

  private graphFilesAround(files: readonly string[]): string[] {
    const roots = unique(files.map((file) => this.sources.rootOf(file)));
    const own = files.filter((file) => this.isGraphFile(file));
    return unique([...own, ...roots.flatMap(this.graphFilesIn())]).sort();
  }

  private readonly graphFilesIn = untilChanged(
    () => this.sources.files.revision,
    () =>
      memo((root: string) =>
        this.sources.layout.projectAt(root).sources.filter((file) => this.isGraphFile(file)),
      ),
  );

  private withImporters(files: readonly string[]): Set<string> {
    const found = new Set(files);
    for (const file of found) this.sources.importersOf(file).forEach((other) => found.add(other));
    return found;
  }
}
