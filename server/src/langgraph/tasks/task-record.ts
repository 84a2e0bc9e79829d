import type ts from "typescript";
import { either } from "../../evaluate/choice";
import { type Activity } from "../../evaluate/context";
import { objectWithRest } from "../../evaluate/objects";
import { loosen } from "../../evaluate/outline";
import { spanOf } from "../../evaluate/syntax";
import {
  type Entry,
  type ObjectValue,
  type Option,
  primitive,
  type Single,
  UNDEFINED,
  type Value,
} from "../../evaluate/values";
import { and, anyOf, atomsOf, type Guard, not, or } from "../../model/guard";
import { type Span, spanKey } from "../../model/span";
import type { Gap, Read, Route, Task, Write } from "../../model/task";
import { supports } from "../../model/version";
import type { Written } from "../arguments";
import type { NodePlan } from "../build/blueprint";
import type { Command } from "../control";
import { invokeRunnable } from "../runnables";
import type { GraphReader } from "./graph-reader";
import { isRefilled } from "./incoming-state";
import { type Occurrence, once } from "./occurrence";
import { collectResult } from "./results";

/** One entry of an update, with its value still as the evaluator has it. */
export interface Update extends Occurrence, Pick<Write, "key" | "tool" | "through"> {
  readonly entry: Entry;
  /** What to point at when the entry has no key in the code. */
  readonly node: ts.Node;
}

export interface Goto extends Occurrence {
  readonly target: Written;
}

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

/** Evaluates one task, and gathers what it does. */
export class TaskRecord {
  /** Made first and filled last, since `Send`s can lead back to it. */
  readonly task: Mutable<Task>;
  readonly activity: Activity;
  readonly updates: Update[] = [];
  readonly gotos: Goto[] = [];
  readonly routes: Route[] = [];
  readonly reads = new Map<string, Read>();
  /** The key in the code of each read, by its span. */
  readonly readKeys = new Map<string, ts.Node>();
  readonly mutations: { field: string; span: Span; by: Read["by"]; when: Guard }[] = [];
  readonly interrupts: Span[] = [];
  readonly gaps: Gap[] = [];
  /** Its commands for the graph above, and those of its subgraphs for this one. */
  readonly toParent: Option<Command>[] = [];
  readonly fromChildren: Option<Command>[] = [];
  /** When the node itself returns, and when its error handler does. */
  succeeds: Guard = true;
  recovers: Guard = false;
  pauses: Guard = false;
  by: Read["by"] = "node";
  /** What the node was given. */
  input: Value = UNDEFINED;

  constructor(
    readonly reader: GraphReader,
    readonly name: string,
    readonly plans: readonly NodePlan[],
    private readonly payload?: (record: TaskRecord) => Value,
    eager = false,
  ) {
    this.activity = reader.run.newActivity("task", eager);
    const sent = payload !== undefined;
    this.task = {
      node: name,
      sent,
      finishes: true,
      writes: [],
      routes: [],
      reads: [],
      mutations: [],
      interrupts: [],
      gaps: [],
    };
  }

  get errorHandler(): Value | undefined {
    const [first] = this.plans;
    return first && (first.errorHandler ?? this.reader.plan.defaultErrorHandler);
  }

  /** Runs `body` as part of this task. */
  during(body: () => void): void {
    const { reading, run } = this.reader;
    const outer = reading.task;
    reading.task = this;
    run.within(this.activity, () => {
      body();
      return UNDEFINED;
    });
    reading.task = outer;
  }

  runNode(): void {
    const { run } = this.reader;
    const [first] = this.plans;
    if (!first) return;
    // Nodes of one name are added in opposite arms of an `if`.
    const action = this.plans.reduce(
      (chosen, other) => either(other.when, other.action.value, chosen),
      first.action.value,
    );
    const perform = (): Value => {
      if (first.hasTimeout) run.mayThrow();
      const result = invokeRunnable(action, {
        run,
        node: first.action.node,
        args: [this.newInput(), this.reader.config],
      });
      this.succeeds = this.collect(result, first.action.node);
      if (this.errorHandler) {
        // A command for the parent leaves as an exception. The library marks it as handled, and drops it.
        this.recovers = anyOf(this.toParent.splice(0).map(({ when }) => when));
        this.succeeds = and(this.succeeds, not(this.recovers));
      }
      run.path = this.succeeds;
      return UNDEFINED;
    };
    this.during(() => {
      if (this.errorHandler) run.attempt(perform, () => this.runErrorHandler());
      else perform();
    });
  }

