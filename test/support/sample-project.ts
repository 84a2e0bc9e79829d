/** One graph over three files, in which `web` and `wiki` both write `notes` in one step. */
export const SAMPLE = {
  "package.json": '{ "dependencies": { "@langchain/langgraph": "^1.7.5" } }\n',
  "src/state.ts": `import { Annotation } from "@langchain/langgraph";

export const State = Annotation.Root({
  topic: Annotation<string>,
  notes: Annotation<string[]>,
});
`,
  "src/nodes.ts": `import type { State } from "./state";

export function web(state: typeof State.State) {
  return { notes: ["web", state.topic] };
}

export function wiki(state: typeof State.State) {
  return { notes: ["wiki", state.topic] };
}
`,
  "src/graph.ts": `import { START, StateGraph } from "@langchain/langgraph";
import { web, wiki } from "./nodes";
import { State } from "./state";

export const graph = new StateGraph(State)
  .addNode("web", web)
  .addNode("wiki", wiki)
  .addEdge(START, "web")
  .addEdge(START, "wiki")
  .compile();
`,
};

/** An edit of `src/graph.ts` that makes the two nodes run in turn. */
export const IN_TURN = ['START, "wiki"', '"web", "wiki"'] as const;

/** The sample's files below a folder. */
export function sampleIn(folder: string): Record<string, string> {
  return Object.fromEntries(
    Object.entries(SAMPLE).map(([name, text]) => [`${folder}/${name}`, text]),
  );
}
