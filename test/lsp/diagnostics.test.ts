import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { IN_TURN, SAMPLE, sampleIn } from "../support/sample-project";
import { temporaryProject } from "../support/temporary-project";
import { codesOf, editorOn, eventually } from "./editor";

const CONFLICT = ["concurrent-write"];
const BARE = { capabilities: {} };

test.each([false, true])(
  "a pull finds the conflict at its field and its writes (IPC: %s)",
  async (ipc) => {
    const editor = editorOn(SAMPLE, { ipc });
    await editor.open("src/state.ts");
    const [diagnostic, ...others] = await editor.pull("src/state.ts");
    expect(others).toEqual([]);
    expect(diagnostic).toMatchObject({
      source: "superstep",
      code: "concurrent-write",
      severity: 1,
      range: editor.rangeOf("src/state.ts", "notes"),
    });
    expect(existsSync(fileURLToPath(diagnostic!.codeDescription!.href))).toBe(true);

    const writes = await editor.pull("src/nodes.ts");
    expect(writes.map(({ range }) => editor.text("src/nodes.ts", range))).toEqual([
      "notes",
      "notes",
    ]);
    expect(diagnostic!.relatedInformation!.map(({ location }) => location)).toEqual(
      expect.arrayContaining(
        writes.map(({ range }) => ({ uri: editor.uri("src/nodes.ts"), range })),
      ),
    );
    expect(writes[0]!.relatedInformation![0]!.location.uri).toBe(editor.uri("src/state.ts"));
  },
);

test("an unsaved edit in another file counts until that file is closed", async () => {
  const editor = editorOn();
  await editor.open("src/state.ts");
  await editor.open("src/graph.ts");
  expect(codesOf(await editor.pull("src/state.ts"))).toEqual(CONFLICT);
  await editor.replace("src/graph.ts", ...IN_TURN);
  await eventually(() => expect(editor.paramsOf("workspace/diagnostic/refresh")).not.toEqual([]));
  expect(await editor.pull("src/state.ts")).toEqual([]);
  await editor.close("src/graph.ts");
  expect(codesOf(await editor.pull("src/state.ts"))).toEqual(CONFLICT);
});

test("a client that does not pull is sent every change, with its version", async () => {
  const editor = editorOn(SAMPLE, BARE);
  await editor.open("src/graph.ts");
  await eventually(() => expect(codesOf(editor.pushed("src/state.ts"))).toEqual(CONFLICT));
  await editor.replace("src/graph.ts", ...IN_TURN);
  await eventually(() => expect(editor.pushed("src/state.ts")).toEqual([]));
  expect(editor.paramsOf("textDocument/publishDiagnostics")).toContainEqual({
    uri: editor.uri("src/graph.ts"),
    version: 2,
    diagnostics: [],
  });
});

test("a client that pulls without having said so is still sent every change", async () => {
  const editor = editorOn(SAMPLE, BARE);
  await editor.open("src/state.ts");
  await editor.open("src/graph.ts");
  await editor.pull("src/state.ts");
  await editor.request("workspace/diagnostic", { previousResultIds: [] });
  await eventually(() => expect(codesOf(editor.pushed("src/state.ts"))).toEqual(CONFLICT));
  await editor.replace("src/graph.ts", ...IN_TURN);
  await eventually(() => expect(editor.pushed("src/state.ts")).toEqual([]));
});

test("closed files are pushed, with progress, and withdrawn while they are pulled", async () => {
  const editor = editorOn();
  await eventually(() => expect(codesOf(editor.pushed("src/state.ts"))).toEqual(CONFLICT));
  await eventually(() => {
    const progress = editor.paramsOf("$/progress").map(({ value }) => value.kind);
    expect(progress.filter((kind) => kind !== "report")).toEqual(["begin", "end"]);
  });
  await editor.open("src/state.ts");
  await editor.pull("src/state.ts");
  expect(editor.pushed("src/state.ts")).toEqual([]);
  await editor.close("src/state.ts");
  await eventually(() => expect(codesOf(editor.pushed("src/state.ts"))).toEqual(CONFLICT));
});

test("a pull of the workspace replaces the pushes, and clears what is fixed", async () => {
  const editor = editorOn();
  const pullAll = async () => {
    const { items } = await editor.request("workspace/diagnostic", { previousResultIds: [] });
    return Object.fromEntries(items.map((item: any) => [item.uri, item.items.length]));
  };
  const [state, nodes] = [editor.uri("src/state.ts"), editor.uri("src/nodes.ts")];
  await eventually(() => expect(editor.pushed("src/state.ts")).toHaveLength(1));
  expect(await pullAll()).toEqual({ [state]: 1, [nodes]: 2 });
  expect(editor.pushed("src/state.ts")).toEqual([]);
  rmSync(join(editor.root, "src/graph.ts"));
  expect(await pullAll()).toEqual({ [state]: 0, [nodes]: 0 });
});

test("a pull sees the disk as it is, without being told", async () => {
  const editor = editorOn();
  const graph = join(editor.root, "src/graph.ts");
  expect(codesOf(await editor.pull("src/state.ts"))).toEqual(CONFLICT);
  writeFileSync(graph, SAMPLE["src/graph.ts"].replace(...IN_TURN));
  expect(await editor.pull("src/state.ts")).toEqual([]);
  writeFileSync(join(editor.root, "src/second.ts"), SAMPLE["src/graph.ts"]);
  expect(codesOf(await editor.pull("src/state.ts"))).toEqual(CONFLICT);
  rmSync(join(editor.root, "src/second.ts"));
  expect(await editor.pull("src/second.ts")).toEqual([]);
  expect(await editor.pull("src/state.ts")).toEqual([]);
});

