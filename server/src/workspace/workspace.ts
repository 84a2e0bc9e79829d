import { applyConfig, type ConfigError } from "../config/config";
import { isSuppressed, unusedSuppressions } from "../config/suppression";
import {
  mayHoldSuppression,
  readSuppressions,
  type Suppression,
} from "../config/suppression-comments";
import type { Fix, FixContext } from "../fixes/fix";
import { fixesFor } from "../fixes/fixes-for";
import type { Analysis } from "../ide/analysis";
import type { Graph } from "../model/graph";
import { memo, untilChanged, weakMemo } from "../model/memo";
import { spanKey } from "../model/span";
import type { Finding } from "../rules/finding";
import { type Content, textOf } from "../source/content";
import { DISK, type FileSystem } from "../source/file-system";
import { parseContent } from "../source/parse";
import { normalizePath, parentOf } from "../source/paths";
import type { Project, SourceProblem } from "../source/project";
import { Sources } from "../source/sources";
import { Configs } from "./configs";
import { findingOfProblem, findingsOf, mergeVariants, withoutRepeats } from "./findings";
import { select } from "./selection";
import { type CheckedSite, sitesOf } from "./sites";
import type { Unit } from "./unit";
import { Units } from "./units";
import { fixContextOf } from "./what-if";

export interface WorkspaceOptions {
  /** They bound the projects that have neither a repository nor a manifest. */
  readonly folders?: readonly string[];
  readonly fileSystem?: FileSystem;
  /** Told once of each bad `superstep.json`, which then has no effect. By default it is thrown. */
  readonly onConfigError?: (error: ConfigError) => void;
}

/**
 * The graphs that use some paths, to be read before the workspace changes. The rules run when
 * `findings` is first read.
 */
export interface Report extends Analysis {
  /** How many source files the paths hold. */
  readonly files: number;
  /** The graphs as users see them. */
  readonly sites: readonly CheckedSite[];
}

/** The analysis of the files on disk and in the editor, shared by the command and the server. */
export class Workspace {
  private readonly sources: Sources;
  private readonly configs: Configs;
  private readonly units: Units;
  private scans = 0;
  private readonly promptReports = untilChanged(
    () => this.revision + this.scans,
    () => memo((file: string) => this.report([file], false)),
  );
  private readonly currentFixContext = untilChanged(
    () => this.revision,
    () =>
      fixContextOf(
        this.sources,
        memo((file: string) => this.units.using([file], true)),
      ),
  );

  constructor({ folders = [], fileSystem = DISK, onConfigError = raise }: WorkspaceOptions = {}) {
    this.sources = new Sources(fileSystem);
    this.configs = new Configs(this.sources, onConfigError);
    this.units = new Units(this.sources, this.configs);
    this.setFolders(folders);
  }

  get project(): Project {
    return this.sources;
  }

  /** Grows whenever an answer may have changed. */
  get revision(): number {
    return this.sources.files.revision;
  }

  /** The name by which spans know an absolute path: with `/`, and with links followed. */
  pathOf(path: string): string {
    return this.sources.files.realPath(normalizePath(path));
  }

  /** Checks every graph that uses one of these files, or a file in one of these folders. */
  check(paths: readonly string[]): Report {
    return this.report(
      paths.map((path) => this.pathOf(path)),
      true,
    );
  }

  /** As `check`, but it analyses no graph on the mere chance that a caller hands it this file. */
  checkPromptly(file: string): Report {
    return this.promptReports()(file);
  }

  /** Analyses what `check` will need, and pauses after each file with the share that is done. */
  *prepare(paths: readonly string[]): Generator<number, void> {
    const { sources } = select(paths, this.sources, this.configs);
    const graphFiles = this.units.graphFilesAmong(sources);
    this.units.prune();
    this.units.scanned = graphFiles;
    this.scans++;
    for (const [index, file] of graphFiles.entries()) {
      this.units.of(file).graphs.forEach(findingsOf);
      yield (index + 1) / graphFiles.length;
    }
  }

  /** The menu for a finding, best first. */
  fixesFor(finding: Finding): Fix[] {
    return fixesFor(finding, this.fixContext);
  }

  get fixContext(): FixContext {
    return this.currentFixContext();
  }

  setFolders(folders: readonly string[]): void {
    this.sources.setOpenFolders(folders.map((folder) => this.pathOf(folder)));
  }

  /** Puts an editor's text in the place of a file, or without one takes it away again. */
  setBuffer(file: string, text: string | undefined): void {
    this.sources.files.setBuffer(file, text);
  }

  /** Notices new and deleted paths, and changes to these files; by default, to any file. */
  refresh(files?: Iterable<string>): void {
    this.sources.files.refresh(files);
  }

  /** As `refresh`, for at least what the last answers about this file came from. */
  refreshAround(file: string): void {
    this.sources.files.refreshAtLeast(this.units.readBeside(file));
  }

  private report(paths: readonly string[], thorough: boolean): Report {
    const selection = select(paths, this.sources, this.configs);
    const selected = [...selection.sources, ...selection.data];
    const units = this.units.using(selected, thorough);
    const graphs = this.variantsOf(units, selected, thorough);
    const problems = [...selection.problems, ...units.flatMap((unit) => unit.problems)];
    const settle = (): Finding[] => this.settle(graphs, selection.sources, problems);
    let findings: Finding[] | undefined;
    return {
      project: this.sources,
      files: selection.sources.length,
      graphs,
      graphsUsing: (file) => this.checkPromptly(file).graphs,
      get sites(): CheckedSite[] {
        return sitesOf(graphs);
      },
      get findings(): Finding[] {
        return (findings ??= settle());
      },
    };
  }

  /** The units' graphs, with the variants of them that only other units see. */
  private variantsOf(
    units: readonly Unit[],
    selected: readonly string[],
    thorough: boolean,
  ): Graph[] {
    const own = units
      .flatMap((unit) => unit.graphs)
      .filter(({ site }) => !this.configs.ignores(site.file));
    const files = new Set([...selected, ...own.map(({ site }) => site.file)]);
    if (files.size === selected.length) return own;
    const sites = new Set(own.map(({ site }) => spanKey(site)));
    const all = this.units.using([...files], thorough).flatMap((unit) => unit.graphs);
    return all.filter(({ site }) => sites.has(spanKey(site)));
  }

  private settle(
    graphs: readonly Graph[],
    selected: readonly string[],
    problems: readonly SourceProblem[],
  ): Finding[] {
    const commentsIn = (file: string): readonly Suppression[] =>
      suppressionsIn(this.sources.files.content(file));
    const raw = [...mergeVariants(graphs.flatMap(findingsOf)), ...problems.map(findingOfProblem)];
    const commented = selected.map(commentsIn).filter((comments) => comments.length > 0);
    const findings = [
      ...raw.filter((finding) => !isSuppressed(finding, commentsIn)),
      ...commented.flatMap((comments) => unusedSuppressions(comments, raw)),
    ];
    return withoutRepeats(findings).flatMap(
      (finding) => applyConfig(finding, this.configs.inFolder(parentOf(finding.span.file))) ?? [],
    );
  }
}

const suppressionsIn = weakMemo((content: Content): readonly Suppression[] => {
  if (!mayHoldSuppression(textOf(content) ?? "")) return [];
  const tree = parseContent(content);
  return "problem" in tree ? [] : readSuppressions(tree);
});

function raise(error: Error): never {
  throw error;
}
