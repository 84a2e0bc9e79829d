import type { Caller } from "../model/graph";
import { and, anyOf, atomsOf, exists, type Guard, or } from "../model/guard";
import type { Term } from "../model/term";
import { equivalent } from "./diagram";
import { happens, type Moment } from "./moment";
import type { Focus } from "./slice";
import { knowsAllRoutes, type Topology, topologyOf } from "./topology";
import type { Variables } from "./variables";

type Explore = (topology: Topology, focus: Focus) => Iterable<Moment>;

/** One test of the subgraph's state: in its own search, and as the caller's input answers it. */
interface Answer {
  readonly inside: Guard;
  readonly outside: Guard;
}

/** The states that runs of the calling graphs can hand a subgraph, in the variables of its search. */
export function handedStates(
  callers: readonly Caller[],
  variables: Variables,
  explore: Explore,
): Guard {
  return anyOf(callers.map((caller) => handedBy(caller, variables, explore)));
}

function handedBy(caller: Caller, variables: Variables, explore: Explore): Guard {
  const topology = topologyOf(caller.graph);
  if (!knowsAllRoutes(topology)) return true;
  const vertex = topology.vertexOf.get(caller.task);
  if (!vertex) return false;
  const answers = [...caller.answers].flatMap(([atom, outside]): Answer[] => {
    const inside = variables.ofState(atom);
    return inside === undefined ? [] : [{ inside, outside }];
  });
  const watched = new Map([[vertex, [caller.when, ...answers.map(({ outside }) => outside)]]]);
  const focus = { watched, guessing: true, acrossInvokes: true, fromCallers: true };
  let handed: Guard = false;
  for (const moment of explore(topology, focus)) {
    for (const instance of moment.instances.filter((one) => one.vertex === vertex)) {
      const calls = and(moment.possible, happens(moment, instance, caller.when));
      const here = answers.map(({ inside, outside }) => ({
        inside,
        outside: happens(moment, instance, outside),
      }));
      handed = or(handed, carriedOver(calls, here));
    }
    if (handed === true) break;
  }
  return handed;
}

/** Forgets each variable of the caller as soon as no answer needs it, which keeps the guard small. */
function carriedOver(ways: Guard, answers: readonly Answer[]): Guard {
  const lastUses = new Map<Term, number>();
  for (const [index, { inside, outside }] of answers.entries()) {
    for (const { term } of atomsOf(outside)) lastUses.set(term, index);
    for (const { term } of atomsOf(inside)) lastUses.set(term, Infinity);
  }
  const after = (index: number, guard: Guard): Guard =>
    exists(guard, (variable) => (lastUses.get(variable) ?? -1) <= index);
  return answers.reduce(
    (known, { inside, outside }, index) => after(index, and(known, equivalent(inside, outside))),
    after(-1, ways),
  );
}
