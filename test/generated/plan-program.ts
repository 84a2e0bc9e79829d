import type { AgentPlan, GraphPlan, Plan } from "./plan";
import { dataFields, MESSAGES, sharedFields, styleOf } from "./plan-fields";
import { planGraph, planTools, type Setting } from "./plan-graph";
import type { Sketch } from "./sketch";

const SUBGRAPH_NAMES = ["hotels", "trains"];

export function planProgram(sketch: Sketch): Plan {
  const { version } = sketch;
  const base = { version, style: styleOf(sketch), data: dataFields(sketch), isRoot: false };
  const subgraphs: GraphPlan[] = [];
  for (const [index, { graph, sharing }] of (sketch.subgraphs ?? []).entries()) {
    const data = sharedFields(base.data, sharing);
    subgraphs.push(planGraph(graph, { ...base, name: SUBGRAPH_NAMES[index]!, data, subgraphs }));
  }
  const agent = planAgent(sketch, { ...base, name: "helper", subgraphs: [] });
  const evidence =
    sketch.evidence === "schema" && base.style === "channels" ? "invoke" : sketch.evidence;
  const input = evidence === "schema" ? (sketch.root.input ?? 0) : sketch.root.input;
  const root = planGraph(
    { ...sketch.root, input },
    { ...base, name: "main", isRoot: true, subgraphs, agent: agent?.name },
  );
  const graphs = [evidence === "read" && !root.input ? withReader(root) : root];
  for (const graph of subgraphs.toReversed()) if (uses(graphs, graph.name)) graphs.unshift(graph);
  return {
    version,
    graphs,
    agent: agent && uses(graphs, agent.name) ? agent : undefined,
    evidence,
    checkpointed: sketch.checkpointed ?? false,
  };
}

/** `createAgent` takes the newer state styles, and `createReactAgent` stands in for the rest. */
function planAgent({ agent }: Sketch, setting: Setting): AgentPlan | undefined {
  if (!agent) return undefined;
  const isNew = setting.style === "zod4" || setting.style === "state-schema";
  const style = isNew ? setting.style : "annotation";
  const data = sharedFields(setting.data, agent.sharing).map((field) => ({
    ...field,
    channel: field.channel === "merging" || field.channel === "newest" ? field.channel : "last",
    initial:
      style === "zod4" && field.channel === "last" && field.initial === "none"
        ? "optional"
        : field.initial,
    origin: "state",
  })) satisfies AgentPlan["fields"];
  const tools = planTools(agent.tools, { ...setting, style, data });
  return { name: setting.name, style, fields: isNew ? data : [MESSAGES, ...data], tools };
}

/** Puts a node that reads every input key in front of the graph. */
function withReader(graph: GraphPlan): GraphPlan {
  const action = { kind: "reader", reads: graph.supplied } as const;
  const reader = { name: "intake", action, defer: false, ...graph.entry };
  return { ...graph, entry: { edges: [reader.name] }, nodes: [reader, ...graph.nodes] };
}

function uses(graphs: readonly GraphPlan[], child: string): boolean {
  return graphs.some(({ nodes }) =>
    nodes.some(({ action }) => "graph" in action && action.graph === child),
  );
}
