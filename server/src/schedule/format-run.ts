import { START } from "../model/graph";
import type { Task } from "../model/task";
import type { Run, RunningTask, Step } from "./run";

const MOST_STEPS = 12;
const MOST_TASKS = 5;

/** A whole run on one line: `START → plan → web + wiki → rate ×2`. */
export function formatRun(run: Run): string {
  return ["START", ...run.map((step) => formatStep(step))].join(" → ");
}

/** As `formatRun`, short enough for a message. The tasks in `keep` are the last to be left out. */
export function summarizeRun(run: Run, keep: readonly Task[] = []): string {
  const summarize = (step: Step): string => summarizeStep(step, keep);
  if (run.length <= MOST_STEPS) return ["START", ...run.map(summarize)].join(" → ");
  const half = MOST_STEPS / 2 - 1;
  const [first, last] = [run.slice(0, half).map(summarize), run.slice(-half).map(summarize)];
  return ["START", ...first, `… ${run.length - 2 * half} steps …`, ...last].join(" → ");
}

/** The tasks of one step: `web + wiki`, with `×2` for two or more. Without any, the run's end. */
export function formatStep(step: readonly Pick<RunningTask, "task" | "count">[]): string {
  const counts = new Map<string, number>();
  for (const { task, count } of step) counts.set(task.node, (counts.get(task.node) ?? 0) + count);
  if (counts.size === 0) return "END";
  if (counts.has(START)) return "END → START";
  return [...counts].map(([node, count]) => (count > 1 ? `${node} ×2` : node)).join(" + ");
}

function summarizeStep(step: Step, keep: readonly Task[]): string {
  if (step.length <= MOST_TASKS) return formatStep(step);
  const kept = step.filter(({ task }) => keep.includes(task));
  const shown = new Set([...kept, ...step.slice(0, MOST_TASKS)]);
  const first = [...shown].slice(0, MOST_TASKS - 1);
  return `${formatStep(first)} + ${step.length - first.length} more`;
}
