import { channelFacts } from "../model/channel-facts";
import type { Field } from "../model/field";
import type { Graph } from "../model/graph";
import { Budget } from "../schedule/budget";
import { type ExpiredRead, expiredReadsOf } from "../schedule/expiry";
import { summarizeRun } from "../schedule/format-run";
import { topologyOf } from "../schedule/topology";
import type { Finding } from "./finding";
import { byReader, placesAround, readerOf } from "./read-wording";
import { code } from "./wording";

export function expiredRead(graph: Graph): Finding[] {
  const budget = new Budget();
  return graph.fields
    .filter((field) => isCleared(graph, field))
    .flatMap((field) =>
      byReader(expiredReadsOf(graph, field, budget)).map((reads): Finding => {
        const [first] = reads;
        const { task } = first.vertex;
        return {
          rule: "expired-read",
          severity: "warning",
          message: `${readerOf(first)} reads ${code(field.name)} where it is always empty: ${causeOf(graph, field, first)}. Shortest run: ${summarizeRun(first.run, [task])}.`,
          span: first.read.span,
          fields: [field.name],
          nodes: [task.node],
          related: placesAround(graph, reads),
          graph,
          run: first.run,
        };
      }),
    );
}

/** Whether it can get a value that does not last. */
function isCleared(graph: Graph, { name, channel, mayStartSet }: Field): boolean {
  const lifetime = channelFacts(channel, graph.version)?.lifetime;
  if (lifetime !== "one-step" && lifetime !== "never") return false;
  return mayStartSet || topologyOf(graph).writesTo.has(name);
}

function causeOf(
  { version }: Graph,
  { name, channel }: Field,
  { vertex, read }: ExpiredRead,
): string {
  const kind = code(channel.class);
  if (channelFacts(channel, version)?.lifetime === "never") {
    return `on LangGraph ${version.join(".")} ${kind} never holds a value`;
  }
  if (read.by === "router" && vertex.task.writes.some(({ key }) => key === name)) {
    return `a router does not see what its own node has just written to its ${kind}`;
  }
  return `its ${kind} keeps a value for one step only, and the step before does not write it`;
}
