import { unique, uniqueBy } from "../model/collections";
import type { Graph } from "../model/graph";
import { summarizeRun } from "../schedule/format-run";
import { repeatsIn } from "../schedule/repeats";
import type { Finding } from "./finding";
import { code, nodeName } from "./wording";

export function repeatedJoin(graph: Graph): Finding[] {
  return repeatsIn(graph).map(({ vertex: { task, incoming }, run }) => {
    const steps = run.flatMap((step, index) =>
      step.some((one) => one.task === task) ? index + 1 : [],
    );
    const waysIn = uniqueBy(incoming, ({ from }) => from.task.node).toSorted(
      (left, right) => left.route.span.start - right.route.span.start,
    );
    const message = [
      `${code(task.node)} runs twice, in steps ${steps.join(" and ")}, because the branches that lead to it differ in length.`,
      "Its first run does not see what the longer branch writes.",
      `Shortest run: ${summarizeRun(run, [task])}.`,
    ].join(" ");
    return {
      rule: "repeated-join",
      severity: "warning",
      message,
      span: graph.nodes.find((node) => node.task === task)?.span ?? graph.site,
      fields: [],
      nodes: unique([task.node, ...waysIn.map(({ from }) => from.task.node)]),
      related: waysIn.map(({ from, route }) => ({
        span: route.span,
        message: `${nodeName(from.task.node)} leads to ${code(task.node)}`,
      })),
      graph,
      run,
    };
  });
}
