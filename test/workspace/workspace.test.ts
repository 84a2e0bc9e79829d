import { expect, test } from "vitest";
import { ConfigError } from "../../server/src/config/config";
import { IN_TURN, SAMPLE, sampleIn } from "../support/sample-project";
import { type TestWorkspace, workspaceOf } from "../support/workspace";

const GRAPH = SAMPLE["src/graph.ts"];

/** The sample's graph, built from the nodes that its caller gives it. */
const FACTORY = GRAPH.replace('import { web, wiki } from "./nodes";\n', "").replace(
  "export const graph =",
  "export const build = (web, wiki) =>",
);

function summary(workspace: TestWorkspace, name = ".") {
  const { findings } = workspace.check([workspace.path(name)]);
  return findings.map(({ rule, span }) => `${rule} ${span.file.slice(workspace.root.length + 1)}`);
}

test.each([".", "src", "src/graph.ts", "src/state.ts", "src/nodes.ts"])(
  "%s selects the graph",
  (name) => {
    expect(summary(workspaceOf(SAMPLE), name)).toEqual(["concurrent-write src/state.ts"]);
  },
);

test("a path selects no graph that does not use it", () => {
  const workspace = workspaceOf({ ...sampleIn("one"), ...sampleIn("two"), "util.ts": "" });
  expect(summary(workspace, "two/src/nodes.ts")).toEqual(["concurrent-write two/src/state.ts"]);
  expect(workspace.check([workspace.path("util.ts")])).toMatchObject({ files: 1, graphs: [] });
});

test("a file selects a graph that is handed its code by a caller", () => {
  const main =
    'import { build } from "./graph"; import * as n from "./nodes"; build(n.web, n.wiki);';
  const others = Object.fromEntries(
    Array.from({ length: 10 }, (_, n) => [`${n}.ts`, "// StateGraph"]),
  );
  const tree = { ...SAMPLE, ...others, "src/graph.ts": FACTORY, "src/main.ts": main };
  expect(summary(workspaceOf(tree), "src/nodes.ts")).toEqual(["concurrent-write src/state.ts"]);
  expect(workspaceOf(tree).checkPromptly("/project/src/nodes.ts").findings).toHaveLength(1);
});

test("the variants of a graph are one graph, with one finding and all its writes", () => {
  const workspace = workspaceOf({
    ...SAMPLE,
    "src/graph.ts": FACTORY,
    "src/main.ts": `import { build } from "./graph";
      import { web, wiki } from "./nodes";
      import { remote } from "agent-kit";
      build(web, (state) => (state.topic ? { notes: [] } : {}));
      build(web, wiki);
      build(() => ({}), remote);`,
  });
  const { sites, findings } = workspace.check([workspace.root]);
  expect(sites).toMatchObject([{ complete: false, variants: { length: 3 } }]);
  const conflicts = findings.filter(({ rule }) => rule === "concurrent-write");
  expect(conflicts).toMatchObject([{ severity: "error" }]);
  expect(conflicts[0]!.related.filter(({ marked }) => marked)).toHaveLength(3);
});

test("graphs that share a state each keep their conflict", () => {
  expect(workspaceOf({ ...SAMPLE, "src/second.ts": GRAPH }).findings).toHaveLength(2);
});

test("an edit redoes only the graphs that read the file", () => {
  const workspace = workspaceOf({ ...sampleIn("one"), ...sampleIn("two") });
  const [one, two] = workspace.graphs;
  workspace.write("two/src/graph.ts", GRAPH.replace(...IN_TURN));
  workspace.write("one/src/new.ts", "export {};");
  expect(workspace.graphs[0]).toBe(one);
  expect(workspace.graphs[1]).not.toBe(two);
  expect(summary(workspace)).toEqual(["concurrent-write one/src/state.ts"]);
});

test("a new file that an import now names, and a new caller, are noticed", () => {
  const { "src/nodes.ts": nodes, ...rest } = SAMPLE;
  const workspace = workspaceOf({ ...rest, "src/graph.ts": FACTORY });
  const conflicts = () => summary(workspace).filter((line) => line.startsWith("concurrent-write"));
  expect(conflicts()).toEqual([]);
  workspace.write(
    "src/main.ts",
    'import { build } from "./graph"; import { web } from "./nodes"; build(web, web);',
  );
  expect(conflicts()).toEqual([]);
  workspace.write("src/nodes/index.ts", nodes);
  expect(conflicts()).toHaveLength(1);
  workspace.write("src/main.ts", undefined);
  expect(conflicts()).toEqual([]);
});

