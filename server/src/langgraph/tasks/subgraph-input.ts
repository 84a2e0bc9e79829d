import { booleanOf } from "../../evaluate/choice";
import { ownValue, presence } from "../../evaluate/objects";
import { Transplant } from "../../evaluate/transplant";
import {
  type Entry,
  type ObjectValue,
  type Symbolic,
  UNDEFINED,
  type Value,
} from "../../evaluate/values";
import { unique } from "../../model/collections";
import type { Graph } from "../../model/graph";
import { type Atom, atomsOf, type Guard, or, originalOf, tested } from "../../model/guard";
import { memo } from "../../model/memo";
import type { Task } from "../../model/task";
import type { GraphReader } from "./graph-reader";
import { startsWithValue } from "./incoming-state";

/** What one call hands a subgraph, and what that tells about the state inside it. */
export class SubgraphInput {
  /** Restates the guards and values of one of its tasks in the terms of the calling task. */
  readonly seenBy = memo(
    (task: Task) => new Transplant(this.child.run, (term) => this.given(term, task)),
  );

  constructor(
    readonly child: GraphReader,
    readonly graph: Graph,
    readonly object: ObjectValue,
  ) {}

  entries(key: string): readonly Entry[] {
    return (this.child.presence.inputKeys.has(key) && this.object.properties.get(key)) || [];
  }

  hasDefault(key: string): boolean {
    return startsWithValue(this.child.fields.get(key)?.spec.initial);
  }

  freshValue(key: string, parts?: readonly Value[]): Value {
    return {
      ...this.child.run.unknown(undefined, this.child.fields.get(key)?.spec.shape, key),
      parts,
    };
  }

  /** For each test that the subgraph makes of its state, when the input passes it. */
  answers(): Map<Atom, Guard> {
    const guards = unique(
      this.graph.tasks.flatMap(({ writes, routes }) =>
        [...writes, ...routes].map(({ when }) => when),
      ),
    );
    const atoms = unique(guards.flatMap(atomsOf).map(originalOf));
    const atStart = this.seenBy(this.graph.entry);
    return new Map(
      atoms
        .filter(({ term }) => term.scope !== "task")
        .map((atom) => [atom, atStart.guard(tested(atom.term, atom.test))]),
    );
  }

  /** What a term of the subgraph's state is when the task starts, where the input decides it. */
  private given({ holds, path, scope }: Symbolic, task: Task): Value | undefined {
    const { run, presence: inner } = this.child;
    const key = holds ?? path?.[0];
    if (key === undefined || scope !== "state") return undefined;
    const isUndecided = inner.mayFollowWrite(key, task) || this.object.open.length > 0;
    const entries = this.entries(key);
    if (holds !== undefined) {
      const mayBeSet = isUndecided || this.hasDefault(key);
      return booleanOf(or(presence(entries), mayBeSet && run.chance()));
    }
    if (isUndecided || !this.child.keepsNewest(key)) return undefined;
    return ownValue(run, entries, () => (this.hasDefault(key) ? this.freshValue(key) : UNDEFINED));
  }
}
