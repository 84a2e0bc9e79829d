import type { Finding, RuleId } from "../rules/finding";
import { composeEdits } from "./edit/compose";
import type { Fix, FixContext } from "./fix";
import { recheck } from "./recheck";
import { remediesFor } from "./remedies";
import { type Problem, type Proposal, propose, type Remedy } from "./remedy";
import { commentFixes, suppressionFixes } from "./suppress";

/** What a reducer that takes effect does to the other code, and the same fix puts right. */
const SIDE_EFFECTS: readonly RuleId[] = ["duplicated-append", "ineffective-reset"];
const MOST_SIDE_EFFECTS = 12;

/** A fix that brings one of these stops the graph, or a part of it, and is not offered. */
const BREAKAGES: readonly RuleId[] = ["invalid-graph", "stalled-join", "unknown-destination"];

/** The menu for a finding, best first. It ends with the fixes that suppress it. */
export function fixesFor(finding: Finding, context: FixContext): Fix[] {
  const { graph } = finding;
  const proposals = graph
    ? [...proposalsFor({ finding, graph, context }, MOST_SIDE_EFFECTS)]
    : commentFixes(finding, context.project);
  const repairs = proposals.map(({ title, edits, doubtful }, index): Fix => ({
    title,
    edits,
    preferred: index === 0 && !doubtful,
  }));
  return [...repairs, ...suppressionFixes(finding, context.project)];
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
    const proposal = propose(draft, problem.context.project);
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
  const { finding, context } = problem;
  const { helps, added, after } = recheck(finding, proposal.edits, context);
  if (!helps || added.some(({ rule }) => BREAKAGES.includes(rule))) return undefined;
  const sideEffect = added.find(({ rule }) => SIDE_EFFECTS.includes(rule));
  const [followUp] =
    sideEffect?.graph && followUps > 0
      ? proposalsFor({ finding: sideEffect, graph: sideEffect.graph, context: after }, 0)
      : [];
  const whole =
    followUp?.doubtful === false &&
    check(extend(proposal, followUp, context), problem, followUps - 1);
  return whole || { proposal, harmless: added.length === 0 };
}

function extend(proposal: Proposal, followUp: Proposal, { project }: FixContext): Proposal {
  const clause = followUp.title.replace(/^./, (initial) => initial.toLowerCase());
  return {
    ...proposal,
    title: proposal.title.includes(clause) ? proposal.title : `${proposal.title}; ${clause}`,
    edits: composeEdits(project, proposal.edits, followUp.edits),
  };
}
