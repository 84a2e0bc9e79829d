import { groupBy } from "../model/collections";
import { and, anyOf, exists, type Guard, not, or } from "../model/guard";
import type { Write } from "../model/task";
import type { Term } from "../model/term";
import type { Contest } from "./contests";
import { atLeastTwo, sizeOf } from "./diagram";
import { happens, holdsValue, type Instance, type Moment } from "./moment";

/** A write as one task of one step can make it. */
export interface Entry {
  readonly instance: Instance;
  readonly write: Write;
  readonly fires: Guard;
  readonly twice: Guard;
  /** When it is not the write that an empty field takes as its first value. */
  readonly counts: Guard;
}

export interface Clash {
  /** Twice the same where one write is made twice. */
  readonly pair: readonly [Entry, Entry];
  /** The ways of the moment in which it happens. */
  readonly ways: Guard;
}

/** The writes of one contest in one step, and which of them can be made together. */
export class StepContest {
  readonly entries: readonly Entry[];
  private readonly cost: number;

  /** `writes` are all those to the key, in order. `ways` are those in which no task throws. */
  constructor(
    private readonly moment: Moment,
    private readonly ways: Guard,
    private readonly contest: Contest,
    writes: readonly { instance: Instance; write: Write }[],
  ) {
    const entries: Entry[] = [];
    let counts = !contest.needsValue || holdsValue(moment, contest.key);
    for (const { instance, write } of writes) {
      const takesPart = contest.takesPart(write);
      if (!takesPart && !contest.needsValue) continue;
      const fires = happens(moment, instance, write.when);
      const twice = takesPart && and(fires, happens(moment, instance, write.twice));
      if (takesPart) entries.push({ instance, write, fires, twice, counts });
      counts = or(counts, fires);
    }
    this.entries = entries;
    this.cost = sizeOf(ways);
  }

  clashOf(entry: Entry): Clash | undefined {
    return this.firstClash(entry, this.entries, () => true);
  }

  /** A clash of writes that take no particular branch inside their tasks. */
  certainClash(): Clash | undefined {
    const plain = this.entries.filter(({ write }) => isPlain(write));
    const certain = new Map<Instance, { once: Guard; twice: Guard }>();
    for (const own of groupBy(plain, ({ instance }) => instance)) {
      const { instance } = own[0];
      const fires = own.map((entry) => entry.fires);
      const once = this.forced(instance, anyOf(fires));
      if (once === false) continue;
      const repeats = anyOf([atLeastTwo(fires), ...own.map((entry) => entry.twice)]);
      certain.set(instance, { once, twice: this.forced(instance, repeats) });
    }
    const entries = plain.filter(({ instance }) => certain.has(instance));
    const required = (left: Entry, right: Entry): Guard => {
      const [one, other] = [certain.get(left.instance), certain.get(right.instance)];
      if (!one || !other) return false;
      return one === other ? one.twice : and(one.once, other.once);
    };
    for (const entry of entries) {
      const clash = this.firstClash(entry, entries, required);
      if (clash) return clash;
    }
    return undefined;
  }

  private firstClash(
    entry: Entry,
    others: readonly Entry[],
    required: (left: Entry, right: Entry) => Guard,
  ): Clash | undefined {
    const { budget } = this.moment.search;
    for (const other of others) {
      budget.spend(1);
      if (this.contest.differ?.(entry.write, other.write) === false) continue;
      const both = and(together(entry, other), required(entry, other));
      if (both === false) continue;
      budget.spend(this.cost);
      const ways = and(this.ways, both);
      if (ways !== false) return { pair: [entry, other], ways };
    }
    return undefined;
  }

  /** Where the run so far leaves the task no way to finish but one in which `result` holds. */
  private forced(instance: Instance, result: Guard): Guard {
    const escapes = and(unhandled(this.moment, instance), not(result));
    if (escapes === false) return instance.runs;
    this.moment.search.budget.spend(this.cost);
    const { slotOf } = this.moment.search.variables;
    const isBranchCondition = (variable: Term): boolean =>
      variable.scope !== "run" && variable.holds === undefined && !slotOf.has(variable);
    const canEscape = exists(and(this.ways, escapes), isBranchCondition);
    return and(this.ways, and(result, not(canEscape)));
  }
}

function together(left: Entry, right: Entry): Guard {
  if (left === right) return left.twice;
  return and(and(left.fires, right.fires), and(left.counts, right.counts));
}

/** A tool call and an error handler are branches of their own. */
function isPlain({ tool, through }: Write): boolean {
  return tool === undefined && through !== "error-handler";
}

/** When the task runs without its error handler. */
function unhandled(moment: Moment, instance: Instance): Guard {
  return and(instance.runs, not(happens(moment, instance, instance.vertex.task.recovers ?? false)));
}
