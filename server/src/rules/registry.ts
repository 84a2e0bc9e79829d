import type { Graph } from "../model/graph";
import { concurrentWrite } from "./concurrent-write";
import { discardedWrite } from "./discarded-write";
import { duplicatedAppend } from "./duplicated-append";
import { expiredRead } from "./expired-read";
import type { Finding, GraphRule, RuleId, Severity } from "./finding";
import { ineffectiveReset } from "./ineffective-reset";
import { invalidGraph } from "./invalid-graph";
import { lostOnResume } from "./lost-on-resume";
import { lostReducer } from "./lost-reducer";
import { mutatingReducer } from "./mutating-reducer";
import { repeatedJoin } from "./repeated-join";
import { stalledJoin } from "./stalled-join";
import { stateMutation } from "./state-mutation";
import { uncheckedStep } from "./unchecked-step";
import { undeclaredKey } from "./undeclared-key";
import { unknownDestination } from "./unknown-destination";

export interface Rule {
  /** The default. A rule can give a less certain finding a lower one. */
  readonly severity: Severity;
  /** What it reports, as plain text with names in backticks. */
  readonly summary: string;
  /** Missing for the rule that reads comments and not graphs. */
  readonly check?: GraphRule;
}

export const RULES: Readonly<Record<RuleId, Rule>> = {
  "concurrent-write": {
    severity: "error",
    summary: "Two writes in one step that the channel refuses",
    check: concurrentWrite,
  },
  "unchecked-step": {
    severity: "info",
    summary: "Code that could not be followed and could hide a conflict",
    check: uncheckedStep,
  },
  "discarded-write": {
    severity: "info",
    summary: "Parallel writes to a keep-newest reducer or an unguarded channel",
    check: discardedWrite,
  },
  "lost-reducer": {
    severity: "error",
    summary: "A reducer that is written but not in effect",
    check: lostReducer,
  },
  "duplicated-append": {
    severity: "warning",
    summary: "The existing list or total fed back into an accumulating reducer",
    check: duplicatedAppend,
  },
  "ineffective-reset": {
    severity: "warning",
    summary: "A node that always writes `[]` to an append reducer",
    check: ineffectiveReset,
  },
  "mutating-reducer": {
    severity: "warning",
    summary: "A reducer that changes its first argument",
    check: mutatingReducer,
  },
  "undeclared-key": {
    severity: "warning",
    summary: "A returned key that is no channel, so it is dropped",
    check: undeclaredKey,
  },
  "state-mutation": {
    severity: "warning",
    summary: "An assignment to a field of `state` that is never returned",
    check: stateMutation,
  },
  "lost-on-resume": {
    severity: "warning",
    summary: "An untracked field written before an interrupt and read after it",
    check: lostOnResume,
  },
  "expired-read": {
    severity: "warning",
    summary: "An ephemeral field read where it is always already cleared",
    check: expiredRead,
  },
  "stalled-join": {
    severity: "warning",
    summary: "A list edge that a run can leave waiting for a skipped member",
    check: stalledJoin,
  },
  "repeated-join": {
    severity: "warning",
    summary: "A node that unequal branches run twice, outside any loop",
    check: repeatedJoin,
  },
  "unknown-destination": {
    severity: "error",
    summary: "A `goto`, `Send` or router result that names no node or path-map key",
    check: unknownDestination,
  },
  "invalid-graph": {
    severity: "error",
    summary: "What throws while the graph is built or compiled",
    check: invalidGraph,
  },
  "unused-suppression": {
    severity: "info",
    summary: "A suppression comment that silences nothing or names no rule",
  },
};

export const RULE_IDS: readonly RuleId[] = Object.keys(RULES).filter(isRuleId);

/** Most severe first. */
export const SEVERITIES = ["error", "warning", "info"] as const satisfies readonly Severity[];

/** Runs every rule. One that fails is reported as such, and the others still run. */
export function checkGraph(graph: Graph): Finding[] {
  return RULE_IDS.flatMap((rule) => {
    try {
      return RULES[rule].check?.(graph) ?? [];
    } catch (error) {
      return [failureOf(rule, graph, error)];
    }
  });
}

export function isRuleId(name: string): name is RuleId {
  return Object.hasOwn(RULES, name);
}

/** The rule's page, relative to the package's folder. */
export function rulePage(rule: RuleId): string {
  return `docs/rules/${rule}.md`;
}

function failureOf(rule: RuleId, graph: Graph, error: unknown): Finding {
  const cause = String(error).replace(/\s+/g, " ");
  return {
    rule: "unchecked-step",
    severity: "info",
    message: `Graph \`${graph.name}\` was not checked for \`${rule}\`: the rule failed with ${cause}`,
    span: graph.site,
    fields: [],
    nodes: [],
    related: [],
    graph,
  };
}
