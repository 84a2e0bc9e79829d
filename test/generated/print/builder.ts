import type { Exits, GraphPlan, NodePlan } from "../plan";
import { option } from "./branching";
import { functionOf } from "./functions";
import { type NodeCode, nodeCode } from "./nodes";
import { declarePart, declareState } from "./state";
import { END, nameOf, router } from "./targets";
import { block, indent, object, pascal, quote, table, type Writer } from "./writer";

/** The arguments of every builder call. */
interface Calls {
  readonly nodes: readonly NodeCode[];
  readonly edges: readonly (readonly [string, string])[];
  /** List edges, optional edges and routers, as whole calls. */
  readonly others: readonly string[];
}

const LOOSE = "type LooseBuilder = StateGraph<any, any, any, string, any, any>;";

/** Declares the compiled graph under `variable`. */
export function declareGraph(
  writer: Writer,
  graph: GraphPlan,
  variable: string,
  compileOptions = "",
): void {
  const created = construction(writer, graph);
  const calls = callsOf(writer, graph);
  const declare = (text: string) => writer.declare(`${graph.name}/graph`, text);
  const name = pascal(graph.name);
  const compile = `.compile(${compileOptions})`;
  const [nodes, edges] = [nodeCalls(writer, graph, calls), edgeCalls(writer, graph, calls)];
  const chained = (links: readonly string[]) => `${created}\n${indent(links)}`;
  const on = (target: string, links: readonly string[]) =>
    links.map((link) => statement(target, link));
  const loose = () => `${created} as unknown as ${writer.share(LOOSE)}`;
  const builder = `${graph.name}Builder`;
  const atTopLevel = (start: string, statements: readonly string[]) =>
    declare([`const ${builder} = ${start};`, ...statements].join("\n")) + compile;
  const inFunction = (statements: readonly string[]) =>
    `${declare(`function build${name}() ${block(statements)}`)}()`;
  const value = writer.spell("builder", graph.name, [
    () => chained([...nodes, ...edges, compile]),
    () => atTopLevel(chained(nodes), on(builder, edges)),
    () => atTopLevel(loose(), on(builder, [...nodes, ...edges])),
    () =>
      atTopLevel(loose(), [...loops(writer, graph, builder, calls), ...on(builder, calls.others)]),
    () => inFunction([`return ${chained([...nodes, ...edges, compile])};`]),
    () => {
      const wiring = block([...on("builder", edges), "return builder;"]);
      const connect = declare(`function connect${name}(builder: ${writer.share(LOOSE)}) ${wiring}`);
      const start = `const builder = ${loose()};`;
      return inFunction([start, ...on("builder", nodes), `return ${connect}(builder)${compile};`]);
    },
    () => {
      const members = [
        `private readonly builder = ${loose()};`,
        `constructor() ${block(on("this.builder", nodes))}`,
        `private connect() ${block(on("this.builder", edges))}`,
        `build() ${block(["this.connect();", `return this.builder${compile};`])}`,
      ];
      return `new ${declare(`class ${name}Workflow ${block(members)}`)}().build()`;
    },
  ]);
  declare(`const ${variable} = ${value};`);
}

/** Outside a chain, an optional edge is a call under an `if`. */
function statement(builder: string, link: string): string {
  const [, from, flag, on, off] = /^\.addEdge\((\S+), (\w+) \? (\S+) : (\S+)\)$/.exec(link) ?? [];
  if (!flag) return `${builder}${link};`;
  const [test, to] = off === END ? [flag, on] : [`!${flag}`, off];
  return `if (${test}) ${builder}${call("addEdge", from, to)};`;
}

function construction(writer: Writer, graph: GraphPlan): string {
  const schema = declareState(writer, graph);
  if (graph.style === "channels") {
    return `new StateGraph<${pascal(graph.name)}State>({ channels: ${schema} })`;
  }
  const parts = (["input", "output"] as const).flatMap((role) => {
    const keys = graph[role];
    return keys
      ? [`${role}: ${declarePart(writer, graph, pascal(`${graph.name} ${role}`), keys)}`]
      : [];
  });
  const under = (key: string) => object([`${key}: ${schema}`, ...parts]);
  const portable = under(graph.style === "annotation" ? "stateSchema" : "state");
  const forms = parts.length === 0 ? [schema, schema] : [portable];
  if (writer.plan.version === "1.7.5") {
    forms.push(under("state"), parts.length === 0 ? schema : `${schema}, ${object(parts)}`);
  }
  return `new StateGraph(${writer.pick("builder", `${graph.name} new`, forms)})`;
}

