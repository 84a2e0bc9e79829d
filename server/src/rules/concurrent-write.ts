import { channelFacts } from "../model/channel-facts";
import { type Field, refusesSecondWrite } from "../model/field";
import type { Graph } from "../model/graph";
import { type Collision, collisionsOf } from "../schedule/collisions";
import { topologyOf } from "../schedule/topology";
import { aboutCollision, evidenceOf, sourcesOf } from "./collision-wording";
import type { Finding } from "./finding";
import { code } from "./wording";

export function concurrentWrite(graph: Graph): Finding[] {
  return collisionsOf(graph).flatMap((collision): Finding[] => {
    const field = topologyOf(graph).fields.get(collision.key);
    if (!field) return [];
    return [
      {
        rule: "concurrent-write",
        severity: collision.always ? "error" : "warning",
        message: messageFor(graph, field, collision),
        ...aboutCollision(graph, collision),
      },
    ];
  });
}

function messageFor(graph: Graph, field: Field, collision: Collision): string {
  const writes = refusesSecondWrite(field.channel) ? "writes" : "`Overwrite`s";
  const gets = collision.always ? "gets" : collision.run ? "can get" : "may get";
  const errorCode = channelFacts(field.channel, graph.version)?.errorCode;
  const error = `\`InvalidUpdateError\`${errorCode ? ` (${errorCode})` : ""}`;
  const cause = field.lostReducer ? "Its reducer is not in effect, so" : "Then";
  return [
    `${code(field.name)} ${gets} two ${writes} in one step, ${sourcesOf(collision)}.`,
    `${cause} LangGraph throws ${error}.`,
    evidenceOf(graph, collision),
  ].join(" ");
}
