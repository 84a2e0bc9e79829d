import { expect, test } from "vitest";
import { temporaryProject } from "../support/temporary-project";
import type { Tree } from "../support/workspace";
import { CONFLICT, HOSTILE, HOSTILE_NAMES, PARTIAL, superstep } from "./command";

const graph = (tree: Tree, format: string) =>
  superstep(temporaryProject(tree), "graph", "--format", format);

test("text shows fields, channels, writers and steps, and a conflict does not fail it", () => {
  expect(superstep(temporaryProject(CONFLICT), "graph")).toEqual({
    status: 0,
    stderr: "",
    stdout: `research  src/graph.ts:4  (2 nodes, 1 field)
  Fields
    notes  LastValue  last value  written by web, wiki
  Nodes
    web   writes notes
    wiki  writes notes
  Edges
    START  → web, wiki
  Steps of the longest run
    START → web + wiki → END

1 graph found in 2 files, 0 only in part.
`,
  });
});

test("text says what could not be followed, and where", () => {
  expect(graph(PARTIAL, "text").stdout).toMatch(
    /Not followed\n {4}src\/graph.ts:\d+:\d+ .* of wiki: .*`agent-kit`/,
  );
});

test("json has the documented shape", () => {
  expect(JSON.parse(graph(PARTIAL, "json").stdout).graphs).toMatchObject([
    {
      file: "src/graph.ts",
      line: 4,
      complete: false,
      fields: [{ name: "notes", channel: "LastValue" }],
      nodes: [
        { name: "web", writes: ["notes"], complete: true },
        { name: "wiki", writes: [], complete: false },
      ],
      edges: expect.arrayContaining([{ from: "__start__", to: "web", kind: "edge" }]),
      gaps: expect.arrayContaining([
        expect.objectContaining({ node: "wiki", hides: "writes", file: "src/graph.ts" }),
      ]),
    },
  ]);
});

test("mermaid tells the kinds of edges apart", () => {
  const source = `import { Annotation, Command, END, Send, START, StateGraph } from "@langchain/langgraph";
    export const flow = new StateGraph(Annotation.Root({ ok: Annotation }))
      .addNode("a", () => new Command({ goto: "b" }), { ends: ["b"] }).addNode("b", () => ({})).addNode("c", () => ({}), { defer: true })
      .addConditionalEdges(START, (s) => (s.ok ? "stop" : new Send("a", {})), { stop: END, go: "a" })
      .addEdge(["a", "b"], "c").compile();`;
  expect(
    graph({ "graph.ts": source }, "mermaid")
      .stdout.split("\n")
      .map((line) => line.trim())
      .toSorted(),
  ).toEqual(
    [
      "flowchart TD",
      'subgraph g0["flow (graph.ts#58;2)"]',
      'g0n0(["START"])',
      'g0n1["a"]',
      'g0n2["b"]',
      'g0n3["c (deferred)"]',
      'g0n4(["END"])',
      'g0n0 -.->|"stop"| g0n4',
      'g0n0 -.->|"Send"| g0n1',
      'g0n1 -.->|"goto"| g0n2',
      'g0n1 ==>|"join"| g0n3',
      'g0n2 ==>|"join"| g0n3',
      "end",
      "",
    ].toSorted(),
  );
});

test("hostile names stay text", () => {
  const [{ nodes }] = JSON.parse(graph(HOSTILE, "json").stdout).graphs;
  expect(nodes.map(({ name }: any) => name)).toEqual(HOSTILE_NAMES);
  expect(graph(HOSTILE, "text").stdout).not.toMatch(/(?!\n)\p{Cc}|^::/mu);
  const labels = graph(HOSTILE, "mermaid").stdout.matchAll(
    /^ {4}g0n\d+\["((?:#\d+;|[^"<>|`[\]{}%#])*)"\]$/gm,
  );
  const decoded = Array.from(labels, ([, label]) =>
    label!.replace(/#(\d+);/g, (_, point) => String.fromCodePoint(point)),
  );
  expect(decoded).toEqual(HOSTILE_NAMES.with(5, "␛[2J\uFFFD").with(6, "x␊::error::y%0A"));
});
