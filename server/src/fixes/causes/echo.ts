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
