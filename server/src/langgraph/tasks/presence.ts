import { groupBy } from "../../model/collections";
import type { Field } from "../../model/field";
import { type Graph, testsIn } from "../../model/graph";
import { atomsOf } from "../../model/guard";
import { alwaysWrites, needsHeldValue, type Task, type Write } from "../../model/task";
import { spanKey } from "../../model/span";
import { passes, type Test } from "../../model/term";
import { memo } from "../../model/memo";
import type { Usage } from "../build/blueprint";
import { isFleeting, startsWithValue } from "./incoming-state";
import type { TaskOrder } from "./task-order";

/** Which fields can hold a value, and from when on. */
export class Presence {
  readonly inputKeys: ReadonlySet<string>;
  private readonly defaulted: ReadonlySet<string>;
  private readonly writers: ReadonlyMap<string, readonly Task[]>;
  private readonly readers: ReadonlyMap<string, readonly Task[]>;
  private readonly afterWrites = memo((field: string) =>
    this.order.distances(this.writersOf(field).flatMap((task) => this.order.successors(task))),
  );
  private testsByField: ReadonlyMap<string, readonly Test[]> | undefined;
  private asked: ReadonlySet<string> | undefined;
  private readonly asking = new Set<string>();

  constructor(
    private readonly graph: Graph,
    private readonly order: TaskOrder,
    private readonly usage: Usage,
  ) {
    this.inputKeys = new Set((graph.schemas.input ?? graph.schemas.state).keys);
    this.defaulted = new Set(
      graph.fields.filter(({ initial }) => startsWithValue(initial)).map(({ name }) => name),
    );
    this.writers = tasksByField(graph, ({ writes }) =>
      writes.filter((write) => !this.isEcho(write)).map(({ key }) => key),
    );
    this.readers = tasksByField(graph, ({ reads, writes, routes }) => [
      ...reads
        .filter(
          ({ field, by, fromPayload }) =>
            !fromPayload && (by === "node" || !writes.some(({ key }) => key === field)),
        )
        .map(({ field }) => field),
      ...routes
        .flatMap(({ send }) => (send?.task ? copiedFieldsTestedBy(send.task) : []))
        .filter((field) => !writes.some(({ key }) => key === field)),
    ]);
  }

  /** Whether the write only puts back what the field held. */
  isEcho({ key, value, carrier, when }: Write): boolean {
    if (value.unchanged) return true;
    if (!carrier || (carrier.kind === "subgraph" && carrier.changes)) return false;
    if (this.defaulted.has(key)) return value.includesCurrent === true;
    return needsHeldValue({ key, when });
  }

  /** The tasks that can give the field a new value. */
  writersOf(field: string): readonly Task[] {
    return this.writers.get(field) ?? [];
  }

  /** The fields on whose holding a value some write or route depends. */
  get askedFields(): ReadonlySet<string> {
    return (this.asked ??= new Set(testsIn(this.graph).flatMap(({ term }) => term.holds ?? [])));
  }

  /** Whether the task passes the field's value on in a step that it can share. */
  echoesInCompany(task: Task, field: string): boolean {
    const echoes = task.writes.some((write) => write.key === field && needsHeldValue(write));
    return echoes && this.order.parallels.beside(task).size > 0;
  }

  /** The tasks that write the field at all, which is what keeps a fleeting one's value. */
  keepersOf(field: string): Task[] {
    return this.graph.tasks.filter(({ writes }) => writes.some(({ key }) => key === field));
  }

  /** Whether some task reads it before any can have written it, which shows that it is input. */
  isReadFirst(field: string): boolean {
    const writers = this.writersOf(field);
    const readers = this.readers.get(field) ?? [];
    if (writers.length === 0 || readers.length === 0) return readers.length > 0;
    const { depths } = this.order;
    const firstWrite = Math.min(...writers.map((task) => depths.get(task) ?? Infinity));
    return readers.some((reader) => {
      if (!depths.has(reader)) return false;
      if (!this.afterWrites(field).has(reader)) return !this.isGate(reader, field);
      // In a loop every task comes after a writer, but its first turn may not.
      const isEarly = (depths.get(reader) ?? Infinity) <= firstWrite;
      return (
        isEarly &&
        writers.some((writer) => writer === reader || this.order.afterTask(reader).has(writer))
      );
    });
  }

  mayStartSet(field: Field): boolean {
    return this.originOf(field) !== undefined;
  }

  /** The plainest way in which a run can start with a value in the field. */
  originOf(field: Field): "input" | Field["setOnlyBy"] {
    if (this.isInput(field.name)) return "input";
    if (this.isLeftOver(field)) return "earlier-run";
    return this.isPassedByParent(field.name) ? "caller" : undefined;
  }

  private isInput(field: string): boolean {
    return (
      this.inputKeys.has(field) &&
      (this.isDeclaredInput() ||
        this.isReadFirst(field) ||
        this.usage.inputs.has(field) ||
        this.isTestedForUnwritten(field))
    );
  }

