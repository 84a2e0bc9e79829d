import { groupBy, unique } from "../model/collections";
import { END, type Graph, START } from "../model/graph";
import type { Span } from "../model/span";
import type { Finding } from "../rules/finding";
import { formatRun, formatStep } from "../schedule/format-run";
import { type Choice, type PlayedRun, playRun } from "../schedule/play";
import type { Step } from "../schedule/run";
import { cellsOf } from "./cells";
import { canAll } from "./conditions";
import { edgeId } from "./edges";
import { playFinding } from "./finding-run";
import type { RouteChoice, RoutePick, TaskView, Timeline } from "./graph-view";
import { fieldsOf, type Site } from "./sites";
import { wayTaken } from "./step-writes";

const ENDINGS: Record<PlayedRun["ending"], string> = {
  end: "The run ends here.",
  repeat: "From here the run would repeat an earlier step.",
  throw: "The run cannot go on from here: it throws.",
  limit: "The run goes on past the steps that are shown.",
};

/** Four times the library's default recursion limit. */
const MOST_STEPS = 100;

/** The run of a finding, else the run that the picks lead to. */
export function timelineOf<Place>(
  site: Site,
  finding: Finding | undefined,
  picks: readonly RoutePick[],
  locate: (span: Span) => Place,
): Timeline<Place> {
  const graph = finding?.graph ?? fullestVariant(site);
  const played = finding
    ? playFinding(graph, finding)
    : shortened(playRun(graph, { picks: byStep(picks) }));
  const steps = withStart(graph, played);
  const cells = cellsOf({ graph, fields: fieldsOf(site), steps, finding, locate });
  return {
    findingStep: finding?.run?.length,
    trace: formatRun(played.run),
    steps: steps.map((step, index) => ({
      tasks: taskViews(step),
      edges: edgesTaken(step, steps[index + 1] ?? (played.ending === "end" ? [] : undefined)),
      choices: choiceViews(index, step, played.choices[index]),
      cells: cells[index] ?? [],
    })),
    ending: ENDINGS[played.ending],
  };
}

function shortened(played: PlayedRun): PlayedRun {
  if (played.run.length <= MOST_STEPS) return played;
  return { ...played, run: played.run.slice(0, MOST_STEPS), ending: "limit" };
}

function fullestVariant(site: Site): Graph {
  return site.variants.reduce((best, graph) =>
    graph.tasks.length > best.tasks.length ? graph : best,
  );
}

function byStep(picks: readonly RoutePick[]): string[] {
  const options: string[] = [];
  for (const { choice, option } of picks) options[Number(choice)] = option;
  return options;
}

function withStart(graph: Graph, { run }: PlayedRun): Step[] {
  return [[{ task: graph.entry, count: 1, startedBy: [], writes: [] }], ...run];
}

/** `next` is missing where the run is cut off, so that it is not known which way the step goes. */
function edgesTaken(step: Step, next: Step | undefined): string[] {
  const incoming = step.flatMap(({ startedBy }) => startedBy);
  const ending = step.flatMap((running) =>
    running.task.routes
      .filter(({ to, when }) => to === END && next && canAll([when, ...wayTaken(running, next)]))
      .map((route) => ({ from: running.task, route })),
  );
  return unique([...incoming, ...ending].map(({ from, route }) => edgeId(from.node, route)));
}

function taskViews(step: Step): TaskView[] {
  return groupBy(step, ({ task }) => `${task.sent} ${task.node}`).map(
    ([{ task, count }, ...others]) => ({
      node: task.node,
      sent: task.sent,
      many: count > 1 || others.length > 0,
    }),
  );
}

/** A choice is known by the number of its step, and an option by the tasks that it starts. */
function choiceViews(index: number, step: Step, choice: Choice | undefined): RouteChoice[] {
  if (!choice) return [];
  const labels = choice.alternatives.map(formatStep);
  const picked = labels[choice.picked ?? -1] ?? "";
  if (labels.every((label) => label === picked)) return [];
  const chooser = step.find(({ task }) => task.routes.some(({ edge }) => !edge)) ?? step[0];
  const options = unique(labels).map((label) => ({ id: label, label }));
  return [{ id: String(index), node: chooser?.task.node ?? START, options, picked }];
}
