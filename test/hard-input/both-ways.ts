import { spawnSync } from "node:child_process";
import { expect } from "vitest";
import { editorOn } from "../lsp/editor";
import { COMMAND } from "../support/lsp-client";

const CAPPED = [process.execPath, "--max-old-space-size=512", COMMAND] as const;

export interface Reported {
  readonly rule: string;
  readonly message: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly fields: string[];
}

/** Runs the built command within the heap that it promises to need at most. */
export function runCapped(root: string, ...args: string[]): string {
  const [node, ...rest] = CAPPED;
  const result = spawnSync(node, [...rest, ...args], {
    cwd: root,
    encoding: "utf8",
    maxBuffer: Infinity,
    timeout: 100_000,
  });
  expect(result.stderr).toBe("");
  expect([0, 1]).toContain(result.status);
  return result.stdout;
}

export function cappedEditorOn(root: string) {
  return editorOn(root, { command: [...CAPPED, "--stdio"] });
}

/** The command's findings, each of which the server must give at the same place. */
export async function checkBothWays(root: string): Promise<Reported[]> {
  const editor = cappedEditorOn(root);
  const reported: Reported[] = JSON.parse(runCapped(root, "check", "--format", "json")).diagnostics;
  const { items } = await editor.request("workspace/diagnostic", { previousResultIds: [] });
  const shown = items.flatMap(({ uri, items: diagnostics }: any) =>
    diagnostics.map(({ code, range: { start } }: any) =>
      [uri, code, start.line + 1, start.character + 1].join(),
    ),
  );
  const expected = reported.map(({ file, rule, line, column }) =>
    [editor.uri(file), rule, line, column].join(),
  );
  expect(shown).toEqual(expect.arrayContaining(expected));
  expect(reported.map(({ message }) => message).join()).not.toMatch(/fail(ed)? with|call stack/i);
  return reported;
}

export function conflictsIn(reported: readonly Reported[]): string[] {
  return reported
    .filter(({ rule }) => rule === "concurrent-write")
    .map(({ file, fields }) => `${file} ${fields.join()}`);
}
