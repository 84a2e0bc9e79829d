import type { NonEmpty } from "../model/collections";
import type { Channel, Field } from "../model/field";
import type { Graph } from "../model/graph";
import type { Write } from "../model/task";
import { writerOf } from "./actors";
import type { Finding, TaskWrite } from "./finding";
import { holdsOnlyGivenItems, mayHoldItems } from "./holds-items";
import { aboutWrites, liveWritesTo } from "./live-tasks";
import { code } from "./wording";

export function duplicatedAppend(graph: Graph): Finding[] {
  const accumulating = graph.fields.filter(({ channel }) => harmOfFeedback(channel));
  return liveWritesTo(graph, accumulating, ({ write }, field) =>
    feedsBack(write, field, graph),
  ).map(({ field, writes }) => findingOf(writes, field, graph));
}

function harmOfFeedback({ reducer, accumulate, unique }: Channel): string | undefined {
  if (accumulate && !unique) return "the topic then holds the earlier items twice";
  switch (reducer?.kind) {
    case "append":
      return "the reducer appends the earlier items again";
    case "sum":
      return "the reducer adds the earlier total to itself";
    case "concat":
      return "the reducer appends the earlier text again";
    default:
      return undefined;
  }
}

function feedsBack(write: Write, field: Field, graph: Graph): boolean {
  const { includesCurrent, repeatsItems, overwrite } = write.value;
  if (overwrite || !(includesCurrent || repeatsItems)) return false;
  // Code that names the old value expects one. Passing on a state that is still empty does no harm.
  return !write.carrier || mayHoldItems(field, write, graph);
}

function findingOf(writes: NonEmpty<TaskWrite>, field: Field, graph: Graph): Finding {
  const [first] = writes;
  const needsEarlier = writes.every(({ write }) => holdsOnlyGivenItems(field, write, graph));
  const source = graph.checkpointed ? "its input or an earlier run on the thread" : "its input";
  const condition = needsEarlier ? `, if a run starts with a value from ${source}` : "";
  return {
    rule: "duplicated-append",
    message: `${causeOf(first)}. Then ${harmOfFeedback(field.channel)}${condition}.`,
    ...aboutWrites(writes, field, graph, "accumulates"),
  };
}

function causeOf(made: TaskWrite): string {
  const { carrier, key, through, value } = made.write;
  const current = `the current value of ${code(key)}`;
  if (!value.includesCurrent)
    return `${writerOf(made)} returns items that ${code(key)} already holds`;
  if (!carrier) return `${writerOf(made)} returns ${current} in its update`;
  if (carrier.kind === "state" && through === "library") {
    return `Hook ${code(made.task.node)} returns an object, so the library writes back all the state that it sees, with ${current}`;
  }
  if (carrier.kind === "state") return `${writerOf(made)} returns the whole state, with ${current}`;
  return carrier.invoked
    ? `${writerOf(made)} passes on the result of subgraph ${code(carrier.graph.name)}, with ${current}`
    : `Subgraph ${code(made.task.node)} hands back the ${code(key)} that it was given`;
}
