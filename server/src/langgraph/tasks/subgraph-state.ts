import { booleanOf, firstOf, identityOf } from "../../evaluate/choice";
import { isIntricate, neededOfState } from "../../evaluate/outline";
import { Transplant } from "../../evaluate/transplant";
import { type Call, type Symbolic, UNDEFINED, type Value } from "../../evaluate/values";
import { groupBy, unique } from "../../model/collections";
import { isComplete } from "../../model/graph";
import { and, anyOf, exists, type Guard, or } from "../../model/guard";
import { memo } from "../../model/memo";
import { alwaysWrites } from "../../model/task";
import { isFleeting } from "./incoming-state";
import { SubgraphCourse, type Turn } from "./subgraph-course";
import type { SubgraphInput } from "./subgraph-input";
import { type Candidate, changesIn } from "./subgraph-writes";

/** Rounds in which writes that depend on each other are found to be possible. */
const ROUNDS = 6;
/** A key with more writes than this can hold anything once one of them may have come. */
const MOST_WRITES = 12;
/** For following the values from task to task. Past it, that is so of every key. */
const STEPS = 30_000;

export function stateIn(input: SubgraphInput, { run, node }: Call): SubgraphState {
  let state = new SubgraphState(input, MOST_WRITES);
  const follow = (): Value => {
    state.course.reachedTurns();
    return UNDEFINED;
  };
  run.contain(STEPS, node, follow, {
    subject: input.child.plan.site,
    onCut: () => (state = new SubgraphState(input, 0)),
  });
  return state;
}

/** What the state of a subgraph holds on the way through one call, in the terms of the caller. */
export class SubgraphState {
  readonly course: SubgraphCourse;
  private readonly writesTo: (key: string) => readonly Candidate[];
  private readonly opaqueBy = memo((_turn: Transplant) => memo((key: string) => this.opaque(key)));

  constructor(
    private readonly input: SubgraphInput,
    private readonly mostWrites: number,
    /** For which input a write is made in some run. */
    private isPossible?: (write: Candidate) => Guard,
  ) {
    const { child, graph } = input;
    this.writesTo = changesIn(child);
    this.course = new SubgraphCourse(child.run, graph, child.order, (turn) => {
      const given = memo((term: Symbolic) => this.given(term, turn));
      return new Transplant(child.run, given);
    });
  }

  /** What it leaves in a key that it writes. */
  finalValue(key: string): Value {
    const writes = this.writesTo(key);
    if (!this.isFollowed(key) || !writes.some(({ value }) => value.kind === "primitive"))
      return this.opaque(key);
    const isLastIn = this.course.endsWithout((task) =>
      anyOf(writes.filter((write) => write.task === task).map(({ when }) => when)),
    );
    const made = writes
      .flatMap((write) =>
        this.occasionsOf({ ...write, when: and(write.when, isLastIn(write.task)) }),
      )
      .filter(({ when }) => when !== false);
    return this.lastOf(made, made[0]?.value ?? this.opaque(key));
  }

  /** What a term of the state is when the turn starts, as far as that can be told. */
  private given(term: Symbolic, turn: Turn): Value | undefined {
    const { child } = this.input;
    const key = term.holds ?? term.path?.[0];
    if (key === undefined || term.scope !== "state") return this.input.atStart(term);
    const earlier = this.writesTo(key).filter(({ task }) =>
      child.order.mayPrecede(task, turn.task, turn.step),
    );
    const mayBeGone = isFleeting(child.channelOf(key)) && turn.step > 1;
    if (earlier.length === 0 && !mayBeGone) return this.input.atStart(term);
    if (term.holds !== undefined) {
      const isWritten = this.hasFewWrites(key)
        ? this.course.someOf(earlier.flatMap((write) => this.seenFrom(turn, write)))
        : earlier.length > 0 && child.run.chance();
      const wasSet = or(this.input.holds(key), isWritten);
      return booleanOf(and(wasSet, !mayBeGone || this.isFresh(key, turn)));
    }
    const initial = this.isFollowed(key) && this.input.atStart(term);
    if (!initial) return undefined;
    return this.lastOf(
      earlier.flatMap((write) => this.seenFrom(turn, write)),
      initial,
    );
  }

