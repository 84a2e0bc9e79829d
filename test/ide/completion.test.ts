import { expect, test } from "vitest";
import { completionsAt } from "../../server/src/ide/completion";
import { open, RESEARCH, withCursor } from "./cursor";

function complete(source) {
  const { workspace, analysis, file, offset } = open(source);
  const items = completionsAt(analysis, file, offset);
  return { items, labels: items.map(({ label }) => label).join(" "), workspace };
}

const graph = (rest, node = "() => ({})") =>
  `const builder = new StateGraph({ x: Annotation() }).addNode("a", ${node}).addNode("b", () => ({}))${rest}`;

test.each([
  ['.addEdge("‸", "a");', "a b __start__"],
  ['.addEdge("a", "‸");', "a b __end__"],
  ['.addEdge("a", "b‸x");', "a b __end__"],
  ['.addEdge(["a", "‸"], "b");', "a b"],
  ['.setEntryPoint("‸");', "a b"],
  [';\nbuilder.addEdge("a", `‸`);', "a b __end__"],
  ['.addConditionalEdges("‸", route);', "a b __start__"],
  ['.addConditionalEdges("a", route, { yes: "‸" });', "a b __end__"],
  ['.addConditionalEdges("a", route, ["b", "‸"] as const);', "a b __end__"],
  ['.addConditionalEdges("a", (state) => (state.x ? "‸" : "b"));', "a b __end__"],
  ['.addConditionalEdges("a", () => "‸", { yes: "a", no: END });', "yes no"],
  ['.addConditionalEdges("a", route);\nfunction route() { return "‸"; }', "a b __end__"],
  ['.addConditionalEdges("a", () => { const next = "‸"; return next; });', "a b __end__"],
  ['.addConditionalEdges("a", (state) => state.x.map((x) => new Send("‸", x)));', "a b"],
  ['.compile({ interruptBefore: ["‸"] });', "a b"],
  ['.addEdge("a", "‸', "a b __end__"],
  ['.addEdge("a", "b‸)\n.compile();', "a b __end__"],
  ['.addEdge("a", ‸);', "a b __end__"],
  [".addEdge(‸", "a b __start__"],
  ['.addConditionalEdges("a", () => new Send("‸', "a b"],
  ['.addConditionalEdges("a", route, { yes: ‸ });', "a b __end__"],
])("completes %s", (rest, labels) => {
  expect(complete(graph(rest)).labels).toBe(labels);
});

test.each([
  '() => new Command({ goto: "‸" })',
  '() => new Command({ goto: ["b", "‸"] })',
  "() => new Command({ goto: ‸ })",
  '() => ({}), { ends: ["‸"] }',
])("completes in the node %s", (node) => {
  expect(complete(graph(";", node)).labels).toBe("a b __end__");
});

test.each([
  '.addNode("‸", () => ({}));',
  '.addNode("c", () => ({ x: "‸" }));',
  '.addNode("c", () => { const label = () => "‸"; return { x: label() }; });',
  '.addConditionalEdges("a", (state) => (state.x === "‸" ? "a" : "b"));',
  '.addConditionalEdges("a", route, { "‸": "a" });',
  '.addConditionalEdges("a", () => new Send("a", "‸"));',
  '.addEdge("a", "b"‸);',
  '.addEdge("a", ‸ END);',
  '; // addEdge("‸',
  ".addEdge(/* one, ‸ */);",
  ";\nconsole.log(‸);",
])("offers nothing in %s", (rest) => {
  expect(complete(graph(rest)).labels).toBe("");
});

test("offers nothing in a file with no part in a graph", () => {
  expect(complete({ ...RESEARCH, "other.ts": 'network.addEdge("‸");' }).labels).toBe("");
});

test("offers the nodes of the graph that a function in another file belongs to", () => {
  const nodes = `import { Command } from "@langchain/langgraph";\n${RESEARCH["nodes.ts"]}`.replace(
    '({ topic: "bees" })',
    'new Command({ goto: "" })',
  );
  const tree = withCursor({ ...RESEARCH, "nodes.ts": nodes }, "nodes.ts", 'goto: ""', '"');
  expect(complete(tree).labels).toBe("plan web wiki report __end__");
});

test("keeps two graphs of one file apart", () => {
  const other = 'const other = new StateGraph({ x: Annotation() }).addNode("c", () => ({}));\n';
  expect(complete(other + graph(';\nother.addEdge("‸", END);')).labels).toBe("c __start__");
  expect(complete(other + graph('.addEdge("‸')).labels).toBe("a b __start__");
});

test.each([
  ['{ graph: Command.PARENT, goto: "‸" }', "a b __end__"],
  ["{ graph: Command.PARENT, update: { x: 1 }, goto: ‸ }", "a b __end__"],
  ["{ update: { x: state.x }, goto: ‸ }", "i __end__"],
])("tells a subgraph from its parent in %s", (command, labels) => {
  const inner = `const inner = new StateGraph({ x: Annotation() })
    .addNode("i", (state) => new Command(${command})).addEdge(START, "i").compile();\n`;
  expect(complete(inner + graph(";", "inner")).labels).toBe(labels);
});

test("knows Send under another name", () => {
  const source = `import { Send as Task } from "@langchain/langgraph";\n${graph('.addConditionalEdges("a", () => new Task("‸"));')}`;
  expect(complete(source).labels).toBe("a b");
});

test.each([
  ['"o‸ld"', "old", String.raw`it's \"${"${"}x}\" \\`],
  ["'o‸ld'", "old", String.raw`it\'s \"${"${"}x}\" \\`],
  ["`o‸ld`", "old", String.raw`it's \"${"\\${"}x}\" \\`],
  ['"o‸', "o", String.raw`it's \"${"${"}x}\" \\`],
  ["‸", "", String.raw`"it's \"${"${"}x}\" \\"`],
])("spells a name for %s", (typed, replaced, text) => {
  const name = JSON.stringify('it\'s "${x}" \\');
  const { items, workspace } = complete(
    `new StateGraph({ x: Annotation() }).addNode(${name}, () => ({})).addEdge(START, ${typed});`,
  );
  expect([workspace.textAt(items[0].replace), items[0].text]).toEqual([replaced, text]);
});
