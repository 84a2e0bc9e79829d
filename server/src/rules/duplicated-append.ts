import type { NonEmpty } from "../model/collections";
import type { Channel, Field } from "../model/field";
import type { Graph } from "../model/graph";
import { writerOf } from "./actors";
import type { Finding, TaskWrite } from "./finding";
import { mayHoldItems } from "./holds-items";
import { liveWrites, nodesIn } from "./live-tasks";
import { code } from "./wording";

export function duplicatedAppend(graph: Graph): Finding[] {
  return graph.fields.flatMap((field) => {
    const harm = harmOfFeedback(field.channel);
    if (!harm) return [];
    return liveWrites(graph, (made) => feedsBack(made, field, graph)).map((writes) =>
      findingOf(writes, field, harm, graph),
    );
  });
}

function harmOfFeedback({ reducer, accumulate, unique }: Channel): string | undefined {
  if (accumulate && !unique) return "the topic then holds every earlier item twice";
  switch (reducer?.kind) {
    case "append":
      return "the reducer appends every earlier item again";
    case "sum":
      return "the reducer adds the earlier total to itself";
    case "concat":
      return "the reducer appends the earlier text again";
    default:
      return undefined;
  }
}

function feedsBack({ write }: TaskWrite, field: Field, graph: Graph): boolean {
  if (write.key !== field.name || !write.value.includesCurrent || write.value.overwrite)
    return false;
  // Code that names the old value expects one. Passing on a state that is still empty does no harm.
  return !write.carrier || mayHoldItems(field, write, graph);
}

function findingOf(writes: NonEmpty<TaskWrite>, field: Field, harm: string, graph: Graph): Finding {
  const [first] = writes;
  return {
    rule: "duplicated-append",
    severity: "warning",
    message: `${causeOf(first)}. Then ${harm}.`,
    span: first.write.span,
    fields: [field.name],
    nodes: nodesIn(writes),
    related: field.declaration
      ? [{ span: field.declaration.key, message: `${code(field.name)} accumulates` }]
      : [],
    graph,
    writes,
  };
}

function causeOf(made: TaskWrite): string {
  const { carrier, key, through } = made.write;
  const current = `the current value of ${code(key)}`;
  if (!carrier) return `${writerOf(made)} returns ${current} in its update`;
  if (carrier.kind === "state" && through === "library") {
    return `Hook ${code(made.task.node)} returns an object, so the library writes back all the state that it sees, with ${current}`;
  }
  if (carrier.kind === "state") return `${writerOf(made)} returns the whole state, with ${current}`;
  return carrier.invoked
    ? `${writerOf(made)} passes on the result of subgraph ${code(carrier.graph.name)}, with ${current}`
    : `Subgraph ${code(made.task.node)} hands back the ${code(key)} that it was given`;
}