  /** Runs the node's error handler on the current path, if it has one. */
  runErrorHandler(): Value {
    const { run, config } = this.reader;
    const [first] = this.plans;
    const handler = this.errorHandler;
    if (!first || !handler) return UNDEFINED;
    const { node } = first.action;
    const failure = objectWithRest(run, { node: primitive(this.name) }, run.unknown());
    const result = invokeRunnable(handler, {
      run,
      node,
      args: [this.newInput(), failure, config],
    });
    this.recovers = or(this.recovers, this.collect(result, node, "error-handler"));
    return UNDEFINED;
  }

  /** Notes assignments to the object as mutations of state. */
  watched(state: ObjectValue): ObjectValue {
    state.onAssign = (field, assignment) => {
      this.mutations.push({
        field,
        span: spanOf(assignment),
        by: this.by,
        when: this.reader.run.fullPath,
      });
    };
    return state;
  }

  noteInterrupt(node: ts.Node): void {
    this.interrupts.push(spanOf(node));
    this.pauses = or(this.pauses, loosen(this.reader.run, this.reader.run.fullPath));
  }

  noteRead(field: string, node: ts.Node, fromPayload: boolean): void {
    this.addRead({
      field,
      span: spanOf(node),
      when: this.reader.run.fullPath,
      by: this.by,
      fromPayload,
    });
    this.readKeys.set(spanKey(spanOf(node)), node);
  }

  addRead(read: Read): void {
    const key = `${spanKey(read.span)} ${read.field} ${read.by}`;
    this.reads.set(key, { ...read, when: or(read.when, this.reads.get(key)?.when ?? false) });
  }

  /** Whether the field can hold a value when this task starts. Known once all graphs are read. */
  mayHold(field: string, countsDefault: boolean): boolean {
    const { presence } = this.reader;
    if (!this.payload) return presence.mayHold(field, this.task, countsDefault);
    // A payload that copies the state has the key only where the field holds a value.
    const entries = this.input.kind === "object" ? this.input.properties.get(field) : undefined;
    const isCopied = entries?.every(({ when }) =>
      atomsOf(when).some(({ term }) => term.holds === field),
    );
    return !isCopied || presence.mayHold(field, this.task, countsDefault);
  }

  /** What a tool gets as its second argument. */
  toolRuntime(): Value {
    const { run, config } = this.reader;
    return objectWithRest(run, { state: this.input }, config);
  }

  private newInput(): Value {
    const { state, plan } = this.reader;
    const schema = this.plans[0]?.input ?? plan.schemas.state;
    return (this.input = this.payload
      ? this.payload(this)
      : this.watched(state.view(schema.fields)));
  }

  /** Takes in what was returned on the current path, and gives when the task got this far. */
  private collect(result: Value, node: ts.Node, through?: Write["through"]): Guard {
    const { run } = this.reader;
    const returns = run.path;
    if (returns !== false) collectResult(this, { value: result, node }, once(returns), { through });
    const handedUp = this.fromChildren.splice(0);
    for (const { when, value } of handedUp) {
      run.path = when;
      collectResult(this, { value, node }, once(when), { through: "parent-command" });
    }
    for (const [index, update] of this.updates.entries()) this.updates[index] = this.parsed(update);
    return or(returns, anyOf(handedUp.map(({ when }) => when)));
  }

  /** Zod 4 puts a field's default in the place of `undefined`. */
  private parsed(update: Update): Update {
    const { run, fields, plan } = this.reader;
    const { key, entry } = update;
    const spec = fields.get(key)?.spec;
    if (!isRefilled(spec?.initial) || !supports(plan.context.version, "parsedWrites"))
      return update;
    const filled = (value: Single): Value =>
      value.kind === "primitive" && value.value === undefined
        ? run.unknown(undefined, spec?.shape)
        : value;
    const value = run.after([entry.value], () => run.each(entry.value, filled));
    return { ...update, entry: { ...entry, value } };
  }
}
