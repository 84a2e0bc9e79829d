import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import type { CodeAction } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { CASES, plainResult } from "../cases/cases";
import { superstep } from "../cli/command";
import { runOnLibrary } from "../support/library";
import { LspClient } from "../support/lsp-client";
import { temporaryProject } from "../support/temporary-project";
import { RESPELLINGS } from "./respell";
import { MOST_ROUNDS } from "./settle";

const FILE = "graph.ts";
const BOM = "\uFEFF";

interface PrintedEdit {
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  readonly text: string;
}

function fixByCommand(root: string): string {
  const path = join(root, FILE);
  const read = () => readFileSync(path, "utf8").slice(BOM.length);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { stdout } = superstep(root, "check", "--format", "json");
    const edits: PrintedEdit[] | undefined = JSON.parse(stdout).diagnostics[0]?.fixes[0].edits;
    if (!edits) break;
    const changes = edits.map(({ line, column, endLine, endColumn, text }) => ({
      range: {
        start: { line: line - 1, character: column - 1 },
        end: { line: endLine - 1, character: endColumn - 1 },
      },
      newText: text,
    }));
    writeFileSync(
      path,
      BOM + TextDocument.applyEdits(TextDocument.create("", "", 1, read()), changes),
    );
  }
  return read();
}

async function fixInEditor(root: string): Promise<string> {
  const editor = new LspClient(root);
  onTestFinished(() => editor.stop());
  await editor.open(FILE);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const [diagnostic] = await editor.pull(FILE);
    if (!diagnostic) break;
    const at = { range: diagnostic.range, context: { diagnostics: [diagnostic] } };
    const [first] = await editor.ask<CodeAction[]>("codeAction", FILE, "", at);
    await editor.apply(first!);
  }
  return editor.text(FILE);
}

describe.for([
  ["the command's JSON", fixByCommand],
  ["code actions", fixInEditor],
] as const)("first fixes from %s", ([, fix]) => {
  test.for(CASES.filter(({ rule }) => rule === "concurrent-write"))(
    "$name, with tabs, CRLF and a BOM",
    async ({ source, fixedResult }) => {
      const [, text] = await RESPELLINGS["tabs, CRLF and a BOM"](FILE, source);
      const fixed = await fix(temporaryProject({ [FILE]: text }));
      expect(plainResult((await runOnLibrary(fixed)).result ?? {})).toEqual(fixedResult);
      expect(fixed).not.toMatch(/[^\r]\n|^ +\w|;\r$|"/m);
    },
  );
});
