import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { marksIn } from "../../server/src/lsp/marks";
import type { LspClient } from "../support/lsp-client";
import { IN_TURN, SAMPLE } from "../support/sample-project";
import { workspaceOf } from "../support/workspace";
import { placeFor } from "../support/write-tree";
import { editorOn, eventually } from "./editor";

const { "src/graph.ts": GRAPH, "src/nodes.ts": NODES, "src/state.ts": STATE } = SAMPLE;
const FACTORY = GRAPH.replace(/.*nodes";/, "").replace("graph =", "build = (web, wiki) =>");
const PARENT = GRAPH.replace(/.*nodes";/, 'import { graph as web, graph as wiki } from "./graph";');
const CALLER = 'import { build } from "./graph"; import { web } from "./nodes"; build(web, web);';
const STATES = [
  STATE,
  STATE.replace("<string[]>", "({ reducer: (a, b) => a.concat(b) })"),
  STATE.slice(0, 120),
];
const NODE_FILES = [
  NODES,
  NODES.replace("notes", "topic"),
  `/* superstep-disable concurrent-write */\n${NODES}`,
];

/** What each file can come to hold. Several names compete for one import. */
const TEXTS: Record<string, string[]> = {
  "src/graph.ts": [
    GRAPH,
    GRAPH.replace(...IN_TURN),
    GRAPH.replace("./state", "@/state"),
    FACTORY,
    "",
  ],
  "src/main.ts": [CALLER, PARENT, GRAPH, ""],
  "src/state.ts": STATES,
  "src/state/index.ts": STATES,
  "src/nodes.ts": [...NODE_FILES, 'export * from "./nodes/index";'],
  "src/nodes/index.ts": NODE_FILES,
  "tsconfig.json": ['{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }', "{"],
  "superstep.json": ['{ "rules": { "concurrent-write": "info" } }', '{ "ignore": ["main.ts"] }'],
  ".gitignore": ["main.ts", ""],
};
const NAMES = Object.keys(TEXTS);
const SOURCES = NAMES.filter((name) => name.endsWith(".ts"));

const changes = fc.record({
  kind: fc.constantFrom("type", "type", "save", "save", "close", "delete", "rename"),
  name: fc.constantFrom(...NAMES),
  other: fc.constantFrom(...SOURCES),
  choice: fc.nat(),
});
type Change = typeof changes extends fc.Arbitrary<infer Value> ? Value : never;

// One server lives through all the sequences, so each also starts from what the others left.
test.each([true, false])(
  "after any changes the server agrees with a fresh check (pulls: %s)",
  async (pulls) => {
    const editor = editorOn(SAMPLE, pulls ? {} : { capabilities: {} });
    const open = new Set<string>();
    const sequences = fc.sample(fc.noBias(fc.array(changes, { minLength: 1, maxLength: 6 })), {
      seed: Number(pulls),
      numRuns: pulls ? 150 : 20,
    });
    let findings = 0;
    for (const sequence of sequences) {
      for (const change of sequence) await make(change, editor, open);
      const expected = freshCheck(editor, open);
      findings += Object.values(expected).flat().length;
      const shown = async () => {
        const byFile = Object.keys(expected).map(async (name) => {
          const items = pulls ? await editor.pull(name) : (editor.pushed(name) ?? []);
          return [name, items.map(({ message, range }) => [editor.text(name, range), message])];
        });
        return Object.fromEntries(await Promise.all(byFile));
      };
      if (pulls) expect(await shown()).toEqual(expected);
      else await eventually(async () => expect(await shown()).toEqual(expected));
    }
    expect(findings).toBeGreaterThan(sequences.length / 2);
  },
);

async function make({ kind, name, other, choice }: Change, editor: LspClient, open: Set<string>) {
  const text = TEXTS[name]![choice % TEXTS[name]!.length]!;
  const path = placeFor(editor.root, name);
  if (kind === "type" && SOURCES.includes(name)) {
    const isOpen = open.has(name);
    open.add(name);
    return isOpen ? editor.change(name, text) : editor.open(name, text);
  }
  if (kind === "close") return open.delete(name) ? editor.close(name) : undefined;
  if (kind === "delete") rmSync(path, { force: true });
  else if (kind !== "rename") writeFileSync(path, text);
  else if (existsSync(path)) renameSync(path, placeFor(editor.root, other));
  const events = [name, other].map((changed) => ({ uri: editor.uri(changed), type: 2 }));
  await editor.notify("workspace/didChangeWatchedFiles", { changes: events });
}

/** By each source file that exists, what a new check marks in it once the buffers are saved. */
function freshCheck(editor: LspClient, open: Set<string>) {
  const present = [...NAMES, "package.json"].filter(
    (name) => open.has(name) || existsSync(join(editor.root, name)),
  );
  const read = (name: string) =>
    open.has(name) ? editor.text(name) : readFileSync(join(editor.root, name));
  const workspace = workspaceOf(Object.fromEntries(present.map((name) => [name, read(name)])));
  const isIgnored = (name: string) => name === "src/main.ts" && workspace.text(".gitignore") !== "";
  const { findings } = workspace.check([".", ...open].map((name) => workspace.path(name)));
  const marked = (name: string) =>
    marksIn(workspace.path(name), findings).map(({ finding, span }) => [
      workspace.textAt(span),
      finding.message,
    ]);
  const names = present.filter(
    (name) => SOURCES.includes(name) && (open.has(name) || !isIgnored(name)),
  );
  return Object.fromEntries(names.map((name) => [name, marked(name)]));
}
