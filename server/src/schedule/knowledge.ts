import { channelFacts } from "../model/channel-facts";
import { type Field, refusesSecondWrite } from "../model/field";
import { and, anyOf, exists, type Guard, not, or, tested } from "../model/guard";
import { equivalent } from "./diagram";
import {
  CLEARED,
  type Effect,
  effectOf,
  replacesValue,
  UNFOLLOWED,
  UNKNOWN,
  valueAfter,
} from "./effects";
import type { EncodedTerm } from "./encoded-term";
import {
  type Change,
  everyOf,
  happens,
  instancesOf,
  type Moment,
  type Search,
  someOf,
} from "./moment";
import type { NextStep } from "./next-step";
import { membersNeedOwners } from "./owners";
import { indexBy, type Topology } from "./topology";

/** The ways in which a step can leave one field. Where none applies, it stays as it was. */
export interface Update {
  readonly changes: readonly Change[];
  /** Set when it may stay as it was in any case. */
  readonly optional?: boolean;
}

interface MadeWrite {
  readonly name: string;
  readonly effect: Effect;
  readonly when: Guard;
  readonly sent: boolean;
}

/** What is known of the state when a run starts with no value but in the fields that `mayBeSet`. */
export function initialKnowledge(
  { slice, variables }: Pick<Search, "slice" | "variables">,
  mayBeSet: (field: Field) => boolean,
): Guard {
  return everyOf(
    [...slice.tracked].flatMap((name) => {
      const field = slice.topology.fields.get(name);
      if (!field) return [];
      const holds = tested(variables.ofField(name).holds);
      const ties = membersNeedOwners(variables.termsOn(name));
      if (field.initial.kind === "default") return [holds, ...ties];
      const isPresent = field.initial.kind === "undefined";
      const unset = valuesAfter(CLEARED, variables.termsOn(name));
      if (mayBeSet(field)) return [isPresent ? holds : or(holds, everyOf(unset)), ...ties];
      return [isPresent ? holds : not(holds), ...unset, ...ties];
    }),
  );
}

/** What the step does to the fields that the search tracks. */
export function updatesIn(next: NextStep, restarts: Guard): Update[] {
  const { search } = next.from;
  const writes = indexBy(trackedWrites(next.from), ({ name }) => name);
  const unfollowed = unknownWrites(next);
  const touched =
    unfollowed === false ? [...writes.keys(), ...fleeting(search)] : search.slice.tracked;
  const updates = [...new Set(touched)].flatMap((name): Update[] => {
    const changes = effectsOfStep(next.from, name, writes.get(name) ?? []).map(([effect, when]) =>
      changeOf(next, name, effect, when),
    );
    if (unfollowed === false) return [{ changes }];
    return [
      { changes },
      { changes: [changeOf(next, name, UNFOLLOWED, unfollowed)], optional: true },
    ];
  });
  updates.push(...payloadUpdates(next));
  if (restarts === false) return updates;
  const leaves = search.start;
  return [
    ...updates,
    { changes: [{ when: restarts, forgets: (term) => term.scope === "state", leaves }] },
  ];
}

/** A `Send` copies the state as it was before the step, without what its siblings write. */
function payloadUpdates(next: NextStep): Update[] {
  return Array.from(next.from.search.variables.sentValues, ([current, { earlier, event }]) => {
    const leaves = equivalent(tested(earlier), next.note(event, tested(current)));
    return { changes: [{ when: true, forgets: (variable) => variable === earlier, leaves }] };
  });
}

export function applyUpdate(known: Guard, { changes, optional }: Update): Guard {
  const untouched = optional ? known : and(known, not(anyOf(changes.map(({ when }) => when))));
  return changes.reduce(
    (result, { when, forgets, leaves }) =>
      or(result, and(exists(and(known, when), forgets), leaves)),
    untouched,
  );
}

function trackedWrites(moment: Moment): MadeWrite[] {
  const { tracked, topology } = moment.search.slice;
  if (tracked.size === 0) return [];
  return moment.instances.flatMap((instance) =>
    instance.vertex.task.writes
      .filter(({ key, when }) => when !== false && tracked.has(key))
      .map((write) => ({
        name: write.key,
        effect:
          moment.search.variables.termsOn(write.key).length === 0
            ? UNKNOWN
            : effectOf(write, topology.fields.get(write.key), topology.graph.version),
        when: happens(moment, instance, write.when),
        sent: instance.vertex.task.sent,
      })),
  );
}

