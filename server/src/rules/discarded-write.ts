import type { Field } from "../model/field";
import type { Graph } from "../model/graph";
import { findCollisions } from "../schedule/collisions";
import { lossesIn } from "../schedule/contests";
import { topologyOf } from "../schedule/topology";
import { aboutCollision, evidenceOf, sourcesOf } from "./collision-wording";
import type { Finding } from "./finding";
import { code } from "./wording";

export function discardedWrite(graph: Graph): Finding[] {
  return findCollisions(graph, lossesIn(graph)).flatMap((collision): Finding[] => {
    const field = topologyOf(graph).fields.get(collision.key);
    if (!field) return [];
    const message = [
      `${code(field.name)} can get two writes in one step, ${sourcesOf(collision)}.`,
      `${keeperOf(field)} keeps only the last, and the other is dropped with no error.`,
      evidenceOf(collision),
    ].join(" ");
    return [
      { rule: "discarded-write", severity: "info", message, ...aboutCollision(graph, collision) },
    ];
  });
}

function keeperOf({ channel }: Field): string {
  if (channel.reducer) return "Its reducer";
  return `Its ${channel.guard === false ? "unguarded " : ""}\`${channel.class}\``;
}
