import { listOf } from "../../evaluate/lists";
import { builtin } from "../../evaluate/natives";
import { copyOf } from "../../evaluate/objects";
import { argument, type Call, primitive, type Value } from "../../evaluate/values";
import { isAtLeast } from "../../model/version";
import { constantOption, writtenArgument } from "../arguments";
import { Command } from "../control";
import type { Reading } from "../reading";
import { Runnable } from "../runnables";
import { GraphReader } from "../tasks/graph-reader";
import { StateSource } from "../tasks/incoming-state";
import { invokeSubgraph } from "../tasks/subgraph";
import type { Blueprint, Usage } from "./blueprint";

const SELF_NESTING = 3;
const STREAMING = new Set(["stream", "streamEvents", "streamLog"]);

export class CompiledGraph extends Runnable {
  override readonly isFinished = true;
  readonly usage: Usage = {
    compiled: false,
    checkpointed: false,
    interruptBefore: [],
    interruptAfter: [],
    inputs: [],
    parents: new Set(),
  };
  /** Set once its nodes are first needed. */
  reader: GraphReader | undefined;
  private isTooDeep = false;

  constructor(
    private readonly reading: Reading,
    readonly plan: Blueprint,
    readonly name: string | undefined,
  ) {
    super();
  }

  override member(key: string): Value | undefined {
    if (key === "graph") return this;
    if (key === "withConfig" && !isAtLeast(this.plan.context.version, [1, 0, 0])) {
      // The copy that these versions make has lost track of which nodes are deferred.
      const { nodes } = this.plan;
      for (const [index, node] of nodes.entries()) nodes[index] = { ...node, defer: false };
    }
    if (key === "name" && this.name !== undefined) return primitive(this.name);
    if (!STREAMING.has(key)) return super.member(key);
    return builtin((call) => {
      const output = this.invoke(call);
      // The last of the values is the output, and no earlier one has a key that it lacks.
      const mode = constantOption(call.run, writtenArgument(call, 1), "streamMode");
      if (key === "stream" && mode === "values") return listOf(call.run, [output]);
      return call.run.unknown({
        kind: "data",
        reason: "what a stream yields is not followed",
        node: call.node,
      });
    });
  }

  invoke(call: Call): Value {
    const { run } = call;
    const task = this.reading.runningTask;
    const input = copyOf(
      run,
      run.each(argument(call, 0), (given) =>
        given instanceof Command ? (given.member("update") ?? given) : given,
      ),
    );
    // A node that is entered outside its graph has only the state's type, which lists every key.
    const whole = task ? undefined : run.single(argument(call, 0));
    const isOnlyTyped = whole?.kind === "unknown" && whole.cause.kind === "parameter";
    for (const [key, entries] of isOnlyTyped ? [] : input.properties) {
      const isCarried = entries.every(({ source }) => source instanceof StateSource);
      this.usage.inputs.push({
        key,
        isHeld: (countsDefault) => !task || !isCarried || task.mayHold(key, countsDefault),
      });
    }
    run.mayThrow();
    if (!task) return run.unknown();
    this.usage.parents.add(task.reader.usage);
    const reader = this.read();
    if (reader?.graph) return invokeSubgraph(reader, reader.graph, task, input, call);
    return run.unknown({ kind: "limit", reason: "the graph invokes itself", node: call.node });
  }

  /** Nothing for a graph that a node of its own site builds again, past a few levels. */
  read(): GraphReader | undefined {
    const { sitesBeingRead } = this.reading;
    const { site } = this.plan;
    this.isTooDeep ||=
      !this.reader && sitesBeingRead.filter((outer) => outer === site).length >= SELF_NESTING;
    if (!this.reader && !this.isTooDeep) {
      this.reader = new GraphReader(this.reading, this.plan, this.usage);
      sitesBeingRead.push(site);
      try {
        this.reader.read();
      } finally {
        sitesBeingRead.pop();
      }
    }
    return this.reader;
  }

  isSameAs(other: Blueprint): boolean {
    return (["nodes", "edges", "branches"] as const).every((part) => {
      const [mine, theirs] = [this.plan[part], other[part]];
      return (
        mine.length === theirs.length &&
        mine.every(
          ({ call, when }, index) => call === theirs[index]?.call && when === theirs[index].when,
        )
      );
    });
  }
}
