import type { NonEmpty } from "../model/collections";
import { type Graph, isComplete } from "../model/graph";
import { and, satisfiable } from "../model/guard";
import type { Read, Task } from "../model/task";
import { timingOf } from "../schedule/timing";
import { topologyOf } from "../schedule/topology";
import { writerOf } from "./actors";
import { closestName, didYouMean, type Guess } from "./closest-name";
import type { Finding, TaskWrite } from "./finding";
import { liveWrites, nodesIn } from "./live-tasks";
import { code } from "./wording";

export function undeclaredKey(graph: Graph): Finding[] {
  // A node that was not seen can add channels with its `input` option.
  if (graph.gaps.some(({ hides }) => hides === "fields" || hides === "nodes")) return [];
  const channels = new Set(graph.fields.map(({ name }) => name));
  return liveWrites(
    graph,
    ({ write }) => !channels.has(write.key) && !write.carrier && write.through !== "library",
  ).map((writes) => findingOf(writes, graph));
}

function findingOf(writes: NonEmpty<TaskWrite>, graph: Graph): Finding {
  const [first] = writes;
  const { key, span } = first.write;
  const dead = graph.deadFields.find(({ name }) => name === key);
  const { suggestion, hint } = dead ? { hint: "" } : guessIntent(first, graph);
  const cause = dead
    ? "for which its declaration makes no channel"
    : `which is no field of ${code(graph.name)}`;
  return {
    rule: "undeclared-key",
    severity: "warning",
    message: `${writerOf(first)} returns ${code(key)}, ${cause}, so the value is dropped.${hint}`,
    span,
    fields: [key],
    nodes: nodesIn(writes),
    related: dead ? [{ span: dead.declaration.key, message: "This makes no channel" }] : [],
    graph,
    writes,
    suggestion,
  };
}

function guessIntent(made: TaskWrite, graph: Graph): Guess {
  const { key } = made.write;
  const near = closestName(key, unwrittenBeside(made, graph));
  if (near !== undefined) return { suggestion: near, hint: didYouMean(near) };
  if (key === "goto" || key === "update") return { hint: " It belongs in a `new Command({ … })`." };
  const awaited = awaitedField(made.task, graph);
  if (awaited === undefined) return { hint: "" };
  const hint = ` ${code(awaited)} is read, but no node writes it.${didYouMean(awaited)}`;
  return { suggestion: awaited, hint };
}

/** A field that the same update already names is not the one that was meant. */
function unwrittenBeside({ task, write }: TaskWrite, graph: Graph): string[] {
  const beside = task.writes.filter(
    (other) => !other.carrier && satisfiable(and(other.when, write.when)),
  );
  const taken = new Set(beside.map(({ key }) => key));
  return graph.fields.map(({ name }) => name).filter((name) => !taken.has(name));
}

/** The one field that no node writes and only later nodes read, if there is just one. */
function awaitedField(writer: Task, graph: Graph): string | undefined {
  if (!isComplete(graph)) return undefined;
  const topology = topologyOf(graph);
  const stepOf = (task: Task): number => {
    const vertex = topology.vertexOf.get(task);
    return vertex ? timingOf(topology, vertex).earliest : Infinity;
  };
  const isLater = (task: Task, { by }: Read): boolean =>
    task === writer ? by === "router" : stepOf(task) > stepOf(writer);
  const awaited = new Set<string>();
  const provided = new Set(graph.schemas.input?.keys);
  for (const task of graph.tasks) {
    for (const read of task.reads) (isLater(task, read) ? awaited : provided).add(read.field);
    for (const { key, value } of task.writes) if (!value.unchanged) provided.add(key);
  }
  const [only, another] = graph.fields.filter(
    ({ name }) => awaited.has(name) && !provided.has(name),
  );
  return another ? undefined : only?.name;
}
