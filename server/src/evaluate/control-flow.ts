import type ts from "typescript";
import {
  and,
  compatible,
  given,
  type Guard,
  GuardTooLarge,
  guardWork,
  not,
  or,
  satisfiable,
  tested,
} from "../model/guard";
import { choose, coverAll, firstOf } from "./choice";
import type { Activity, Frame, Repetition } from "./context";
import { LIMITS } from "./limits";
import { isIntricate } from "./outline";
import type { LazyShape } from "./shape";
import { DATA, newTerm } from "./unknowns";
import { type Birth, type Cause, type Option, UNDEFINED, type Unknown, type Value } from "./values";

/** How often one call may use up its steps before it is no longer tried. */
const FAILURES_PER_CALL = 2;
const GUARD_STEPS_PER_STEP = 2;
const TASK_AGE = 2 ** 40;

interface Containment {
  readonly subject?: ts.Node;
  readonly onCut?: (cause: Cause) => void;
}

interface Enclosing {
  readonly path: Guard;
  readonly since: number;
  readonly outer: Enclosing | undefined;
}

export interface Handler {
  thrown: Guard;
  /** What the code itself throws. */
  readonly errors: Option[];
  failure?: Guard;
  /** Only unknown code is taken to throw, and not a use of run-time data. */
  readonly trustsData: boolean;
}

/**
 * Evaluates all ways through the code at once. `path` is the condition under which the current
 * statement runs, and every effect is recorded under it, so no state is copied at a branch.
 */
export class ControlFlow {
  path: Guard = true;
  activity: Activity = this.newActivity("build");
  repetition: Repetition | undefined;
  nesting = 0;
  /** Counts what the library must not lose, such as calls on a builder. */
  effects = 0;
  /** The innermost call that is running. */
  frame: Frame | undefined;
  /** The path up to the call that is running, which starts its own at `true`. */
  protected enclosing: Enclosing | undefined;
  protected handler: Handler | undefined;
  private serial = 0;
  /** The running calls of `orGiveUp`. */
  private attempts = 0;
  private budget: number = LIMITS.stepsPerFile;
  private workSeen = guardWork();
  private readonly failures = new Map<ts.Node, number>();
  private readonly simplified = new WeakMap<object, Guard>();

  birth(): Birth {
    // What is built is older than every task, even when a task is the first to need it.
    const age = this.activity.taskSince === undefined ? 0 : TASK_AGE;
    return { serial: ++this.serial + age, path: this.path };
  }

  /** The condition under which an effect on something of this birth happens. */
  pathSince(birth: Birth): Guard {
    const path = this.pathFrom(birth.serial);
    return birth.path === path || given(path, birth.path);
  }

  /** The condition under which the current statement runs, from the start of the activity. */
  get fullPath(): Guard {
    return this.pathFrom(0);
  }

  /** Whether a task is looking at something that outlives it. */
  isShared(birth: Birth): boolean {
    return birth.serial < (this.activity.taskSince ?? 0);
  }

  unknown(cause: Cause = DATA, shape?: LazyShape, text = "…"): Unknown {
    const scope = this.activity.taskSince === undefined ? "run" : "task";
    const term = newTerm({ scope, text, perItem: this.repetition !== undefined });
    return { kind: "unknown", term, cause, shape };
  }

  /** A condition that can go either way. */
  chance(): Guard {
    return tested(this.unknown().term);
  }

  /** Chance in the place of a condition that is too intricate to follow. */
  guess(): Guard {
    return tested(newTerm({ ...this.unknown().term, isGuess: true }));
  }

  can(guard: Guard): boolean {
    if (guard === true && this.path === true) return true;
    this.step();
    // Statements stop by themselves when the budget is spent, but one operation can take long too.
    if (this.attempts > 0 && this.activity.budget < -LIMITS.stepsPerLateHelper)
      throw new GuardTooLarge();
    return compatible(this.path, guard);
  }

  must(guard: Guard): boolean {
    return guard === true || !this.can(not(guard));
  }

  step(count = 1): void {
    const cost = count + (guardWork() - this.workSeen) / GUARD_STEPS_PER_STEP;
    this.workSeen = guardWork();
    this.activity.budget -= cost;
    this.budget -= cost;
  }

  get spent(): number {
    return LIMITS.stepsPerFile - this.budget;
  }

  get exhausted(): boolean {
    return this.activity.budget < 0 || this.budget < 0;
  }

  /** A condition too intricate to be worth following becomes one that can go either way. */
  simplify(exact: Guard): Guard {
    const condition = given(exact, this.path);
    if (typeof condition === "boolean" || !isIntricate(condition)) return condition;
    if (!this.can(condition) || this.must(condition)) return this.can(condition);
    let simple = this.simplified.get(condition);
    if (simple === undefined) this.simplified.set(condition, (simple = this.guess()));
    return simple;
  }

  /** Runs `body` where `guard` holds. Afterwards the path is what is left of both sides. */
  under<T>(guard: Guard, body: () => T): T | undefined {
    if (guard === true) return body();
    const entry = this.path;
    const start = and(entry, guard);
    if (!satisfiable(start)) return undefined;
    this.path = start;
    const result = body();
    this.path = this.path === start ? entry : or(this.path, and(entry, not(guard)));
    return result;
  }

