import ts from "typescript";
import type { Activity } from "../../evaluate/context";
import type { Interpreter } from "../../evaluate/interpreter";
import { LIMITS } from "../../evaluate/limits";
import { builtin, lookUp } from "../../evaluate/natives";
import { newObject, putEntry } from "../../evaluate/objects";
import { spanOf } from "../../evaluate/syntax";
import {
  type Birth,
  type Call,
  isNullish,
  Native,
  type Option,
  primitive,
  type Value,
} from "../../evaluate/values";
import { END, START } from "../../model/graph";
import { and, compatible, type Guard, not } from "../../model/guard";
import type { Span } from "../../model/span";
import type { Name } from "../../model/task";
import {
  constantOption,
  gapOf,
  mayBeSet,
  option,
  type Written,
  writtenArgument,
} from "../arguments";
import type { Reading } from "../reading";
import type { GraphSchemas } from "../state/graph-schemas";
import type { Blueprint, NodePlan } from "./blueprint";
import { CompiledGraph } from "./compiled-graph";
import { Entries } from "./entries";
import { NameReader, plainName } from "./names";
import { errorHandlerIn, nodeArguments, nodeOptions } from "./node-arguments";
import { snapshot } from "./snapshot";

type Method = (builder: Builder, call: Call) => void;

const METHODS: Readonly<Record<string, Method>> = {
  addNode: (builder, call) => void builder.addNodes(call),
  addSequence: (builder, call) => builder.addSequence(call),
  addEdge: (builder, call) =>
    builder.addEdge(writtenArgument(call, 0), writtenArgument(call, 1), call),
  addConditionalEdges: (builder, call) => builder.addBranch(call),
  setEntryPoint: (builder, call) =>
    builder.addEdge({ value: primitive(START), node: call.node }, writtenArgument(call, 0), call),
  setFinishPoint: (builder, call) =>
    builder.addEdge(writtenArgument(call, 0), { value: primitive(END), node: call.node }, call),
  setNodeDefaults: (builder, call) => {
    builder.plan.defaultErrorHandler ??= errorHandlerIn(builder.plan, writtenArgument(call, 0));
  },
  validate: () => undefined,
};

/** A `StateGraph`, which records the calls made on it. */
export class Builder extends Native {
  override readonly isOpen = true;
  readonly plan: Blueprint;
  readonly compiled: CompiledGraph[] = [];
  /** Where calls were made on it, and in which activities. */
  readonly calls: Set<ts.Node>;
  readonly activities = new Set<Activity>();
  /** Names in list edges that were no node yet. */
  readonly addedTooLate: Name[] = [];
  private readonly birth: Birth;
  private readonly entries: Entries;

  constructor(
    private readonly reading: Reading,
    site: ts.Node,
    schemas: GraphSchemas,
    prebuilt?: string,
  ) {
    super();
    const context = reading.contextAt(site);
    this.plan = {
      site,
      prebuilt,
      context,
      schemas,
      nodes: [],
      edges: [],
      branches: [],
      gaps: [],
      faults: [],
    };
    this.birth = reading.run.birth();
    this.entries = new Entries(this.plan);
    this.calls = new Set([site]);
    this.activities.add(reading.run.activity);
    reading.builders.push(this);
  }

  override member(key: string): Value | undefined {
    if (key === "compile") return builtin((call) => this.compile(writtenArgument(call, 0)));
    if (key === "nodes") return this.nodesSoFar();
    const method = lookUp(METHODS, key);
    if (!method) return undefined;
    return builtin((call) => {
      call.run.effects++;
      this.calls.add(call.node);
      this.activities.add(call.run.activity);
      const { nodes, edges, branches } = this.plan;
      if (nodes.length <= LIMITS.nodes && edges.length + branches.length <= LIMITS.edges)
        this.entries.add(call.run.activity.entry, () => method(this, call));
      else call.run.giveUp("nodes and edges", call.node);
      return call.self ?? this;
    });
  }

  compile(options: Written): CompiledGraph {
    const { run } = this.reading;
    this.activities.add(run.activity);
    this.entries.noteCompile(run.activity.entry);
    const name = constantOption(run, options, "name");
    const graph = this.asCompiled(run.fullPath, typeof name === "string" ? name : undefined);
    const { usage } = graph;
    usage.compiled = true;
    usage.checkpointed ||= mayBeSet(
      run,
      option(run, options, "checkpointer") ?? option(run, options, "checkpointSaver"),
    );
    usage.remembers ||= constantOption(run, options, "checkpointer") === true;
    for (const key of ["interruptBefore", "interruptAfter"] as const) {
      const given = option(run, options, key);
      const isAll = given && constantOption(run, options, key) === "*";
      if (given)
        usage[key].push(
          ...(isAll ? this.plan.nodes : new NameReader(run, [], "nodes").list(given)).map(
            plainName,
          ),
        );
    }
    return graph;
  }

  /** The graph as it stands where `path` holds. Compiling it twice unchanged gives one graph. */
  asCompiled(path: Guard = this.birth.path, name?: string): CompiledGraph {
    const last = this.compiled.at(-1);
    if (last && this.compiled.length >= LIMITS.variants) {
      const { reason } = this.reading.run.giveUp("graphs from one builder", this.plan.site).cause;
      last.plan.gaps.push({ hides: "edges", reason, span: spanOf(this.plan.site), when: true });
      return last;
    }
    const plan = snapshot(this, path);
    if (last?.isSameAs(plan)) return last;
    const graph = new CompiledGraph(this.reading, plan, name);
    this.compiled.push(graph);
    return graph;
  }

