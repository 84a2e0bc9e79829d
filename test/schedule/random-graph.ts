import { seededRandom } from "../support/decisions";

/** A small graph whose routes depend on decisions and on state, as source code. */
export interface RandomGraph {
  readonly source: string;
  readonly nodes: readonly string[];
  readonly hasLoop: boolean;
}

const HEADER = `
import { Annotation, END, Send, START, StateGraph } from "@langchain/langgraph";
declare function decide(label: string): boolean;
declare function again(label: string): boolean;
declare function listOf(label: string): string[];
const State = Annotation.Root({
  mode: Annotation<string>({ reducer: (_, next) => next }),
  out: Annotation<string>,
});
const builder = new StateGraph(State);`;

export function randomGraph(seed: number): RandomGraph {
  const random = seededRandom(seed);
  const chance = (share: number) => random() < share;
  const pick = <Item>(items: readonly Item[]) => items[Math.floor(random() * items.length)]!;
  const nodes = ["a", "b", "c", "d", "e", "f", "g"].slice(0, pick([4, 5, 6, 7]));
  const sent = chance(0.35) ? pick(nodes.slice(1)) : undefined;
  const looping = chance(0.3) ? pick(nodes) : undefined;
  const after = (node: string) => nodes.slice(nodes.indexOf(node) + 1);
  const before = (node: string) => nodes.slice(0, nodes.indexOf(node));

  const addNode = (node: string) => {
    const mode = node !== sent && chance(0.25) ? `mode: "${pick(["x", "y"])}",` : "";
    const out = chance(0.4) ? `out: "${node}"` : "";
    return `builder.addNode("${node}", () => ({ ${mode} ${out} }), { defer: ${chance(0.15)} });`;
  };
  const target = (from: string) => (after(from).length > 0 ? `"${pick(after(from))}"` : "END");
  const way = (from: string) => {
    if (sent && after(from).includes(sent) && chance(0.5)) {
      const send = `new Send("${sent}", {})`;
      return chance(0.6) ? `listOf("${from}").map(() => ${send})` : `[${send}, ${target(from)}]`;
    }
    return pick([target(from), target(from), `[${target(from)}, ${target(from)}]`, "END"]);
  };
  const addRouter = (from: string) => {
    const condition = pick([`decide("${from}")`, `decide("${from}")`, 'state.mode === "x"']);
    const lap = from === looping ? `again("${from}") ? "${pick([...before(from), from])}" : ` : "";
    const router = `(state) => ${lap}${condition} ? ${way(from)} : ${way(from)}`;
    return `builder.addConditionalEdges(${from === "START" ? from : `"${from}"`}, ${router});`;
  };
  const addWaysIn = (node: string) => {
    const sources = before(node).map((name) => `"${name}"`);
    const edges = [pick(["START", ...sources]), pick(["START", ...sources])]
      .slice(0, pick([0, 1, 1, 1, 2]))
      .map((from) => `builder.addEdge(${from}, "${node}");`);
    const joins = [0.3, 0.1].flatMap((share) => {
      const members = [...new Set([pick(sources), pick(sources), pick(sources)])].toSorted();
      const isJoin = members.length > 1 && chance(share);
      return isJoin ? `builder.addEdge([${members.join(", ")}], "${node}");` : [];
    });
    return [...edges, ...joins];
  };

  const source = [
    HEADER,
    ...nodes.map(addNode),
    'builder.addEdge(START, "a");',
    ...nodes.slice(1).flatMap(addWaysIn),
    // A router without a path map also makes `compile` take every node as reachable.
    addRouter("START"),
    ...nodes.filter((node) => node === looping || chance(0.4)).map(addRouter),
    "export const graph = builder.compile();",
  ].join("\n");
  return { source, nodes, hasLoop: looping !== undefined };
}
