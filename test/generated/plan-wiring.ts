import type { Arms, Condition, Exits, GraphPlan, Target } from "./plan";
import { hasBit } from "./plan-fields";
import type { LinkSketch, NodeSketch } from "./sketch";

/** A node of a sketch, or `START` in slot 0. */
export interface Slot {
  readonly name: string;
  readonly index: number;
  /** The node that its edges leave from: the tool node, where the slot is a model and its tools. */
  readonly exit: string;
  readonly canGoto: boolean;
  readonly sketch?: NodeSketch;
}

/** A link as seen from the node that it leaves. */
export interface Outlet {
  readonly from: Slot;
  readonly kind: "edge" | "router" | "goto";
  readonly arms: number;
  readonly target: Target;
}

export interface Wiring {
  readonly outlets: readonly Outlet[];
  readonly joins: GraphPlan["joins"];
}

/** Links lead forward, so every node can be reached, and every loop ends by a decision. */
export function wire(slots: readonly Slot[]): Wiring {
  const outlets: Outlet[] = [];
  const joins: GraphPlan["joins"][number][] = [];
  for (const slot of slots) {
    for (const link of [slot.sketch?.link, slot.sketch?.secondLink]) {
      if (!link) continue;
      const sources = [link.from, ...link.alsoFrom].map((from) => earlier(slots, slot, from));
      const members = [...new Set(sources)].filter(({ sketch }) => sketch);
      if (link.kind === "join" && members.length > 1) {
        joins.push({ from: members.map(({ exit }) => exit), to: slot.name });
      } else {
        outlets.push(outlet(sources[0]!, slot, link));
      }
    }
  }
  return { outlets, joins };
}

export function exitsOf(
  slot: Slot,
  slots: readonly Slot[],
  { outlets }: Wiring,
  tests: readonly Condition[],
): Exits {
  const own = outlets.filter(({ from }) => from === slot);
  const edges = own.filter(({ kind }) => kind === "edge").map(({ target }) => target.node);
  const routed = own.filter(({ kind }) => kind === "router");
  const back = loopOf(slot, slots, "router");
  if (routed.length === 0 && !back) return { edges };
  const forward = armsOf(routed.length > 0 ? tests : [], (arm) => targetsIn(routed, arm, tests));
  return { edges, router: { ...forward, cases: [...(back ? [back] : []), ...forward.cases] } };
}

/** The arm that leads back, if the node has a loop of this kind. */
export function loopOf(
  slot: Slot,
  slots: readonly Slot[],
  kind: "router" | "goto",
): { when: Condition; value: Target[] } | undefined {
  const loop = slot.sketch?.loop;
  if (!loop || kind !== (slot.canGoto ? loop.kind : "router")) return undefined;
  const head = slots.findLast(({ index }) => index <= 1 + (loop.to % slot.index))!;
  return { when: { kind: "again", label: slot.name }, value: [{ node: head.name }] };
}

export function armsOf<T>(tests: readonly Condition[], valueIn: (arm: number) => T): Arms<T> {
  const cases = tests.map((when, arm) => ({ when, value: valueIn(arm) }));
  return { cases, otherwise: valueIn(tests.length) };
}

/** An outlet that names no arm that exists is taken in the last. */
export function targetsIn(
  outlets: readonly Outlet[],
  arm: number,
  tests: readonly Condition[],
): Target[] {
  const last = 2 ** tests.length;
  return outlets
    .filter(({ arms }) => hasBit(arms % (2 * last) || last, arm))
    .map(({ target }) => target);
}

function earlier(slots: readonly Slot[], slot: Slot, choice: number): Slot {
  return slots.findLast(({ index }) => index <= choice % slot.index)!;
}

function outlet(from: Slot, to: Slot, link: LinkSketch): Outlet {
  if (link.kind === "edge" || link.kind === "join") {
    return { from, kind: "edge", arms: 0, target: { node: to.name } };
  }
  const kind = link.kind === "goto" && from.canGoto ? "goto" : "router";
  return {
    from,
    kind,
    arms: link.arms,
    target: { node: to.name, when: link.when, send: link.send },
  };
}
