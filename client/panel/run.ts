import type { FindingView, RoutePick, RunRequest, Timeline } from "../../server/src/ide/graph-view";

/** What the drawing of the graph shows of a run. */
export interface Highlights {
  /** The steps in which each node has run so far. */
  readonly stepsOf: ReadonlyMap<string, readonly number[]>;
  /** The nodes of the step that is looked at. */
  readonly current: readonly string[];
  readonly edges: ReadonlySet<string>;
  /** The nodes of the chosen finding, or without one those that collide in this run. */
  readonly flagged: ReadonlyMap<string, FindingView<unknown>["severity"]>;
}

/** Without a `step`, the whole run is looked at. */
export function highlightsOf(
  timeline: Timeline<unknown>,
  step: number | undefined,
  finding: FindingView<unknown> | undefined,
): Highlights {
  const steps = timeline.steps.slice(0, step === undefined ? undefined : step + 1);
  const stepsOf = new Map<string, number[]>();
  for (const [index, { tasks }] of steps.entries()) {
    for (const node of new Set(tasks.map((task) => task.node))) {
      stepsOf.set(node, [...(stepsOf.get(node) ?? []), index]);
    }
  }
  const colliding = steps
    .flatMap(({ cells }) => cells.filter(({ effect }) => effect === "collides"))
    .flatMap(({ writes }) => writes.map(({ node }) => node));
  const hasArrived = steps.length === timeline.steps.length;
  const flagged = !finding ? colliding : hasArrived ? finding.nodes : [];
  return {
    stepsOf,
    current: step === undefined ? [] : (steps.at(-1)?.tasks.map(({ node }) => node) ?? []),
    edges: new Set(steps.flatMap(({ edges }) => edges)),
    flagged: new Map(flagged.map((node) => [node, finding?.severity ?? "error"])),
  };
}

/** The run that goes as this one does up to and in `step`, but for one route. */
export function runWithPick(
  timeline: Timeline<unknown>,
  step: number,
  pick: RoutePick,
): RunRequest {
  const kept = timeline.steps
    .slice(0, step + 1)
    .flatMap(({ choices }) => choices)
    .filter(({ id }) => id !== pick.choice)
    .map(({ id, picked }) => ({ choice: id, option: picked }));
  return { picks: [...kept, pick] };
}
