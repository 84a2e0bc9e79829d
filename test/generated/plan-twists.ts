import type { GraphPlan, Plan } from "./plan";
import type { Sketch } from "./sketch";

type Twists = Sketch["twists"];

/** Adds the rarer shapes that concern a program as a whole. */
export function twisted(plan: Plan, twists: Twists): Plan {
  const root = plan.graphs.at(-1)!;
  const children = plan.graphs.slice(0, -1);
  const graphs = [
    ...(twists.handsOff ? children.map((child) => handingOff(child, root)) : children),
    { ...withOptionalEdges(root, twists), fields: withRouteChannel(root, twists) },
  ];
  return { ...plan, graphs: twists.testsOption ? testingOption(graphs) : graphs };
}

/** Each `Command.PARENT` also goes to the root's last node, unless that would never end. */
function handingOff(child: GraphPlan, root: GraphPlan): GraphPlan {
  const last = root.nodes.at(-1)!;
  return last.action.kind === "function" ? { ...child, handsOffTo: last.name } : child;
}

/** Edges that lead forward, and that exist only where the build's option is on, or only off. */
function withOptionalEdges(root: GraphPlan, { optionalEdges = [] }: Twists): GraphPlan {
  const nodes = root.nodes.filter(({ action }) => action.kind !== "tools");
  const edges = optionalEdges.flatMap(({ from, to, when }) => {
    const [first, second] = [from % nodes.length, to % nodes.length].toSorted((a, b) => a - b);
    return first === second ? [] : [{ from: nodes[first!]!.name, to: nodes[second!]!.name, when }];
  });
  return { ...root, optionalEdges: edges };
}

function withRouteChannel({ fields }: GraphPlan, twists: Twists): GraphPlan["fields"] {
  if (!twists.routeKeepsNewest) return fields;
  return fields.map((field) => (field.name === "route" ? { ...field, channel: "newest" } : field));
}

/** Tests of `score` become tests of the build's option. */
function testingOption(graphs: readonly GraphPlan[]): GraphPlan[] {
  return JSON.parse(JSON.stringify(graphs), (key, value) =>
    key === "kind" && value.endsWith("-score") ? "option" : value,
  );
}
