import { groupBy, type NonEmpty, unique } from "../model/collections";
import type { Field } from "../model/field";
import type { Graph } from "../model/graph";
import { satisfiable } from "../model/guard";
import { spanKey } from "../model/span";
import type { Task } from "../model/task";
import type { Finding, TaskWrite } from "./finding";
import { code } from "./wording";

/** The graph's tasks, less the ordinary task of a node that only a `Send` ever starts. */
export function liveTasks({ tasks }: Graph): Task[] {
  const routes = tasks.flatMap((task) => task.routes);
  const triggered = new Set(routes.filter((route) => !route.send).map((route) => route.to));
  const sent = new Set(tasks.filter((task) => task.sent).map((task) => task.node));
  return tasks.filter((task) => task.sent || triggered.has(task.node) || !sent.has(task.node));
}

/** The chosen writes that can happen. Nodes that share code make one group for each write in it. */
export function liveWrites(
  graph: Graph,
  chooses: (made: TaskWrite) => boolean,
): NonEmpty<TaskWrite>[] {
  const writes = liveTasks(graph)
    .flatMap((task) => task.writes.map((write) => ({ task, write })))
    .filter((made) => chooses(made) && satisfiable(made.write.when));
  return groupBy(writes, ({ write }) => `${spanKey(write.span)} ${write.key}`);
}

/** As `liveWrites`, for the writes to these fields. */
export function liveWritesTo(
  graph: Graph,
  fields: readonly Field[],
  chooses: (made: TaskWrite, field: Field) => boolean,
): { readonly field: Field; readonly writes: NonEmpty<TaskWrite> }[] {
  if (fields.length === 0) return [];
  const byName = new Map(fields.map((field) => [field.name, field]));
  const isChosen = (made: TaskWrite): boolean => {
    const field = byName.get(made.write.key);
    return field !== undefined && chooses(made, field);
  };
  return liveWrites(graph, isChosen).flatMap((writes) => {
    const field = byName.get(writes[0].write.key);
    return field ? [{ field, writes }] : [];
  });
}

export function nodesIn(group: readonly { readonly task: Task }[]): string[] {
  return unique(group.map(({ task }) => task.node));
}

/** All of a warning about these writes but its rule and message. `trait` says what the field does. */
export function aboutWrites(
  writes: NonEmpty<TaskWrite>,
  { name, declaration }: Field,
  graph: Graph,
  trait: string,
): Omit<Finding, "rule" | "message"> {
  return {
    severity: "warning",
    span: writes[0].write.span,
    fields: [name],
    nodes: nodesIn(writes),
    related: declaration ? [{ span: declaration.key, message: `${code(name)} ${trait}` }] : [],
    graph,
    writes,
  };
}
