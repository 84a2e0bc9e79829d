import { once } from "node:events";
import { expect, test } from "vitest";
import { CancellationTokenSource } from "vscode-languageserver/node";
import { EXPLAIN_RULE, SHOW_GRAPH } from "../../server/src/lsp/protocol";
import { SAMPLE } from "../support/sample-project";
import { editorOn, eventually } from "./editor";

const WHOLE = { range: { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } } };
const EXTENSION = { initializationOptions: { graphPanel: true } };

test("hover, hints, references, definition and completion", async () => {
  const editor = editorOn();
  expect(await editor.ask("hover", "src/nodes.ts", "notes")).toEqual({
    range: editor.rangeOf("src/nodes.ts", "notes"),
    contents: { kind: "markdown", value: expect.stringContaining("LastValue") },
  });
  const hints = await editor.ask("inlayHint", "src/state.ts", "", WHOLE);
  expect(hints).toMatchObject([3, 4].map((line) => ({ label: "last value", position: { line } })));

  const referencesTo = async (includeDeclaration: boolean) =>
    (await editor.ask("references", "src/state.ts", "notes", { context: { includeDeclaration } }))
      .map(({ uri }: any) => uri)
      .sort();
  const writes = [editor.uri("src/nodes.ts"), editor.uri("src/nodes.ts")];
  expect(await referencesTo(false)).toEqual(writes);
  expect(await referencesTo(true)).toEqual([...writes, editor.uri("src/state.ts")]);

  const links = await editor.ask("definition", "src/graph.ts", 'wiki")');
  expect(links).toContainEqual(
    expect.objectContaining({
      targetUri: editor.uri("src/graph.ts"),
      targetRange: expect.objectContaining({ start: expect.objectContaining({ line: 6 }) }),
    }),
  );
  const items = await editor.ask("completion", "src/graph.ts", 'wiki")');
  expect(items.map(({ label }: any) => label)).toEqual(expect.arrayContaining(["web", "wiki"]));
});

test.each([
  [
    'function pick() {\n  return new Command({ goto: "we‸\n}',
    '.addNode("pick", pick)',
    "web wiki pick __end__",
  ],
  ["", '.addEdge(START, "we‸\n  .addNode("late", web)', "web wiki late __end__"],
  ["", '.addEdge("we‸, "wiki")', "web wiki __start__"],
  ["", ".addEdge(START, `we‸\n  .addNode('late', web)", "web wiki late __end__"],
  [
    'const paths = { yes: "we‸" };',
    '.addConditionalEdges("web", () => "yes", paths)',
    "web wiki __end__",
  ],
])("completes in half-typed code: %s %s", async (before, call, labels) => {
  const editor = editorOn();
  const text = SAMPLE["src/graph.ts"]
    .replace("{ START,", "{ Command, START,")
    .replace("export", () => `${before}\nexport`)
    .replace(".compile", () => `${call}\n  .compile`);
  await editor.open("src/graph.ts", text);
  const range = editor.rangeOf("src/graph.ts", "we‸");
  await editor.replace("src/graph.ts", "‸", "");
  const position = { ...range.end, character: range.end.character - 1 };
  const items = await editor.ask("completion", "src/graph.ts", "", { position });
  expect(items.map(({ label }: any) => label).join(" ")).toBe(labels);
  expect(editor.text("src/graph.ts", items[0].textEdit.range)).toBe("we");
});

test.each([
  ["export const State = Annotation.Root({ notes: Annotation<string> });", "LastValue"],
  ["export const make = () => new Schema({ notes: new UntrackedValue() });", "UntrackedValue"],
  [
    "export default z.object({ notes: z.number().register(registry, { reducer: { fn: Math.max } }) });",
    "BinaryOperatorAggregate",
  ],
  ["export const arguments_ = z.object({ notes: z.string() });", undefined],
  ["export const tree = Tree.Root({ notes: Annotation });", undefined],
])("before there is a graph, a key of %s is explained as %s", async (code, channel) => {
  const editor = editorOn({
    "state.ts": `import { Annotation, StateSchema as Schema, UntrackedValue } from "@langchain/langgraph";
      import { registry } from "@langchain/langgraph/zod";
      import { z } from "zod";
      ${code}`,
  });
  const hover = await editor.ask("hover", "state.ts", "notes");
  expect(hover?.contents.value.match(/`(\w+)` channel/)[1]).toBe(channel);
  expect(await editor.ask("inlayHint", "state.ts", "", WHOLE)).toEqual([]);
});

test("files without a part in a graph, and other schemes, get empty answers", async () => {
  const editor = editorOn({ ...SAMPLE, "src/other.ts": "export const state = { notes: [] };" });
  expect(await editor.ask("hover", "src/other.ts", "notes")).toBeNull();
  expect(await editor.ask("codeLens", "src/other.ts")).toEqual([]);
  const uri = editor.uri("src/graph.ts").replace("file:", "git:");
  await editor.notify("textDocument/didOpen", {
    textDocument: { uri, languageId: "typescript", version: 1, text: "" },
  });
  expect(await editor.request("textDocument/codeLens", { textDocument: { uri } })).toEqual([]);
  expect(await editor.pull("src/state.ts")).toHaveLength(1);
});

