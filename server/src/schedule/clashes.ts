import { groupBy } from "../model/collections";
import { and, anyOf, exists, type Guard, not, or } from "../model/guard";
import { memo } from "../model/memo";
import type { Write } from "../model/task";
import type { Term } from "../model/term";
import type { Contest } from "./contests";
import { atLeastTwo, compatibilityWith, rankOf } from "./diagram";
import { finishing, happens, holdsValue, type Instance, type Moment } from "./moment";
import type { Run } from "./run";
import { runTo } from "./trace";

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
  readonly when: Guard;
}

/** The ways of a moment in which no task throws, or `alone` does not, ready for many questions. */
export class FinishedStep {
  readonly ways: Guard;
  readonly allows: (guard: Guard) => boolean;
  readonly runWhere = memo((guard: Guard): Run => runTo(this.moment, and(this.ways, guard)));

  constructor(
    readonly moment: Moment,
    alone?: Instance,
  ) {
    this.ways = finishing(alone ? { ...moment, instances: [alone] } : moment);
    this.allows = compatibilityWith(this.ways);
  }
}

/** The writes of one contest in one step, and which of them can be made together. */
export class StepContest {
  /** Neighbours test variables that stand close, which makes them the cheapest pairs to try. */
  readonly entries: readonly Entry[];

  /** `writes` are all those to the key, in the order in which they are applied. */
  constructor(
    readonly step: FinishedStep,
    private readonly contest: Contest,
    writes: readonly { instance: Instance; write: Write }[],
  ) {
    const { moment } = step;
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
    this.entries = entries.toSorted((left, right) => rankOf(right.fires) - rankOf(left.fires));
  }

  clashAt(index: number): Clash | undefined {
    return this.firstClash(this.entries, index, () => true);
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
    for (const index of entries.keys()) {
      const clash = this.firstClash(entries, index, required);
      if (clash) return clash;
    }
    return undefined;
  }

  private firstClash(
    entries: readonly Entry[],
    index: number,
    required: (left: Entry, right: Entry) => Guard,
  ): Clash | undefined {
    const { moment, allows } = this.step;
    for (let distance = 0; distance < entries.length; distance++) {
      for (const at of new Set([index + distance, index - distance])) {
        const [entry, other] = [entries[index], entries[at]];
        if (!entry || !other || this.contest.differ?.(entry.write, other.write) === false) continue;
        moment.search.budget.spend(1);
        const when = and(together(entry, other), required(entry, other));
        if (allows(when)) return { pair: [entry, other], when };
      }
    }
    return undefined;
  }

  /** Where the run so far leaves the task no way to finish but one in which `result` holds. */
  private forced(instance: Instance, result: Guard): Guard {
    const { moment, ways } = this.step;
    const escapes = and(unhandled(moment, instance), not(result));
    if (escapes === false) return instance.runs;
    moment.search.budget.spend();
    const { slotOf } = moment.search.variables;
    const isBranchCondition = (variable: Term): boolean =>
      variable.scope !== "run" && variable.holds === undefined && !slotOf.has(variable);
    const canEscape = exists(and(ways, escapes), isBranchCondition);
    return and(ways, and(result, not(canEscape)));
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
