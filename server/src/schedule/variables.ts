import { unique } from "../model/collections";
import { type Atom, atomsOf, type Guard, originalOf, substitute, tested } from "../model/guard";
import { memo } from "../model/memo";
import type { Term } from "../model/term";
import { type Effect, effectsOn } from "./effects";
import { EncodedTerm } from "./encoded-term";
import { orderOfSubjects, type Subject } from "./order";
import { fieldsUnder, guardsOf, isDrawn, type Slice } from "./slice";
import { timingOf } from "./timing";
import { indexBy, type Join, type Vertex } from "./topology";

/** One yes-or-no fact about the scheduler at the start of a step. */
export type Slot = SlotMeaning & {
  /** One variable for even steps and one for odd, so that a step can be related to the next. */
  readonly variables: readonly [Term, Term];
};

type SlotMeaning =
  /** The task runs in this step, at least `copy + 1` times. */
  | { readonly kind: "running"; readonly vertex: Vertex; readonly copy: number }
  /** The deferred task has been triggered and has not run yet. */
  | { readonly kind: "waiting"; readonly vertex: Vertex }
  | {
      readonly kind: "arrived";
      readonly vertex: Vertex;
      readonly join: Join;
      readonly member: string;
    }
  /** The barrier is complete, but its node ran for another trigger and left it so. */
  | { readonly kind: "unconsumed"; readonly vertex: Vertex; readonly join: Join }
  | { readonly kind: "flag" };

export interface TaskVariables {
  readonly running: readonly Slot[];
  readonly waiting: Slot | undefined;
  /** For each copy past the second, whether a list of unknown length has an item for it. */
  readonly longer: readonly Term[];
}

export interface JoinVariables {
  readonly arrived: (member: string) => Slot;
  readonly unconsumed: Slot;
  /** Whether the barrier starts its node, and so is emptied. */
  readonly consumed: Term;
}

/** What a variable of the state was a step earlier, when a `Send` copied it. */
export interface SentValue {
  readonly earlier: Term;
  /** Carries the value from one step to the next. */
  readonly event: Term;
}

export interface FieldVariables {
  readonly holds: Term;

  /** For each way in which a step can leave the field, whether it does. */
  readonly effects: ReadonlyMap<Effect["key"], Term>;
}

/**
 * The variables of one search. They are made in the order of `orderOfSubjects`, which decides the
 * size of every guard. Those that stand for the scheduler's own facts have `task` scope.
 */
export class Variables {
  readonly ofTask = memo((vertex: Vertex) => this.newTaskVariables(vertex));
  readonly ofJoin = memo((vertex: Vertex) => memo((join: Join) => this.newBarrier(vertex, join)));
  readonly ofField = memo((name: string) => this.newFieldVariables(name));
  readonly ofFlag = memo((_flag: object) => this.newSlot({ kind: "flag" }));
  /** Whether the deferred tasks are let go. */
  readonly released: Term;
  readonly slotOf = new Map<Term, Slot>();
  /** For a variable of the state, the last stage of the graph at which it is tested. */
  readonly lastStageOf = new Map<Term, number>();

  readonly sentValues = new Map<Term, SentValue>();

  private readonly atomsByTerm: ReadonlyMap<Term, Atom[]>;
  private readonly copiedFields: ReadonlySet<string | undefined>;
  private readonly encodedByField = memo((_name: string): EncodedTerm[] => []);
  private readonly shared = memo((term: Term) => this.encodeShared(term));
  private readonly drawn = memo((_copy: Slot) => memo((term: Term) => this.encode(term)));
  private readonly translated = memo((copy: Slot) =>
    memo((guard: Guard) => substitute(guard, (atom) => this.translateAtom(copy, atom))),
  );

  constructor(
    private readonly slice: Slice,
    flags: readonly object[],
  ) {
    const uses = [...slice.parts].flatMap(([vertex, part]) =>
      unique(guardsOf(part).flatMap(atomsOf)).map((atom) => ({ vertex, atom })),
    );
    this.atomsByTerm = indexBy(
      unique(uses.map(({ atom }) => originalOf(atom))),
      ({ term }) => term,
    );
    this.copiedFields = new Set(
      uses.filter(({ vertex }) => vertex.task.sent).map(({ atom }) => atom.term.holds),
    );
    this.released = this.newVariable();
    for (const flag of flags) this.ofFlag(flag);
    for (const subject of orderOfSubjects(slice)) this.place(subject);
    for (const name of slice.tracked) this.lastStageOf.set(this.ofField(name).holds, -1);
    for (const { vertex, atom } of uses) this.noteUse(vertex, atom.term);
    for (const name of slice.tracked) {
      if (!this.ofField(name).effects.has("restored")) continue;
      for (const { variables } of this.termsOn(name))
        for (const variable of variables) this.remember(variable);
    }
    for (const name of slice.focus.holding ?? []) this.lastStageOf.delete(this.ofField(name).holds);
  }

  /** A guard of a part, as one running copy of its task has it. */
  translate(copy: Slot, guard: Guard): Guard {
    return typeof guard === "boolean" ? guard : this.translated(copy)(guard);
  }

