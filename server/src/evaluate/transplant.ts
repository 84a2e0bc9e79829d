import { type Atom, exists, type Guard, substitute, tested } from "../model/guard";
import { passes } from "../model/term";
import { choose } from "./choice";
import type { Interpreter } from "./interpreter";
import { newList } from "./lists";
import { getMember } from "./members";
import { newObject } from "./objects";
import { derivedTerm, newTerm } from "./unknowns";
import type { Entry, Symbolic, Value } from "./values";

/** Containers within containers that are carried over. Anything deeper becomes unknown. */
const DEPTH = 4;

/**
 * Carries guards and values from the task that made them into another. Terms become the given
 * values, or else new terms of the receiving task. Those that last for the whole run stay.
 */
export class Transplant {
  private readonly terms = new Map<Symbolic, Symbolic>();

  constructor(
    private readonly run: Interpreter,
    private readonly given: (root: Symbolic) => Value | undefined = () => undefined,
    /** Whether the new terms are to say which term of the state they copy. */
    private readonly tracesState = false,
  ) {}

  guard(guard: Guard): Guard {
    return substitute(guard, (atom) => this.atom(atom));
  }

  /** What a guard says about the values that have been carried over so far. */
  knowledge(guard: Guard): Guard {
    const isCarried = (term: Symbolic): boolean =>
      term.derivation
        ? [term.derivation.base, ...term.derivation.others].every(isCarried)
        : this.terms.has(term);
    return this.guard(exists(guard, (term) => !isCarried(term as Symbolic)));
  }

  value(value: Value, depth = 0): Value {
    const { run } = this;
    if (value.kind === "lazy") return run.lazy(() => this.value(run.force(value), depth));
    if (value.kind === "choice") {
      return choose(
        value.options.map((option) => ({
          when: this.guard(option.when),
          value: this.value(option.value, depth),
        })),
      );
    }
    if (value.kind === "unknown") {
      const known = this.known(value.term);
      if (known?.kind === "unknown" && known.term === value.term) return value;
      return known ?? { ...value, term: this.term(value.term), parts: [value] };
    }
    if (
      (value.kind !== "list" && value.kind !== "object") ||
      (value.kind === "object" && value.class)
    )
      return value;
    if (depth > DEPTH) return run.unknown();
    if (value.kind === "list") {
      const items = value.items.map((item) => ({
        ...item,
        value: this.value(item.value, depth + 1),
        when: this.guard(item.when),
        twice: this.guard(item.twice),
      }));
      return newList(run, items, value.collection);
    }
    const copy = newObject(run, value.origin);
    for (const [key, entries] of value.properties)
      copy.properties.set(
        key,
        entries.map((entry) => this.entry(entry, depth + 1)),
      );
    copy.open.push(...value.open.map((part) => ({ ...part, when: this.guard(part.when) })));
    return copy;
  }

  private entry(entry: Entry, depth: number): Entry {
    return { ...entry, when: this.guard(entry.when), value: this.value(entry.value, depth) };
  }

  private atom({ term, test }: Atom): Guard | undefined {
    const known = this.known(term as Symbolic);
    if (!known) return tested(this.term(term as Symbolic), test);
    return this.run.where(known, (single) => {
      if (single.kind === "unknown") return tested(single.term, test);
      return single.kind === "primitive" ? passes(single.value, test) : test.kind === "truthy";
    });
  }

  private known(term: Symbolic): Value | undefined {
    const { derivation } = term;
    if (!derivation) return this.given(term);
    const owner = derivation.key === undefined ? undefined : this.known(derivation.base);
    return (
      owner && this.run.force(this.run.lazy(() => getMember(this.run, owner, derivation.key ?? "")))
    );
  }

  private term(term: Symbolic): Symbolic {
    const known = this.known(term);
    if (known?.kind === "unknown") return known.term;
    if (term.scope === "run" && !term.derivation) return term;
    const { derivation, text, counts, perItem, distinct } = term;
    if (derivation) {
      return derivedTerm({
        ...derivation,
        base: this.term(derivation.base),
        others: derivation.others.map((other) => this.term(other)),
      });
    }
    const renamed =
      this.terms.get(term) ??
      newTerm({
        scope: "task",
        text,
        counts,
        perItem,
        distinct,
        copies: this.tracesState && term.scope === "state" ? term : undefined,
      });
    this.terms.set(term, renamed);
    return renamed;
  }
}
