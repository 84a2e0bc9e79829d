import type { NonEmpty } from "../model/collections";
import { type Graph, isComplete } from "../model/graph";
import { and, satisfiable } from "../model/guard";
import { writerOf } from "./actors";
import { closestName, didYouMean } from "./closest-name";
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
  const suggestion = dead ? undefined : closestName(key, unwrittenBeside(first, graph));
  const cause = dead
    ? "for which its declaration makes no channel"
    : `which is no field of ${code(graph.name)}`;
  const hint = dead ? "" : didYouMean(suggestion) || hintFor(first, graph);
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

/** A field that the same update already names is not the one that was meant. */
function unwrittenBeside({ task, write }: TaskWrite, graph: Graph): string[] {
  const beside = task.writes.filter(
    (other) => !other.carrier && satisfiable(and(other.when, write.when)),
  );
  const taken = new Set(beside.map(({ key }) => key));
  return graph.fields.map(({ name }) => name).filter((name) => !taken.has(name));
}

/** Where spelling tells nothing, the one field that others wait for may. */
function hintFor({ task, write }: TaskWrite, graph: Graph): string {
  if (write.key === "goto" || write.key === "update")
    return " It belongs in a `new Command({ … })`.";
  if (!isComplete(graph)) return "";
  const written = graph.tasks.flatMap(({ writes }) =>
    writes.filter(({ value }) => !value.unchanged),
  );
  const given = task.reads.filter(({ by }) => by === "node");
  const provided = new Set([...written.map(({ key }) => key), ...given.map(({ field }) => field)]);
  const read = new Set(graph.tasks.flatMap(({ reads }) => reads.map(({ field }) => field)));
  const [starved, another] = graph.fields.filter(
    ({ name }) => read.has(name) && !provided.has(name),
  );
  return starved && !another ? ` ${code(starved.name)} is read, but no node writes it.` : "";
}
