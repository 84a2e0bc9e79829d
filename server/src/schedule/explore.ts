import { and, exists, type Guard, not, or, substitute } from "../model/guard";
import { memo } from "../model/memo";
import { advance, firstMoment, narrow } from "./advance";
import { type Budget, withinLimits } from "./budget";
import { handedStates } from "./callers";
import { initialKnowledge } from "./knowledge";
import { everyOf, type Flag, isSet, type Moment, type Search } from "./moment";
import { type Focus, type Slice, sliceFor } from "./slice";
import type { Topology } from "./topology";
import { type Slot, Variables } from "./variables";

export function searchFor(
  topology: Topology,
  focus: Focus,
  budget: Budget,
  flags: readonly Flag[] = [],
): Search {
  const slice = sliceFor(topology, focus);
  budget.spend(slice.parts.size);
  const variables = new Variables(slice, flags);
  return { slice, variables, start: startOf(slice, variables, budget), flags, budget };
}

function startOf(slice: Slice, variables: Variables, budget: Budget): Guard {
  const any = initialKnowledge({ slice, variables }, ({ mayStartSet }) => mayStartSet);
  const { callers } = slice.topology.graph;
  if (!callers?.length || !slice.focus.fromCallers) return any;
  const alone = initialKnowledge(
    { slice, variables },
    (it) => it.mayStartSet && it.setOnlyBy !== "caller",
  );
  if (alone === any) return any;
  const share = budget.share();
  const handed = withinLimits(() =>
    handedStates(callers, variables, (outer, focus) => explore(searchFor(outer, focus, share))),
  );
  return or(alone, and(any, handed ?? true));
}

/**
 * The moments of all runs, step by step from `START`, until nothing new can happen. Whatever can
 * happen at all shows first in the moment of its shortest run. Throws when it meets a limit.
 */
export function* explore(search: Search): Generator<Moment> {
  const momentsWith = memo((_running: Slot): Moment[] => []);
  let moment = firstMoment(search);
  while (moment.possible !== false) {
    yield moment;
    if (moment.instances.length === 0) return;
    for (const { slot } of moment.instances) momentsWith(slot).push(moment);
    const next = advance(moment);
    moment = withoutRepeats(next, lookalikes(next, momentsWith));
  }
}

/** The earlier moments that may have had one of this moment's steps. */
function lookalikes({ instances }: Moment, momentsWith: (running: Slot) => Moment[]): Set<Moment> {
  const certain = instances
    .filter(({ runs }) => runs === true)
    .map(({ slot }) => momentsWith(slot));
  if (certain.length === 0) return new Set(instances.flatMap(({ slot }) => momentsWith(slot)));
  return new Set(
    certain.reduce((fewest, other) => (other.length < fewest.length ? other : fewest)),
  );
}

/**
 * Drops each setting of the slots that brings nothing new. One that does is kept whole, since
 * taking out the known states would make a condition look decided that is not.
 */
function withoutRepeats(moment: Moment, earlier: ReadonlySet<Moment>): Moment {
  const { variables, budget } = moment.search;
  let unseen = moment.possible;
  for (const other of earlier) {
    budget.spend(other.slots.size);
    unseen = and(unseen, not(seenIn(other, moment)));
  }
  if (unseen === moment.possible) return moment;
  const isNew = exists(unseen, (variable) => !variables.slotOf.has(variable));
  return narrow(moment, and(moment.possible, isNew));
}

/** The ways of `earlier`, in the variables of `moment`. */
function seenIn(earlier: Moment, moment: Moment): Guard {
  const { slotOf } = moment.search.variables;
  const agreements = [
    ...[...earlier.slots].map(([slot, was]) => was !== true || isSet(moment, slot)),
    ...[...moment.slots].map(([slot, isOn]) => earlier.slots.has(slot) || not(isOn)),
  ];
  if (agreements.includes(false)) return false;
  const renamed = substitute(earlier.possible, ({ term }) => {
    const slot = slotOf.get(term);
    return slot && isSet(moment, slot);
  });
  return and(renamed, everyOf(agreements));
}
