import { GuardTooLarge, guardWork } from "../model/guard";

/** In steps of work on guards, and tasks looked at. */
const SEARCH_BUDGET = 2_000_000;
const SHARES = 20;

class BudgetSpent extends Error {}

export class Budget {
  private workSeen = guardWork();

  constructor(
    private left = SEARCH_BUDGET,
    private readonly whole?: Budget,
  ) {}

  /** Charges `units`, and all work on guards since the last charge. */
  spend(units = 0): void {
    const work = guardWork() - this.workSeen;
    this.workSeen += work;
    this.take(units + work);
  }

  /** For one of many questions, so that a hard one does not leave the others unanswered. */
  share(): Budget {
    return new Budget(SEARCH_BUDGET / SHARES, this);
  }

  private take(units: number): void {
    this.whole?.take(units);
    this.left -= units;
    if (this.left < 0) throw new BudgetSpent();
  }
}

/** A guessed route can lead anywhere, so its searches grow fast, and all they decide is a note. */
export function budgetFor(isGuessing: boolean): Budget {
  return new Budget(isGuessing ? SEARCH_BUDGET / SHARES : SEARCH_BUDGET);
}

/** The result of `work`, or nothing if it meets a limit. */
export function withinLimits<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    // Operations on guards recurse, so one over thousands of terms can exhaust the stack.
    const isLimit = [BudgetSpent, GuardTooLarge, RangeError].some((kind) => error instanceof kind);
    if (isLimit) return undefined;
    throw error;
  }
}
