import type { Files } from "./files";
import { entriesAt, readManifest, stringAt } from "./manifests";
import { joinPath, parentOf } from "./paths";

export interface Deployment {
  readonly file: string;
  readonly exported: string;
}

/** The graphs that a `langgraph.json` lists, as `"./src/agent.ts:graph"` or `{ "path": … }`. */
export function deploymentsIn(files: Files, manifest: string): Deployment[] {
  return entriesAt(readManifest(files, manifest), "graphs").flatMap(([, entry]) => {
    const [path, exported = "default"] =
      (stringAt(entry) ?? stringAt(entry, "path"))?.split(":") ?? [];
    return path ? [{ file: files.realPath(joinPath(parentOf(manifest), path)), exported }] : [];
  });
}
