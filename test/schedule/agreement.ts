import type { Graph } from "../../server/src/model/graph";
import { nodesBeside } from "../../server/src/schedule/beside";
import { collisionsOf } from "../../server/src/schedule/collisions";
import { playRun } from "../../server/src/schedule/play";
import { repeatsIn } from "../../server/src/schedule/repeats";
import type { Run } from "../../server/src/schedule/run";
import { stallsIn } from "../../server/src/schedule/stalls";
import { topologyOf } from "../../server/src/schedule/topology";
import { manifestFor, type Version } from "../support/library";
import { workspaceOf } from "../support/workspace";
import { type ObservedRun, type ObservedTask, observeSteps } from "./observe-steps";
import { randomGraph } from "./random-graph";

/** What the scheduler says of a random graph and what the library does, as comparable sentences. */
export async function holdAgainstLibrary(seed: number, version: Version, mostRuns: number) {
  const { source, nodes, hasLoop } = randomGraph(seed);
  const graph = workspaceOf({ "graph.ts": source, "package.json": manifestFor(version) })
    .graphs[0]!;
  const { runs, exhaustive } = await observeSteps(source, version, mostRuns);
  const said = new Set(factsOf(graph, nodes, hasLoop));
  const seen = new Set(runs.flatMap((run) => factsOfRun(run, hasLoop ? [] : joinedNodes(graph))));
  const traces = runs.map(({ steps }) => `${traceOf(steps)} END`);
  const unreal = runsOf(graph).filter((run) => !traces.some((trace) => trace.startsWith(run)));
  return {
    source,
    facts: seen,
    missed: [...seen].filter((fact) => !said.has(fact)),
    /** Left empty unless every run was tried. */
    invented: exhaustive ? [...[...said].filter((fact) => !seen.has(fact)), ...unreal] : [],
    exhaustive,
  };
}

function factsOf(graph: Graph, nodes: readonly string[], hasLoop: boolean): string[] {
  return [
    ...nodes.flatMap((node) => nodesBeside(graph, node).nodes.map((it) => `beside ${node} ${it}`)),
    ...collisionsOf(graph).map(({ key }) => `conflict ${key}`),
    ...stallsIn(graph).map(
      ({ edge }) => `stall ${edge.from.map(({ name }) => name).join("+")}:${edge.to.name}`,
    ),
    ...(hasLoop ? [] : repeatsIn(graph)).map(({ vertex }) => `repeat ${vertex.task.node}`),
  ];
}

function factsOfRun({ steps, refused, waiting }: ObservedRun, joined: readonly string[]): string[] {
  const turnsOf = (node: string) => steps.flat().filter((it) => it.node === node && !it.sent);
  return [
    ...steps.flatMap((step) =>
      step.flatMap((task) =>
        step.filter((other) => other !== task).map((other) => `beside ${task.node} ${other.node}`),
      ),
    ),
    ...refused.map((field) => `conflict ${field}`),
    ...waiting.filter((join) => !isServed(join, steps)).map((join) => `stall ${join}`),
    ...joined.filter((node) => turnsOf(node).length > 1).map((node) => `repeat ${node}`),
  ];
}

/** Whether another way in ran the list edge's target after the last of its members. */
function isServed(join: string, steps: ObservedRun["steps"]): boolean {
  const [members = "", target] = join.split(":");
  const lastArrival = steps.findLastIndex((step) =>
    step.some(({ node }) => members.split("+").includes(node)),
  );
  return steps
    .slice(lastArrival + 1)
    .flat()
    .some(({ node, sent }) => node === target && !sent);
}

/** The nodes with more than one way in. The others only repeat because one before them does. */
function joinedNodes(graph: Graph): string[] {
  return topologyOf(graph)
    .vertices.filter(({ task }) => !task.sent)
    .filter(({ incoming }) => new Set(incoming.map((it) => it.join ?? it.from.task.node)).size > 1)
    .map(({ task }) => task.node);
}

function runsOf(graph: Graph): string[] {
  const played = playRun(graph);
  const shown = [...collisionsOf(graph), ...stallsIn(graph)].map(({ run }) => run!);
  return [played.ending === "end" ? [...played.run, []] : played.run, ...shown].map(traceOfRun);
}

function traceOfRun(run: Run): string {
  const steps = run.map((step) =>
    step.flatMap(({ task, count }) => Array.from({ length: count }, () => task)),
  );
  const trace = traceOf(steps.filter((step) => step.length > 0));
  return run.at(-1)?.length === 0 ? `${trace} END` : trace;
}

/** Tells one `Send` from none and from several, as a `Run` does. */
function traceOf(steps: readonly (readonly ObservedTask[])[]): string {
  const namesIn = (step: readonly ObservedTask[]) =>
    step
      .map(({ node, sent }) => (sent ? `${node}*` : node))
      .toSorted()
      .filter((name, index, names) => names[index - 2] !== name);
  return steps.map((step) => `[${namesIn(step).join(" ")}]`).join(" ");
}
