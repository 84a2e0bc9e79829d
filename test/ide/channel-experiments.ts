import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const FILES = {
  LastValue: "last_value",
  LastValueAfterFinish: "last_value",
  BinaryOperatorAggregate: "binop",
  DeltaChannel: "delta",
  EphemeralValue: "ephemeral_value",
  AnyValue: "any_value",
  UntrackedValue: "untracked_value",
  Topic: "topic",
  NamedBarrierValue: "named_barrier_value",
  NamedBarrierValueAfterFinish: "named_barrier_value",
  DynamicBarrierValue: "dynamic_barrier_value",
};

export const THREAD = { configurable: { thread_id: "1" } };

/** The library as the package in `folder` gets it, with the classes that older ones do not export. */
export function libraryIn(folder) {
  const require = createRequire(path.resolve(folder, "package.json"));
  const manifest = require.resolve("@langchain/langgraph/package.json");
  return {
    ...require("@langchain/langgraph"),
    version: require(manifest).version.split(".").map(Number),
    channelClass(name) {
      const file = path.join(manifest, `../dist/channels/${FILES[name]}.cjs`);
      if (!existsSync(file)) return undefined;
      return require(file)[name === "UntrackedValue" ? "UntrackedValueChannel" : name];
    },
  };
}

/** A checkpointed graph with the field `x`. Each entry of `steps` holds the nodes of one step. */
export function graphOf(library, channel, steps, addMore = () => {}) {
  const { Annotation, MemorySaver, StateGraph, START } = library;
  const builder = new StateGraph(Annotation.Root({ x: channel, input: Annotation() }));
  let before = [START];
  for (const step of steps) {
    for (const [name, node] of Object.entries(step)) {
      builder.addNode(name, node);
      for (const from of before) builder.addEdge(from, name);
    }
    before = Object.keys(step);
  }
  addMore(builder);
  return builder.compile({ checkpointer: new MemorySaver() });
}

/** Oldest first. */
export async function checkpointsOf(graph) {
  const saved = [];
  for await (const tuple of graph.checkpointer.list(THREAD)) saved.unshift(tuple);
  return saved;
}

export function mentions(value, text) {
  return JSON.stringify(value ?? null).includes(text);
}

/** Works out a row's facts by running graphs, without looking at the facts. */
export async function observeFacts(library, row) {
  const lab = new Lab(library, row);
  const lifetime = await lab.lifetime();
  return {
    ...(await lab.twoWrites()),
    lifetime,
    checkpoint: await lab.checkpoint(),
    resume: await lab.resume(),
    nextRun: await lab.nextRun(),
    quirks: lifetime === "kept" || lifetime === "one-step" ? await lab.quirks() : [],
  };
}

const idle = () => ({});

class Lab {
  reducerCalls = [];

  constructor(library, row) {
    this.library = library;
    this.row = row;
    this.isBarrier = row.class.includes("Barrier");
  }

  channel() {
    const { class: name, options } = this.row;
    const Channel = this.library.channelClass(name);
    const reducer = (value, update) => (this.reducerCalls.push(update), value.concat(update));
    if (name === "BinaryOperatorAggregate") return new Channel(reducer, () => []);
    if (name === "DeltaChannel") return new Channel(reducer);
    if (name === "EphemeralValue") return new Channel(options.guard);
    if (name === "UntrackedValue" || name === "Topic") return new Channel(options);
    return name.startsWith("NamedBarrier") ? new Channel(new Set(["one", "two"])) : new Channel();
  }

  graph(steps, addMore) {
    const names = { name: () => ({ x: { __names: ["one", "two"] } }) };
    const first = this.row.class === "DynamicBarrierValue" ? [names] : [];
    return graphOf(this.library, this.channel(), [...first, ...steps], addMore);
  }

  async run(steps, addMore) {
    const graph = this.graph(steps, addMore);
    await graph.invoke({ input: 1 }, THREAD);
    return graph;
  }

  async stored(graph) {
    return (await checkpointsOf(graph)).at(-1).checkpoint.channel_values.x;
  }

  async afterBoth(left, right) {
    let seen;
    const writers = { a: () => ({ x: left }), b: () => ({ x: right }) };
    const graph = await this.run([writers, { read: (state) => void (seen = state.x) }]);
    return seen ?? (await this.stored(graph));
  }

