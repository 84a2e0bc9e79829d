import type ts from "typescript";
import { and, anyOf, type Guard, not, or } from "../model/guard";
import type { Project } from "../source/project";
import { allowanceOf } from "./allowance";
import { choose } from "./choice";
import type { Frame, Library } from "./context";
import { ControlFlow, type Handler } from "./control-flow";
import { latest } from "./in-place";
import { LIMITS } from "./limits";
import type { Module } from "./modules";
import { isIntricate, loosen, outline } from "./outline";
import {
  type Lazy,
  type ListValue,
  type Option,
  type Single,
  UNDEFINED,
  type Value,
} from "./values";

/** Unknowns in one choice whose tests are kept apart. */
const SEPARATE_TESTS = 6;

/** Works with values that are a choice or not yet computed, and holds what one evaluation has loaded. */
export class Interpreter extends ControlFlow {
  readonly modules = new Map<string, Module>();
  /** Values that are one for the whole evaluation, such as unknown globals. */
  readonly shared = new Map<unknown, Value>();
  /** Calls that must run even where their result is not used, and whether they have. */
  readonly wanted = new Map<ts.Node, boolean>();
  /** The assignments that have set an option while a graph was built. */
  readonly configured = new Set<ts.Node>();
  /** The last value made from each function or class, and the last instance of each class. */
  readonly made = new Map<ts.Node, Value>();
  readonly instances = new Map<ts.Node, Value>();

  /** While a turn of a loop is watched: the lists that it adds to, and when. */
  additions: Map<ListValue, Guard> | undefined;

  constructor(
    readonly project: Project,
    readonly library: Library,
  ) {
    super();
  }

  /**
   * Runs the body of a function on a path of its own, which keeps the conditions inside it short.
   * Where they grow intricate all the same, the caller learns only their outline.
   */
  enter(frame: Frame, body: () => Value): Value {
    const { path, handler, enclosing, frame: caller } = this;
    const inner: Handler | undefined = handler && {
      thrown: false,
      errors: [],
      trustsData: handler.trustsData,
    };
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
      const throws = inner ? loosen(this, inner.thrown) : false;
      if (handler) handler.thrown = or(handler.thrown, and(path, throws));
      for (const { when, value: error } of throws === inner?.thrown ? inner.errors : [])
        handler?.errors.push({ when: and(path, when), value: error });
      // The outline of where it throws is wider than the truth, and must not overlap where it returns.
      this.path = and(path, throws === inner?.thrown ? returns : and(returns, not(throws)));
    }
    return value.kind === "choice" ? this.outlined(value) : value;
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
    const common = isVaried && this.guess();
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
    return current.kind === "unknown" && this.activity.changes.size > 0
      ? latest(this, current)
      : current;
  }

  lazy(compute: () => Value, foreign = false): Lazy {
    const { activity, repetition, frame } = this;
    const inContext = (): Value => this.within(activity, compute, repetition, frame);
    return { kind: "lazy", compute: inContext, foreign };
  }

  /** Puts off a call that has no effect but its result. All that it calls shares one small budget. */
  defer(node: ts.Node, perform: () => Value): Lazy {
    const { activity: outer, repetition, frame } = this;
    const budget = outer.taskSince === undefined ? LIMITS.steps : allowanceOf(node, outer);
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

  /** One outline for each choice, so that all its uses agree. */
  private outlined(value: Exclude<Value, Lazy>): Exclude<Value, Lazy> {
    if (value.kind !== "choice") return value;
    if (value.outline) return value.outline;
    const outlined = (value.outline = this.force(outline(this, value)));
    if (outlined.kind === "choice") outlined.outline = outlined;
    return outlined;
  }
}

export function isPending(value: Value): value is Lazy {
  return value.kind === "lazy" && value.compute !== undefined;
}
