import { groupBy, unique } from "../model/collections";
import { type Graph, START } from "../model/graph";
import type { Span } from "../model/span";
import type { Task } from "../model/task";
import type { Finding } from "../rules/finding";
import { formatRun, formatStep } from "../schedule/format-run";
import { type Choice, type PlayedRun, playRun } from "../schedule/play";
import type { Step } from "../schedule/run";
import { cellsOf } from "./cells";
import { edgeId } from "./edges";
import type { RouteChoice, RoutePick, TaskView, Timeline } from "./graph-view";
import { fieldsOf, type Site } from "./sites";

const ENDINGS: Record<PlayedRun["ending"], string> = {
  end: "The run ends here.",
  repeat: "From here the run would repeat an earlier step.",
  throw: "The run cannot go on from here: it throws.",
  limit: "The run goes on past the steps that are shown.",
};

/** The run of a finding, else the run that the picks lead to. */
export function timelineOf<Place>(
  site: Site,
  finding: Finding | undefined,
  picks: readonly RoutePick[],
  locate: (span: Span) => Place,
): Timeline<Place> {
  const graph = finding?.graph ?? fullestVariant(site);
  const played = finding ? playRun(graph, { follow: finding.run }) : playPicks(graph, picks);
  const steps = withStart(graph, played);
  const cells = cellsOf({ graph, fields: fieldsOf(site), steps, finding, locate });
  return {
    trace: formatRun(played.run),
    steps: steps.map((step, index) => ({
      tasks: taskViews(step),
      edges: unique(
        step.flatMap(({ startedBy }) =>
          startedBy.map(({ from, route }) => edgeId(from.node, route)),
        ),
      ),
      choices: choiceViews(index, step, played.choices[index]),
      cells: cells[index] ?? [],
    })),
    ending: ENDINGS[played.ending],
  };
}

function fullestVariant(site: Site): Graph {
  return site.variants.reduce((best, graph) =>
    graph.tasks.length > best.tasks.length ? graph : best,
  );
}

/** Picks go by name, to outlast edits, and the scheduler's by position: settle them step by step. */
function playPicks(graph: Graph, picks: readonly RoutePick[]): PlayedRun {
  const wanted = new Map(picks.map(({ choice, option }) => [choice, option]));
  let played = playRun(graph);
  for (let index = 0; index < played.choices.length; index++) {
    const option = wanted.get(choiceId(index, played.run[index - 1] ?? []));
    const choice = played.choices[index];
    const position = choice?.alternatives.findIndex((tasks) => optionId(tasks) === option) ?? -1;
    if (position < 0 || position === choice?.picked) continue;
    const earlier = played.choices.slice(0, index).map(({ picked }) => picked);
    played = playRun(graph, { picks: [...earlier, position] });
  }
  return played;
}

function withStart(graph: Graph, { run }: PlayedRun): Step[] {
  return [[{ task: graph.entry, count: 1, startedBy: [], writes: [] }], ...run];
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

function choiceViews(index: number, step: Step, choice: Choice | undefined): RouteChoice[] {
  if (!choice) return [];
  const options = choice.alternatives.map((tasks) => ({
    id: optionId(tasks),
    label: formatStep(tasks),
  }));
  const picked = options[choice.picked ?? -1]?.id ?? "";
  const different = groupBy(options, ({ id }) => id).map(([first]) => first);
  if (different.every(({ id }) => id === picked)) return [];
  const chooser = step.find(({ task }) => task.routes.some(({ edge }) => !edge)) ?? step[0];
  const id = choiceId(index, index === 0 ? [] : step);
  return [{ id, node: chooser?.task.node ?? START, options: different, picked }];
}

function choiceId(index: number, step: Step): string {
  return `${index} ${optionId(step)}`;
}

function optionId(tasks: readonly { readonly task: Task; readonly count: number }[]): string {
  return tasks
    .map(({ task, count }) => JSON.stringify([task.node, task.sent, count]))
    .toSorted()
    .join();
}