test("the nearest configuration holds, and ignored files are not counted", () => {
  const workspace = workspaceOf({
    ...sampleIn("one"),
    ...sampleIn("two"),
    ...sampleIn("old"),
    "superstep.json": '{ "rules": { "concurrent-write": "warning" }, "ignore": ["old"] }',
    "two/superstep.json": "{}",
  });
  const report = workspace.check([workspace.root]);
  expect(report).toMatchObject({ files: 6, sites: { length: 2 } });
  expect(report.findings.map(({ severity }) => severity)).toEqual(["warning", "error"]);
});

test("a bad configuration is thrown even where there is no source", () => {
  expect(() => workspaceOf({ "superstep.json": "[]" }).findings).toThrow(ConfigError);
});

test("a bad configuration in a part of the project that is not checked does no harm", () => {
  const workspace = workspaceOf({
    ...sampleIn("one"),
    ...sampleIn("two"),
    "two/superstep.json": "[]",
  });
  expect(summary(workspace, "one")).toEqual(["concurrent-write one/src/state.ts"]);
});

test("a JSON file selects the graph that imports it", () => {
  const graph = `import names from "./names.json";\n${GRAPH.replaceAll('"web"', "names.web")}`;
  const workspace = workspaceOf({
    ...SAMPLE,
    "src/graph.ts": graph,
    "src/names.json": '{ "web": "web" }',
  });
  expect(summary(workspace, "src/names.json")).toEqual(["concurrent-write src/state.ts"]);
});

test("a comment at a write silences the conflict, and is unused once that is gone", () => {
  const nodes = SAMPLE["src/nodes.ts"].replace(
    "};",
    "}; // superstep-disable-line concurrent-write",
  );
  const workspace = workspaceOf({ ...SAMPLE, "src/nodes.ts": nodes });
  expect(summary(workspace, "src/state.ts")).toEqual([]);
  expect(summary(workspace, "src/nodes.ts")).toEqual([]);
  workspace.write("src/graph.ts", undefined);
  expect(summary(workspace)).toEqual(["unused-suppression src/nodes.ts"]);
});

test("a broken manifest above a file is named once", () => {
  const workspace = workspaceOf({ ...SAMPLE, "tsconfig.json": "{\n,,", "other/package.json": "{" });
  expect(summary(workspace, "src/graph.ts")).toEqual([
    "concurrent-write src/state.ts",
    "unchecked-step tsconfig.json",
  ]);
  expect(workspace.findings.slice(1).map(({ message }) => message)).toEqual([
    expect.stringContaining("`tsconfig.json` is not valid JSON at line 2"),
    expect.stringContaining("`package.json` is not valid JSON at line 1"),
  ]);
});

test("a fault in one analysis names its file and hides no other", () => {
  const workspace = workspaceOf({ ...sampleIn("one"), ...sampleIn("two") });
  const tree = workspace.project.parse(workspace.path("one/src/graph.ts"));
  Object.defineProperty(tree, "statements", { value: undefined });
  expect(summary(workspace)).toEqual([
    "concurrent-write two/src/state.ts",
    "unchecked-step one/src/graph.ts",
  ]);
});

test("edits can be tried without changing the workspace", () => {
  const workspace = workspaceOf(SAMPLE);
  const file = workspace.path("src/graph.ts");
  const start = GRAPH.indexOf(IN_TURN[0]);
  const [graph] = workspace.graphs;
  const edited = workspace.fixContext.withEdits([
    { span: { file, start, end: start + IN_TURN[0].length }, text: IN_TURN[1] },
  ]);
  expect(edited.graphsUsing(file).map((variant) => edited.findingsOf(variant))).toEqual([[]]);
  expect(workspace.graphs[0]).toBe(graph);
  expect(workspace.findings).toHaveLength(1);
});

test("in a large project the first answer comes from the nearest graphs, and the scan adds the rest", () => {
  const others = Object.fromEntries(Array.from({ length: 400 }, (_, n) => [`lib/${n}.ts`, ""]));
  const far = GRAPH.replaceAll('"./', '"../src/');
  const workspace = workspaceOf({ ...SAMPLE, ...others, "far/graph.ts": far });
  const graphs = () => workspace.checkPromptly(workspace.path("src/nodes.ts")).graphs;
  expect(graphs()).toHaveLength(1);
  Array.from(workspace.prepare([workspace.root]));
  expect(graphs()).toHaveLength(2);
});
