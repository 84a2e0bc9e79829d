import { GuardTooLarge } from "../model/guard";

/** About one unit for each decision of a guard that is visited. */
const SEARCH_BUDGET = 2_000_000;
const SHARES = 20;

class BudgetSpent extends Error {}

export class Budget {
  constructor(
    private left = SEARCH_BUDGET,
    private readonly whole?: Budget,
  ) {}

  spend(units: number): void {
    this.whole?.spend(units);
    this.left -= units;
    if (this.left < 0) throw new BudgetSpent();
  }

  /** For one of many questions, so that a hard one does not leave the others unanswered. */
  share(): Budget {
    return new Budget(SEARCH_BUDGET / SHARES, this);
  }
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
