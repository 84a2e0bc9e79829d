import { describe, expect, test } from "vitest";
import { definitionsAt } from "../../server/src/ide/definition";
import { referencesAt } from "../../server/src/ide/references";
import { open, RESEARCH, withCursor } from "./cursor";

function references(source) {
  const { workspace, analysis, file, offset } = open(source);
  return referencesAt(analysis, file, offset)
    .map(({ role, span }) => `${role} ${span.file.split("/").at(-1)} ${workspace.textAt(span)}`)
    .toSorted();
}

/** The text from a little before each target to its end. */
function definitions(source, before = "addNode(".length) {
  const { workspace, analysis, file, offset } = open(source);
  return definitionsAt(analysis, file, offset)?.targets.map((span) =>
    workspace.textAt({ ...span, start: span.start - before }),
  );
}

describe("references", () => {
  test.each([
    ["state.ts", "notes", "notes"],
    ["nodes.ts", "notes: topic", "notes"],
    ["nodes.ts", "state.notes", "notes"],
  ])("of a field, from %s at %s", (...place) => {
    expect(references(withCursor(RESEARCH, ...place))).toEqual([
      "declaration state.ts notes",
      "read nodes.ts notes",
      "write nodes.ts ...state",
      "write nodes.ts notes",
      "write nodes.ts notes",
    ]);
  });

  test("reach another graph that shares only the declaration", () => {
    const second = `import { START, StateGraph } from "@langchain/langgraph";
      import { State } from "./state";
      new StateGraph(State).addNode("a", () => ({ notes: "" })).addEdge(START, "a").compile();`;
    const tree = withCursor({ ...RESEARCH, "second.ts": second }, "nodes.ts", "notes");
    expect(references(tree)).toContain("write second.ts notes");
  });

  test("keep apart fields that share only a name", () => {
    expect(
      references(`new StateGraph({ ‸x: Annotation() }).addNode("a", () => ({})).addEdge(START, "a").compile();
        new StateGraph({ x: Annotation() }).addNode("a", () => ({ x: 1 })).addEdge(START, "a").compile();`),
    ).toEqual(["declaration graph.ts x"]);
  });

  test("include a subgraph that hands the field back", () => {
    expect(
      references(`const inner = new StateGraph({ x: Annotation() }).addNode("i", () => ({})).addEdge(START, "i").compile();
        new StateGraph({ ‸x: Annotation() }).addNode("a", () => ({ "x": 1 })).addNode("b", inner)
          .addEdge(START, "a").addEdge("a", "b").compile();`),
    ).toEqual(["declaration graph.ts x", 'write graph.ts "x"', "write graph.ts inner"]);
  });

  test("of a node are the places that name it", () => {
    expect(references(withCursor(RESEARCH, "graph.ts", '"plan", "web"', "web"))).toEqual([
      'declaration graph.ts "web"',
      'mention graph.ts "web"',
      'mention graph.ts "web"',
    ]);
  });

  test("there are none in a file with no part in a graph", () => {
    expect(references(withCursor(RESEARCH, "other.ts", "topic"))).toEqual([]);
  });
});

describe("go to definition", () => {
  const graph = (node, rest) =>
    `const Names = { B: "b" } as const;
    new StateGraph({ x: Annotation() }).addNode("a", ${node}).addNode("b", () => ({})).addEdge(START, "a")${rest};`;

  test.each([
    ["() => ({})", '.addEdge("a", "‸b")'],
    ["() => ({})", '.addEdge("a", Names.‸B)'],
    ["() => ({})", '.addEdge(["a", "‸b"], "a")'],
    ["() => ({})", '.addConditionalEdges("a", () => "‸b")'],
    ["() => ({})", '.addConditionalEdges("a", () => Names.‸B)'],
    ["() => ({})", '.addConditionalEdges("a", () => "go", { go: "‸b" })'],
    ["() => ({})", '.addConditionalEdges("a", () => "‸go", { go: "b" })'],
    ["() => ({})", '.addConditionalEdges("a", () => "b", ["‸b"])'],
    ["() => ({})", '.addConditionalEdges("a", () => new Send("‸b", {}))'],
    ['() => new Command({ goto: "‸b" }), { ends: ["b"] }', ""],
    ['() => new Command({ goto: "b" }), { ends: ["‸b"] }', ""],
    ["() => ({})", '.addEdge("a", "b").compile({ interruptBefore: ["‸b"] })'],
  ])("leads to addNode from %s%s", (node, rest) => {
    expect(definitions(graph(node, rest))).toEqual(['addNode("b"']);
  });

  test("leads from addNode to the node's function", () => {
    expect(definitions(withCursor(RESEARCH, "graph.ts", '"plan"'), 0)).toEqual([
      '() => ({ topic: "bees" })',
    ]);
  });

  test.each(['.addEdge("a", ‸END)', '.addEdge("a", "‸nowhere")'])(
    "leaves %s to TypeScript",
    (rest) => {
      expect(definitions(graph("() => ({})", rest))).toBeUndefined();
    },
  );
});