test.each([true, false])("changes on disk are pushed (the client watches: %s)", async (watches) => {
  const editor = editorOn({ ...SAMPLE, "src/graph.ts": "" }, watches ? {} : BARE);
  await editor.open("package.json");
  await editor.pull("src/state.ts");
  writeFileSync(join(editor.root, "src/graph.ts"), SAMPLE["src/graph.ts"]);
  const changes = [{ uri: editor.uri("src/graph.ts"), type: 2 }];
  if (watches) await editor.notify("workspace/didChangeWatchedFiles", { changes });
  await eventually(() => expect(codesOf(editor.pushed("src/state.ts"))).toEqual(CONFLICT));
  expect(
    JSON.stringify(editor.paramsOf("client/registerCapability")).includes("WatchedFiles"),
  ).toBe(watches);
});

test("folders come and go", async () => {
  const editor = editorOn({ ...sampleIn("one"), ...sampleIn("two") }, { folders: ["one"] });
  await eventually(() => expect(editor.pushed("one/src/state.ts")).toHaveLength(1));
  expect(editor.pushed("two/src/state.ts")).toBeUndefined();
  const [removed, added] = ["one", "two"].map((name) => [{ name, uri: editor.uri(name) }]);
  await editor.notify("workspace/didChangeWorkspaceFolders", { event: { added, removed } });
  await eventually(() => expect(editor.pushed("two/src/state.ts")).toHaveLength(1));
  await eventually(() => expect(editor.pushed("one/src/state.ts")).toEqual([]));
});

test("a file that another project of the folder uses gets its findings", async () => {
  const {
    "package.json": manifest,
    "src/state.ts": state,
    "src/nodes.ts": nodes,
    "src/graph.ts": graph,
  } = SAMPLE;
  const editor = editorOn({
    "shared/package.json": manifest,
    "shared/state.ts": state,
    "app/package.json": manifest,
    "app/nodes.ts": nodes,
    "app/graph.ts": graph.replace("./state", "../shared/state"),
  });
  await editor.open("shared/state.ts");
  await eventually(async () =>
    expect(codesOf(await editor.pull("shared/state.ts"))).toEqual(CONFLICT),
  );
});

test("a lone file finds its project, and follows it on disk", async () => {
  const editor = editorOn(SAMPLE, { folders: [] });
  await editor.open("src/state.ts");
  await eventually(() => expect(codesOf(editor.pushed("src/state.ts"))).toEqual(CONFLICT));
  writeFileSync(join(editor.root, "src/graph.ts"), SAMPLE["src/graph.ts"].replace(...IN_TURN));
  await eventually(() => expect(editor.pushed("src/state.ts")).toEqual([]));
});

test("a folder that is opened through a link keeps the client's spelling", async () => {
  const editor = editorOn(join(temporaryProject(sampleIn("real"), { link: "real" }), "link"));
  await eventually(() => expect(editor.pushed("src/state.ts")).toHaveLength(1));
});

test("a closed file's URI starts as the client spelled its folder", async () => {
  const editor = editorOn(sampleIn("@app (new)"), { folders: [] });
  const uri = `${editor.uri(".")}/@app%20(new)/`;
  const event = { added: [{ name: "app", uri }], removed: [] };
  await editor.notify("workspace/didChangeWorkspaceFolders", { event });
  await eventually(() =>
    expect(editor.paramsOf("textDocument/publishDiagnostics")).toContainEqual(
      expect.objectContaining({ uri: `${uri}src/state.ts` }),
    ),
  );
});

test("Windows URIs come back as they were sent", async () => {
  const editor = editorOn({}, { folders: [] });
  const uriOf = (name: string) => `file:///c%3A/Users/Zo%C3%AB/my%20app/${name}`;
  for (const [name, text] of Object.entries(SAMPLE)) {
    const textDocument = { uri: uriOf(name), languageId: "typescript", version: 1, text };
    await editor.notify("textDocument/didOpen", { textDocument });
  }
  const textDocument = { uri: uriOf("src/state.ts") };
  const { items } = await editor.request("textDocument/diagnostic", { textDocument });
  expect(items[0].relatedInformation[0].location.uri).toBe(uriOf("src/nodes.ts"));
});

test("a bad configuration is one message, and a good one applies at once", async () => {
  const editor = editorOn({
    ...SAMPLE,
    "superstep.json": '{ "rules": { "concurrent-write": "loud" } }',
  });
  await editor.open("src/graph.ts");
  await editor.change("src/graph.ts", `${SAMPLE["src/graph.ts"]}\n`);
  await eventually(() => expect(editor.pushed("src/state.ts")).toMatchObject([{ severity: 1 }]));
  writeFileSync(join(editor.root, "superstep.json"), '{ "rules": { "concurrent-write": "info" } }');
  expect(await editor.pull("src/state.ts")).toMatchObject([{ severity: 3 }]);
  expect(editor.paramsOf("window/showMessage")).toEqual([
    {
      type: 1,
      message: expect.stringMatching(/superstep\.json:1: .*rules\.concurrent-write.*warning/),
    },
  ]);
});
