import { type Guard, satisfiable } from "../model/guard";
import { memo } from "../model/memo";
import type { Write } from "../model/task";
import type { RunningTask, Step } from "../schedule/run";
import { canAll, canAllInStep, surelyOne } from "./conditions";

/** A write that one step of a run can make. */
export interface StepWrite {
  readonly running: RunningTask;
  readonly write: Write;
  /** Its task writes the field for sure, by this write or by one on another way through it. */
  readonly certain: boolean;
  /** It meets a copy of itself. */
  readonly many: boolean;
}

/** What else is known of the run when a step is looked at. */
interface Surroundings {
  readonly next: Step;
  readonly holdsValue: (field: string) => boolean;
}

/** A step's writes in the order in which the library applies them: by node name, then `Send`s. */
export function writesOfStep(step: Step, surroundings: Surroundings): StepWrite[] {
  const byName = step
    .filter(({ task }) => !task.sent)
    .toSorted((left, right) => (left.task.node < right.task.node ? -1 : 1));
  return [...byName, ...step.filter(({ task }) => task.sent)].flatMap((running) => {
    const isCertain = memo((key: string) => surelyWrites(running, key, surroundings));
    return running.writes.map((write) => ({
      running,
      write,
      certain: isCertain(write.key),
      many: running.count > 1 || satisfiable(write.twice),
    }));
  });
}

/** Whether the step can make two of these writes, or one of them twice. */
export function anyMeet(writes: readonly StepWrite[]): boolean {
  return (
    writes.some(({ many }) => many) ||
    writes.some((left, index) => writes.slice(0, index).some((right) => meet(left, right)))
  );
}

/** Whether both can be made in the step; for one write, whether it can be made twice. */
export function meet(left: StepWrite, right: StepWrite): boolean {
  if (left === right) return left.many;
  const oneTask = left.running === right.running && left.running.count === 1;
  return (oneTask ? canAll : canAllInStep)([left.write.when, right.write.when]);
}

/** What is known of the way that a task went: for a lone one, the routes that it is seen to take. */
export function wayTaken({ task, count }: RunningTask, next: Step): Guard[] {
  const taken = next
    .flatMap(({ startedBy }) => startedBy)
    .filter(({ from }) => from === task && count === 1);
  return [task.finishes, ...taken.map(({ route }) => route.when)];
}

function surelyWrites(
  running: RunningTask,
  key: string,
  { next, holdsValue }: Surroundings,
): boolean {
  const cases = running.writes.filter((write) => write.key === key).map(({ when }) => when);
  return surelyOne(wayTaken(running, next), cases, holdsValue);
}
