import type { RuleId } from "../../server/src/rules/finding";
import { Explorer, seededRandom } from "../support/decisions";
import { manifestFor, type Outcome, runOnLibrary, type Version } from "../support/library";
import { workspaceOf } from "../support/workspace";

const PRELUDE = `
import { Annotation, Command, END, interrupt, MemorySaver, Overwrite, Send, START, StateGraph, UntrackedValueChannel } from "@langchain/langgraph";
import { AnyValue, EphemeralValue, Topic } from "@langchain/langgraph/channels";
declare function decide(label: string): boolean;
declare function again(label: string): boolean;
declare function listOf(label: string): string[];
const idle = () => ({});
const newest = () => Annotation({ reducer: (_, next) => next });
const list = () => Annotation({ reducer: (a, b) => a.concat(b), default: () => [] });`;

export interface Sketch {
  /** The members of the state's spec. */
  readonly fields?: string;
  /** Each node's function, and after it any options. */
  readonly nodes: Readonly<Record<string, string>>;
  /** `"START>a a>b a+b>c"`, where `a+b` is a list edge. */
  readonly edges?: string;
  readonly routers?: Readonly<Record<string, string>>;
  readonly compile?: string;
  /** Further statements. */
  readonly more?: string;
}

/** The source of a program that exports one `graph`. */
function sourceOf(sketch: Sketch): string {
  const { fields = "out: Annotation()", nodes, edges = "", routers = {}, compile = "" } = sketch;
  const name = (node: string) => (node === "START" || node === "END" ? node : `"${node}"`);
  const addEdge = (edge: string) => {
    const [from = "", to = ""] = edge.split(">");
    const start = from.includes("+") ? `[${from.split("+").map(name).join(", ")}]` : name(from);
    return `.addEdge(${start}, ${name(to)})`;
  };
  const isOpaque = JSON.stringify(sketch).includes("opaque");
  return [
    PRELUDE,
    isOpaque ? 'import { opaque } from "some-package";' : "",
    `export const graph = new StateGraph(Annotation.Root({ ${fields} }))`,
    ...Object.entries(nodes).map(([node, action]) => `.addNode("${node}", ${action})`),
    ...edges.split(" ").filter(Boolean).map(addEdge),
    ...Object.entries(routers).map(([from, to]) => `.addConditionalEdges(${name(from)}, ${to})`),
    `.compile(${compile});`,
    sketch.more ?? "",
  ].join("\n");
}

export function graphOf(sketch: Sketch) {
  return workspaceOf(sourceOf(sketch)).graphs[0]!;
}

/** The findings of one rule, each with the text that it stands on. */
export function findingsOf(rule: RuleId, sketch: Sketch, version: Version = "1.7.5") {
  const files = { "graph.ts": sourceOf(sketch), "package.json": manifestFor(version) };
  const workspace = workspaceOf(files);
  return workspace.findings
    .filter((finding) => finding.rule === rule)
    .map((finding) => ({
      ...finding,
      at: workspace.textAt(finding.span),
      related: finding.related.map((place) => ({ ...place, at: workspace.textAt(place.span) })),
    }));
}

/** Runs it with every combination of decisions. */
export async function tryOnLibrary(sketch: Sketch): Promise<Outcome[]> {
  const explorer = new Explorer(seededRandom(1));
  const options = { globals: explorer.globals, pastRefusals: true };
  const outcomes: Outcome[] = [];
  while (!explorer.exhausted) {
    outcomes.push(await explorer.run(() => runOnLibrary(sourceOf(sketch), options)));
  }
  return outcomes;
}
