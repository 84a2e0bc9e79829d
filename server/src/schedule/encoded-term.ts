import { groupBy } from "../model/collections";
import { allOf, anyOf, type Atom, type Guard, ifElse, not, tested } from "../model/guard";
import { type Answer, type Literal, passes, type Term, witnessesOf } from "../model/term";

/**
 * A term spelled in two-valued variables. Values that pass the same tests are one class, and the
 * variables number the classes, so that no setting of them says `x === "a" && x === "b"`.
 */
export class EncodedTerm {
  readonly variables: readonly Term[];
  private readonly classes: readonly Literal[];
  private readonly guards = new Map<Atom, Guard>();

  constructor(
    readonly term: Term,
    private readonly atoms: readonly Atom[],
  ) {
    const tests = atoms.map(({ test }) => test);
    const answersOf = (value: Literal): string =>
      tests.map((test) => +passes(value, test)).join("");
    this.classes = groupBy(witnessesOf(term, tests), answersOf).map(([witness]) => witness);
    this.variables = Array.from({ length: Math.ceil(Math.log2(this.classes.length)) }, () => ({
      ...term,
      counts: false,
    }));
  }

  passing(atom: Atom): Guard {
    let guard = this.guards.get(atom);
    if (guard === undefined) this.guards.set(atom, (guard = this.among(this.classes, atom, 0)));
    return guard;
  }

  /** Says nothing if the term cannot have that value. */
  being(value: Literal): Guard {
    const answers = this.atoms.map((atom) =>
      passes(value, atom.test) ? this.passing(atom) : not(this.passing(atom)),
    );
    return allOf(answers) || true;
  }

  /** That it is one of the values which give these answers. */
  answering(answers: readonly Answer[]): Guard {
    if (answers.length === 0) return true;
    const tests = [...this.atoms, ...answers].map(({ test }) => test);
    const values = witnessesOf(this.term, tests).filter((value) =>
      answers.every(({ test, passed }) => passes(value, test) === passed),
    );
    return anyOf(values.map((value) => this.being(value))) || true;
  }

  private among(classes: readonly Literal[], atom: Atom, depth: number): Guard {
    const variable = this.variables[depth];
    if (!variable || classes.length === 1) return passes(classes[0], atom.test);
    const half = Math.ceil(classes.length / 2);
    return ifElse(
      tested(variable),
      this.among(classes.slice(half), atom, depth + 1),
      this.among(classes.slice(0, half), atom, depth + 1),
    );
  }
}
