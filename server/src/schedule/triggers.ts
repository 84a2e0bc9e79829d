import { and, type Guard, not, or, tested } from "../model/guard";
import { memo } from "../model/memo";
import { isAtLeast, type LibraryVersion } from "../model/version";
import { everyOf, happens, isSet, type Moment, someOf } from "./moment";
import type { NextStep } from "./next-step";
import type { Join, Vertex } from "./topology";

/** From here a task empties only the first of its triggers, and a second barrier stays complete. */
const CONSUMES_ONE_TRIGGER: LibraryVersion = [0, 4, 6];
/** From here such a barrier no longer runs the node again, nor does it ever fire again. */
const WAKES_ONLY_ON_CHANGE: LibraryVersion = [1, 0, 0];

/** All that points at one task at the end of a step. */
interface Inbox {
  readonly triggers: Guard[];
  readonly sends: { readonly once: Guard; readonly twice: Guard }[];
  readonly arrivals: Map<Join, Map<string, Guard[]>>;
}

interface Barrier {
  readonly join: Join;
  readonly arrived: ReadonlyMap<string, Guard>;
  readonly unconsumed: Guard;
  /** It has become complete and has not been offered to its node yet. */
  readonly completes: Guard;
}

/** Sets the slots of the next step: who runs, who waits, who has arrived at a join. */
export function trigger(next: NextStep): void {
  const moment = next.from;
  const targets = [...inboxesOf(moment)].map(([vertex, inbox]) => ({
    vertex,
    sends: inbox.sends,
    triggered: someOf(inbox.triggers),
    barriers: [...inbox.arrivals].map(([join, members]) =>
      barrierOf(moment, vertex, join, members),
    ),
  }));
  const ordinaryTriggers = (): Guard[] =>
    targets
      .filter(({ vertex }) => !vertex.deferred)
      .flatMap(({ triggered, barriers }) => [triggered, ...barriers.map((one) => one.completes)]);
  const released =
    targets.some(({ vertex }) => vertex.deferred) &&
    next.note(moment.search.variables.released, not(someOf(ordinaryTriggers())));

  for (const { vertex, sends, triggered, barriers } of targets) {
    if (vertex.task.sent) countSends(next, vertex, sends);
    else wake(next, vertex, triggered, barriers, !vertex.deferred || released);
  }
}

/** Starts another invoke where the run is over and a join still remembers an arrival. */
export function restart(next: NextStep): Guard {
  const { slice, variables } = next.from.search;
  const [slot] = variables.ofTask(slice.topology.entry).running;
  if (!slot || !slice.restarts) return false;
  const anySet = (kind: string): Guard =>
    someOf([...next.slots].flatMap(([other, isOn]) => (other.kind === kind ? [isOn] : [])));
  return next.set(slot, and(anySet("arrived"), not(anySet("running"))));
}

function inboxesOf(moment: Moment): Map<Vertex, Inbox> {
  const inboxes = new Map<Vertex, Inbox>();
  const inboxOf = memo((vertex: Vertex) => {
    const inbox: Inbox = { triggers: [], sends: [], arrivals: new Map() };
    inboxes.set(vertex, inbox);
    return inbox;
  });
  const arrive = (vertex: Vertex, join: Join, member: string, when: Guard): void => {
    const { arrivals } = inboxOf(vertex);
    const members = arrivals.get(join) ?? new Map<string, Guard[]>();
    arrivals.set(join, members.set(member, [...(members.get(member) ?? []), when]));
  };
  for (const [slot, isOn] of moment.slots) {
    if (slot.kind === "waiting") inboxOf(slot.vertex).triggers.push(isOn);
    if (slot.kind === "arrived") arrive(slot.vertex, slot.join, slot.member, isOn);
  }
  for (const instance of moment.instances) {
    for (const { to, join, when, route } of moment.search.slice.parts.get(instance.vertex)?.links ??
      []) {
      const fires = happens(moment, instance, when);
      if (route.send) {
        const twice = and(fires, happens(moment, instance, route.send.twice));
        inboxOf(to).sends.push({ once: fires, twice });
      } else if (join) arrive(to, join, instance.vertex.task.node, fires);
      else inboxOf(to).triggers.push(fires);
    }
  }
  return inboxes;
}

function barrierOf(
  moment: Moment,
  vertex: Vertex,
  join: Join,
  members: ReadonlyMap<string, readonly Guard[]>,
): Barrier {
  const { slice, variables } = moment.search;
  const wasLeft = isSet(moment, variables.ofJoin(vertex)(join).unconsumed);
  // New input discards whatever could have run.
  const starts = moment.instances.find((instance) => instance.vertex === slice.topology.entry);
  const stays = not(and(wasLeft, starts?.runs ?? false));
  const arrived = new Map([...members].map(([name, ways]) => [name, and(stays, someOf(ways))]));
  const unconsumed = and(wasLeft, stays);
  const full = arrived.size === join.members.length && everyOf([...arrived.values()]);
  return { join, arrived, unconsumed, completes: and(full, not(unconsumed)) };
}

function wake(
  next: NextStep,
  vertex: Vertex,
  triggered: Guard,
  barriers: readonly Barrier[],
  released: Guard,
): void {
  const { slice, variables } = next.from.search;
  const { version } = slice.topology.graph;
  const { running, waiting } = variables.ofTask(vertex);
  if (waiting) next.set(waiting, and(triggered, not(released)));
  const changed = and(released, someOf([triggered, ...barriers.map((one) => one.completes)]));
  const leftOver = isAtLeast(version, WAKES_ONLY_ON_CHANGE) ? [] : barriers;
  const runs = someOf([changed, ...leftOver.map(({ unconsumed }) => unconsumed)]);
  for (const slot of running) next.set(slot, runs);

  let served = and(released, triggered);
  const inOrder = barriers.toSorted(
    (left, right) => vertex.joins.indexOf(left.join) - vertex.joins.indexOf(right.join),
  );
  for (const { join, arrived, unconsumed, completes } of inOrder) {
    const own = variables.ofJoin(vertex)(join);
    const available = or(unconsumed, and(released, completes));
    const isFirst = !isAtLeast(version, CONSUMES_ONE_TRIGGER) || not(served);
    const taken = and(runs, isFirst);
    const consumed = next.note(own.consumed, and(available, taken));
    next.set(own.unconsumed, and(available, not(taken)));
    for (const [member, when] of arrived) next.set(own.arrived(member), and(when, not(consumed)));
    served = or(served, available);
  }
}

/** The copies are numbered in unary: the slot of a copy is set if that many `Send`s are made. */
function countSends(next: NextStep, vertex: Vertex, sends: Inbox["sends"]): void {
  const { running, longer } = next.from.search.variables.ofTask(vertex);
  const anyTwice = someOf(sends.map(({ twice }) => twice));
  const further = anyTwice === false ? [] : longer.map((item) => and(anyTwice, tested(item)));
  let atLeast = running.map((): Guard => false);
  for (const made of [...sends.flatMap(({ once, twice }) => [once, twice]), ...further]) {
    const before = atLeast;
    atLeast = before.map((reached, copy) => or(reached, and(before[copy - 1] ?? true, made)));
  }
  running.forEach((slot, copy) => next.set(slot, atLeast[copy] ?? false));
}
