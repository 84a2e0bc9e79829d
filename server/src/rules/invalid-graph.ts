import { uniqueBy } from "../model/collections";
import type { Fault, Graph } from "../model/graph";
import { spanKey } from "../model/span";
import type { Finding } from "./finding";
import { type Flaw, nameFlaws } from "./name-flaws";
import { wiringFlaws } from "./wiring-flaws";

export function invalidGraph(graph: Graph): Finding[] {
  // The library builds a prebuilt agent's nodes and edges itself.
  const built = graph.prebuilt ? [] : [...nameFlaws(graph), ...wiringFlaws(graph)];
  // The library stops at the first thing that is wrong with a name, and so does the report.
  const flaws = uniqueBy([...graph.faults.map(flawOf), ...built], ({ span, fields, nodes }) =>
    JSON.stringify([spanKey(span), nodes?.[0] ?? fields?.[0]]),
  );
  return flaws.map((flaw) => ({
    rule: "invalid-graph",
    severity: "error",
    fields: [],
    nodes: [],
    related: [],
    graph,
    ...flaw,
  }));
}

function flawOf({ message, span, earlier, field, node }: Fault): Flaw {
  return {
    message,
    span,
    fields: field === undefined ? [] : [field],
    nodes: node === undefined ? [] : [node],
    related: earlier ? [{ span: earlier, message: "The first one is here" }] : [],
  };
}
