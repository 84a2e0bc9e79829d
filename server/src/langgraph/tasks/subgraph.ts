import { newObject, presence } from "../../evaluate/objects";
import type { Call, Entry, EntrySource, ObjectValue, Value } from "../../evaluate/values";
import { allOf, and, anyOf, type Guard, not, or } from "../../model/guard";
import { type Carrier, type Task, writesOne } from "../../model/task";
import { Command } from "../control";
import type { GraphReader } from "./graph-reader";
import { isFleeting, isRefilled, StateSource } from "./incoming-state";
import type { SubgraphCourse } from "./subgraph-course";
import type { SubgraphInput } from "./subgraph-input";
import { stateIn, type SubgraphState } from "./subgraph-state";
import type { TaskRecord } from "./task-record";

/** Marks the entries of a subgraph's output. */
export class SubgraphSource implements EntrySource {
  readonly total = false;

  constructor(readonly carrier: Extract<Carrier, { kind: "subgraph" }>) {}
}

/** The result of `child.invoke(input)` inside a task: every key of its output that holds a value. */
export function invokeSubgraph(input: SubgraphInput, parent: TaskRecord, call: Call): ObjectValue {
  const invocation = new Invocation(input, stateIn(input, call));
  invocation.shareEffects(parent, call);
  invocation.handUpCommands(parent, call);
  return invocation.output(parent, call);
}

class Invocation {
  private readonly child: GraphReader;
  private readonly course: SubgraphCourse;
  /** Those of its output schema. */
  private readonly keys: readonly string[];
  /** When it ends with a command for the parent, and so gives no output. */
  private aborts: Guard = false;

  constructor(
    private readonly input: SubgraphInput,
    private readonly state: SubgraphState,
  ) {
    const { schemas } = input.graph;
    this.child = input.child;
    this.course = this.state.course;
    this.keys = (schemas.output ?? schemas.state).keys;
  }

  /** What the subgraph reads of the parent's state, and its interrupts. */
  shareEffects(parent: TaskRecord, { run, node }: Call): void {
    const { graph, child } = this.input;
    for (const read of graph.tasks.flatMap(({ reads }) => reads)) {
      const source = this.input
        .entries(read.field)
        .find((entry) => entry.source instanceof StateSource)?.source;
      if (source && !read.fromPayload && child.presence.isReadFirst(read.field)) {
        parent.addRead({
          ...read,
          when: run.fullPath,
          by: parent.by,
          fromPayload: !source.total,
          bySubgraph: true,
        });
      }
    }
    const pauses = graph.interruptBefore.length + graph.interruptAfter.length > 0;
    if (pauses || graph.tasks.some(({ interrupts }) => interrupts.length > 0))
      parent.noteInterrupt(node);
  }

  /** A command for the parent ends the subgraph, and with it the code that called it. */
  handUpCommands(parent: TaskRecord, { run }: Call): void {
    const commands = this.child.records.flatMap(({ task, toParent }) =>
      toParent.flatMap(({ when, value: { parts } }) =>
        this.course.occasions(task, when).map((occasion) => ({ ...occasion, parts })),
      ),
    );
    const earliestFirst = commands.toSorted((left, right) => left.step - right.step || 0);
    for (const { when, transplant, parts } of earliestFirst) {
      const [update, goto] = [parts.update, parts.goto].map(
        (part) => part && { ...part, value: transplant.value(part.value) },
      );
      const arrives = and(not(this.aborts), when);
      this.aborts = or(this.aborts, arrives);
      run.under(arrives, () => {
        parent.fromChildren.push({
          when: run.fullPath,
          value: new Command({ ...parts, update, goto, graph: undefined }),
        });
        run.path = false;
      });
    }
    // In a loop a task can go round first and leave later, which two of its turns cannot say.
    if (this.aborts !== false) run.path = and(run.path, not(this.course.neverEnds()));
  }

