import { Explorer, isPlanned, seededRandom } from "../support/decisions";
import { load, watch } from "../support/library";
import { CONTROL_TYPES, type Plan } from "./plan";
import { inputCode, type Program } from "./programs";

/** What the library did over many runs of a program. A conflict is named `graph.field`. */
export interface Observation {
  readonly conflicts: ReadonlySet<string>;
  /**
   * Conflicts of a subgraph or agent that is run by itself. They bear a finding out, but its input
   * is not in the code, so the lack of a finding is no miss.
   */
  readonly conflictsAlone: ReadonlySet<string>;
  /** Anything else that was thrown, which a valid program never does. */
  readonly errors: readonly Error[];
  /** Whether every combination of decisions was run. */
  readonly exhaustive: boolean;
  readonly runs: number;
}

export interface Effort {
  /** How many runs to make in any case. */
  readonly runs?: number;
  /** Conflicts to go on looking for, in up to `searchRuns` more runs. */
  readonly wanted?: readonly string[];
  readonly searchRuns?: number;
}

/** How often loops may turn in all, and how many runs share a checkpointed thread. */
interface Length {
  readonly laps: number;
  readonly runsOnAThread: number;
}

const SHORT: Length = { laps: 3, runsOnAThread: 3 };
/** Unequal branches can take many turns to meet, and a join several runs to fill. */
const LONG: Length = { laps: 8, runsOnAThread: 5 };
/** Long runs come last, since a list that doubles in each turn makes them costly. */
const SHORT_RUNS_FIRST = 300;

export async function observe(program: Program, effort: Effort = {}): Promise<Observation> {
  const { runs: least = 24, wanted = [], searchRuns = 1500 } = effort;
  const { plan } = program;
  const errors: Error[] = [];
  const root = trial(program, "main", errors, SHORT);
  const missing = (found: Set<string>[]) =>
    wanted.filter((it) => !found.some((set) => set.has(it)));
  let runs = 0;
  for (; runs < least && !root.isOver(); runs++) await root.run();

  const children = [...plan.graphs.slice(0, -1), ...(plan.agent ? [plan.agent] : [])];
  const suspects = children.filter(({ name }) =>
    missing([root.conflicts]).some((conflict) => conflict.startsWith(`${name}.`)),
  );
  const long = trial(program, "main", errors, LONG);
  const inParent = [root, long];
  const alone = suspects.map(({ name }) => trial(program, name, errors, LONG));
  const trials = [...inParent, ...alone];
  while (runs < least + searchRuns && missing(trials.map((it) => it.conflicts)).length > 0) {
    const waits = runs < SHORT_RUNS_FIRST && !root.isOver();
    const open = trials.filter((it) => !it.isOver() && !(waits && it === long));
    if (open.length === 0) break;
    await open[runs++ % open.length]!.run();
  }
  return {
    conflicts: new Set(inParent.flatMap((it) => [...it.conflicts])),
    conflictsAlone: new Set(alone.flatMap((it) => [...it.conflicts])),
    errors,
    exhaustive: trials.every((it) => it.isOver()),
    runs,
  };
}

/** Names the conflict on a field of the graph that has these nodes. */
export function conflictName(plan: Plan, graphNodes: readonly string[], field: string): string {
  const owner = plan.graphs.find(({ nodes }) => graphNodes.includes(nodes[0]!.name));
  return `${(owner ?? plan.agent)?.name}.${field}`;
}

/** Runs one graph of a program again and again, with new decisions each time. */
function trial(program: Program, name: string, errors: Error[], length: Length) {
  const { plan } = program;
  const explorer = new Explorer(seededRandom(name), plan.version, length.laps);
  const conflicts = new Set<string>();
  const files = { ...program.files, "driver.ts": driverCode(program, name) };
  let threads = 0;

  async function runThread(): Promise<void> {
    // Loading makes decisions too.
    const driver = load(files, { ...plan, entry: "driver.ts", globals: explorer.globals });
    const config = { configurable: { thread_id: `${++threads}` }, recursionLimit: 100 };
    const count = plan.checkpointed && name === "main" ? length.runsOnAThread : 1;
    for (let run = 0; run < count; run++) await driver.run(config);
  }

  // With its conflict fixed, a field could hold any of the values, and later tests can tell.
  const keep = (field: string, count: number) =>
    CONTROL_TYPES.has(field) ? explorer.choose(`keep ${field} of ${count}`, count) : count - 1;

  return {
    conflicts,
    isOver: () => explorer.exhausted,
    async run(): Promise<void> {
      const { error, refusals } = await explorer.run(() =>
        watch(runThread, { pastRefusals: true, keep }),
      );
      for (const it of refusals) conflicts.add(conflictName(plan, it.graphNodes, it.field));
      if (error && !isExpected(error)) errors.push(error);
    },
  };
}

/** A subgraph that is run by itself has no parent to take its `Command`. */
function isExpected(error: Error): boolean {
  return isPlanned(error) || error.name === "ParentCommand";
}

/** A module that runs the graph, which the analyser does not get to see. */
function driverCode({ files, plan }: Program, name: string): string {
  const variable = name === "main" ? "graph" : `${name}Graph`;
  const file = Object.keys(files).find((path) => files[path]!.includes(`const ${variable} =`));
  const graph = plan.graphs.find((it) => it.name === name);
  const input = graph ? inputCode(graph) : '{ messages: [{ role: "user", content: "Help" }] }';
  return `import { ${variable} } from "./${file}";
    export const run = (config) => ${variable}.invoke(${input}, config);`;
}
