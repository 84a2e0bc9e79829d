import type { Field } from "../model/field";
import { type Graph, isComplete } from "../model/graph";
import { findCollisions } from "../schedule/collisions";
import { lossesIn } from "../schedule/contests";
import { topologyOf } from "../schedule/topology";
import { aboutCollision, evidenceOf, sourcesOf } from "./collision-wording";
import type { Finding } from "./finding";
import { liveTasks } from "./live-tasks";
import { code } from "./wording";

export function discardedWrite(graph: Graph): Finding[] {
  const losses = lossesIn(graph).filter(({ key }) => mayBeUsed(key, graph));
  return findCollisions(graph, losses).flatMap((collision): Finding[] => {
    const field = topologyOf(graph).fields.get(collision.key);
    if (!field) return [];
    const message = [
      `${code(field.name)} can get two writes in one step, ${sourcesOf(collision)}.`,
      `${keeperOf(field)} keeps only the last, and the other is dropped with no error.`,
      evidenceOf(graph, collision),
    ].join(" ");
    return [
      { rule: "discarded-write", severity: "info", message, ...aboutCollision(graph, collision) },
    ];
  });
}

/** Nothing is lost with a field that is no output and that nothing reads, such as a worker's own. */
function mayBeUsed(key: string, graph: Graph): boolean {
  const { output } = graph.schemas;
  if (!output || output.keys.includes(key) || graph.prebuilt || !isComplete(graph)) return true;
  return liveTasks(graph).some(({ reads }) =>
    reads.some(({ field, fromPayload }) => field === key && !fromPayload),
  );
}

function keeperOf({ channel }: Field): string {
  if (channel.reducer) return "Its reducer";
  return `Its ${channel.guard === false ? "unguarded " : ""}\`${channel.class}\``;
}
