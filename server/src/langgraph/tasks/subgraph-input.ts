import { booleanOf } from "../../evaluate/choice";
import type { Interpreter } from "../../evaluate/interpreter";
import { getMember } from "../../evaluate/members";
import { copyOf, ownValue, presence, putEntry, spreadInto } from "../../evaluate/objects";
import { Transplant } from "../../evaluate/transplant";
import { newTerm, unknownMember } from "../../evaluate/unknowns";
import {
  type Entry,
  type ObjectValue,
  type Symbolic,
  UNDEFINED,
  type Unknown,
  type Value,
} from "../../evaluate/values";
import { unique } from "../../model/collections";
import { type Graph, testsIn } from "../../model/graph";
import { type Atom, type Guard, or, originalOf, tested } from "../../model/guard";
import type { GraphReader } from "./graph-reader";
import { startsWithValue } from "./incoming-state";

/** What one call hands a subgraph, and what that tells about the state inside it. */
export class SubgraphInput {
  /** Terms are numbered as they are made, so those from here on belong to the call. */
  private readonly firstOwnTerm = newTerm({ scope: "task", text: "" }).id;

  constructor(
    readonly child: GraphReader,
    readonly graph: Graph,
    readonly object: ObjectValue,
    /** What its nodes get as their second argument. */
    private readonly config: Value,
  ) {}

  entries(key: string): readonly Entry[] {
    return (this.child.presence.inputKeys.has(key) && this.object.properties.get(key)) || [];
  }

  hasDefault(key: string): boolean {
    return startsWithValue(this.child.fields.get(key)?.spec.initial);
  }

  /** Whether an earlier run of it on the thread can have left a value in the key. */
  mayRemember(key: string): boolean {
    return this.child.usage.remembers && this.child.presence.writersOf(key).length > 0;
  }

  freshValue(key: string, parts?: readonly Value[]): Value {
    return {
      ...this.child.run.unknown(undefined, this.child.fields.get(key)?.spec.shape, key),
      parts,
    };
  }

  /** What the subgraph asks of its state and of the run's constants. */
  get tests(): Atom[] {
    const atoms = unique(testsIn(this.graph).map(originalOf));
    return atoms.filter(({ term }) => term.scope !== "task");
  }

  /** For each of its tests, when the input passes it. */
  answers(): Map<Atom, Guard> {
    const atStart = new Transplant(this.child.run, (term) => this.atStart(term));
    return new Map(this.tests.map((atom) => [atom, atStart.guard(tested(atom.term, atom.test))]));
  }

  /** Whether the term is decided inside the subgraph, and not by its caller. */
  isOwn({ scope, derivation, id }: Symbolic): boolean {
    if (derivation) return [derivation.base, ...derivation.others].some((part) => this.isOwn(part));
    return scope === "task" && id > this.firstOwnTerm;
  }

  holds(key: string): Guard {
    const mayBeSet = this.object.open.length > 0 || this.hasDefault(key) || this.mayRemember(key);
    return or(presence(this.entries(key)), mayBeSet && this.child.run.chance());
  }

  /** What a term of the subgraph's state is before its first step, where the input decides it. */
  atStart(term: Symbolic): Value | undefined {
    const { holds, path, scope } = term;
    if (term === this.child.config.term) return this.config;
    if (holds !== undefined) return booleanOf(this.holds(holds));
    const key = scope === "state" ? path?.[0] : undefined;
    if (key === undefined || this.object.open.length > 0 || !this.child.keepsNewest(key))
      return undefined;
    const unset = (): Value =>
      this.hasDefault(key) || this.mayRemember(key) ? this.freshValue(key) : UNDEFINED;
    return ownValue(this.child.run, this.entries(key), unset);
  }
}

/** The config that a call gives, on top of that of the calling task. */
export function mergedConfig(run: Interpreter, inherited: Unknown, given: Value): Value {
  const onTop = (base: Unknown, own: Value): ObjectValue => {
    const merged = copyOf(run, base);
    spreadInto(run, merged, own, undefined);
    return merged;
  };
  return run.lazy(() => {
    if (run.single(given)?.kind !== "object") return inherited;
    const config = onTop(inherited, given);
    const value = onTop(
      unknownMember(inherited, "configurable"),
      getMember(run, given, "configurable"),
    );
    putEntry(config, "configurable", { when: true, value });
    return config;
  });
}