  /** A test of the state at the start of a step, if this search can tell its result. */
  ofState(atom: Atom): Guard | undefined {
    const { term } = atom;
    if (term.holds !== undefined)
      return this.slice.tracked.has(term.holds)
        ? tested(this.ofField(term.holds).holds)
        : undefined;
    return this.atomsByTerm.get(term)?.includes(atom) ? this.shared(term).passing(atom) : undefined;
  }

  /** The terms that are computed from the field's value. */
  termsOn(field: string): readonly EncodedTerm[] {
    return this.encodedByField(field);
  }

  private place(subject: Subject): void {
    if (subject.kind === "field") this.ofField(subject.name);
    else if (subject.kind === "task") this.placeTask(subject.vertex);
    else if (!isDrawn(subject.term)) this.variablesOfShared(subject.term);
    else for (const copy of this.ofTask(subject.vertex).running) this.drawn(copy)(subject.term);
  }

  private placeTask(vertex: Vertex): void {
    this.ofTask(vertex);
    for (const { to, join } of this.slice.parts.get(vertex)?.links ?? []) {
      if (join) this.ofJoin(to)(join).arrived(vertex.task.node);
    }
  }

  private noteUse(vertex: Vertex, term: Term): void {
    if (isDrawn(term)) return;
    const { stage } = timingOf(this.slice.topology, vertex);
    for (const variable of this.variablesOfShared(term)) {
      this.lastStageOf.set(variable, Math.max(stage, this.lastStageOf.get(variable) ?? 0));
    }
  }

  private variablesOfShared(term: Term): readonly Term[] {
    const variables =
      term.holds === undefined
        ? this.shared(term.copies ?? term).variables
        : [this.ofField(term.holds).holds];
    if (term.copies) for (const variable of variables) this.remember(variable);
    const before = (variable: Term): Term[] => {
      const earlier = this.sentValues.get(variable)?.earlier;
      return earlier ? [earlier] : [];
    };
    const sent = variables.flatMap(before);
    if (term.isRelayed) for (const variable of sent) this.remember(variable);
    return [...variables, ...sent, ...sent.flatMap(before)];
  }

  private remember(variable: Term): void {
    if (this.sentValues.has(variable)) return;
    const event = this.newVariable();
    const earlier = this.newVariable({ scope: "state", holds: variable.holds });
    this.sentValues.set(variable, { event, earlier });
  }

  /** The guard on the state as it was when a `Send` copied it. */
  asSent(guard: Guard): Guard {
    return substitute(guard, ({ term }) => tested(this.sentValues.get(term)?.earlier ?? term));
  }

  private translateAtom(copy: Slot, atom: Atom): Guard {
    const { term } = atom;
    if (isDrawn(term)) return this.drawn(copy)(term).passing(atom);
    if (term.copies) return this.asSent(this.shared(term.copies).passing(originalOf(atom)));
    if (term.holds === undefined) return this.shared(term).passing(atom);
    const holds = tested(this.ofField(term.holds).holds);
    if (copy.kind !== "running" || !copy.vertex.task.sent) return holds;
    return this.asSent(term.isRelayed ? this.asSent(holds) : holds);
  }

  private encodeShared(term: Term): EncodedTerm {
    const encoded = this.encode(term);
    for (const field of fieldsUnder(term)) this.encodedByField(field).push(encoded);
    return encoded;
  }

  private encode(term: Term): EncodedTerm {
    const encoded = new EncodedTerm(term, this.atomsByTerm.get(term) ?? []);
    for (const variable of encoded.variables) tested(variable);
    return encoded;
  }

  private newTaskVariables(vertex: Vertex): TaskVariables {
    const copies = vertex.task.sent ? this.slice.copies : 1;
    return {
      longer: Array.from({ length: copies - 2 }, () => this.newVariable()),
      running: Array.from({ length: copies }, (_, copy) =>
        this.newSlot({ kind: "running", vertex, copy }),
      ),
      waiting: vertex.deferred ? this.newSlot({ kind: "waiting", vertex }) : undefined,
    };
  }

  private newBarrier(vertex: Vertex, join: Join): JoinVariables {
    return {
      consumed: this.newVariable(),
      unconsumed: this.newSlot({ kind: "unconsumed", vertex, join }),
      arrived: memo((member: string) => this.newSlot({ kind: "arrived", vertex, join, member })),
    };
  }

  private newFieldVariables(name: string): FieldVariables {
    const keys = effectsOn(this.slice.topology, name).map(({ key }) => key);
    const effects = new Map(keys.map((key) => [key, this.newVariable()]));
    const holds = this.newVariable({ scope: "state", holds: name });
    if (this.copiedFields.has(name) && this.canChange(name)) this.remember(holds);
    return { effects, holds };
  }

  private canChange(name: string): boolean {
    const writes = this.slice.topology.writesTo.get(name) ?? [];
    return writes.some(({ write }) => !write.value.unchanged);
  }

  private newSlot(meaning: SlotMeaning): Slot {
    const slot: Slot = { ...meaning, variables: [this.newVariable(), this.newVariable()] };
    for (const variable of slot.variables) this.slotOf.set(variable, slot);
    return slot;
  }

  private newVariable(details?: Pick<Term, "scope" | "holds">): Term {
    const variable: Term = { scope: "task", text: "", fields: [], ...details };
    // The first test of a term gives it its place in the order.
    tested(variable);
    return variable;
  }
}