  output(parent: TaskRecord, { run, node }: Call): ObjectValue {
    const { graph, child } = this.input;
    const invoked = !parent.plans.some(({ action }) => action.node === node);
    const { keys } = this;
    const written = new Map(keys.map((key) => [key, this.written(key)]));
    const givesAny = anyOf(
      keys.map(
        (key) =>
          isRefilled(child.fields.get(key)?.spec.initial) ||
          or(written.get(key) ?? false, presence(this.input.entries(key))),
      ),
    );
    const writesAny = anyOf([...written.values()]);
    const output = newObject(run, node);
    for (const [key, when] of written) {
      const changes = child.presence.writersOf(key).length > 0;
      const common = {
        source: new SubgraphSource({ kind: "subgraph", graph, invoked, changes }),
        via: node,
      };
      const passed = this.input.entries(key);
      // The output is the state after the last step that writes to it, which clears a fleeting input.
      const isGone = isFleeting(child.channelOf(key)) ? writesAny : when;
      const kept: Entry[] = passed.map((entry) => ({
        ...common,
        when: and(entry.when, not(isGone)),
        value: this.handedBack(key, entry.value),
      }));
      const isOwn = and(not(when), not(presence(passed)));
      const entries: Entry[] = [
        { ...common, when, value: this.state.finalValue(key) },
        ...kept,
        {
          ...common,
          source: new SubgraphSource({ ...common.source.carrier, isDefault: true }),
          when: this.input.hasDefault(key) && and(isOwn, givesAny),
          value: this.input.freshValue(key),
        },
        {
          ...common,
          when:
            this.input.mayRemember(key) &&
            !this.input.hasDefault(key) &&
            allOf([isOwn, givesAny, run.chance()]),
          value: this.input.freshValue(key),
        },
      ]
        .map((entry) => ({ ...entry, when: and(entry.when, not(this.aborts)) }))
        .filter((entry) => entry.when !== false);
      if (entries.length > 0) output.properties.set(key, entries);
    }
    const uncertain = keys.filter((key) => presence(output.properties.get(key)) !== true);
    const mayEcho =
      graph.gaps.length > 0 || uncertain.some((key) => child.presence.inputKeys.has(key));
    output.open.push(
      ...this.input.object.open
        .filter(({ source }) => mayEcho && source !== parent.reader.unreadFields)
        .map((part) => ({ ...part, node })),
    );
    const gap = [...graph.gaps, ...graph.tasks.flatMap(({ gaps }) => gaps)].find(
      ({ hides }) => hides !== "routes" && hides !== "edges",
    );
    // What is not known of it can only add keys, so it does not matter once all of them are certain.
    if (gap && (graph.gaps.length > 0 || uncertain.length > 0)) {
      output.open.push({
        when: true,
        source: run.unknown({ kind: "missing", reason: `in \`${graph.name}\`, ${gap.reason}` }),
        node,
      });
    }
    return output;
  }

  private handedBack(key: string, value: Value): Value {
    return this.child.keepsNewest(key) ? value : this.input.freshValue(key, [value]);
  }

  private written(key: string): Guard {
    const { presence: inner } = this.child;
    if (isFleeting(this.child.channelOf(key))) return this.writtenLast(key);
    const writers = inner.writersOf(key);
    const writing = ({ writes }: Task): Guard =>
      anyOf(writes.filter((it) => it.key === key && !inner.isEcho(it)).map(({ when }) => when));
    if (writers.length === 0) return false;
    if (!this.course.canEndWithout(writing)) return true;
    return this.course.happens(writers, writing);
  }

  /** A fleeting value is in the output only if no later step writes to the output. */
  private writtenLast(key: string): Guard {
    const writesOutput = (task: Task): Guard => writesOne(task, this.keys);
    const lasts = (task: Task): Guard =>
      this.course.happensLast(task, writesOne(task, [key]), writesOutput);
    return anyOf(this.child.presence.keepersOf(key).map(lasts));
  }
}
