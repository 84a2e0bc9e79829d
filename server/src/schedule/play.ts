import { uniqueBy } from "../model/collections";
import type { Graph } from "../model/graph";
import { weakMemo } from "../model/memo";
import type { Task } from "../model/task";
import { advance, firstMoment, narrow } from "./advance";
import { type Alternative, type Option, optionsAt, optionWith, waysWith } from "./alternatives";
import { Budget, withinLimits } from "./budget";
import { searchFor } from "./explore";
import { formatStep } from "./format-run";
import type { Moment } from "./moment";
import type { Run } from "./run";
import { type Topology, topologyOf } from "./topology";
import { runTo } from "./trace";

export interface PlayOptions {
  /** For each step, `formatStep` of the alternative to take. One that is not on offer is ignored. */
  readonly picks?: readonly (string | undefined)[];
  /** A run to follow where nothing is picked, for as long as that is possible. */
  readonly follow?: Run | undefined;
}

export interface PlayedRun {
  readonly run: Run;
  /** What was on offer for each step, and for the one after the last. */
  readonly choices: readonly Choice[];
  readonly ending: "end" | "repeat" | "throw" | "limit";
}

export interface Choice {
  readonly alternatives: readonly Alternative[];
  readonly picked: number | undefined;
  /** Whether there are more alternatives than are listed. */
  readonly more: boolean;
}

/** A run so far, and what is on offer for its next step. */
interface Turn {
  /** Its last step. */
  readonly taken: Moment;
  readonly next: Moment;
  readonly options: readonly Option[];
  readonly more: boolean;
  /** The option that was picked or is followed. */
  readonly given: Option | undefined;
  /** Whether every step so far was one of the run to follow. */
  readonly follows: boolean;
  readonly before: { readonly turn: Turn; readonly option: Option } | undefined;
}

interface Outcome {
  readonly turn: Turn;
  readonly ending: PlayedRun["ending"];
}

const MOST_ALTERNATIVES = 16;
/** What is spent on other runs, once one has ended, in search of a longer one. */
const DETOUR_BUDGET = 20_000;
const COST_OF_A_DETOUR = 300;
/** Of two runs that are as long, the one whose ending comes first here is shown. */
const ENDINGS: readonly PlayedRun["ending"][] = ["end", "repeat", "throw", "limit"];

/** Plays one run: as picked or followed, and from there the longest that repeats no step. */
export function playRun(graph: Graph, options: PlayOptions = {}): PlayedRun {
  let best: Outcome | undefined;
  withinLimits(() => {
    for (const outcome of outcomesOf(topologyOf(graph), options)) {
      if (!best || compareOutcomes(outcome, best) > 0) best = outcome;
    }
  });
  return withinLimits(() => best && played(best)) ?? { run: [], choices: [], ending: "limit" };
}

/** Goes depth first. Every run that is still going on is given too, in case a limit comes next. */
function* outcomesOf(topology: Topology, options: PlayOptions): Generator<Outcome> {
  const watched = new Map(topology.vertices.map((vertex) => [vertex, []]));
  const acrossInvokes = options.follow?.flat().some(({ task }) => task === topology.entry.task);
  const search = searchFor(topology, { watched, guessing: true, acrossInvokes }, new Budget());
  const firstTakenAt = new Map<string, Turn>();
  const path: Turn[] = [];
  const isRepeat = (option: Option): boolean => {
    const earlier = firstTakenAt.get(option.key);
    return earlier !== undefined && path[earlier.taken.index] === earlier;
  };

  const untried: Turn["before"][] = [undefined];
  let detours: Budget | undefined;
  while (untried.length > 0) {
    detours?.spend(COST_OF_A_DETOUR);
    const before = untried.pop();
    const taken = before ? take(before.turn, before.option) : firstMoment(search);
    const turn = turnAfter(taken, before, options);
    path.splice(taken.index, Infinity, turn);
    if (before && !isRepeat(before.option)) firstTakenAt.set(before.option.key, turn);
    const open = turn.given ? [turn.given] : turn.options.filter((option) => !isRepeat(option));
    const onward = open.filter(({ tasks }) => tasks.length > 0);
    if (onward.length === 0) detours ??= new Budget(DETOUR_BUDGET);
    yield { turn, ending: onward.length > 0 ? "limit" : endingOf(turn, open) };
    const promise = (option: Option): number => stepsAhead(topology, option);
    for (const option of onward.toReversed().toSorted((a, b) => promise(a) - promise(b))) {
      untried.push({ turn, option });
    }
  }
}

function turnAfter(taken: Moment, before: Turn["before"], { picks, follow }: PlayOptions): Turn {
  const next = advance(taken);
  const found = optionsAt(next, MOST_ALTERNATIVES + 1);
  const wanted = (before?.turn.follows ?? true) && follow?.[taken.index];
  const followed = wanted ? optionWith(next, wanted) : undefined;
  const listed = found.slice(0, MOST_ALTERNATIVES);
  const options = uniqueBy(followed ? [...listed, followed] : listed, ({ key }) => key);
  const given =
    options.find(({ tasks }) => formatStep(tasks) === picks?.[taken.index]) ??
    options.find(({ key }) => key === followed?.key);
  const follows = given !== undefined && given.key === followed?.key;
  return { taken, next, options, more: found.length > listed.length, given, follows, before };
}

function take({ next }: Turn, { tasks }: Option): Moment {
  return narrow(next, waysWith(next, tasks));
}

function endingOf({ options }: Turn, open: readonly Option[]): PlayedRun["ending"] {
  if (open.length > 0) return "end";
  return options.length > 0 ? "repeat" : "throw";
}

function compareOutcomes(left: Outcome, right: Outcome): number {
  const longer = left.turn.taken.index - right.turn.taken.index;
  return longer || ENDINGS.indexOf(right.ending) - ENDINGS.indexOf(left.ending);
}

function played({ turn, ending }: Outcome): PlayedRun {
  const end = ending === "end" ? turn.options.find(({ tasks }) => tasks.length === 0) : undefined;
  const choices = [choiceAt(turn, end)];
  for (let { before } = turn; before; { before } = before.turn) {
    choices.push(choiceAt(before.turn, before.option));
  }
  const last = end ? take(turn, end) : turn.taken;
  return { run: runTo(last, last.possible), choices: choices.toReversed(), ending };
}

function choiceAt({ options, more }: Turn, picked: Option | undefined): Choice {
  const alternatives = options.map(({ tasks }) => tasks);
  return { alternatives, picked: picked && options.indexOf(picked), more };
}

function stepsAhead(topology: Topology, { tasks }: Option): number {
  const heights = heightsOf(topology);
  return tasks.reduce((most, { task }) => Math.max(most, heights.get(task) ?? 0), 0);
}

/** The longest way on from each task that does not go back round a loop. */
const heightsOf = weakMemo(({ vertices }: Topology): Map<Task, number> => {
  const heights = new Map<Task, number>();
  for (const { task, outgoing } of vertices.toReversed()) {
    const below = outgoing.reduce((most, { to }) => Math.max(most, heights.get(to.task) ?? 0), 0);
    heights.set(task, below + 1);
  }
  return heights;
});
