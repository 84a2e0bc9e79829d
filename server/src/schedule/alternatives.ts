import { groupBy } from "../model/collections";
import { and, exists, type Guard, not } from "../model/guard";
import { type Assignment, rankOf, satisfy, valueOf } from "./diagram";
import { everyOf, type Instance, type Moment } from "./moment";
import type { RunningTask } from "./run";

/** The tasks of one step. There are none where the run ends. */
export type Alternative = readonly Pick<RunningTask, "task" | "count">[];

export interface Option {
  readonly tasks: Alternative;
  /** Equal for the same tasks, in whichever step. */
  readonly key: string;
}

/** Up to `most` of the sets of tasks that the step can have, the fullest found first. */
export function optionsAt(moment: Moment, most: number): Option[] {
  const open = countedIn(moment)
    .flatMap(({ runs }) => (typeof runs === "boolean" ? [] : runs.atom))
    .toSorted((left, right) => right.rank - left.rank);
  const terms = new Set(open.map(({ term }) => term));
  const options: Option[] = [];
  const values: Assignment = new Map();
  const visit = (rest: Guard, depth: number): void => {
    if (rest === false || options.length >= most) return;
    const atom = open[depth];
    if (!atom) return void options.push(optionWhere(moment, values));
    const isTested = rest !== true && rankOf(rest) === atom.rank;
    values.set(atom, true);
    visit(isTested ? rest.ifTrue : rest, depth + 1);
    values.set(atom, false);
    visit(isTested ? rest.ifFalse : rest, depth + 1);
  };
  visit(
    exists(moment.possible, (variable) => !terms.has(variable)),
    0,
  );
  return options;
}

/** The option with exactly these tasks, else one that has them all. */
export function optionWith(moment: Moment, wanted: Alternative): Option | undefined {
  const present = countedIn(moment).filter(isAmong(wanted));
  if (present.length < wanted.reduce((sum, { count }) => sum + count, 0)) return undefined;
  const ways =
    waysWith(moment, wanted) || and(moment.possible, everyOf(present.map(({ runs }) => runs)));
  if (ways === false) return undefined;
  const values: Assignment = new Map();
  satisfy(values, ways);
  return optionWhere(moment, values);
}

/** The ways of the moment in which these tasks run and no others. */
export function waysWith(moment: Moment, tasks: Alternative): Guard {
  const isIn = isAmong(tasks);
  const exactly = countedIn(moment).map((one) => (isIn(one) ? one.runs : not(one.runs)));
  return and(moment.possible, everyOf(exactly));
}

function isAmong(tasks: Alternative): (instance: Instance) => boolean {
  const counts = new Map(tasks.map(({ task, count }) => [task, count]));
  return ({ vertex, copy }) => copy < (counts.get(vertex.task) ?? 0);
}

function optionWhere(moment: Moment, values: Assignment): Option {
  const running = countedIn(moment).filter(({ runs }) => valueOf(runs, values));
  return {
    tasks: groupBy(running, ({ vertex }) => vertex).map((copies) => ({
      task: copies[0].vertex.task,
      count: copies.length > 1 ? 2 : 1,
    })),
    key: running.map(({ vertex }) => vertex.position).join(),
  };
}

/** A run tells only one copy from two or more. */
function countedIn({ instances }: Moment): Instance[] {
  return instances.filter(({ copy }) => copy < 2);
}
