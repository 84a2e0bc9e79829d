import { and, satisfiable } from "../model/guard";
import type { Budget } from "./budget";
import { extraTurns, overlapping, sendsTwice } from "./timing";
import type { Link, Topology, Vertex } from "./topology";

/**
 * Whether two tasks, or two copies of one, might share a step: walks both back, step by step, to
 * one task that can start both ways. It takes a join for plain edges and forgets the state, so it
 * misses nothing and says yes too often.
 */
export function mightMeet(
  topology: Topology,
  first: Vertex,
  second: Vertex,
  budget: Budget,
): boolean {
  const pairs = new Map<number, readonly [Vertex, Vertex]>();
  const consider = (left: Vertex, right: Vertex): void => {
    budget.spend(1);
    const [low, high] = left.position < right.position ? [left, right] : [right, left];
    const key = low.position * topology.vertices.length + high.position;
    if (pairs.has(key)) return;
    const both = left === right ? [left] : [left, right];
    if (overlapping(topology, both).length === both.length) pairs.set(key, [left, right]);
  };
  consider(first, second);
  for (const [left, right] of pairs.values()) {
    for (const one of left.incoming) {
      for (const other of right.incoming) {
        if (startTogether(one, other)) return true;
        consider(one.from, other.from);
      }
    }
    for (const [waiter, passer] of [
      [left, right],
      [right, left],
    ] as const) {
      if (!canWait(waiter)) continue;
      for (const { from } of passer.incoming) {
        if (from === waiter) return true;
        consider(waiter, from);
      }
    }
  }
  return false;
}

function startTogether(one: Link, other: Link): boolean {
  if (one === other) return sendsTwice(one);
  return one.from === other.from && satisfiable(and(one.when, other.when));
}

/** Whether it can be due in one step and still be there in the next. */
function canWait(vertex: Vertex): boolean {
  return vertex.deferred || extraTurns(vertex) > 0;
}
