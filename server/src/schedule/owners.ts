import { type Guard, or } from "../model/guard";
import { TRUTHY } from "../model/term";
import type { EncodedTerm } from "./encoded-term";

/** What ties these terms together in any state: where `x` is not there, neither is `x?.kind`. */
export function membersNeedOwners(terms: readonly EncodedTerm[]): Guard[] {
  const encoded = new Map(terms.map((one) => [one.term, one]));
  const ties: Guard[] = [];
  for (const member of terms) {
    for (let { owner } = member.term; owner; owner = owner.owner) {
      const isThere = encoded.get(owner)?.answering([{ test: TRUTHY, passed: true }]);
      if (isThere !== undefined)
        ties.push(or(isThere, member.being(member.term.counts ? 0 : undefined)));
    }
  }
  return ties;
}