  async twoWrites() {
    let merged;
    try {
      merged = await this.afterBoth("one", "two");
    } catch (error) {
      if (error.name !== "InvalidUpdateError") throw error;
      return { twoWrites: "refused", errorCode: error.lc_error_code };
    }
    return { twoWrites: await this.mergeKind(merged), errorCode: undefined };
  }

  async mergeKind(merged) {
    if (!mentions(merged, "one")) return "last-wins";
    if (this.reducerCalls.map(String).includes("one,two")) return "reduced-together";
    if (this.reducerCalls.length > 0) return "reduced";
    const throwsOn = (left, right) =>
      this.afterBoth(left, right).then(
        () => false,
        () => true,
      );
    if (await throwsOn("one", "stranger")) return "recorded";
    if (await throwsOn({ __names: ["one"] }, { __names: ["two"] })) return "recorded-once-named";
    const list = (await this.afterBoth(["one", "two"], "one")).join(" ");
    return { "one two one": "collected", "one two": "collected-once" }[list];
  }

  async lifetime() {
    const seen = [];
    const read = (state) => void seen.push(mentions(state.x, "one"));
    const graph = await this.run([{ write: () => ({ x: "one" }) }, { read }, { again: read }]);
    if (seen[0]) return seen[1] ? "kept" : "one-step";
    if (mentions((await graph.getState(THREAD)).values.x, "one")) return "after-finish";
    return mentions(await this.stored(graph), "one") ? "valueless" : "never";
  }

  async checkpoint() {
    const write = () => ({ x: "one" });
    const graph = await this.run([{ write }, { idle }]);
    const saved = await checkpointsOf(graph);
    const [afterWrite, afterIdle] = saved
      .slice(-2)
      .map(({ checkpoint }) => this.valueIn(checkpoint));
    if (!afterWrite) {
      const rebuilt = mentions((await graph.getState(THREAD)).values.x, "one");
      return rebuilt &&
        mentions(
          saved.map((tuple) => tuple.pendingWrites),
          "one",
        )
        ? "writes"
        : "none";
    }
    if (!afterIdle) return "one-step";
    return this.isBarrier ? "names" : "value";
  }

  /** Leaves out the parts of a checkpoint that hold a topic's seen set or a barrier's names. */
  valueIn({ channel_values: { x } }) {
    const isPair = this.row.options.unique || this.row.class === "DynamicBarrierValue";
    return mentions(isPair ? x?.[1] : x, "one");
  }

  async seenOnResume(between) {
    let seen;
    const pause = (state) => {
      this.library.interrupt("wait");
      seen = mentions(state.x, "one");
      return {};
    };
    const graph = await this.run([{ write: () => ({ x: "one" }) }, ...between, { pause }]);
    await graph.invoke(new this.library.Command({ resume: "go" }), THREAD);
    return { seen, kept: this.valueIn((await checkpointsOf(graph)).at(-1).checkpoint) };
  }

  async resume() {
    const late = await this.seenOnResume([{ idle }]);
    if (late.seen || (this.isBarrier && late.kept)) return "yes";
    if (late.kept) return "hidden";
    return (await this.seenOnResume([])).seen ? "if-fresh" : "no";
  }

  async nextRun() {
    let seen;
    const first = (state) => void (seen = mentions(state.x, "one"));
    const graph = await this.run([
      { first },
      { write: (state) => (state.input === 1 ? { x: "one" } : {}) },
    ]);
    await graph.invoke({ input: 2 }, THREAD);
    const kept = this.isBarrier && this.valueIn((await checkpointsOf(graph)).at(-1).checkpoint);
    return seen || kept ? "yes" : "no";
  }

  async quirks() {
    let routerSaw;
    let nextSaw;
    const router = (state) => ((routerSaw = state.x), "read");
    await this.run(
      [{ before: () => ({ x: "zero" }) }, { write: () => ({ x: "one" }) }],
      (builder) =>
        builder
          .addNode("read", (state) => void (nextSaw = state.x))
          .addConditionalEdges("write", router),
    );
    const lists = await this.run([{ write: () => ({ x: [["one"], ["two"]] }) }]);
    const loaded = (await lists.getState(THREAD)).values.x;
    return [
      ...(mentions(routerSaw, "one") ? [] : ["hidden-from-own-router"]),
      ...(mentions(loaded, "two") && !mentions(loaded, "one") ? ["two-lists-misread"] : []),
      ...(mentions(nextSaw, '"one","one"') ? ["doubled-by-router"] : []),
    ];
  }
}
