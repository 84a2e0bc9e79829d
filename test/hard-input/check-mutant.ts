import assert from "node:assert/strict";
import { codeLensesIn } from "../../server/src/ide/code-lenses";
import { completionsAt } from "../../server/src/ide/completion";
import { definitionsAt } from "../../server/src/ide/definition";
import { hoverAt } from "../../server/src/ide/hover";
import { inlayHintsIn } from "../../server/src/ide/inlay-hints";
import { referencesAt } from "../../server/src/ide/references";
import { viewOfGraph } from "../../server/src/ide/view-of-graph";
import { sampleIn } from "../support/sample-project";
import { type TestWorkspace, workspaceOf } from "../support/workspace";
import type { Mutant } from "./mutants";

/** How the layers word a fault of their own that they contained. */
const CONTAINED_FAULT = /fail(?:ed)? with|internal error/i;

let held: { files: Mutant["files"]; workspace: TestWorkspace } | undefined;

/** Types the mutant beside a graph with a conflict. Throws if that is lost or anything fails. */
export function checkMutant({ files, name, text, cursor }: Mutant): void {
  if (held?.files !== files)
    held = { files, workspace: workspaceOf({ ...files, ...sampleIn("beside") }) };
  const { workspace } = held;
  const file = workspace.path(name);
  workspace.setBuffer(file, text);
  try {
    const { findings, graphs } = workspace.check([workspace.root]);
    const beside = findings.filter(
      ({ span }) => span.file === workspace.path("beside/src/state.ts"),
    );
    assert.deepEqual(
      beside.map(({ rule }) => rule),
      ["concurrent-write"],
    );
    const gaps = graphs.flatMap((graph) => [graph, ...graph.tasks].flatMap((part) => part.gaps));
    for (const words of [
      ...findings.map(({ message }) => message),
      ...gaps.map(({ reason }) => reason),
    ]) {
      assert.doesNotMatch(words, CONTAINED_FAULT);
    }
    if (cursor !== undefined) askEverything(workspace, file, cursor);
  } finally {
    workspace.setBuffer(file, undefined);
  }
}

function askEverything(workspace: TestWorkspace, file: string, cursor: number): void {
  const report = workspace.checkPromptly(file);
  for (const finding of report.findings.slice(0, 3)) workspace.fixesFor(finding);
  const offsets = [
    cursor,
    ...report.findings.filter(({ span }) => span.file === file).map(({ span }) => span.start),
  ];
  for (const feature of [hoverAt, referencesAt, definitionsAt, completionsAt]) {
    for (const offset of offsets) feature(report, file, offset);
  }
  inlayHintsIn(report, file);
  for (const { site } of codeLensesIn(report, file)) viewOfGraph(report, site, {}, (span) => span);
}
