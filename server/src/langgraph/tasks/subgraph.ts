import { booleanOf } from "../../evaluate/choice";
import { newObject, ownValue, presence } from "../../evaluate/objects";
import { Transplant } from "../../evaluate/transplant";
import {
  type Call,
  type Entry,
  type EntrySource,
  type ObjectValue,
  type Symbolic,
  UNDEFINED,
  type Value,
} from "../../evaluate/values";
import type { Graph } from "../../model/graph";
import { allOf, and, anyOf, type Guard, implies, not, or, satisfiable } from "../../model/guard";
import type { Carrier, Edge, Task } from "../../model/task";
import { memo } from "../../model/memo";
import { Command } from "../control";
import type { GraphReader } from "./graph-reader";
import { isFleeting, startsWithValue, StateSource } from "./incoming-state";
import type { TaskRecord } from "./task-record";

/** Marks the entries of a subgraph's output. */
export class SubgraphSource implements EntrySource {
  readonly total = false;

  constructor(readonly carrier: Extract<Carrier, { kind: "subgraph" }>) {}
}

/** The result of `child.invoke(input)` inside a task: every key of its output that holds a value. */
export function invokeSubgraph(
  child: GraphReader,
  graph: Graph,
  parent: TaskRecord,
  input: ObjectValue,
  call: Call,
): Value {
  const invocation = new Invocation(child, graph, input);
  invocation.shareEffects(parent, call);
  return invocation.output(parent, call);
}

class Invocation {
  private readonly transplants = memo(
    (_task: Task) => new Transplant(this.child.run, (term) => this.given(term)),
  );
  /** When it ends with a command for the parent, and so gives no output. */
  private aborts: Guard = false;
  private reached: ReadonlyMap<Task, Guard> | undefined;

  constructor(
    private readonly child: GraphReader,
    private readonly graph: Graph,
    private readonly input: ObjectValue,
  ) {}

