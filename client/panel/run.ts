import type {
  Cell,
  FindingView,
  RoutePick,
  RunRequest,
  Timeline,
  WriteView,
} from "../../server/src/ide/graph-view";
import { uniqueBy } from "../../server/src/model/collections";

/** What the drawing of the graph shows of a run. */
export interface Highlights {
  /** The steps in which each node has run so far. */
  readonly stepsOf: ReadonlyMap<string, readonly number[]>;
  /** The nodes of the step that is looked at. */
  readonly current: readonly string[];
  /** The nodes to bring into view, the most important first. */
  readonly spotlight: readonly string[];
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
  const hasArrived = steps.length > (timeline.findingStep ?? 0);
  const flagged = !finding ? colliding : hasArrived ? finding.nodes : [];
  const current = step === undefined ? [] : (steps.at(-1)?.tasks.map(({ node }) => node) ?? []);
  const isAtFinding = finding !== undefined && step === timeline.findingStep;
  return {
    stepsOf,
    current,
    spotlight: isAtFinding ? [...finding.nodes, ...current] : current,
    edges: new Set(steps.flatMap(({ edges }) => edges)),
    flagged: new Map(flagged.map((node) => [node, finding?.severity ?? "error"])),
  };
}

/** A node that writes a field on several paths is shown once, unless it collides with itself. */
export function shownWrites<Place>({ effect, writes }: Cell<Place>): readonly WriteView<Place>[] {
  if (effect === "collides" && writes.every(({ node }) => node === writes[0]?.node)) return writes;
  return uniqueBy(writes, (write) =>
    write.conditional ? JSON.stringify({ ...write, place: undefined }) : write,
  );
}

const ROWS_IN_VIEW = 10;

/** The fields with their positions among the cells. Of many, those that the run writes come first. */
export function rowsOf<Field>(
  fields: readonly Field[],
  { steps }: Timeline<unknown>,
): [number, Field][] {
  const rows = [...fields.entries()];
  if (rows.length <= ROWS_IN_VIEW) return rows;
  const isWritten = ([row]: [number, Field]): boolean =>
    steps.some(({ cells }) => cells[row]?.writes.length);
  return [...rows.filter(isWritten), ...rows.filter((row) => !isWritten(row))];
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
