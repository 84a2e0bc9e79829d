import type { Graph } from "../model/graph";
import { summarizeRun } from "../schedule/format-run";
import { stallsIn } from "../schedule/stalls";
import type { Finding } from "./finding";
import { code, listOf } from "./wording";

export function stalledJoin(graph: Graph): Finding[] {
  return stallsIn(graph).map(({ edge, skipped, run }) => {
    const target = edge.to.name;
    const hasRun = run.flat().some(({ task }) => task.node === target);
    const message = [
      `The list edge into ${code(target)} waits for all its members, and a run can skip ${listOf(skipped)}.`,
      `That run ends with no error and without running ${code(target)}${hasRun ? " again" : ""}:`,
      `${summarizeRun(run)}.`,
    ].join(" ");
    const isSkipped = new Set(skipped);
    return {
      rule: "stalled-join",
      severity: "warning",
      message,
      span: edge.call,
      fields: [],
      nodes: [target, ...skipped],
      related: edge.from
        .filter(({ name }) => isSkipped.has(name))
        .map(({ name, span }) => ({ span, message: `${code(name)} can be skipped` })),
      graph,
      run,
    };
  });
}
