import { type Guard, tested } from "../model/guard";
import type { Term } from "../model/term";
import { equivalent } from "./diagram";
import type { Moment } from "./moment";
import type { Slot } from "./variables";

/** Collects what follows from a step: a variable and its definition for all that is not certain. */
export class NextStep {
  readonly slots = new Map<Slot, Guard>();
  readonly definitions: Guard[] = [];
  /** The variables that say what happened in the step, and are no slots. */
  readonly events = new Set<Term>();

  constructor(readonly from: Moment) {}

  /** Returns what stands for `when` from now on. */
  set(slot: Slot, when: Guard): Guard {
    const name = this.define(slot.variables[this.from.index % 2 === 0 ? 1 : 0], when);
    if (name !== false) this.slots.set(slot, name);
    return name;
  }

  /** Returns what stands for `when` from now on. */
  note(event: Term, when: Guard): Guard {
    this.events.add(event);
    return this.define(event, when);
  }

  private define(variable: Term, when: Guard): Guard {
    if (typeof when === "boolean") return when;
    this.definitions.push(equivalent(tested(variable), when));
    return tested(variable);
  }
}
