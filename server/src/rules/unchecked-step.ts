import { groupBy, unique } from "../model/collections";
import { refusesSecondWrite } from "../model/field";
import { type Graph, isComplete, START } from "../model/graph";
import { satisfiable } from "../model/guard";
import { weakMemo } from "../model/memo";
import { spanHolds, spanKey } from "../model/span";
import type { Gap, Task } from "../model/task";
import { tasksBeside } from "../schedule/beside";
import { type Collision, collisionsOf, findCollisions } from "../schedule/collisions";
import { anyTwoWrites, refusalsIn } from "../schedule/contests";
import { forks, timingOf } from "../schedule/timing";
import { topologyOf, type Vertex } from "../schedule/topology";
import type { Finding } from "./finding";
import { nodesIn } from "./live-tasks";
import { code, listOf, nodeName } from "./wording";

/** A gap, and the conflict that it could hide. */
interface Doubt {
  readonly gap: Gap;
  /** The start of the message, which the gap's reason follows. */
  readonly subject: string;
  /** A whole sentence. */
  readonly risk: string;
  readonly fields?: readonly string[];
  readonly node?: string;
}

export function uncheckedStep(graph: Graph): Finding[] {
  if (isComplete(graph)) return [];
  const stakes = stakesOf(graph);
  const doubts = [
    ...fieldDoubts(graph),
    ...graph.gaps.flatMap((gap) => builderDoubt(graph, gap, stakes) ?? []),
    ...taskDoubts(graph, stakes),
  ];
  return groupBy(doubts, ({ gap }) => `${spanKey(gap.span)} ${gap.reason}`).map((same) => {
    const [{ gap, subject, risk }] = same;
    return {
      rule: "unchecked-step",
      severity: "info",
      message: `${subject} could not be followed: ${gap.reason}. ${risk}`,
      span: gap.span,
      fields: unique(same.flatMap(({ fields }) => fields ?? [])),
      nodes: unique(same.flatMap(({ node }) => (node === undefined || node === START ? [] : node))),
      related: [],
      graph,
    };
  });
}

/** What a graph has that a conflict needs. */
interface Stakes {
  /** Whether some field refuses a second write, or may. */
  readonly canRefuse: boolean;
  /** Whether the task writes such a field, or may. */
  readonly isWriter: (task: Task) => boolean;
  readonly hasWriter: boolean;
}

function stakesOf(graph: Graph): Stakes {
  const { fields } = topologyOf(graph);
  const hasUnknownFields = graph.gaps.some(({ hides }) => hides === "fields");
  const mayRefuse = (key: string): boolean => {
    const channel = fields.get(key)?.channel;
    return channel ? refusesSecondWrite(channel) || channel.class === "unknown" : hasUnknownFields;
  };
  const canRefuse = hasUnknownFields || graph.fields.some(({ name }) => mayRefuse(name));
  const isWriter = weakMemo(
    (task: Task) =>
      task.writes.some(({ key, value }) => mayRefuse(key) || value.overwrite === true) ||
      (canRefuse && task.gaps.some(({ hides }) => hides === "writes")),
  );
  return { canRefuse, isWriter, hasWriter: graph.tasks.some(isWriter) };
}

/** Keys that are written in parallel and whose channel is not known. */
function fieldDoubts(graph: Graph): Doubt[] {
  const gaps = graph.gaps.filter(({ hides }) => hides === "fields");
  if (gaps.length === 0) return [];
  const { fields, writesTo } = topologyOf(graph);
  const unknown = [...writesTo.keys()].filter(
    (key) => (fields.get(key)?.channel.class ?? "unknown") === "unknown",
  );
  const collisions = findCollisions(graph, unknown.map(anyTwoWrites), true);
  const isAbout = (gap: Gap, key: string): boolean => {
    const declaration = fields.get(key)?.declaration;
    const places = declaration ? [declaration.value, declaration.definition] : [];
    return places.some((place) => spanHolds(place, gap.span.file, gap.span.start));
  };
  const general = gaps.filter((gap) => !graph.fields.some(({ name }) => isAbout(gap, name)));
  return collisions.flatMap(({ key, writes }) => {
    const own = gaps.filter((gap) => isAbout(gap, key));
    const isListed = fields.has(key);
    return (own.length > 0 ? own : isListed && general.length === 0 ? gaps : general).map(
      (gap) => ({
        gap,
        subject: "A part of the state",
        risk: `${code(key)} can get two writes in one step, from ${listOf(nodesIn(writes))}, and it is not known whether it merges them.`,
        fields: [key],
      }),
    );
  });
}

