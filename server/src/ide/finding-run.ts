import type { Graph } from "../model/graph";
import type { Write } from "../model/task";
import type { Finding } from "../rules/finding";
import { type PlayedRun, playRun } from "../schedule/play";
import type { Step } from "../schedule/run";

/** A finding's run, with the tasks that have no bearing on it filled in where that can be done. */
export function playFinding(graph: Graph, { rule, run = [], writes = [] }: Finding): PlayedRun {
  const played = playRun(graph, { follow: run });
  const throws = rule === "concurrent-write";
  const isFollowed = run.every((step, index) =>
    step.every(({ task }) => played.run[index]?.some((running) => running.task === task)),
  );
  if (!isFollowed) return { run, choices: [], ending: throws ? "throw" : "limit" };
  // The way on that the scheduler picks afterwards may be one on which these writes are not made.
  const ofFinding = new Set(writes.map(({ write }) => write));
  const shown = new Set(
    run
      .at(-1)
      ?.flatMap((running) => running.writes)
      .filter((write) => ofFinding.has(write)),
  );
  const steps = played.run.map((step, index) =>
    index === run.length - 1 ? withWrites(step, shown) : step,
  );
  if (!throws) return { ...played, run: steps };
  return {
    run: steps.slice(0, run.length),
    choices: played.choices.slice(0, run.length),
    ending: "throw",
  };
}

function withWrites(step: Step, added: ReadonlySet<Write>): Step {
  return step.map((running) => ({
    ...running,
    writes: running.task.writes.filter(
      (write) => added.has(write) || running.writes.includes(write),
    ),
  }));
}
