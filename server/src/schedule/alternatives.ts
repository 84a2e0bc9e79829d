import { groupBy } from "../model/collections";
import { and, type Guard, not } from "../model/guard";
import { assuming, satisfy } from "./diagram";
import { everyOf, type Instance, type Moment } from "./moment";
import type { RunningTask } from "./run";

/** The tasks of one step. There are none where the run ends. */
export type Alternative = readonly Pick<RunningTask, "task" | "count">[];

export interface Option {
  readonly tasks: Alternative;
  /** The ways of the moment in which exactly those run. */
  readonly ways: Guard;
}

/** Up to `most` of the sets of tasks that the step can have, the fullest found first. */
export function optionsAt(moment: Moment, most: number): Option[] {
  const instances = countedIn(moment);
  const open = instances.filter(({ runs }) => runs !== true);
  const options: Option[] = [];
  const stack = [{ ways: moment.possible, settled: 0 }];
  for (let top = stack.pop(); top && options.length < most; top = stack.pop()) {
    const { ways, settled } = top;
    if (ways === false) continue;
    const instance = open[settled];
    if (!instance) options.push(optionIn(moment, ways));
    else {
      stack.push({ ways: and(ways, not(instance.runs)), settled: settled + 1 });
      stack.push({ ways: and(ways, instance.runs), settled: settled + 1 });
    }
  }
  return options;
}

/** The option with exactly these tasks, else one that has them all. */
export function optionWith(moment: Moment, wanted: Alternative): Option | undefined {
  const counts = new Map(wanted.map(({ task, count }) => [task, count]));
  const isWanted = ({ vertex, copy }: Instance): boolean => copy < (counts.get(vertex.task) ?? 0);
  const instances = countedIn(moment);
  const present = instances.filter(isWanted);
  if (present.length < wanted.reduce((sum, { count }) => sum + count, 0)) return undefined;
  const withAll = and(moment.possible, everyOf(present.map(({ runs }) => runs)));
  const absent = instances.filter((instance) => !isWanted(instance));
  const ways = and(withAll, everyOf(absent.map(({ runs }) => not(runs)))) || withAll;
  return ways === false ? undefined : optionIn(moment, ways);
}

function optionIn(moment: Moment, ways: Guard): Option {
  const values = new Map();
  satisfy(values, ways);
  const instances = countedIn(moment);
  const running = new Set(instances.filter(({ runs }) => assuming(values, runs) === true));
  const exactly = instances.map((one) => (running.has(one) ? one.runs : not(one.runs)));
  return {
    tasks: groupBy([...running], ({ vertex }) => vertex).map((copies) => ({
      task: copies[0].vertex.task,
      count: copies.length > 1 ? 2 : 1,
    })),
    ways: and(moment.possible, everyOf(exactly)),
  };
}

/** A run tells only one copy from two or more. */
function countedIn({ instances }: Moment): Instance[] {
  return instances.filter(({ copy }) => copy < 2);
}
