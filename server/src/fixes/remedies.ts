import { waitForBranches } from "./causes/join";
import { conflictRemedies } from "./conflict";
import { makeOrdinary } from "./reducers/persistence";
import { restoreReducer } from "./reducers/restore";
import type { Problem, Remedy } from "./remedy";
import { feedbackRemedies, resetRemedies } from "./rules/accumulation";
import { destinationRemedies, stalledJoinRemedies } from "./rules/destinations";
import { clashRemedies, undeclaredKeyRemedies } from "./rules/keys";
import { mutationRemedies } from "./rules/mutation";
import { purityRemedies } from "./rules/pure-reducer";

/** What can be done about a finding, best first. */
export function remediesFor(problem: Problem): Remedy[] {
  const { finding, graph } = problem;
  const isNamed = ({ name }: { name: string }): boolean => name === finding.fields[0];
  const field = graph.fields.find(isNamed);
  switch (finding.rule) {
    case "concurrent-write":
    case "discarded-write":
      return field ? conflictRemedies(problem, field) : [];
    case "lost-reducer": {
      const owner = field ?? graph.deadFields.find(isNamed);
      return owner ? [restoreReducer(problem, owner)] : [];
    }
    case "duplicated-append":
      return field ? feedbackRemedies(problem, field) : [];
    case "ineffective-reset":
      return field ? resetRemedies(problem, field) : [];
    case "mutating-reducer":
      return field ? purityRemedies(field) : [];
    case "undeclared-key":
      return undeclaredKeyRemedies(problem);
    case "state-mutation":
      return mutationRemedies(problem);
    case "lost-on-resume":
    case "expired-read":
      return field ? [[makeOrdinary(problem, field)]] : [];
    case "stalled-join":
      return stalledJoinRemedies(problem);
    case "repeated-join":
      return finding.nodes.slice(0, 1).map((node) => waitForBranches(graph, node));
    case "unknown-destination":
      return destinationRemedies(problem);
    case "invalid-graph":
      return field && finding.nodes.length === 0
        ? clashRemedies(problem, field)
        : destinationRemedies(problem);
    case "unchecked-step":
    case "unused-suppression":
      return [];
  }
}
