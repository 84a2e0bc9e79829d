import { spanOf } from "../../evaluate/syntax";
import type { Symbolic } from "../../evaluate/values";
import { uniqueBy } from "../../model/collections";
import { and, type Atom, type Guard, satisfiable, substitute } from "../../model/guard";
import { spanKey } from "../../model/span";
import type { Gap, Write } from "../../model/task";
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
    const adjust = (guard: Guard): Guard =>
      serialTools ? substitute(guard, withOneToolCall) : guard;
    const finishes = adjust(task.finishes);
    const settle = (guard: Guard): Guard => and(adjust(guard), finishes);
    const possible = <T extends { readonly when: Guard }>(items: readonly T[]): T[] =>
      items
        .map((item) => ({ ...item, when: settle(item.when) }))
        .filter(({ when }) => satisfiable(when));
    const writes: Write[] = record.updates.flatMap((update) => {
      const { key } = update;
      const matters =
        testedFields.has(key) ||
        readFields.has(key) ||
        reader.channelOf(key)?.reducer !== undefined;
      return writesOf(record, update, matters).map((write) => ({
        ...write,
        twice: settle(write.twice),
      }));
    });
    task.finishes = finishes;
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

/** Whether the atom asks for a second entry in a message's `tool_calls`. */
export function asksForSecondCall({ term, test }: Atom): boolean {
  const { derivation } = term as Symbolic;
  return (
    derivation?.key === "length" &&
    derivation.base.text.endsWith("tool_calls") &&
    test.kind === "above" &&
    test.value >= 1
  );
}

function withOneToolCall(atom: Atom): Guard | undefined {
  return asksForSecondCall(atom) ? false : undefined;
}