  /** A subgraph starts afresh each time, even under a parent that is checkpointed. */
  private isLeftOver({ name: field, channel }: Field): boolean {
    const isKept =
      channel.class !== "UntrackedValue" && (!isFleeting(channel) || this.isSentFromStart(field));
    // A checkpoint does not give back `undefined`.
    const leavesValue = ({ key, value }: Write): boolean =>
      key === field && !value.unchanged && !(value.constant && value.constant.value === undefined);
    return (
      isKept &&
      (this.usage.checkpointed || (this.usage.fedBack.has(field) && this.inputKeys.has(field))) &&
      this.writersOf(field).some(({ writes }) => writes.some(leavesValue))
    );
  }

  mayHold(name: string, task: Task, countsDefault: boolean): boolean {
    const field = this.graph.fields.find((other) => other.name === name);
    if (!field || (countsDefault && this.defaulted.has(name))) return true;
    return (
      this.mayStartSet(field) ||
      this.writersOf(name).some((writer) => this.order.mayPrecede(writer, task))
    );
  }

  /** Whether some task tests it where no write need have come first, so that the input decides. */
  isTestedUnset(field: string): boolean {
    if (!(this.testsByField ??= testsOfFields(this.graph)).has(field)) return false;
    const unset = new Set([this.graph.entry]);
    for (const task of unset) {
      const sets = alwaysWrites(task, field);
      if (task.reads.some((read) => read.field === field && (read.by === "node" || !sets)))
        return true;
      if (!sets) for (const next of this.order.successors(task)) unset.add(next);
    }
    return false;
  }

  /** A router on `START` still sees what the last run wrote in its last step, and can send it on. */
  private isSentFromStart(field: string): boolean {
    return this.graph.entry.routes.some(({ send }) =>
      send?.task?.writes.some(({ when }) => atomsOf(when).some(({ term }) => term.holds === field)),
    );
  }

  /** Whether the code looks for a value that no node writes, which can then only be input. */
  private isTestedForUnwritten(field: string): boolean {
    const tests = (this.testsByField ??= testsOfFields(this.graph)).get(field) ?? [];
    if (tests.length === 0) return false;
    const written = this.writersOf(field).flatMap(({ writes }) =>
      writes.filter((write) => write.key === field && !this.isEcho(write)),
    );
    return tests.some(
      (test) =>
        !passes(undefined, test) &&
        !(test.kind === "equals" && test.value === null) &&
        written.every(({ value: { constant } }) => constant && !passes(constant.value, test)),
    );
  }

  /** A join by hand: parallel branches share a router, which looks whether the field is written yet. */
  private isGate(reader: Task, field: string): boolean {
    if (reader.reads.some((read) => read.field === field && read.by === "node")) return false;
    const tests = new Set(
      reader.reads.filter((read) => read.field === field).map(({ span }) => spanKey(span)),
    );
    const isShared = (task: Task): boolean =>
      task.node !== reader.node && task.reads.some(({ span }) => tests.has(spanKey(span)));
    const writers = this.writersOf(field);
    if (![...writers, ...this.afterWrites(field).keys()].some(isShared)) return false;
    const later = this.order.afterParallelTask(reader);
    return writers.some((writer) => later.has(writer));
  }

  /** A prebuilt's input schema is the library's, and a subgraph gets only what its parent holds. */
  private isDeclaredInput(): boolean {
    return (
      this.graph.schemas.input !== undefined &&
      !this.graph.prebuilt &&
      this.usage.calls.length === 0
    );
  }

  private isPassedByParent(field: string): boolean {
    if (!this.inputKeys.has(field) || this.asking.has(field)) return false;
    this.asking.add(field);
    const isPassed = this.usage.handedKeys.some(
      ({ key, isHeld }) => key === field && isHeld(!this.defaulted.has(field)),
    );
    this.asking.delete(field);
    return isPassed;
  }
}

/** The fields that a `Send`'s task branches on, where its payload is a copy of the state. */
function copiedFieldsTestedBy({ reads, writes, routes }: Task): string[] {
  const guards = [...writes.filter(({ carrier }) => !carrier), ...routes].map(({ when }) => when);
  const copied = new Set(guards.flatMap(atomsOf).map(({ term }) => term.holds));
  return reads.flatMap(({ field, fromPayload }) => (fromPayload && copied.has(field) ? field : []));
}

/** What the graph's writes and routes ask of each field's own value. */
function testsOfFields(graph: Graph): Map<string, Test[]> {
  const tests = new Map<string, Test[]>();
  for (const { term, test } of testsIn(graph)) {
    const [field, member] = term.scope === "state" ? (term.path ?? []) : [];
    if (field !== undefined && member === undefined)
      tests.set(field, [...(tests.get(field) ?? []), test]);
  }
  return tests;
}

function tasksByField(graph: Graph, fieldsOf: (task: Task) => string[]): Map<string, Task[]> {
  const pairs = graph.tasks.flatMap((task) =>
    [...new Set(fieldsOf(task))].map((field) => ({ field, task })),
  );
  return new Map(
    groupBy(pairs, ({ field }) => field).map((group) => [
      group[0].field,
      group.map(({ task }) => task),
    ]),
  );
}
