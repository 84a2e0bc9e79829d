import { UNDEFINED, type Value } from "../../evaluate/values";
import { and, anyOf, not, or } from "../../model/guard";
import { invokeRunnable } from "../runnables";
import { Destinations } from "./destinations";
import { once } from "./occurrence";
import { stateAfter } from "./router-state";
import type { TaskRecord } from "./task-record";

/** Adds all that a task triggers: by its routers, its `goto`s and its static edges. */
export function routeTask(record: TaskRecord): void {
  const { reader } = record;
  const { run } = reader;
  record.during(() => {
    const leavesGraph = anyOf(record.toParent.map(({ when }) => when));
    const returned = and(record.succeeds, not(leavesGraph));
    run.path = returned;
    const route = (): Value => {
      runRouters(record);
      record.succeeds = run.path;
      record.by = "node";
      return UNDEFINED;
    };
    // The node's own writes and edges stand when it is its router that throws.
    if (record.errorHandler) run.attempt(route, () => record.runErrorHandler(), true);
    else route();
    run.path = record.task.finishes = or(record.succeeds, record.recovers);
    for (const { target, ...occurs } of record.gotos)
      new Destinations(record).collect(target, occurs);
    for (const edge of reader.edgesFrom(record.name)) {
      const { name: to, span } = edge.to;
      record.routes.push({
        kind: edge.join ? "join" : "edge",
        to,
        span,
        edge,
        when: and(and(returned, run.path), edge.when),
      });
    }
  });
}

function runRouters(record: TaskRecord): void {
  const { run, config } = record.reader;
  record.by = "router";
  for (const router of record.reader.routersFrom(record.name)) {
    run.under(router.plan.when, () => {
      const { value, node } = router.plan.router;
      const result = invokeRunnable(value, {
        run,
        node,
        args: [record.watched(stateAfter(record)), config],
      });
      if (run.path !== false)
        new Destinations(record, router).collect({ value: result, node }, once(run.path));
    });
  }
}