  throw(error?: Value): Value {
    if (error && error.kind !== "unknown")
      this.handler?.errors.push({ when: this.path, value: error });
    if (this.handler) this.handler.thrown = or(this.handler.thrown, this.path);
    this.path = false;
    return UNDEFINED;
  }

  /** Unknown code can throw, and so can a use of unknown data. That matters only where something catches it. */
  mayThrow(by: "code" | "data" = "data"): void {
    if (this.handler && (by === "code" || !this.handler.trustsData))
      this.under((this.handler.failure ??= this.chance()), () => this.throw());
  }

  /** Runs `body` where no enclosing `catch` learns of its failures. */
  unwatched<T>(body: () => T): T {
    const { handler } = this;
    this.handler = undefined;
    const result = body();
    this.handler = handler;
    return result;
  }

  /** Runs `body`, then `recover` wherever it threw. */
  attempt(body: () => Value, recover: (error: Value) => Value, trustsData = false): Value {
    const outer = this.handler;
    const handler: Handler = { thrown: false, errors: [], trustsData };
    this.handler = handler;
    const value = body();
    this.handler = outer;
    if (!satisfiable(handler.thrown)) return value;
    const succeeded = this.path;
    this.path = handler.thrown;
    const recovered = recover(firstOf(handler.errors, this.unknown()));
    const options = [
      { when: succeeded, value },
      { when: this.path, value: recovered },
    ];
    this.path = or(succeeded, this.path);
    return choose(options);
  }

  repeat<T>(twice: Guard, body: () => T): T {
    const outer = this.repetition;
    const own: Repetition = {
      since: this.birth().serial,
      twice: or(twice, outer?.twice ?? false),
      outer,
      onEnd: [],
    };
    this.repetition = own;
    const result = body();
    this.repetition = outer;
    for (const settle of own.onEnd) settle(this.path);
    return result;
  }

  newActivity(kind: "build" | "task", eager = false, budget: number = LIMITS.steps): Activity {
    const taskSince = kind === "task" ? ++this.serial + TASK_AGE : undefined;
    return { taskSince, eager, budget, troubles: [], changes: new Map() };
  }

  /** Runs `body` as an activity of its own, apart from whatever is being evaluated. */
  begin(kind: "build" | "task", body: () => Value): Value {
    return this.within(this.newActivity(kind), body);
  }

  /** Runs `body` on a path of its own. A limit that is hit inside does not reach the caller. */
  within(activity: Activity, body: () => Value, repetition?: Repetition, frame?: Frame): Value {
    const outer = this.position();

    Object.assign(this, {
      path: true,
      handler: undefined,
      enclosing: undefined,
      activity,
      repetition,
      frame,
    });
    const value = this.orGiveUp(() => {
      const result = body();
      return this.path === true ? result : coverAll(result, this.path);
    }, undefined);
    Object.assign(this, outer);

    return value;
  }

  /** Runs a call so that a limit inside it costs only its result. `subject` is what is called. */
  contain(
    steps: number,
    node: ts.Node,
    perform: () => Value,
    { subject = node, onCut }: Containment = {},
  ): Value {
    const { activity, effects, handler } = this;
    const thrown = handler?.thrown ?? false;
    const outer = this.position();
    const { budget, troubles } = activity;
    const allowed = Math.min(budget, steps);
    Object.assign(activity, { budget: allowed, troubles: [] });
    const failures = this.failures.get(subject) ?? 0;
    const value =
      failures < FAILURES_PER_CALL
        ? this.orGiveUp(perform, node)
        : this.giveUp("evaluation steps", node);
    if (activity.budget < 0 && allowed >= LIMITS.stepsPerHelper)
      this.failures.set(subject, failures + 1);
    const [trouble] = activity.troubles;
    Object.assign(activity, { budget: budget - allowed + activity.budget, troubles });
    if (!trouble) return value;
    if (this.effects !== effects) troubles.push(trouble);
    Object.assign(this, outer);
    if (handler) handler.thrown = thrown;
    onCut?.({ ...trouble, node });
    this.mayThrow();
    return this.unknown({ ...trouble, node });
  }

  /** Notes that code was skipped at a limit, and stands for what it would have given. */
  giveUp(limit: string, node: ts.Node | undefined): Unknown {
    const cause: Cause = { kind: "limit", reason: `the code is past the limit on ${limit}`, node };
    if (this.activity.troubles.length === 0) this.activity.troubles.push(cause);
    return this.unknown(cause);
  }

  private pathFrom(serial: number): Guard {
    let { path } = this;
    for (let at = this.enclosing; at && serial < at.since; at = at.outer) path = and(at.path, path);
    return path;
  }

  private orGiveUp(body: () => Value, node: ts.Node | undefined): Value {
    this.attempts++;
    try {
      return body();
    } catch (error) {
      if (error instanceof GuardTooLarge) return this.giveUp("combined conditions", node);
      if (error instanceof RangeError) return this.giveUp("nesting", node);
      throw error;
    } finally {
      this.attempts--;
    }
  }

  /** Where the evaluation stands, to go back to after a limit has unwound it. */
  private position(): object {
    const { path, handler, nesting, enclosing, frame, activity, repetition } = this;
    return { path, handler, nesting, enclosing, frame, activity, repetition };
  }
}
