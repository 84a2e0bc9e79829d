import fc from "fast-check";
import { manifestFor } from "../support/library";
import type { GraphPlan, Plan } from "./plan";
import { planProgram } from "./plan-program";
import { twisted } from "./plan-twists";
import { declareGraph } from "./print/builder";
import { layOut } from "./print/files";
import { declareAgent } from "./print/tools";
import { sampleValue } from "./print/updates";
import { block, object, Writer } from "./print/writer";
import { type Sketch, sketches } from "./sketch";

/**
 * A small project with one root graph in `graph.ts`. Its decisions are calls of functions that it
 * only declares; see `support/decisions.ts`.
 */
export interface Program {
  readonly files: Readonly<Record<string, string>>;
  readonly plan: Plan;
}

export function programAt(seed: number): Program {
  return programOf(sketchAt(seed));
}

export function sketchAt(seed: number): Sketch {
  return fc.sample(fc.noBias(sketches), { seed, numRuns: 1 })[0]!;
}

/** An expression for the input of a graph, with its control fields left to decisions. */
export function inputCode(graph: GraphPlan): string {
  const fields = graph.fields.filter(({ name }) => graph.supplied.includes(name));
  return object(
    fields.map(
      ({ name, type }) => `${name}: ${CONTROL_INPUTS.get(name) ?? sampleValue(type, "given")}`,
    ),
  );
}

const CONTROL_INPUTS = new Map([
  ["mode", 'oneOf("mode", "fast", "deep", "other")'],
  ["route", 'oneOf("route", "left", "right", "other")'],
  ["urgent", 'decide("urgent")'],
  ["score", 'amount("score")'],
  ["items", 'listOf("items")'],
]);

export function programOf(sketch: Sketch): Program {
  const plan = twisted(planProgram(sketch), sketch.twists);
  const writer = new Writer(plan, sketch.spelling);
  const root = plan.graphs.at(-1)!;
  if (plan.agent) declareAgent(writer, plan.agent);
  for (const graph of plan.graphs.slice(0, -1)) declareGraph(writer, graph, `${graph.name}Graph`);
  const options = plan.checkpointed ? "{ checkpointer: new MemorySaver() }" : "";
  declareGraph(writer, root, "graph", options);
  if (plan.evidence === "invoke") {
    const body = block([`return graph.invoke(${inputCode(root)}, config);`]);
    writer.declare("main/graph", `function run(config?: object) ${body}`);
  }
  return { files: { ...layOut(writer), "package.json": manifestFor(plan.version) }, plan };
}
