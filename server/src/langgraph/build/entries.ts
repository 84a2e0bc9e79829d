import { spanKey } from "../../model/span";
import type { Blueprint, BranchPlan, NodePlan } from "./blueprint";

const PARTS = ["nodes", "edges", "branches"] as const;

interface Visit {
  readonly entry: object | undefined;
  /** How many of each part there were before it. */
  readonly sizes: readonly number[];
  hasCompiled: boolean;
}

/**
 * Functions that no visible code calls are entered one after another, which the program may never
 * do. This keeps what they add to a shared builder from piling up.
 */
export class Entries {
  private visit: Visit | undefined;

  constructor(private readonly plan: Blueprint) {}

  /** Makes a call on the builder, from the function that was entered as `entry`, if any. */
  add(entry: object | undefined, call: () => void): void {
    const { plan } = this;
    if (!this.visit || this.visit.entry !== entry) {
      // What an earlier function added and compiled was a graph of its own, as in a test.
      if (entry && this.visit?.entry && this.visit.hasCompiled) this.undo(this.visit);
      this.visit = { entry, sizes: PARTS.map((part) => plan[part].length), hasCompiled: false };
    }
    const [nodes, branches] = [plan.nodes.length, plan.branches.length];
    call();
    const [earlierNodes = 0, , earlierBranches = 0] = entry ? this.visit.sizes : [];
    dropRepeats(plan.nodes, earlierNodes, nodes);
    dropRepeats(plan.branches, earlierBranches, branches);
  }

  noteCompile(entry: object | undefined): void {
    if (this.visit && this.visit.entry === entry) this.visit.hasCompiled = true;
  }

  private undo({ sizes }: Visit): void {
    PARTS.forEach((part, index) => this.plan[part].splice(sizes[index] ?? 0));
  }
}

/** Drops the calls from `fresh` on that only make one of the first `earlier` again. */
function dropRepeats<Plan extends NodePlan | BranchPlan>(
  calls: Plan[],
  earlier: number,
  fresh: number,
): void {
  if (earlier === 0 || fresh === calls.length) return;
  const keyOf = (plan: Plan): string =>
    `${spanKey(plan.call)} ${"from" in plan ? plan.from.name : plan.name}`;
  const known = new Set(calls.slice(0, earlier).map(keyOf));
  calls.push(...calls.splice(fresh).filter((plan) => !known.has(keyOf(plan))));
}
