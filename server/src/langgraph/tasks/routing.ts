import { choose, either } from "../../evaluate/choice";
import { ownValue, presence, putEntry } from "../../evaluate/objects";
import { type ObjectValue, UNDEFINED, type Value } from "../../evaluate/values";
import { and, anyOf, not, or } from "../../model/guard";
import { isAtLeast } from "../../model/version";
import { invokeRunnable } from "../runnables";
import { Destinations } from "./destinations";
import { isFleeting } from "./incoming-state";
import { once } from "./occurrence";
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

/** A router sees the state at the start of the step, with its own task's writes applied. */
function stateAfter(record: TaskRecord): ObjectValue {
  const { run, state, plan } = record.reader;
  const view = state.view(undefined);
  for (const { key, when, entry, through } of record.updates) {
    const before = state.valueOf(key);
    const channel = record.reader.channelOf(key);
    if (!before || !channel || through === "error-handler") continue;
    if (isFleeting(channel) && isAtLeast(plan.context.version, [0, 3, 0])) {
      // The library applies the write and then clears it, so the old value is gone too.
      const left = view.properties.get(key)?.map((old) => ({
        ...old,
        when: and(old.when, not(when)),
        value: either(when, UNDEFINED, old.value),
      }));
      if (left) view.properties.set(key, left);
      continue;
    }
    const replaces = record.reader.keepsNewest(key);
    const value = replaces
      ? entry.value
      : { ...run.unknown(undefined, before.shape, before.term.text), parts: [before] };
    putEntry(view, key, { when: run.must(when) || when, value, source: state.source });
  }
  // One value for each key, without the ways on which the node throws, so that all reads agree.
  for (const [key, entries] of view.properties) {
    if (entries.length < 2) continue;
    const own = ownValue(run, entries);
    const value =
      own.kind === "choice" ? choose(own.options.filter(({ when }) => run.can(when))) : own;
    view.properties.set(key, [{ when: presence(entries), value, source: state.source }]);
  }
  return view;
}