function callsOf(writer: Writer, graph: GraphPlan): Calls {
  const name = (node: string) => nameOf({ writer, state: graph }, node);
  const nodes = graph.nodes.map((node) => nodeCode(writer, graph, node));
  const sources: (Exits & Pick<NodePlan, "name" | "handler">)[] = [
    { name: "START", ...graph.entry },
    ...graph.nodes,
  ];
  const edges = sources.flatMap((source) => {
    const isLast = source.edges.length === 0 && !source.router;
    const ends = isLast && writer.pick("builder", `${source.name} end`, [false, true]);
    return (ends ? [END] : source.edges).map((to) => [name(source.name), name(to)] as const);
  });
  const joins = graph.joins.map(
    ({ from, to }) => `.addEdge([${from.map(name).join(", ")}], ${name(to)})`,
  );
  const optional = (graph.optionalEdges ?? []).map(({ from, to, when }) => {
    const [on, off] = when ? [name(to), END] : [END, name(to)];
    return call("addEdge", name(from), `${option(writer)} ? ${on} : ${off}`);
  });
  const routers = sources.flatMap((source) => {
    if (!source.router) return [];
    const place = { writer, state: graph, name: `${graph.name} after ${source.name}` };
    const { body, pathMap } = router(place, source.router);
    const risky = source.handler ? [`await attempt(${quote(`${place.name} fails`)});`] : [];
    const path = functionOf(place, `${pascal(graph.name)}State`, [...risky, ...body]);
    return [call("addConditionalEdges", name(source.name), path, pathMap)];
  });
  return { nodes, edges, others: [...joins, ...optional, ...routers] };
}

function nodeCalls(writer: Writer, graph: GraphPlan, { nodes }: Calls): string[] {
  const { plain, configured } = byOptions(nodes);
  const canList = plain.length > 0 && writer.plan.version !== "0.2.74";
  return writer.spell("builder", `${graph.name} nodes`, [
    ...Array.from({ length: 4 }, () => () => nodes.map(addNode)),
    canList && (() => [call("addNode", actionTable(plain)), ...configured.map(addNode)]),
    canList &&
      (() => {
        const rows = nodes.map((node) => `[${argumentsOf(node).join(", ")}],`);
        return [call("addNode", `[\n${indent(rows)}\n]`)];
      }),
  ]);
}

function edgeCalls(writer: Writer, graph: GraphPlan, { edges, others }: Calls): string[] {
  const isLegacy = writer.pick("builder", `${graph.name} entry`, [false, false, true]);
  const plain = edges.map(([from, to]) => {
    if (isLegacy && from === "START") return call("setEntryPoint", to);
    return isLegacy && to === END ? call("setFinishPoint", from) : call("addEdge", from, to);
  });
  return [...plain, ...others];
}

/** Statements that add the nodes and plain edges from tables. */
function loops(writer: Writer, graph: GraphPlan, builder: string, calls: Calls): string[] {
  const declare = (text: string) => writer.declare(`${graph.name}/graph`, text);
  const { plain, configured } = byOptions(calls.nodes);
  const actions = declare(
    `const ${graph.name}Actions: Record<string, any> = ${actionTable(plain)};`,
  );
  const rows = calls.edges.map(([from, to]) => `{ from: ${from}, to: ${to} },`);
  const type = "{ from: string; to: string }[]";
  const edges = declare(`const ${graph.name}Edges: ${type} = [\n${indent(rows)}\n];`);
  return [
    writer.pick("builder", `${graph.name} node loop`, [
      `for (const [name, action] of Object.entries(${actions})) ${builder}.addNode(name, action);`,
      `for (const name in ${actions}) ${builder}.addNode(name, ${actions}[name]);`,
      `Object.keys(${actions}).forEach((name) => ${builder}.addNode(name, ${actions}[name]));`,
    ]),
    ...configured.map((node) => `${builder}${addNode(node)};`),
    writer.pick("builder", `${graph.name} edge loop`, [
      `for (const { from, to } of ${edges}) ${builder}.addEdge(from, to);`,
      `for (let i = 0; i < ${edges}.length; i++) ${builder}.addEdge(${edges}[i].from, ${edges}[i].to);`,
      `${edges}.reduce((graph, edge) => graph.addEdge(edge.from, edge.to), ${builder});`,
    ]),
  ];
}

function byOptions(nodes: readonly NodeCode[]): Record<"plain" | "configured", NodeCode[]> {
  return {
    plain: nodes.filter(({ options }) => !options),
    configured: nodes.filter(({ options }) => options),
  };
}

function actionTable(nodes: readonly NodeCode[]): string {
  const key = (name: string) => (name.startsWith('"') ? name : `[${name}]`);
  return table(nodes.map(({ name, action }) => `${key(name)}: ${action}`));
}

function addNode(node: NodeCode): string {
  return call("addNode", ...argumentsOf(node));
}

function argumentsOf({ name, action, options }: NodeCode): string[] {
  return options ? [name, action, options] : [name, action];
}

function call(method: string, ...args: (string | undefined)[]): string {
  return `.${method}(${args.filter(Boolean).join(", ")})`;
}