  /** When the step before the turn wrote the key. A payload can be older than that. */
  private isFresh(key: string, { task }: Turn): Guard {
    const { order, presence, run } = this.input.child;
    const before = order.justBefore(task);
    if (!task.sent && before.every((other) => alwaysWrites(other, key))) return true;
    const mayBe = task.sent || presence.keepersOf(key).some((other) => before.includes(other));
    return mayBe && run.chance();
  }

  /** A write in the turn's own loop, or on a parallel branch, may or may not have come yet. */
  private seenFrom(turn: Turn, write: Candidate): Candidate[] {
    const { order, run } = this.input.child;
    if (order.outlasts(turn.task, write.task)) return this.occasionsOf(write);
    const when = and((this.isPossible ??= this.possibleWrites())(write), run.chance());
    return [{ ...write, when, value: constantOr(write.value, () => this.opaque(write.key)) }];
  }

  /** Starts from no write at all, so that none is possible only by what it leads to itself. */
  private possibleWrites(): (write: Candidate) => Guard {
    const tested = this.input.tests.flatMap(({ term }) => term.holds ?? term.path?.[0] ?? []);
    const writes = unique(tested)
      .filter((key) => this.hasFewWrites(key))
      .flatMap(this.writesTo);
    let known = new Map<Candidate, Guard>(writes.map((write) => [write, false]));
    const isPossible = (write: Candidate): Guard => known.get(write) ?? true;
    for (let round = 0; round < ROUNDS; round++) {
      const { course } = new SubgraphState(this.input, this.mostWrites, isPossible);
      const widened = ([write, before]: [Candidate, Guard]): [Candidate, Guard] => {
        const made = course.happens([write.task], () => write.when);
        const forInput = exists(made, (term) => this.input.isOwn(term as Symbolic));
        return [write, or(before, forInput)];
      };
      const next = new Map([...known].map(widened));
      if (writes.every((write) => next.get(write) === known.get(write))) return isPossible;
      known = next;
    }
    return () => true;
  }

  /** Whether each write takes the place of the last, and all of them are known. */
  private isFollowed(key: string): boolean {
    const { child, graph } = this.input;
    return (
      child.channelOf(key)?.class === "LastValue" && this.hasFewWrites(key) && isComplete(graph)
    );
  }

  private hasFewWrites(key: string): boolean {
    return this.writesTo(key).length <= this.mostWrites;
  }

  private occasionsOf({ task, key, when, value }: Candidate): Candidate[] {
    return this.course.occasions(task, when).map((occasion) => ({
      task,
      key,
      when: occasion.when,
      value: constantOr(value, () => this.opaqueBy(occasion.transplant)(key)),
    }));
  }

  /** `made` has the latest writes first. Where the order of two is open, either can win. */
  private lastOf(made: readonly Candidate[], otherwise: Value): Value {
    const { order, run } = this.input.child;
    const possible = made.filter(({ when }) => when !== false);
    if (possible.length > MOST_WRITES || possible.some(({ when }) => isIntricate(when))) {
      const options = groupBy(possible, ({ value }) => identityOf(value)).map((same) => ({
        when: and(anyOf(same.map(({ when }) => neededOfState(when))), run.chance()),
        value: same[0].value,
      }));
      return firstOf(options, otherwise);
    }
    const winners = possible.map(({ task, when, value }, index) => {
      const rivals = possible.slice(index + 1);
      const wins: Guard = rivals.every((rival) => order.outlasts(task, rival.task)) || run.chance();
      return { when: and(when, wins), value };
    });
    return firstOf([...winners, ...possible], otherwise);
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
