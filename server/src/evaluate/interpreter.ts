import type ts from "typescript";
import {
  and,
  anyOf,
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
import type { Project } from "../source/project";
import { choose } from "./choice";
import { LIMITS } from "./limits";
import type { Module } from "./modules";
import { isIntricate, loosen, outline } from "./outline";
import type { LazyShape } from "./shape";
import { DATA, newTerm } from "./unknowns";
import {
  type Birth,
  type Call,
  type Cause,
  type Closure,
  type Lazy,
  type Option,
  type Single,
  UNDEFINED,
  type Unknown,
  type Value,
} from "./values";

/** What a library adds to the language. */
export interface Library {
  knows(specifier: string): boolean;
  /** Methods that do more than give a result, whatever they are given. */
  readonly effectfulMethods: ReadonlySet<string>;
  /** An export of a package that it knows. */
  exported(specifier: string, name: string, from: string): Value | undefined;
  /** May give the result of a call into unknown code. `method` is the name after the dot. */
  unknownCall(callee: Unknown, method: string | undefined, call: Call): Value | undefined;
}

/** A stretch of evaluation with a budget of its own: a module, an entry point, or a task. */
export interface Activity {
  /** Set for code that runs while the graph runs. Anything born earlier is shared with others. */
  readonly taskSince: number | undefined;
  /** Calls are never put off, so that every effect is seen. */
  readonly eager: boolean;
  /** It is a call that was put off, or one within such a call. */
  readonly isDeferred?: boolean;
  /** Set where no visible code calls the function, so that its order among others is a guess. */
  entry?: object;
  /** Steps left. */
  budget: number;
  /** Effects that were lost to a limit. */
  troubles: Cause[];
}

/** A loop body that is evaluated once for any number of turns. */
export interface Repetition {
  readonly since: number;
  readonly twice: Guard;
  /** Told at the end of the body when another turn can follow. */
  readonly onEnd: ((goesOn: Guard) => void)[];
}

export interface Frame {
  readonly closure: Closure;
  readonly args: readonly Value[];
  /** Whether the caller makes the call only under some condition. */
  readonly isConditional: boolean;
  readonly depth: number;
  readonly caller: Frame | undefined;
}

/** Unknowns in one choice whose tests are kept apart. */
const SEPARATE_TESTS = 6;
/** How often one call may use up its steps before it is no longer tried. */
const FAILURES_PER_CALL = 2;
const GUARD_STEPS_PER_STEP = 2;
const TASK_AGE = 2 ** 40;

interface Enclosing {
  readonly path: Guard;
  readonly since: number;
  readonly outer: Enclosing | undefined;
}

interface Handler {
  thrown: Guard;
  failure?: Guard;
  /** Only unknown code is taken to throw, and not a use of run-time data. */
  readonly trustsData: boolean;
}

/**
 * Evaluates all ways through the code at once. `path` is the condition under which the current
 * statement runs, and every effect is recorded under it, so no state is copied at a branch.
 */
export class Interpreter {
  path: Guard = true;
  activity: Activity = this.newActivity("build");
  repetition: Repetition | undefined;
  nesting = 0;
  /** Counts what the library must not lose, such as calls on a builder. */
  effects = 0;
  /** The innermost call that is running. */
  frame: Frame | undefined;
  readonly modules = new Map<string, Module>();
  /** Values that are one for the whole evaluation, such as unknown globals. */
  readonly shared = new Map<unknown, Value>();
  /** Calls that must run even where their result is not used, and whether they have. */
  readonly wanted = new Map<ts.Node, boolean>();
  /** The last value made from each function or class, and the last instance of each class. */
  readonly made = new Map<ts.Node, Value>();
  readonly instances = new Map<ts.Node, Value>();
  /** The path up to the call that is running, which starts its own at `true`. */
  private enclosing: Enclosing | undefined;
  private handler: Handler | undefined;
  private serial = 0;
  /** The running calls of `orGiveUp`. */
  private attempts = 0;
  private budget: number = LIMITS.stepsPerFile;
  private workSeen = guardWork();
  private readonly failures = new Map<ts.Node, number>();
  private readonly simplified = new WeakMap<object, Guard>();

  constructor(
    readonly project: Project,
    readonly library: Library,
  ) {}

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

  can(guard: Guard): boolean {
    if (guard === true && this.path === true) return true;
    this.step();
    // Statements stop by themselves when the budget is spent, but one operation can take long too.
    if (this.attempts > 0 && this.activity.budget < -LIMITS.stepsPerHelper)
      throw new GuardTooLarge();
    return compatible(this.path, guard);
  }

  must(guard: Guard): boolean {
    return guard === true || !this.can(not(guard));
  }

  step(): void {
    const cost = 1 + (guardWork() - this.workSeen) / GUARD_STEPS_PER_STEP;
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
    if (simple === undefined) this.simplified.set(condition, (simple = this.chance()));
    return simple;
  }

  /** Runs a call that has no effect but its result, so that a limit inside it costs only that result. */
  contain(steps: number, node: ts.Node, perform: () => Value): Value {
    const { activity, path, handler, nesting, repetition, frame, enclosing, effects } = this;
    const { budget, troubles } = activity;
    const allowed = Math.min(budget, steps);
    Object.assign(activity, { budget: allowed, troubles: [] });
    const failures = this.failures.get(node) ?? 0;
    const value =
      failures < FAILURES_PER_CALL
        ? this.orGiveUp(perform, node)
        : this.giveUp("evaluation steps", node);
    if (activity.budget < 0 && allowed >= LIMITS.stepsPerHelper)
      this.failures.set(node, failures + 1);
    const [trouble] = activity.troubles;
    Object.assign(activity, { budget: budget - allowed + activity.budget, troubles });
    if (!trouble) return value;
    if (this.effects !== effects) troubles.push(trouble);
    Object.assign(this, { path, handler, nesting, repetition, frame, enclosing });
    this.mayThrow();
    return this.unknown({ ...trouble, node });
  }

  /**
   * Runs the body of a function on a path of its own, which keeps the conditions inside it short.
   * Where they grow intricate all the same, the caller learns only their outline.
   */
  enter(frame: Frame, body: () => Value): Value {
    const { path, handler, enclosing, frame: caller } = this;
    const inner: Handler | undefined = handler && { thrown: false, trustsData: handler.trustsData };
    this.enclosing = { path, since: this.birth().serial, outer: enclosing };
    this.path = true;
    this.handler = inner;
    this.frame = frame;
    const value = body();
    const returns = this.path;
    this.enclosing = enclosing;
    this.path = path;
    this.handler = handler;
    this.frame = caller;
    if (isIntricate(returns)) this.mayThrow();
    else {
      if (handler && inner)
        handler.thrown = or(handler.thrown, and(path, loosen(this, inner.thrown)));
      this.path = and(path, returns);
    }
    return value.kind === "choice" ? this.outlined(value) : value;
  }

  /** Notes that code was skipped at a limit, and stands for what it would have given. */
  giveUp(limit: string, node: ts.Node | undefined): Unknown {
    const cause: Cause = { kind: "limit", reason: `the code is past the limit on ${limit}`, node };
    if (this.activity.troubles.length === 0) this.activity.troubles.push(cause);
    return this.unknown(cause);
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

  branch(condition: Guard, ifTrue: () => Value, ifFalse: () => Value): Value {
    const options = [
      { when: condition, value: ifTrue },
      { when: not(condition), value: ifFalse },
    ];
    return this.split(
      options.filter(({ when }) => this.can(when)),
      (side) => side(),
    );
  }

  /** Runs `map` for each thing that the value can be here. */
  each(value: Value, map: (single: Single) => Value): Value {
    const forced = this.force(value);
    return forced.kind === "choice" ? this.split(this.options(forced), map) : map(forced);
  }

  /** The condition under which the value is something that passes `test`. */
  where(value: Value, test: (single: Single) => Guard): Guard {
    const tests = this.options(value).map((option) => ({
      when: option.when,
      passes: test(option.value),
    }));
    const isVaried =
      tests.filter(({ passes }) => typeof passes !== "boolean").length > SEPARATE_TESTS;
    const common = isVaried && this.chance();
    const passing = tests.map(({ when, passes }) =>
      and(when, isVaried && typeof passes !== "boolean" ? common : passes),
    );
    return this.simplify(anyOf(passing));
  }

  options(value: Value): Option<Single>[] {
    const forced = this.outlined(this.force(value));
    if (forced.kind !== "choice") return [{ when: true, value: forced }];
    const options: Option<Single>[] = [];
    for (const outer of forced.options) {
      if (!this.can(outer.when)) continue;
      const inner = this.force(outer.value);
      if (inner.kind !== "choice") options.push({ when: outer.when, value: inner });
      else
        for (const { when, value: held } of this.options(inner)) {
          if (this.can(and(outer.when, when)))
            options.push({ when: and(outer.when, when), value: held });
        }
    }
    return options.length === 1 ? options.map((only) => ({ ...only, when: true })) : options;
  }

  /** The value, if it can be only one thing here. */
  single(value: Value): Single | undefined {
    const options = this.options(value);
    return options.length === 1 ? options[0]?.value : undefined;
  }

  force(value: Value): Exclude<Value, Lazy> {
    let current = value;
    while (current.kind === "lazy") {
      const { compute } = current;
      if (compute) {
        current.compute = undefined;
        current.result = this.force(compute());
      }
      current = current.result ?? this.unknown({ kind: "missing", reason: "it depends on itself" });
    }
    return current;
  }

  lazy(compute: () => Value, foreign = false): Lazy {
    const { activity, repetition, frame } = this;
    const inContext = (): Value => this.within(activity, compute, repetition, frame);
    return { kind: "lazy", compute: inContext, foreign };
  }

  /** Puts off a call that has no effect but its result. All that it calls shares one small budget. */
  defer(node: ts.Node, perform: () => Value): Lazy {
    const { activity: outer, repetition, frame } = this;
    const budget = outer.taskSince === undefined ? LIMITS.steps : LIMITS.stepsPerHelper;
    const activity = outer.isDeferred
      ? outer
      : { ...outer, isDeferred: true, budget, troubles: [] };
    const compute = (): Value =>
      this.within(activity, () => this.contain(budget, node, perform), repetition, frame);
    return { kind: "lazy", compute, foreign: false, isCall: true };
  }

  /** Computes now if the inputs are at hand, and otherwise when the result is needed. */
  after(inputs: readonly Value[], compute: () => Value): Value {
    const pending = inputs.filter(isPending);
    if (pending.length === 0) return compute();
    return this.lazy(
      compute,
      pending.length === inputs.length && pending.every((input) => input.foreign),
    );
  }

  /** Runs `body` as an activity of its own, apart from whatever is being evaluated. */
  begin(kind: "build" | "task", body: () => Value): Value {
    return this.within(this.newActivity(kind), body);
  }

  newActivity(kind: "build" | "task", eager = false, budget: number = LIMITS.steps): Activity {
    const taskSince = kind === "task" ? ++this.serial + TASK_AGE : undefined;
    return { taskSince, eager, budget, troubles: [] };
  }

  repeat<T>(twice: Guard, body: () => T): T {
    const outer = this.repetition;
    const own: Repetition = {
      since: this.birth().serial,
      twice: or(twice, outer?.twice ?? false),
      onEnd: [],
    };
    this.repetition = own;
    const result = body();
    if (outer) outer.onEnd.push(...own.onEnd);
    else for (const settle of own.onEnd) settle(this.path);
    this.repetition = outer;
    return result;
  }

  /** Runs `body`, then `recover` wherever it threw. */
  attempt(body: () => Value, recover: () => Value, trustsData = false): Value {
    const outer = this.handler;
    const handler: Handler = { thrown: false, trustsData };
    this.handler = handler;
    const value = body();
    this.handler = outer;
    if (!satisfiable(handler.thrown)) return value;
    const succeeded = this.path;
    this.path = handler.thrown;
    const recovered = recover();
    const options = [
      { when: succeeded, value },
      { when: this.path, value: recovered },
    ];
    this.path = or(succeeded, this.path);
    return choose(options);
  }

  throw(): Value {
    if (this.handler) this.handler.thrown = or(this.handler.thrown, this.path);
    this.path = false;
    return UNDEFINED;
  }

  /** Unknown code can throw, and so can a use of unknown data. That matters only where something catches it. */
  mayThrow(by: "code" | "data" = "data"): void {
    if (this.handler && (by === "code" || !this.handler.trustsData))
      this.under((this.handler.failure ??= this.chance()), () => this.throw());
  }

  private split<T>(options: readonly Option<T>[], map: (value: T) => Value): Value {
    const [first] = options;
    if (!first) return UNDEFINED;
    if (options.length === 1) return map(first.value);
    const entry = this.path;
    const ends: Guard[] = [];
    const results: Option[] = [];
    let narrowed = false;
    for (const { when, value } of options) {
      const start = (this.path = and(entry, when));
      const result = map(value);
      if (this.path !== false) results.push({ when, value: result });
      narrowed ||= this.path !== start;
      ends.push(this.path);
    }
    this.path = narrowed ? anyOf(ends) : entry;
    return choose(results);
  }

  /** Runs `body` on a path of its own. A limit that is hit inside does not reach the caller. */
  within(activity: Activity, body: () => Value, repetition?: Repetition, frame?: Frame): Value {
    const {
      path,
      handler,
      nesting,
      enclosing,
      frame: outerFrame,
      activity: outerActivity,
      repetition: outerRepetition,
    } = this;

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
    Object.assign(this, {
      path,
      handler,
      nesting,
      enclosing,
      frame: outerFrame,
      activity: outerActivity,
      repetition: outerRepetition,
    });

    return value;
  }

  /** One outline for each choice, so that all its uses agree. */
  private outlined(value: Exclude<Value, Lazy>): Exclude<Value, Lazy> {
    if (value.kind !== "choice") return value;
    if (value.outline) return value.outline;
    const outlined = (value.outline = this.force(outline(this, value)));
    if (outlined.kind === "choice") outlined.outline = outlined;
    return outlined;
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
}

export function isPending(value: Value): value is Lazy {
  return value.kind === "lazy" && value.compute !== undefined;
}

/** A call that was put off is taken to return, so its last option also covers where it throws. */
function coverAll(value: Value, returns: Guard): Value {
  if (value.kind !== "choice") return value;
  const last = value.options.length - 1;
  return choose(
    value.options.map((option, index) => ({
      value: option.value,
      when: index === last ? or(option.when, not(returns)) : and(option.when, returns),
    })),
  );
}
