import assert from "node:assert/strict";
import { codeLensesIn } from "../../server/src/ide/code-lenses";
import { completionsAt } from "../../server/src/ide/completion";
import { definitionsAt } from "../../server/src/ide/definition";
import { hoverAt } from "../../server/src/ide/hover";
import { inlayHintsIn } from "../../server/src/ide/inlay-hints";
import { referencesAt } from "../../server/src/ide/references";
import { viewOfGraph } from "../../server/src/ide/view-of-graph";
import { CASES } from "../cases/cases";
import { programAt } from "../generated/programs";
import { seededRandom } from "../support/decisions";
import { sampleIn } from "../support/sample-project";
import { type TestWorkspace, workspaceOf } from "../support/workspace";

/** Consecutive seeds damage the same program, whose other files then stay parsed. */
const SEEDS_PER_PROGRAM = 50;
/** The share of mutants on which the fixes and the editor's features run too. */
const THOROUGH_SHARE = 0.1;
const TOKEN = /\s+|[\p{L}\p{N}_$]+|"[^"\n]*"|'[^'\n]*'|\.\.\.|=>|[=!]==|&&|\|\||\?\?|[^]/gu;
/** How the layers word a fault of their own that they contained. */
const CONTAINED_FAULT = /fail(?:ed)? with|internal error/i;

export interface Mutant {
  /** The undamaged program. */
  readonly files: Readonly<Record<string, string>>;
  readonly name: string;
  readonly text: string;
  /** Where the editor's features are asked, if they are. */
  readonly cursor?: number;
}

let program = { number: NaN, files: {} as Mutant["files"] };

/** A case or a generated program, with one file cut off or some of its tokens moved or lost. */
export function mutantAt(seed: number): Mutant {
  const number = Math.floor(seed / SEEDS_PER_PROGRAM);
  if (program.number !== number) {
    const source = number % 3 === 0 && CASES[(number / 3) % CASES.length]?.source;
    program = { number, files: source ? { "graph.ts": source } : programAt(number).files };
  }
  const random = seededRandom(seed);
  const draw = (below: number): number => Math.floor(random() * below);
  const entries = Object.entries(program.files).filter(([name]) => !name.endsWith(".json"));
  const [name, original] = entries[draw(entries.length)]!;
  const text = draw(5) === 0 ? original.slice(0, draw(original.length)) : shuffled(original, draw);
  const cursor = random() < THOROUGH_SHARE ? draw(text.length) : undefined;
  return { files: program.files, name, text, cursor };
}

function shuffled(text: string, draw: (below: number) => number): string {
  const tokens = text.match(TOKEN) ?? [];
  const places = [...tokens.keys()].filter((index) => tokens[index]!.trim());
  for (let count = 1 + draw(4); count > 0; count--) {
    const [here, there] = [places[draw(places.length)]!, places[draw(places.length)]!];
    const kind = draw(4);
    if (kind === 0) tokens.fill("", here, here + 1);
    else if (kind === 1) tokens.fill("", here, here + 1 + draw(12));
    else if (kind === 2) tokens[here] = tokens[there]!;
    else [tokens[here], tokens[there]] = [tokens[there]!, tokens[here]!];
  }
  return tokens.join("");
}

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
