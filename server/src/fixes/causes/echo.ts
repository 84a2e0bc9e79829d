import { unique } from "../../model/collections";
import type { Graph } from "../../model/graph";
import { anyOf, implies, satisfiable } from "../../model/guard";
import { weakMemo } from "../../model/memo";
import type { Task } from "../../model/task";
import type { TaskWrite } from "../../rules/finding";
import { liveTasks } from "../../rules/live-tasks";

/** Whether the write only hands back the value that the task was given. */
export function isEcho({ task, write }: TaskWrite): boolean {
  const { carrier, key, value } = write;
  if (carrier?.kind === "subgraph") return !carrier.changes || !changedKeys(carrier.graph).has(key);
  const isAssigned = task.mutations.some(({ field, by }) => field === key && by === "node");
  return !isAssigned && (carrier !== undefined || value.unchanged === true);
}

/** The keys that a graph's nodes give a new value. */
export const changedKeys: (graph: Graph) => ReadonlySet<string> = weakMemo(
  (graph: Graph) => new Set(liveTasks(graph).flatMap(keysChangedBy)),
);

export function keysChangedBy(task: Task): string[] {
  const changes = task.writes.filter(
    (write) => satisfiable(write.when) && !isEcho({ task, write }),
  );
  return unique(changes.map(({ key }) => key));
}

/** Whether every way through the task gives the key a new value. */
export function alwaysChanges(task: Task, key: string): boolean {
  const writes = task.writes.filter((write) => write.key === key && !isEcho({ task, write }));
  return implies(task.finishes, anyOf(writes.map(({ when }) => when)));
}

/** Whether all that a graph's nodes write is known. */
export function showsAllWrites({ gaps, tasks }: Graph): boolean {
  const all = [...gaps, ...tasks.flatMap((task) => task.gaps)];
  return all.every(({ hides }) => hides === "routes" || hides === "edges");
}

/**
 * Whether the key is a channel only because a node's `input` lists it, and nothing looks at that
 * channel: the nodes that take the key get it by `Send`.
 */
export function isUnread(graph: Graph, key: string): boolean {
  if (graph.fields.find(({ name }) => name === key)?.origin !== "node-input") return false;
  const takers = graph.nodes.filter(({ input }) => input?.keys.includes(key));
  return liveTasks(graph).every(
    ({ node, sent, reads }) =>
      (sent || !takers.some(({ name }) => name === node)) &&
      !reads.some(({ field, by }) => field === key && by === "router"),
  );
}

/** Whether the graph does as well without the write. */
export function isNeedless(made: TaskWrite, graph: Graph): boolean {
  const isHandedBack = made.write.carrier?.kind === "subgraph";
  return isEcho(made) || (isHandedBack && isUnread(graph, made.write.key));
}
