import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { ConfigError } from "../config/config";
import { counted } from "../ide/counted";
import { unreadable } from "../source/content";
import { type Report, Workspace } from "../workspace/workspace";
import { Places } from "./places";
import { CommandError } from "./result";

export interface Analysed {
  readonly workspace: Workspace;
  readonly report: Report;
  readonly places: Places;
}

export interface Summary {
  readonly files: number;
  readonly graphs: number;
  readonly incomplete: number;
}

/** Reads the graphs that the paths on the command line select. */
export function analyse(paths: readonly string[]): Analysed {
  const folders = [".", ...paths.filter(isFolder)].map((path) => resolve(path));
  const onConfigError = ({ span, message }: ConfigError): never => {
    throw new CommandError(`${places.label(span)}: ${message}`);
  };
  const workspace = new Workspace({ folders, onConfigError });
  const places: Places = new Places(workspace.project, workspace.pathOf(process.cwd()));
  return { workspace, places, report: workspace.check(paths.map((path) => resolve(path))) };
}

export function summaryOf({ files, sites }: Report): Summary {
  return { files, graphs: sites.length, incomplete: sites.filter((site) => !site.complete).length };
}

export function coverageText({ files, graphs, incomplete }: Summary): string {
  return `${counted(graphs, "graph")} found in ${counted(files, "file")}, ${incomplete} only in part.`;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    throw new CommandError(`The path "${path}" ${unreadable(path, error).problem}.`);
  }
}
