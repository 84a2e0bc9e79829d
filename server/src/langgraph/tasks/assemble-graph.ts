import ts from "typescript";
import { BoundFunction } from "../../evaluate/builtins/functions";
import type { Interpreter } from "../../evaluate/interpreter";
import { declaredName, isFunctionNode, isWrapper, spanOf } from "../../evaluate/syntax";
import { type FunctionNode, type Value } from "../../evaluate/values";
import type { Caller, Fault, Graph, GraphNode, Schema } from "../../model/graph";
import { anyOf } from "../../model/guard";
import type { Branch } from "../../model/task";
import { libraryValue } from "../arguments";
import type { NodePlan, Usage } from "../build/blueprint";
import { Builder } from "../build/builder";
import { CompiledGraph } from "../build/compiled-graph";
import { syntaxGaps } from "../build/snapshot";
import { ToolNode } from "../prebuilt/tools";
import { Lambda } from "../runnables";
import type { SchemaSpec } from "../state/read-schema";
import type { GraphReader } from "./graph-reader";
import type { TaskRecord } from "./task-record";

/** A part of the model that depends on uses which are seen later. */
export type Settling<T> = { -readonly [Key in keyof T]: T[Key] };

export function assembleGraph(reader: GraphReader, branches: readonly Branch[]): Settling<Graph> {
  const { plan, records, declared, usage, run } = reader;
  const { state, input, output } = plan.schemas;
  const { fields, deadFields } = declared.toModel(records);
  const [entry, ...others] = records;
  if (!entry) throw new Error("A graph has a task for START.");
  const code = [
    ...plan.nodes.map(({ action }) => action),
    ...plan.branches.map(({ router }) => router),
  ];
  return {
    site: spanOf(plan.site),
    name: nameOf(plan.site),
    prebuilt: plan.prebuilt,
    version: plan.context.version,
    schemas: {
      state: schemaOf(state),
      input: input && schemaOf(input),
      output: output && schemaOf(output),
    },
    fields: fields.map((field) => ({ ...field, mayStartSet: false })),
    deadFields,
    nodes: others.filter(({ task }) => !task.sent).flatMap((record) => nodeOf(reader, record)),
    entry: entry.task,
    tasks: records.map(({ task }) => task),
    edges: plan.edges,
    branches,
    compiled: usage.compiled,
    checkpointed: usage.checkpointed,
    interruptBefore: usage.interruptBefore,
    interruptAfter: usage.interruptAfter,
    gaps: [
      ...declared.gaps,
      ...plan.gaps,
      ...syntaxGaps(
        [...declared.sourceNodes(), ...code.flatMap(({ value }) => functionIn(run, value) ?? [])],
        "fields",
      ),
    ],
    faults: [
      ...declared.faults,
      ...plan.faults,
      ...plan.nodes.flatMap((node) => uncompiledNode(run, node)),
    ],
  };
}

/** Adds what depends on how the graph is used, once every use has been seen. */
export function settleGraph({ presence, usage }: GraphReader, graph: Settling<Graph>): void {
  graph.compiled = usage.compiled;
  graph.checkpointed = usage.checkpointed;
  graph.callers = callersOf(usage);
  graph.fields = graph.fields.map((field) => {
    const origin = presence.originOf(field);
    return {
      ...field,
      mayStartSet: origin !== undefined,
      setOnlyBy: origin === "input" ? undefined : origin,
    };
  });
}

function callersOf({ calls }: Usage): Caller[] | undefined {
  const callers: Caller[] = [];
  for (const {
    record: { reader, task },
    when,
    answers,
  } of calls) {
    if (!answers || !reader.graph) return undefined;
    // A node that is evaluated a second time, for its model's settings, is no further task.
    if (reader.graph.tasks.includes(task))
      callers.push({ graph: reader.graph, task, when, answers });
  }
  return callers;
}

function nodeOf({ run }: GraphReader, { plans, task, errorHandler }: TaskRecord): GraphNode[] {
  const [first] = plans;
  if (!first) return [];
  const single = run.single(first.action.value);
  const action = single && libraryValue(run, single);
  const body = functionIn(run, first.action.value);
  const subgraph = action instanceof CompiledGraph ? action.reader?.graph : undefined;
  return [
    {
      name: first.name,
      span: first.span,
      kind: subgraph ? "subgraph" : action instanceof ToolNode ? "tools" : "function",
      call: first.call,
      action: spanOf(first.action.node),
      body: body && spanOf(body),
      when: anyOf(plans.map(({ when }) => when)),
      defer: first.defer ?? false,
      ends: first.ends && plans.flatMap(({ ends }) => ends ?? []),
      input: first.input && schemaOf(first.input),
      hasErrorHandler: errorHandler !== undefined,
      subgraph,
      task,
    },
  ];
}

function functionIn(run: Interpreter, value: Value): FunctionNode | undefined {
  const single = run.single(value);
  const inner =
    single instanceof BoundFunction
      ? single.target
      : single instanceof Lambda
        ? single.wrapped
        : undefined;
  if (inner) return functionIn(run, inner);
  return single?.kind === "closure" ? single.node : undefined;
}

function uncompiledNode(run: Interpreter, { name, action }: NodePlan): Fault[] {
  if (!(run.single(action.value) instanceof Builder)) return [];
  const message = `The graph given as \`${name}\` is not compiled, so \`addNode\` throws: Expected a Runnable, function or object.`;
  return [{ kind: "bad-node", message, span: spanOf(action.node), node: name }];
}

function schemaOf({ node, style, fields }: SchemaSpec): Schema {
  return { span: spanOf(node), style, keys: [...fields.keys()] };
}

/** The variable that the graph's chain of calls is assigned to, else the function around it. */
export function nameOf(site: ts.Node): string {
  let chain = site;
  const continues = ({ parent }: ts.Node): boolean =>
    isWrapper(parent) ||
    ((ts.isPropertyAccessExpression(parent) || ts.isCallExpression(parent)) &&
      parent.expression === chain);
  while (continues(chain)) chain = chain.parent;
  const holder = ts.findAncestor(
    chain,
    (at) => isFunctionNode(at) && declaredName(at) !== undefined,
  );
  return declaredName(chain) ?? (holder && declaredName(holder)) ?? "graph";
}
