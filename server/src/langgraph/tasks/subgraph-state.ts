import { booleanOf, firstOf } from "../../evaluate/choice";
import { Transplant } from "../../evaluate/transplant";
import type { Option, Symbolic, Value } from "../../evaluate/values";
import { isComplete } from "../../model/graph";
import { and, anyOf, type Guard, or } from "../../model/guard";
import { memo } from "../../model/memo";
import type { Task } from "../../model/task";
import { isFleeting } from "./incoming-state";
import { SubgraphCourse, type Turn } from "./subgraph-course";
import type { SubgraphInput } from "./subgraph-input";

/** A write that may be the last one to its key so far. */
interface Candidate extends Option {
  readonly task: Task;
}

/** What the state of a subgraph holds on the way through one call, in the terms of the caller. */
export class SubgraphState {
  readonly course: SubgraphCourse;
  private readonly writesTo = memo((key: string) => this.findWrites(key));
  private readonly opaqueBy = memo((_turn: Transplant) => memo((key: string) => this.opaque(key)));

  constructor(private readonly input: SubgraphInput) {
    const { child, graph } = input;
    this.course = new SubgraphCourse(graph, child.presence, (turn) => {
      const given = memo((term: Symbolic) => this.given(term, turn));
      return new Transplant(child.run, given);
    });
  }

  /** What it leaves in a key that it writes. */
  finalValue(key: string): Value {
    const writes = this.writesTo(key);
    if (!this.hasConstants(key)) return this.opaque(key);
    const made = writes.flatMap((write) => this.occasionsOf(write, key));
    return this.lastOf(made, made[0]?.value ?? this.opaque(key));
  }

  /** What a term of the state is when the turn starts, as far as that can be told. */
  private given(term: Symbolic, turn: Turn): Value | undefined {
    const { child } = this.input;
    const { presence, run } = child;
    const key = term.holds ?? term.path?.[0];
    if (key === undefined || term.scope !== "state") return undefined;
    const earlier = this.writesTo(key).filter(({ task }) =>
      presence.mayPrecede(task, turn.task, turn.step),
    );
    const mayBeGone = isFleeting(child.channelOf(key)) && turn.step > 1;
    if (earlier.length === 0 && !mayBeGone) return this.input.atStart(term);
    const made = earlier.flatMap((write) =>
      presence.outlasts(turn.task, write.task)
        ? this.occasionsOf(write, key)
        : { ...write, when: run.chance(), value: constantOr(write.value, () => this.opaque(key)) },
    );
    if (term.holds !== undefined) {
      const wasSet = or(this.input.holds(key), anyOf(made.map(({ when }) => when)));
      return booleanOf(and(wasSet, !mayBeGone || run.chance()));
    }
    const initial = this.hasConstants(key) && this.input.atStart(term);
    return initial ? this.lastOf(made, initial) : undefined;
  }

  /** Only constants are worth following, and only where each write takes the place of the last. */
  private hasConstants(key: string): boolean {
    const { child, graph } = this.input;
    return (
      child.channelOf(key)?.class === "LastValue" &&
      this.writesTo(key).some(({ value }) => value.kind === "primitive") &&
      isComplete(graph)
    );
  }

  private occasionsOf({ task, when, value }: Candidate, key: string): Candidate[] {
    return this.course.occasions(task, when).map((occasion) => ({
      task,
      when: occasion.when,
      value: constantOr(value, () => this.opaqueBy(occasion.transplant)(key)),
    }));
  }

  /** `made` has the latest writes first. Where the order of two is open, either can win. */
  private lastOf(made: readonly Candidate[], otherwise: Value): Value {
    const { presence, run } = this.input.child;
    const possible = made.filter(({ when }) => when !== false);
    const winners = possible.map(({ task, when, value }, index) => {
      const rivals = possible.slice(index + 1);
      const wins: Guard =
        rivals.every((rival) => presence.outlasts(task, rival.task)) || run.chance();
      return { when: and(when, wins), value };
    });
    return firstOf([...winners, ...possible], otherwise);
  }

  /** In the subgraph's own terms, one for each value, and those of the deepest tasks first. */
  private findWrites(key: string): Candidate[] {
    const { records, presence, state } = this.input.child;
    const current = state.valueOf(key)?.term;
    const writers = presence.writersOf(key);
    const depthOf = ({ task }: Candidate): number => presence.depths.get(task) ?? 0;
    const updates = records
      .filter(({ task }) => writers.includes(task))
      .flatMap(({ task, updates }) =>
        updates.filter((it) => it.key === key).map((it) => ({ ...it, task })),
      );
    return updates
      .flatMap(({ task, when, entry: { value } }) =>
        (value.kind === "choice" ? value.options : [{ when: true, value }]).map((option) => ({
          task,
          when: and(when, option.when),
          value: option.value,
        })),
      )
      .filter(({ value }) => value.kind !== "unknown" || value.term !== current)
      .toSorted((left, right) => depthOf(right) - depthOf(left));
  }

  /** Some new value, which may have the input's in it. */
  private opaque(key: string): Value {
    const { child } = this.input;
    const writes = child.presence
      .writersOf(key)
      .flatMap((task) => task.writes.filter((write) => write.key === key));
    const keepsInput = writes.some(({ value }) =>
      child.keepsNewest(key) ? value.includesCurrent : !value.overwrite,
    );
    const parts = keepsInput ? this.input.entries(key).map(({ value }) => value) : undefined;
    return this.input.freshValue(key, parts);
  }
}

function constantOr(value: Value, otherwise: () => Value): Value {
  return value.kind === "primitive" ? value : otherwise();
}
