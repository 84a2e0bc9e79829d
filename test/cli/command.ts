import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));
export const COMMAND = `${PACKAGE}dist/superstep.js`;

/** Runs the built command. */
export function superstep(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...args], {
    cwd,
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}

export const STATE = `import { Annotation } from "@langchain/langgraph";

export const State = Annotation.Root({
  notes: Annotation<string[]>,
});
`;

export const GRAPH = `import { START, StateGraph } from "@langchain/langgraph";
import { State } from "./state";

export const research = new StateGraph(State)
  .addNode("web", () => ({ notes: ["web"] }))
  .addNode("wiki", () => ({ notes: ["wiki"] }))
  .addEdge(START, "web")
  .addEdge(START, "wiki")
  .compile();
`;

/** Two nodes write `notes` in one step. */
export const CONFLICT = { "src/state.ts": STATE, "src/graph.ts": GRAPH };

/** One node cannot be followed. */
export const PARTIAL = {
  ...CONFLICT,
  "src/graph.ts": `import { lookUp } from "agent-kit"; ${GRAPH.replace('() => ({ notes: ["wiki"] })', "lookUp")}`,
};

/** Names that mean something to a terminal, to Markdown, HTML or Mermaid, or to a CI runner. */
export const HOSTILE_NAMES = [
  "__proto__",
  "a|b",
  "<b>",
  'q"]-->x',
  "end",
  "\u001b[2J\u009b",
  "x\n::error::y%0A",
  "[a](b){0}`",
];

export const HOSTILE = {
  "dé jà, 100%/graph.ts": `import { Annotation, START, StateGraph } from "@langchain/langgraph";
const names = ${JSON.stringify(HOSTILE_NAMES)};
const builder = new StateGraph(Annotation.Root({ "<i>\\u0007": Annotation })); // \u001b[2J
for (const name of names) builder.addNode(name, () => ({ "<i>\\u0007": 1, [name]: 1 })).addEdge(START, name);
export const graph = builder.compile();
`,
};