  /** What the subgraph reads of the parent's state, its interrupts, and its commands for the parent. */
  shareEffects(parent: TaskRecord, { run, node }: Call): void {
    const { graph, child } = this;
    for (const read of graph.tasks.flatMap(({ reads }) => reads)) {
      const source = this.entries(read.field).find(
        (entry) => entry.source instanceof StateSource,
      )?.source;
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
    for (const { task, toParent } of child.records) {
      for (const { when, value: command } of toParent) {
        const transplant = this.transplants(task);
        const [update, goto] = [command.parts.update, command.parts.goto].map(
          (part) => part && { ...part, value: transplant.value(part.value) },
        );
        // It ends the subgraph, and with it the code that called it.
        const arrives = and(not(this.aborts), and(this.reach(task), transplant.guard(when)));
        this.aborts = or(this.aborts, arrives);
        run.under(arrives, () => {
          parent.fromChildren.push({
            when: run.fullPath,
            value: new Command({ ...command.parts, update, goto, graph: undefined }),
          });
          run.path = false;
        });
      }
    }
    // In a loop a task can go round first and leave later, which one draw of its guards cannot say.
    if (this.aborts !== false && !this.canEndWithout(() => false)) run.path = false;
  }

  output(parent: TaskRecord, { run, node }: Call): Value {
    const { graph, child } = this;
    const invoked = !parent.plans.some(({ action }) => action.node === node);
    const keys = (graph.schemas.output ?? graph.schemas.state).keys;
    const written = new Map(keys.map((key) => [key, this.written(key)]));
    const givesAny = anyOf(
      keys.map(
        (key) => this.isRefilled(key) || or(written.get(key) ?? false, presence(this.entries(key))),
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
      const passed = this.entries(key);
      // The output is the state after the last step that writes to it, which clears a fleeting input.
      const isGone = isFleeting(child.channelOf(key)) ? writesAny : when;
      const kept: Entry[] = passed.map((entry) => ({
        ...common,
        when: and(entry.when, not(isGone)),
        value: this.handedBack(key, entry.value),
      }));
      const isOwn = and(not(when), not(presence(passed)));
      const entries: Entry[] = [
        { ...common, when, value: this.changedValue(key) },
        ...kept,
        {
          ...common,
          when: this.hasDefault(key) && and(isOwn, givesAny),
          value: this.freshValue(key),
        },
      ]
        .map((entry) => ({ ...entry, when: and(entry.when, not(this.aborts)) }))
        .filter((entry) => entry.when !== false);
      if (entries.length > 0) output.properties.set(key, entries);
    }
    output.open.push(
      ...this.input.open
        .filter(({ source }) => source !== parent.reader.unreadFields)
        .map((part) => ({ ...part, node })),
    );
    const gap = [...graph.gaps, ...graph.tasks.flatMap(({ gaps }) => gaps)].find(
      ({ hides }) => hides !== "routes" && hides !== "edges",
    );
    // What is not known of it can only add keys, so it does not matter once all of them are certain.
    if (
      gap &&
      (graph.gaps.length > 0 || keys.some((key) => presence(output.properties.get(key)) !== true))
    ) {
      output.open.push({
        when: true,
        source: run.unknown({ kind: "missing", reason: `in \`${graph.name}\`, ${gap.reason}` }),
        node,
      });
    }
    return output;
  }

  private entries(key: string): readonly Entry[] {
    return (this.child.presence.inputKeys.has(key) && this.input.properties.get(key)) || [];
  }

  /** A Zod 4 default goes into the input, and so counts as written. */
  private isRefilled(key: string): boolean {
    const initial = this.child.fields.get(key)?.spec.initial;
    return initial?.kind === "default" && initial.refills === true;
  }

  private hasDefault(key: string): boolean {
    return startsWithValue(this.child.fields.get(key)?.spec.initial);
  }

  /** What a term of the subgraph's state is, where the input decides it. */
  private given({ holds, path, scope }: Symbolic): Value | undefined {
    const { run, presence: inner } = this.child;
    const key = holds ?? path?.[0];
    if (key === undefined || scope !== "state") return undefined;
    const isChanged = inner.writersOf(key).length > 0;
    const entries = this.entries(key);
    const isOpen = this.input.open.length > 0;
    if (holds !== undefined)
      return booleanOf(or(presence(entries), (isChanged || isOpen) && run.chance()));
    if (isChanged || isOpen || !this.child.keepsNewest(key)) return undefined;
    return ownValue(run, entries, () => (this.hasDefault(key) ? this.freshValue(key) : UNDEFINED));
  }

  private freshValue(key: string, parts?: readonly Value[]): Value {
    return {
      ...this.child.run.unknown(undefined, this.child.fields.get(key)?.spec.shape, key),
      parts,
    };
  }

  private handedBack(key: string, value: Value): Value {
    return this.child.keepsNewest(key) ? value : this.freshValue(key, [value]);
  }

  private changedValue(key: string): Value {
    const { child } = this;
    const writes = child.presence
      .writersOf(key)
      .flatMap((task) => task.writes.filter((write) => write.key === key));
    const keepsInput = writes.some(({ value }) =>
      child.keepsNewest(key) ? value.includesCurrent : !value.overwrite,
    );
    return this.freshValue(
      key,
      keepsInput ? this.entries(key).map(({ value }) => value) : undefined,
    );
  }

  private written(key: string): Guard {
    const writers = this.child.presence.writersOf(key);
    if (writers.length === 0) return false;
    const writing = (task: Task): Guard => {
      const own = task.writes.filter(
        (write) => write.key === key && !this.child.presence.isEcho(write),
      );
      const isCleared =
        own.length > 0 && isFleeting(this.child.channelOf(key)) && this.leadsToOutput(task);
      return and(anyOf(own.map(({ when }) => when)), not(isCleared));
    };
    if (!this.canEndWithout(writing)) return true;
    return anyOf(
      writers.map((task) => and(this.reach(task), this.transplants(task).guard(writing(task)))),
    );
  }

  /** When the task starts one that always writes to the output. */
  private leadsToOutput({ routes }: Task): Guard {
    const { output, state } = this.graph.schemas;
    const { keys } = output ?? state;
    const writesOutput = ({ writes, finishes }: Task): boolean =>
      implies(
        finishes,
        anyOf(writes.filter(({ key }) => keys.includes(key)).map(({ when }) => when)),
      );
    const onward = routes.filter(
      (route) =>
        route.kind !== "join" &&
        this.child.presence.successors({ routes: [route] }).some(writesOutput),
    );
    return anyOf(onward.map(({ when }) => when));
  }

  /** Whether a run can come to its end with no task doing this. */
  private canEndWithout(does: (task: Task) => Guard): boolean {
    const { graph, child } = this;
    const avoiding = new Set<Task>();
    const leadsOnToIt = (task: Task): Guard =>
      anyOf(
        task.routes
          .filter(
            (route) =>
              route.kind !== "join" &&
              child.presence.successors({ routes: [route] }).some((next) => !avoiding.has(next)),
          )
          .map(({ when }) => when),
      );
    for (let isGrowing = true; isGrowing && !avoiding.has(graph.entry);) {
      const before = avoiding.size;
      for (const task of graph.tasks.toReversed()) {
        if (
          !avoiding.has(task) &&
          satisfiable(and(task.finishes, not(or(does(task), leadsOnToIt(task)))))
        )
          avoiding.add(task);
      }
      isGrowing = avoiding.size > before;
    }
    return avoiding.has(graph.entry);
  }

  /** When a task of the subgraph runs at all, in the terms of the invoking task. */
  private reach(task: Task): Guard {
    return (this.reached ??= this.reachAll()).get(task) ?? false;
  }

  private reachAll(): Map<Task, Guard> {
    const reached = new Map<Task, Guard>([[this.graph.entry, true]]);
    const arrivals = memo((_edge: Edge) => new Map<string, Guard>());
    const pending = new Set([this.graph.entry]);
    const routesOf = memo((task: Task) =>
      task.routes.map((route) => ({ route, when: this.transplants(task).guard(route.when) })),
    );
    for (const task of pending) {
      pending.delete(task);
      for (const { route, when } of routesOf(task)) {
        let taken = and(reached.get(task) ?? false, when);
        if (route.kind === "join" && route.edge) {
          const arrived = arrivals(route.edge);
          arrived.set(task.node, or(arrived.get(task.node) ?? false, taken));
          const all = allOf(route.edge.from.map(({ name }) => arrived.get(name) ?? false));
          // Members on exclusive routes can still meet, in different turns of a loop.
          taken = satisfiable(all)
            ? all
            : route.edge.from.every(({ name }) => arrived.has(name)) && this.hasLoop() && taken;
        }
        for (const next of this.child.presence.successors({ routes: [route] })) {
          const before = reached.get(next) ?? false;
          reached.set(next, or(before, taken));
          if (reached.get(next) !== before) pending.add(next);
        }
      }
    }
    return reached;
  }

  private hasLoop(): boolean {
    return this.graph.tasks.some((task) => this.child.presence.leadsBackTo(task));
  }
}
