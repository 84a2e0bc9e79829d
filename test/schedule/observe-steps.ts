import { Explorer, seededRandom } from "../support/decisions";
import { library, load, type Version, watch } from "../support/library";

/** One run on the library. */
export interface ObservedRun {
  /** The node of each task, step by step. */
  readonly steps: readonly (readonly ObservedTask[])[];
  readonly refused: readonly string[];
  /** The list edges that still wait for a member at the end, as `a+b:c`. */
  readonly waiting: readonly string[];
}

export interface ObservedTask {
  readonly node: string;
  readonly sent: boolean;
}

/** Runs a graph with every combination of decisions, or gives up after `most` runs. */
export async function observeSteps(source: string, version: Version, most: number) {
  const explorer = new Explorer(seededRandom(1), version);
  const { graph } = load(source, { version, globals: explorer.globals });
  const runs: ObservedRun[] = [];
  while (!explorer.exhausted && runs.length < most) {
    const mode = () => ["x", "y"][explorer.choose("mode", 2)];
    runs.push(await explorer.run(() => runOnce(graph, { mode: mode() }, version)));
  }
  return { runs, exhaustive: explorer.exhausted };
}

async function runOnce(graph: any, input: object, version: Version): Promise<ObservedRun> {
  const config = { configurable: { thread_id: "1" }, recursionLimit: 100, streamMode: "debug" };
  graph.checkpointer = new (library("@langchain/langgraph", version).MemorySaver)();
  const steps: ObservedTask[][] = [];
  const stream = async () => {
    for await (const { type, step, payload } of await graph.stream(input, config)) {
      if (type !== "task") continue;
      const sent = payload.triggers.includes("__pregel_push");
      (steps[step - 1] ??= []).push({ node: payload.name, sent });
    }
  };
  const { error, refusals } = await watch(stream, { pastRefusals: true });
  if (error) throw error;
  const { channel_values: channels } = await graph.checkpointer.get(config);
  const waiting = Object.entries<any>(channels).flatMap(([name, value]) => {
    const [kind, members, target] = name.split(":");
    if (kind !== "join") return [];
    const arrived = Array.isArray(value[0]) ? value[0] : value;
    const waits = arrived.length > 0 && arrived.length < members!.split("+").length;
    return waits ? `${members}:${target}` : [];
  });
  return { steps, refused: refusals.map(({ field }) => field), waiting };
}
