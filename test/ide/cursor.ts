import type { Analysis } from "../../server/src/ide/analysis";
import { type Tree, workspaceOf } from "../support/workspace";

const CURSOR = "‸";

export const IMPORTS = `import {
  Annotation, Command, END, MemorySaver, MessagesAnnotation, Overwrite, ReducedValue, Send, START,
  StateGraph, StateSchema, UntrackedValue,
} from "@langchain/langgraph";
import { AnyValue, DeltaChannel, EphemeralValue, Topic } from "@langchain/langgraph/channels";
import { registry } from "@langchain/langgraph/zod";
import { z } from "zod";
`;

/** Opens the file that holds the cursor mark, or else `graph.ts`. A lone string gets `IMPORTS`. */
export function open(source: Tree | string) {
  const tree = typeof source === "string" ? { "graph.ts": IMPORTS + source } : source;
  const entries = Object.entries(tree).map(([name, text]) => [name, String(text)]);
  const [name, text] = entries.find(([, text]) => text.includes(CURSOR)) ?? ["graph.ts", ""];
  const workspace = workspaceOf(
    Object.fromEntries(entries.map(([name, text]) => [name, text.replace(CURSOR, "")])),
  );
  const file = workspace.path(name);
  const { graphs, findings, project } = workspace.check([file]);
  const analysis: Analysis = {
    graphs,
    findings,
    project,
    graphsUsing: (other) => workspace.check([other]).graphs,
  };
  return { workspace, analysis, file, offset: text.indexOf(CURSOR) };
}

/** Puts the cursor at the start of the last `word` of the first `context` in one file. */
export function withCursor(
  tree: Record<string, string>,
  name: string,
  context: string,
  word = context,
) {
  const found = tree[name].indexOf(context);
  if (found < 0) throw new Error(`${name} has no ${context}`);
  const at = found + context.lastIndexOf(word);
  return { ...tree, [name]: tree[name].slice(0, at) + CURSOR + tree[name].slice(at) };
}

/** A graph over several files, in which `web` and `wiki` collide on `notes`. */
export const RESEARCH = {
  "state.ts": `import { Annotation } from "@langchain/langgraph";
export const State = Annotation.Root({
  topic: Annotation<string>,
  notes: Annotation<string>(),
  log: Annotation<string[]>({ reducer: (all, more) => all.concat(more), default: () => [] }),
});`,
  "nodes.ts": `export const plan = () => ({ topic: "bees" });
export const web = (state) => ({ notes: \`web on \${state.topic}\`, log: ["web"] });
export const wiki = ({ topic }) => ({ notes: topic, log: ["wiki"] });
export const report = (state) => ({ ...state, log: [state.notes] });`,
  "graph.ts": `import { END, START, StateGraph } from "@langchain/langgraph";
import { plan, report, web, wiki } from "./nodes";
import { State } from "./state";
export const research = new StateGraph(State)
  .addNode("plan", plan)
  .addNode("web", web)
  .addNode("wiki", wiki)
  .addNode("report", report)
  .addEdge(START, "plan")
  .addEdge("plan", "web")
  .addEdge("plan", "wiki")
  .addEdge(["web", "wiki"], "report")
  .addEdge("report", END)
  .compile();`,
  "other.ts": `export const label = (state) => state.topic + "plan";`,
};
