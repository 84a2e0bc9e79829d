import { GuardTooLarge } from "../model/guard";

/** About one unit for each decision of a guard that is visited. */
export const SEARCH_BUDGET = 3_000_000;

class BudgetSpent extends Error {}

export class Budget {
  private left = SEARCH_BUDGET;

  get isSpent(): boolean {
    return this.left < 0;
  }

  spend(units: number): void {
    this.left -= units;
    if (this.isSpent) throw new BudgetSpent();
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
