import { groupBy } from "../model/collections";
import { END, type Graph } from "../model/graph";
import { and, atomsOf, type Guard, satisfiable } from "../model/guard";
import { spanKey } from "../model/span";
import type { Route } from "../model/task";
import { Budget } from "../schedule/budget";
import { isRuledOut } from "../schedule/occurs";
import { routerOf } from "./actors";
import type { Finding } from "./finding";
import { liveTasks, nodesIn } from "./live-tasks";
import { meantName, presenceIn } from "./node-names";
import { code } from "./wording";

export function unknownDestination(graph: Graph): Finding[] {
  const presence = presenceIn(graph);
  const budget = new Budget();
  // A router that several nodes share has results that only some of them can get.
  const strays = liveTasks(graph).flatMap((task) =>
    task.routes
      .filter((route) => leadsNowhere(route, presence))
      .filter((route) => !isMeantForAnother(route, graph))
      .filter(({ when }) => !isRuledOut(graph, task, when, budget.share()))
      .map((route) => ({ task, route })),
  );
  return groupBy(strays, ({ route }) => `${spanKey(route.span)} ${route.to}`).map((group) => {
    const [{ task, route }] = group;
    const { suggestion, hint } = meantName(route.to, candidatesFor(route, graph));
    const mapped = route.unmapped && route.branch;
    return {
      rule: "unknown-destination",
      severity: "error",
      message: messageOf(route, task.node, graph) + hint,
      span: route.span,
      fields: [],
      nodes: nodesIn(group),
      related: mapped ? [{ span: mapped.call, message: "The path map is given here" }] : [],
      graph,
      suggestion,
    };
  });
}

function leadsNowhere(route: Route, presence: (name: string) => Guard): boolean {
  if (route.edge || route.guessed || !satisfiable(route.when)) return false;
  if (route.unmapped) return true;
  if (route.to === END) return route.send !== undefined;
  // An unknown node in an edge or a path map stops `compile`, which is `invalid-graph`.
  if (route.branch?.pathMap && !route.send) return false;
  return !satisfiable(and(route.when, presence(route.to)));
}

/** A shared router picks it by a test that is not followed, and another node's path map has it. */
function isMeantForAnother({ unmapped, when, span, branch }: Route, { tasks }: Graph): boolean {
  if (!unmapped || !atomsOf(when).some(({ term }) => term.path === undefined)) return false;
  return tasks.some(({ routes }) =>
    routes.some(
      (other) =>
        !other.unmapped && other.branch !== branch && spanKey(other.span) === spanKey(span),
    ),
  );
}

function candidatesFor({ unmapped, branch, send }: Route, graph: Graph): string[] {
  if (unmapped) return branch?.pathMap?.map(({ label }) => label) ?? [];
  return [...graph.nodes.map(({ name }) => name), ...(send ? [] : [END])];
}

function messageOf(route: Route, node: string, graph: Graph): string {
  const source = route.kind === "router" ? routerOf(node) : `Node ${code(node)}`;
  const target = route.to === END ? "`END`" : code(route.to);
  const unknown = `${target}, which is no node of ${code(graph.name)}`;
  if (route.unmapped) {
    const fault = route.branch?.pathMap
      ? `is no key of its path map in ${code(graph.name)}`
      : "is no destination";
    return `${source} can return ${target}, which ${fault}, so the run throws "Branch condition returned unknown or null destination".`;
  }
  if (!route.send) {
    const verb = route.kind === "router" ? "can return" : "has a `goto` to";
    return `${source} ${verb} ${unknown}, so that branch stops without an error.`;
  }
  return route.to === END
    ? `${source} makes a \`Send\` to \`END\`, so the run throws "Cannot send a packet to the END node".`
    : `${source} makes a \`Send\` to ${unknown}, so the run throws "Invalid node name".`;
}
