import { spanOf } from "../../evaluate/syntax";
import { uniqueBy } from "../../model/collections";
import { and, type Guard, satisfiable } from "../../model/guard";
import { memo } from "../../model/memo";
import { spanKey } from "../../model/span";
import type { Gap, Write } from "../../model/task";
import { withOneCall } from "../prebuilt/messages";
import { makesDo } from "./makes-do";
import type { TaskRecord } from "./task-record";
import { writesOf } from "./written-values";

/** Turns what was gathered of a task into its plain model. */
export function finishTask(
  record: TaskRecord,
  testedFields: ReadonlySet<string>,
  serialTools: boolean,
): void {
  const { task, reader } = record;
  const readFields = new Set([...record.reads.values()].map(({ field }) => field));
  record.during(() => {
    const adjust = (guard: Guard): Guard => (serialTools ? withOneCall(guard) : guard);
    const finishes = adjust(task.finishes);
    const settle = (guard: Guard): Guard => and(adjust(guard), finishes);
    const possible = <T extends { readonly when: Guard }>(items: readonly T[]): T[] =>
      items
        .map((item) => ({ ...item, when: settle(item.when) }))
        .filter(({ when }) => satisfiable(when));
    const isSerialTool = memo((tool: string) => reader.models.areSerialFor(tool));
    const writes: Write[] = record.updates.flatMap((update) => {
      const { key, tool } = update;
      const matters =
        testedFields.has(key) ||
        readFields.has(key) ||
        reader.channelOf(key)?.reducer !== undefined;
      const isCalledOnce = !serialTools && tool !== undefined && isSerialTool(tool);
      const own = (guard: Guard): Guard => (isCalledOnce ? withOneCall(guard) : guard);
      return writesOf(record, update, matters).map((write) => ({
        ...write,
        when: own(write.when),
        twice: settle(own(write.twice)),
      }));
    });
    task.finishes = finishes;
    for (const [index, { when, value }] of record.toParent.entries())
      record.toParent[index] = { when: adjust(when), value };
    task.recovers = settle(record.recovers);
    task.pauses = adjust(record.pauses);
    task.writes = possible(writes);
    task.routes = possible(record.routes).map((route) =>
      route.send ? { ...route, send: { ...route.send, twice: settle(route.send.twice) } } : route,
    );
    task.reads = [...record.reads.values()].map((read) => {
      const isUntracked = reader.channelOf(read.field)?.class === "UntrackedValue";
      const key = isUntracked ? record.readKeys.get(spanKey(read.span)) : undefined;
      return {
        ...read,
        when: adjust(read.when),
        makesDo: key ? makesDo(key, record.interrupts) : read.makesDo,
      };
    });
    task.mutations = uniqueBy(
      record.mutations,
      ({ span, field }) => `${spanKey(span)} ${field}`,
    ).map(({ when, ...mutation }) => ({
      ...mutation,
      returned:
        mutation.by === "node" &&
        task.writes.some(
          (write) => write.key === mutation.field && satisfiable(and(write.when, when)),
        ),
    }));
    task.gaps = possible(record.gaps);
  });
  task.interrupts = uniqueBy(record.interrupts, spanKey);
  task.gaps = uniqueBy(
    [...task.gaps, ...limitGaps(record)],
    ({ span, hides, reason }) => `${spanKey(span)} ${hides} ${reason}`,
  );
}

function limitGaps({ activity, plans, reader }: TaskRecord): Gap[] {
  const fallback = plans[0]?.action.node ?? reader.plan.site;
  return activity.troubles.flatMap(({ reason, node }) =>
    (["writes", "routes"] as const).map((hides) => ({
      hides,
      reason,
      span: spanOf(node ?? fallback),
      when: true,
    })),
  );
}