function builderDoubt(graph: Graph, gap: Gap, { canRefuse, hasWriter }: Stakes): Doubt | undefined {
  if (gap.hides === "fields") return undefined;
  const lacksWriters = gap.hides === "nodes" || gap.hides === "writes";
  // A prebuilt agent that is not followed also has fields that are not known.
  if (!(lacksWriters ? canRefuse || graph.prebuilt !== undefined : hasWriter)) return undefined;
  const subject = `Some ${gap.hides} of this graph`;
  return { gap, subject, risk: "A conflict could hide there." };
}

function taskDoubts(graph: Graph, stakes: Stakes): Doubt[] {
  if (!stakes.hasWriter) return [];
  const doubtful = topologyOf(graph).vertices.filter(({ task }) => task.gaps.length > 0);
  const guessed = doubtful.length > 0 ? guessedCollisions(graph) : new Map<Task, Collision>();
  return doubtful.flatMap((vertex) =>
    vertex.task.gaps.flatMap((gap): Doubt[] => {
      if (!satisfiable(gap.when)) return [];
      const { task } = vertex;
      const isRouting = gap.hides === "routes" || gap.hides === "edges";
      const collision = guessed.get(task);
      const risk =
        (isRouting ? routeRisk(graph, vertex, gap) : writeRisk(graph, task, gap, stakes)) ??
        (collision &&
          `It decides whether ${code(collision.key)} gets two writes in one step, from ${listOf(nodesIn(collision.writes))}.`);
      if (!risk) return [];
      const subject = isRouting
        ? `Where ${nodeName(task.node)} goes`
        : `What ${nodeName(task.node)} writes`;
      return [{ gap, subject, risk, node: task.node, fields: collision && [collision.key] }];
    }),
  );
}

/** The conflicts that only a guess leads to, by the tasks of a run that shows them. */
function guessedCollisions(graph: Graph): Map<Task, Collision> {
  const known = new Set(collisionsOf(graph).map(({ key }) => key));
  const contests = refusalsIn(graph).filter(({ key }) => !known.has(key));
  return new Map(
    findCollisions(graph, contests, true).flatMap((collision) => {
      const before =
        collision.run
          ?.slice(0, -1)
          .flat()
          .map(({ task }) => task) ?? graph.tasks;
      return [graph.entry, ...before].map((task): [Task, Collision] => [task, collision]);
    }),
  );
}

function writeRisk(
  graph: Graph,
  task: Task,
  gap: Gap,
  { canRefuse, isWriter }: Stakes,
): string | undefined {
  if (!canRefuse) return undefined;
  if (gap.repeats) return "It may write one field twice, which would be a conflict.";
  const [other] = tasksBeside(graph, task, isWriter);
  if (!other) return undefined;
  const partner = other.node === task.node ? "itself" : code(other.node);
  return `It can share a step with ${partner}, so a conflict could hide there.`;
}

function routeRisk(graph: Graph, vertex: Vertex, gap: Gap): string | undefined {
  if (!gap.single) return "It may start several tasks in one step, so a conflict could hide there.";
  // The search has tried the guesses. Without any, the target can be a node that nothing else runs.
  if (vertex.outgoing.some(({ route }) => route.guessed)) return undefined;
  const topology = topologyOf(graph);
  const isCrowded = timingOf(topology, vertex).afterFork || vertex.outgoing.length > 0;
  const hidesMore = graph.tasks.some((task) => !topology.vertexOf.has(task));
  if (!isCrowded && !hidesMore && !topology.vertices.some(forks)) return undefined;
  return "The task that it starts may share a step with others, so a conflict could hide there.";
}