/** When the state can change in a way that the code does not show. */
function unknownWrites({ from, slots }: NextStep): Guard {
  if (from.search.slice.tracked.size === 0) return false;
  const inGaps = from.instances.flatMap((instance) =>
    instance.vertex.task.gaps
      .filter(({ hides }) => hides === "writes")
      .map(({ when }) => happens(from, instance, when)),
  );
  // A breakpoint is there so that someone can call `updateState`.
  const atBreakpoints = [
    ...from.instances.filter(({ vertex }) => vertex.stopsAfter),
    ...instancesOf(slots).filter(({ vertex }) => vertex.stopsBefore),
  ];
  return someOf([...inGaps, ...atBreakpoints.map(({ runs }) => runs)]);
}

function fleeting({ slice }: Search): string[] {
  return [...slice.tracked].filter((name) => lifetimeOf(slice.topology, name) !== "kept");
}

/**
 * The last write wins, and that can be any `Send`'s, since their order is not known. Where the
 * writes conflict, a fix could keep any of them.
 */
function effectsOfStep(
  moment: Moment,
  name: string,
  writes: readonly MadeWrite[],
): [Effect, Guard][] {
  const { topology } = moment.search.slice;
  const field = topology.fields.get(name);
  const lifetime = lifetimeOf(topology, name);
  if (lifetime === "never") return [[CLEARED, true]];
  const lastWins =
    field !== undefined &&
    replacesValue(field, topology.graph.version) &&
    !refusesSecondWrite(field.channel);
  const effects = new Map<Effect["key"], [Effect, Guard]>();
  let later: Guard = false;
  for (const { effect, when, sent } of writes.toReversed()) {
    const wins = lastWins && !sent ? and(when, not(later)) : when;
    effects.set(effect.key, [effect, or(effects.get(effect.key)?.[1] ?? false, wins)]);
    later = or(later, when);
  }
  if (lifetime === "one-step") {
    // The input counts as the write of `START`.
    const starts = moment.instances.find(({ vertex }) => vertex === topology.entry)?.runs ?? false;
    effects.set(CLEARED.key, [CLEARED, not(or(later, starts))]);
  }
  return [...effects.values()];
}

function changeOf(next: NextStep, name: string, effect: Effect, when: Guard): Change {
  const { variables, slice } = next.from.search;
  const { holds, effects } = variables.ofField(name);
  const terms = effect.key === "same" ? [] : variables.termsOn(name);
  const forgotten = new Set(terms.flatMap((term) => term.variables));
  const values =
    effect.key === "restored"
      ? [...forgotten].map((variable) =>
          equivalent(tested(variable), variables.asSent(tested(variable))),
        )
      : valuesAfter(effect, terms);
  if (effect !== UNFOLLOWED || slice.focus.guessing) forgotten.add(holds);
  if (effect !== UNFOLLOWED) values.push(effect === CLEARED ? not(tested(holds)) : tested(holds));
  const event = effects.get(effect.key);
  return {
    when: event ? next.note(event, when) : false,
    forgets: (variable) => forgotten.has(variable),
    leaves: everyOf([...values, ...membersNeedOwners(terms)]),
  };
}

function valuesAfter(effect: Effect, terms: readonly EncodedTerm[]): Guard[] {
  return terms.map((encoded) => {
    if ("answers" in effect) {
      const members = encoded.term.path?.slice(1).join(".");
      return encoded.answering(effect.answers.filter((it) => it.members.join(".") === members));
    }
    const known = valueAfter(effect, encoded.term);
    return !known || encoded.being(known.value);
  });
}

function lifetimeOf({ fields, graph }: Topology, name: string): "kept" | "one-step" | "never" {
  const field = fields.get(name);
  const lifetime = field && channelFacts(field.channel, graph.version)?.lifetime;
  return lifetime === "one-step" || lifetime === "never" ? lifetime : "kept";
}
