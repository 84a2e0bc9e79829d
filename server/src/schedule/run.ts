import type { Route, Task, Write } from "../model/task";

/**
 * The steps of one run, after `START`. Where it takes two invokes on one thread, a step that holds
 * only the graph's entry stands between them.
 */
export type Run = readonly Step[];

export type Step = readonly RunningTask[];

export interface RunningTask {
  readonly task: Task;
  /** Two stands for two or more. */
  readonly count: 1 | 2;
  /** The routes of earlier steps that started it. */
  readonly startedBy: readonly { readonly from: Task; readonly route: Route }[];
  /** The writes that it can make in this run. */
  readonly writes: readonly Write[];
}

export interface TaskWrite {
  readonly task: Task;
  readonly write: Write;
}
