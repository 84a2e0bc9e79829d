import { groupBy } from "../model/collections";
import type { Graph } from "../model/graph";
import { spanKey } from "../model/span";
import type { Mutation, Task } from "../model/task";
import { routerOf } from "./actors";
import type { Finding } from "./finding";
import { liveTasks, nodesIn } from "./live-tasks";
import { code } from "./wording";

export function stateMutation(graph: Graph): Finding[] {
  const fields = new Set(graph.fields.map(({ name }) => name));
  const lost = liveTasks(graph).flatMap((task) =>
    task.mutations
      .filter((mutation) => fields.has(mutation.field) && isLost(mutation, task))
      .map((mutation) => ({ task, mutation })),
  );
  return groupBy(lost, ({ mutation }) => `${spanKey(mutation.span)} ${mutation.field}`).map(
    (group) => {
      const [{ task, mutation }] = group;
      return {
        rule: "state-mutation",
        severity: "warning",
        message: messageOf(mutation, task.node),
        span: mutation.span,
        fields: [mutation.field],
        nodes: nodesIn(group),
        related: [],
        graph,
      };
    },
  );
}

/** An update that could not be followed may well hold the key. */
function isLost({ by, returned }: Mutation, task: Task): boolean {
  return by === "router" || !(returned || task.gaps.some(({ hides }) => hides === "writes"));
}

function messageOf({ by, field }: Mutation, node: string): string {
  return by === "router"
    ? `${routerOf(node)} assigns to ${code(field)}, but a router cannot write state, so the value is lost. Return it from a node.`
    : `Node ${code(node)} assigns to ${code(field)} and never returns it, so the value is lost. Only what a node returns is written.`;
}
