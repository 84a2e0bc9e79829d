import { guardWork } from "../model/guard";
import type { Finding, RuleId } from "../rules/finding";
import { isEcho } from "./causes/echo";
import { composeEdits } from "./edit/compose";
import type { Fix, FixContext } from "./fix";
import { recheck, variantsOf } from "./recheck";
import { remediesFor } from "./remedies";
import { type Problem, type Proposal, propose, type Remedy } from "./remedy";
import { commentFixes, suppressionFixes } from "./suppress";

/** What a reducer that takes effect does to the other code, and the same fix puts right. */
const SIDE_EFFECTS: readonly RuleId[] = ["duplicated-append", "ineffective-reset"];
const MOST_FOLLOW_UPS = 12;

/** A fix that brings one of these stops the graph, or a part of it, and is not offered. */
const BREAKAGES: readonly RuleId[] = ["invalid-graph", "stalled-join", "unknown-destination"];

/** Where each recheck is a long search, later fixes are offered unchecked, and so never preferred. */
const COSTLY_RECHECK = 500_000;
const RECHECK_BUDGET = 1_000_000;
const workByFinding = new WeakMap<Finding, number>();

/** The menu for a finding, best first. It ends with the fixes that suppress it. */
export function fixesFor(finding: Finding, context: FixContext): Fix[] {
  return [...repairsFor(finding, context), ...suppressionFixes(finding, context.project)];
}

/** The fixes that repair something, each worked out only when it is asked for. */
export function* repairsFor(finding: Finding, context: FixContext): Generator<Fix> {
  const { graph } = finding;
  workByFinding.delete(finding);
  const proposals = graph
    ? proposalsFor({ finding, graph, context }, MOST_FOLLOW_UPS)
    : commentFixes(finding, context.project);
  let isFirst = true;
  for (const { title, edits, doubtful } of proposals) {
    yield { title, edits, preferred: isFirst && !doubtful };
    isFirst = false;
  }
}

function* proposalsFor(problem: Problem, followUps: number): Generator<Proposal> {
  for (const remedy of remediesFor(problem)) {
    const proposal = bestOf(remedy, problem, followUps);
    if (proposal) yield proposal;
  }
}

/** The first way that works and adds no finding; failing that, the first that works. */
function bestOf(remedy: Remedy, problem: Problem, followUps: number): Proposal | undefined {
  let fallback: Proposal | undefined;
  for (const draft of remedy) {
    const proposal = propose(draft, problem.context.project, problem.graph);
    const outcome = proposal && check(proposal, problem, followUps);
    if (outcome?.harmless) return outcome.proposal;
    fallback ??= outcome && { ...outcome.proposal, doubtful: true };
  }
  return fallback;
}

function check(
  proposal: Proposal,
  problem: Problem,
  followUps: number,
): { readonly proposal: Proposal; readonly harmless: boolean } | undefined {
  if (proposal.certain) return { proposal, harmless: true };
  const { finding, graph, context } = problem;
  const spent = workByFinding.get(finding) ?? 0;
  if (spent > RECHECK_BUDGET) return { proposal, harmless: false };
  const workBefore = guardWork();
  const { helps, remaining, added, after } = recheck(finding, proposal.edits, context);
  const cost = guardWork() - workBefore;
  if (cost > COSTLY_RECHECK) workByFinding.set(finding, spent + cost);
  if (added.some(({ rule }) => BREAKAGES.includes(rule))) return undefined;
  if (proposal.expects && !variantsOf(graph, after).every(proposal.expects)) return undefined;
  const uncovered = proposal.uncovers && remaining?.writes?.some(isEcho) ? remaining : undefined;
  const next = helps ? added.find(({ rule }) => SIDE_EFFECTS.includes(rule)) : uncovered;
  const [followUp] =
    next?.graph && followUps > 0
      ? proposalsFor({ finding: next, graph: next.graph, context: after }, 0)
      : [];
  const whole =
    followUp?.doubtful === false &&
    check(extend(proposal, followUp, context), problem, followUps - 1);
  return whole || (helps ? { proposal, harmless: added.length === 0 } : undefined);
}

function extend(proposal: Proposal, followUp: Proposal, { project }: FixContext): Proposal {
  const clause = followUp.title.replace(/^./, (initial) => initial.toLowerCase());
  return {
    ...proposal,
    title: proposal.title.includes(clause.slice(1))
      ? proposal.title
      : `${proposal.title}; ${clause}`,
    edits: composeEdits(project, proposal.edits, followUp.edits),
  };
}
