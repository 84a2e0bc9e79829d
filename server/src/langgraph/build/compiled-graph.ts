import ts from "typescript";
import type { Interpreter } from "../../evaluate/interpreter";
import { listOf } from "../../evaluate/lists";
import { builtin } from "../../evaluate/natives";
import { copyOf } from "../../evaluate/objects";
import { truthiness } from "../../evaluate/operators";
import { unwrap } from "../../evaluate/syntax";
import { argument, type Call, primitive, type Value } from "../../evaluate/values";
import { isAtLeast } from "../../model/version";
import { constantOption, mayBeSet, option, writtenArgument } from "../arguments";
import { Command } from "../control";
import type { Reading } from "../reading";
import { Runnable } from "../runnables";
import { GraphReader } from "../tasks/graph-reader";
import { StateSource } from "../tasks/incoming-state";
import { invokeSubgraph } from "../tasks/subgraph";
import { mergedConfig, SubgraphInput } from "../tasks/subgraph-input";
import type { Blueprint, Usage } from "./blueprint";
import { feedsItself, picked, resultOfRun, ResultSource } from "./results";

const SELF_NESTING = 3;
const STREAMING = new Set(["stream", "streamEvents", "streamLog"]);

export class CompiledGraph extends Runnable {
  override isFinished = true;
  /** Set once its nodes are first needed. */
  reader: GraphReader | undefined;
  private isTooDeep = false;
  /** What `withConfig` made of it, where that runs differently. */
  private copy: CompiledGraph | undefined;
  private isOnlyCopied = false;

  constructor(
    private readonly reading: Reading,
    readonly plan: Blueprint,
    public name: string | undefined,
    readonly usage: Usage = newUsage(),
  ) {
    super();
  }

  override assign(key: string, value: Value, run: Interpreter): void {
    if (key === "checkpointer") this.usage.checkpointed ||= run.can(truthiness(run, value));
    if (key !== "name") return;
    const name = run.single(value);
    // A second name may be meant for a copy, or for another result of the same factory.
    this.name = this.isFinished && name?.kind === "primitive" ? String(name.value) : undefined;
    this.isFinished = false;
  }

  override member(key: string): Value | undefined {
    if (key === "graph") return this;
    if (key === "withConfig") return builtin(({ node }) => this.configured(node));
    if (key === "name" && this.name !== undefined) return primitive(this.name);
    if (!STREAMING.has(key)) return super.member(key);
    return builtin((call) => {
      const output = this.invoke(call);
      // The last of the values is the output, and no earlier one has a key that it lacks.
      const options = writtenArgument(call, 1);
      const isValues = constantOption(call.run, options, "streamMode") === "values";
      const isPaired = mayBeSet(call.run, option(call.run, options, "subgraphs"));
      if (key === "stream" && isValues && !isPaired) return listOf(call.run, [output]);
      return call.run.unknown({
        kind: "data",
        reason: "what a stream yields is not followed",
        node: call.node,
      });
    });
  }

  /** The ways in which it can be run. */
  get variants(): CompiledGraph[] {
    const isRun = !this.isOnlyCopied || this.reader !== undefined;
    return [...(isRun ? [this] : []), ...(this.copy ? [this.copy] : [])];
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
      const results = entries.flatMap(({ source }) =>
        source instanceof ResultSource ? source : [],
      );
      if (results.length === entries.length) {
        if (results.some(({ usage }) => usage === this.usage)) this.usage.fedBack.add(key);
      } else if (!task) this.usage.inputs.add(key);
      else
        this.usage.handedKeys.push({
          key,
          isHeld: (countsDefault) => !isCarried || task.mayHold(key, countsDefault),
        });
    }
    run.mayThrow();
    if (!task) {
      const { output, state } = this.plan.schemas;
      const keys = [...(output ?? state).fields.keys()];
      if (feedsItself(call.node)) for (const key of keys) this.usage.fedBack.add(key);
      return resultOfRun(run, this.usage, keys);
    }
    const reader = this.read();
    const config = mergedConfig(run, task.reader.config, argument(call, 1));
    const handed = reader?.graph && new SubgraphInput(reader, reader.graph, input, config);
    this.usage.calls.push({ record: task, when: run.fullPath, answers: handed?.answers() });
    if (handed) return picked(invokeSubgraph(handed, task, call), call);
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

  /** Before 1.0 the copy loses track of which nodes are deferred. */
  private configured(call: ts.Node): CompiledGraph {
    const { reading, plan, name, usage } = this;
    if (isAtLeast(plan.context.version, [1, 0, 0]) || !plan.nodes.some(({ defer }) => defer))
      return this;
    const nodes = plan.nodes.map((node) => ({ ...node, defer: false }));
    this.isOnlyCopied = isChained(call);
    return (this.copy ??= new CompiledGraph(reading, { ...plan, nodes }, name, usage));
  }
}

function newUsage(): Usage {
  return {
    compiled: false,
    checkpointed: false,
    remembers: false,
    interruptBefore: [],
    interruptAfter: [],
    inputs: new Set(),
    fedBack: new Set(),
    handedKeys: [],
    calls: [],
  };
}

/** Whether the method is called on the result of a call, which no variable then holds. */
function isChained(call: ts.Node): boolean {
  return (
    ts.isCallExpression(call) &&
    ts.isPropertyAccessExpression(call.expression) &&
    ts.isCallExpression(unwrap(call.expression.expression))
  );
}