  addNodes(call: Call): NodePlan[] {
    const added = nodeArguments(call, this.plan.gaps).flatMap(([name, action, options, present]) =>
      this.names("nodes")
        .one(name)
        .map((possible) => ({
          ...possible,
          ...nodeOptions(this.plan, options),
          action,
          call: callSpan(call.node),
          when: and(this.when(possible.when), present),
        })),
    );
    this.plan.nodes.push(...added);
    return added;
  }

  addSequence(call: Call): void {
    const added = this.addNodes(call);
    for (const [index, from] of added.entries()) {
      // Where a node may be left out, the one before it leads on to the next.
      let when = from.when;
      for (const to of added.slice(index + 1)) {
        this.plan.edges.push({
          from: [plainName(from)],
          to: plainName(to),
          join: false,
          call: from.call,
          when: and(when, to.when),
        });
        when = and(when, not(to.when));
        if (when === false) break;
      }
    }
  }

  addEdge(from: Written, to: Written, call: Call): void {
    const { run } = this.reading;
    const names = this.names("edges");
    if (run.repetition && pairsFreely(run, from.value, to.value)) {
      this.plan.gaps.push(gapOf("edges", "which nodes are linked by", undefined, call.node));
      return;
    }
    for (const source of run.options(from.value)) {
      if (isNullish(source.value) && source.when !== true) continue;
      const given = { ...from, value: source.value };
      const join = source.value.kind === "list";
      const starts = join
        ? this.joinMembers(given)
        : names.one(given).map((name) => ({ members: [name], when: name.when }));
      for (const target of names.one(to)) {
        if (join) this.requireAdded([...(starts.at(-1)?.members ?? []), target]);
        for (const start of starts) {
          const when = this.when(and(source.when, and(start.when, target.when)));
          this.plan.edges.push({
            from: start.members.map(plainName),
            to: plainName(target),
            join,
            call: callSpan(call.node),
            when,
          });
        }
      }
    }
  }

  addBranch(call: Call): void {
    const { run } = this.reading;
    const first = writtenArgument(call, 0);
    const isObject = run.single(first.value)?.kind === "object";
    const [source, router, map] = ["source", "path", "pathMap"].map((key, index) =>
      isObject ? option(run, first, key) : writtenArgument(call, index),
    );
    if (!source || !router) return;
    const hasMap = map && !run.options(map.value).every(({ value }) => isNullish(value));
    const gapsBefore = this.plan.gaps.length;
    const pathMap = hasMap ? this.names("edges").pathMap(map) : undefined;
    const isMapOpen = this.plan.gaps.length > gapsBefore;
    for (const from of this.names("edges").one(source)) {
      this.plan.branches.push({
        from: plainName(from),
        router,
        pathMap,
        isMapOpen,
        call: callSpan(call.node),
        when: this.when(from.when),
      });
    }
  }

  private nodesSoFar(): Value | undefined {
    const { run } = this.reading;
    if (this.plan.gaps.some(({ hides }) => hides === "nodes")) return undefined;
    const nodes = newObject(run);
    for (const { name, when } of this.plan.nodes)
      putEntry(nodes, name, { when, value: { ...run.unknown(), isTruthy: true } });
    return nodes;
  }

  private when(condition: Guard): Guard {
    return and(this.reading.run.pathSince(this.birth), condition);
  }

  private names(hides: "nodes" | "edges"): NameReader {
    return new NameReader(this.reading.run, this.plan.gaps, hides);
  }

  /** Each set of members that the list can be, the fullest last. */
  private joinMembers(list: Written): { members: Name[]; when: Guard }[] {
    const { run } = this.reading;
    let sets = [{ members: [] as Name[], when: true as Guard }];
    for (const member of this.names("edges").list(list)) {
      const isCertain = run.must(member.when) || sets.length > LIMITS.combinations;
      const without = isCertain
        ? []
        : sets.map((set) => ({ ...set, when: and(set.when, not(member.when)) }));
      const including = sets.map((set) => ({
        members: [...set.members, member],
        when: isCertain ? set.when : and(set.when, member.when),
      }));
      sets = [...without, ...including].filter(({ when }) => run.can(when));
    }
    return sets.filter(({ members }) => members.length > 0);
  }

  private requireAdded(names: readonly Name[]): void {
    const added = new Set(this.plan.nodes.map(({ name }) => name));
    this.addedTooLate.push(...names.filter(({ name }) => !added.has(name)));
  }
}

/** Whether one source can go with several targets and one target with several sources. */
function pairsFreely(run: Interpreter, from: Value, to: Value): boolean {
  const [sources, targets] = [run.options(from), run.options(to)];
  const branches = (ones: readonly Option[], others: readonly Option[]): boolean =>
    ones.some((one) => others.filter(({ when }) => compatible(when, one.when)).length > 1);
  return branches(sources, targets) && branches(targets, sources);
}

/** From the method's name on, since a call in a chain starts where the chain does. */
function callSpan(call: ts.Node): Span {
  const isMethod = ts.isCallExpression(call) && ts.isPropertyAccessExpression(call.expression);
  return isMethod ? { ...spanOf(call.expression.name), end: call.end } : spanOf(call);
}
