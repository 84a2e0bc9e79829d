export type Literal = string | number | boolean | null | undefined;

/** A value that the code tests but that is known only at run time. Compared by identity. */
export interface Term {
  /**
   * How long it stays the same.
   * - `run`: for the whole run, as an option of the graph's factory or `process.env.X` does.
   * - `state`: until one of `fields` is written. All tasks of a step see the same value.
   * - `task`: for one task. Every task draws it anew, even two that mention the same term.
   */
  readonly scope: "run" | "state" | "task";
  /** As a user would write it, for display. */
  readonly text: string;
  /** The state fields it is computed from. */
  readonly fields: readonly string[];
  /** Set when it is a plain read: `["a", "b"]` for `state.a.b`. */
  readonly path?: readonly string[];
  /** What it is a member or an item of. Where that is not there, it is `undefined`, or a count of 0. */
  owner?: Term | undefined;
  /** Set when it stands for "this field holds a value", which is what `...state` copies by. */
  readonly holds?: string;
  /** With `holds`: as it was a step before the `Send`, which passes on the payload of another. */
  readonly isRelayed?: boolean;
  /** Set for a value in a `Send` payload that is what this term of the state was when it was sent. */
  readonly copies?: Term | undefined;
  /** A whole number from zero up, such as a length. */
  readonly counts?: boolean;
}

export type Test =
  | { readonly kind: "truthy" }
  | { readonly kind: "equals"; readonly value: Literal }
  | { readonly kind: "below" | "above"; readonly value: number };

export interface Answer {
  readonly test: Test;
  readonly passed: boolean;
}

export const TRUTHY: Test = { kind: "truthy" };

export function passes(value: Literal, test: Test): boolean {
  switch (test.kind) {
    case "truthy":
      return Boolean(value);
    case "equals":
      return value === test.value;
    case "below":
      return Number(value) < test.value;
    case "above":
      return Number(value) > test.value;
  }
}

/** Whether one value of the term gives all these answers. */
export function canAnswer(term: Term, answers: readonly Answer[]): boolean {
  // A `switch` asks this for every case, so its two kinds of answer are decided at once.
  if (answers.every(({ test, passed }) => test.kind === "equals" && !passed)) return true;
  const equal = answers.find(({ test, passed }) => test.kind === "equals" && passed);
  const tests = (equal ? [equal] : answers).map(({ test }) => test);
  return witnessesOf(term, tests).some((witness) =>
    answers.every(({ test, passed }) => passes(witness, test) === passed),
  );
}

/** A value from every class of values that these tests tell apart. */
export function witnessesOf(term: Term, tests: readonly Test[]): Literal[] {
  const witnesses: Literal[] = ["\0other", 0, 1, -1, undefined, null, false, true, ""];
  for (const test of tests) {
    if (test.kind === "truthy") continue;
    witnesses.push(test.value);
    if (typeof test.value !== "number") continue;
    const floor = Math.floor(test.value);
    witnesses.push(test.value - 1e-6, test.value + 1e-6, floor - 1, floor, floor + 1);
  }
  return term.counts
    ? witnesses.filter((value) => Number.isInteger(value) && Number(value) >= 0)
    : witnesses;
}
