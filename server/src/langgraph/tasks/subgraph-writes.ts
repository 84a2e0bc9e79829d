import type { Option, Value } from "../../evaluate/values";
import { and } from "../../model/guard";
import { memo, weakMemo } from "../../model/memo";
import type { Task } from "../../model/task";
import type { GraphReader } from "./graph-reader";

/** One value that one task can write to a key. */
export interface Candidate extends Option {
  readonly task: Task;
  readonly key: string;
}

/** The writes that can change each key, in the graph's own terms, those of the deepest tasks first. */
export const changesIn = weakMemo((reader: GraphReader) =>
  memo((key: string): readonly Candidate[] => {
    const { records, order, presence, state } = reader;
    const current = state.valueOf(key)?.term;
    const writers = presence.writersOf(key);
    const depthOf = ({ task }: Candidate): number => order.depths.get(task) ?? 0;
    return records
      .filter(({ task }) => writers.includes(task))
      .flatMap(({ task, updates }) =>
        updates
          .filter((update) => update.key === key)
          .flatMap(({ when, entry }) =>
            optionsAtHand(entry.value).map((it) => ({
              ...it,
              task,
              key,
              when: and(when, it.when),
            })),
          ),
      )
      .filter(({ value }) => value.kind !== "unknown" || value.term !== current)
      .toSorted((left, right) => depthOf(right) - depthOf(left));
  }),
);

/** A call that was put off stays so. */
function optionsAtHand(value: Value): readonly Option[] {
  return value.kind === "choice" ? value.options : [{ when: true, value }];
}