test("the first fix, taken at a write, has versions and removes the conflict", async () => {
  const editor = editorOn();
  await editor.open("src/state.ts");
  await editor.replace("src/state.ts", "export", "// A note.\nexport");
  const actions = await editor.actionsAt("src/nodes.ts", "notes");
  expect(actions[0]).toMatchObject({
    kind: "quickfix",
    isPreferred: true,
    diagnostics: [{ code: "concurrent-write" }],
    edit: { documentChanges: [{ textDocument: { uri: editor.uri("src/state.ts"), version: 2 } }] },
  });
  expect(actions.slice(-3).map(({ title }) => title)).toEqual(
    [/line/, /file/, /page/].map((word) => expect.stringMatching(word)),
  );
  await editor.apply(actions[0]!);
  expect(await editor.pull("src/nodes.ts")).toEqual([]);
});

test("a client without versioned edits gets plain ones, and only the kinds it asks for", async () => {
  const editor = editorOn(SAMPLE, { capabilities: {} });
  const [first] = await editor.actionsAt("src/state.ts", "notes");
  expect(Object.keys(first!.edit!.changes!)).toEqual([editor.uri("src/state.ts")]);
  const context = { diagnostics: [], only: ["source.fixAll"] };
  expect(await editor.ask("codeAction", "src/state.ts", "", { ...WHOLE, context })).toEqual([]);
});

test("the server opens a rule's page, unless the extension does", async () => {
  const editor = editorOn();
  const page = (await editor.actionsAt("src/state.ts", "notes")).at(-1)!.command;
  await editor.request("workspace/executeCommand", page);
  expect(editor.paramsOf("window/showDocument")[0].uri).toMatch(
    /docs\/rules\/concurrent-write\.md$/,
  );
  expect((await editor.initialized).capabilities.executeCommandProvider).toEqual({
    commands: [EXPLAIN_RULE],
  });
  const { capabilities } = await editorOn(SAMPLE, EXTENSION).initialized;
  expect(capabilities.executeCommandProvider).toBeUndefined();
});

test("a lens leads to the panel's data, which follows edits", async () => {
  const editor = editorOn(SAMPLE, EXTENSION);
  const [{ command }] = await editor.ask("codeLens", "src/graph.ts");
  expect(command).toMatchObject({ title: "2 nodes · 2 fields · 1 conflict", command: SHOW_GRAPH });
  const [site] = command.arguments;
  expect(await editor.request("superstep/graphs", {})).toEqual([{ name: "graph", site, gaps: [] }]);
  const view = await editor.request("superstep/graphView", { site, run: {} });
  expect(view.nodes.map(({ label }: any) => label)).toEqual(
    expect.arrayContaining(["web", "wiki"]),
  );

  await editor.open("src/nodes.ts", 'export { web, wiki } from "agent-kit";');
  await eventually(() => expect(editor.paramsOf("superstep/graphsChanged")).not.toEqual([]));
  const [{ gaps }] = await editor.request("superstep/graphs", { uri: editor.uri("src/state.ts") });
  expect(gaps[0].reason).toContain("agent-kit");
});

test("settings apply without a restart", async () => {
  const editor = editorOn();
  await eventually(() => expect(editor.pushed("src/state.ts")).toHaveLength(1));
  editor.settings = { inlayHints: false, codeLens: false, workspaceDiagnostics: false };
  await editor.notify("workspace/didChangeConfiguration", { settings: null });
  await eventually(() => expect(editor.pushed("src/state.ts")).toEqual([]));
  expect(await editor.ask("inlayHint", "src/state.ts", "", WHOLE)).toEqual([]);
  expect(await editor.ask("codeLens", "src/graph.ts")).toEqual([]);
  expect(editor.paramsOf("workspace/inlayHint/refresh")).not.toEqual([]);
  expect(editor.paramsOf("workspace/codeLens/refresh")).not.toEqual([]);
});

test("a request that fails is logged, and the next one is served", async () => {
  const editor = editorOn();
  const textDocument = { uri: editor.uri("src/state.ts") };
  await expect(editor.request("textDocument/hover", { textDocument })).rejects.toMatchObject({
    code: -32603,
  });
  const logged = editor.received.findIndex(({ method }) => method === "window/logMessage");
  expect(editor.received.splice(logged, 1)).toMatchObject([
    { params: { message: expect.stringContaining("TypeError") } },
  ]);
  expect(await editor.pull("src/state.ts")).toHaveLength(1);
});

test("a request that is cancelled while it waits is not run", async () => {
  const editor = editorOn();
  await editor.initialized;
  editor.process.kill("SIGSTOP");
  const source = new CancellationTokenSource();
  source.cancel();
  const params = { textDocument: { uri: editor.uri("src/state.ts") } };
  const answers = Promise.allSettled([
    ...Array.from({ length: 20 }, () => editor.pull("src/state.ts")),
    editor.request("textDocument/diagnostic", params, source.token),
  ]);
  await editor.open("src/graph.ts");
  await editor.close("src/graph.ts");
  editor.process.kill("SIGCONT");
  expect((await answers).at(-1)).toMatchObject({ reason: { code: -32800 } });
});

test("it exits cleanly when asked to", async () => {
  const editor = editorOn();
  await editor.request("shutdown");
  const exit = once(editor.process, "exit");
  await editor.notify("exit", {});
  expect(await exit).toEqual([0, null]);
});
