import { uniqueBy } from "../model/collections";
import { END, type Graph, type GraphNode, START } from "../model/graph";
import { and, type Guard, not, satisfiable } from "../model/guard";
import { spanKey } from "../model/span";
import type { Edge, Name } from "../model/task";
import type { Flaw } from "./name-flaws";
import { meantName, presenceIn } from "./node-names";
import { code } from "./wording";

/** A kind of place that has to name a node, and what the library says if it does not. */
interface Role {
  readonly thrower: "addEdge" | "compile";
  readonly error: string;
  /** What it takes besides nodes. */
  readonly accepts?: string;
}

interface Mention extends Name {
  readonly role: Role;
  readonly when: Guard;
  /** It stands in no list, whose items can be optional, and under no condition. */
  readonly certain: boolean;
}

const SOURCE: Role = {
  thrower: "compile",
  error: "Found edge starting at unknown node",
  accepts: START,
};
const TARGET: Role = {
  thrower: "compile",
  error: "Found edge ending at unknown node",
  accepts: END,
};
const JOINED: Role = { thrower: "addEdge", error: "Need to add a node named" };
const PAUSED: Role = { thrower: "compile", error: "Interrupt node … is not present", accepts: "*" };

/** What the library refuses in edges, path maps, `ends` and interrupts. */
export function wiringFlaws(graph: Graph): Flaw[] {
  return [...graph.edges.flatMap(misusedEnds), ...unknownNodes(graph), ...unreachableNodes(graph)];
}

function misusedEnds({ from, to, join }: Edge): Flaw[] {
  const refuse = (names: readonly Name[], refused: string, what: string, error: string): Flaw[] =>
    names
      .filter(({ name }) => name === refused)
      .map(({ span }) => ({
        message: `${what}: \`addEdge\` throws "${error}".`,
        span,
        nodes: [refused],
      }));
  const leaving = refuse(from, END, "An edge cannot leave `END`", "END cannot be a start node");
  if (!join) {
    return [
      ...leaving,
      ...refuse([to], START, "An edge cannot lead to `START`", "START cannot be an end node"),
    ];
  }
  return [
    ...leaving,
    ...refuse([...from, to], START, "A list edge cannot name `START`", JOINED.error),
    ...refuse([to], END, "A list edge cannot lead to `END`", "END cannot be an end node"),
  ];
}

function unknownNodes(graph: Graph): Flaw[] {
  const presence = presenceIn(graph);
  const names = graph.nodes.map(({ name }) => name);
  return mentionsIn(graph).flatMap(({ name, span, role, when, certain }): Flaw[] => {
    // A builder that is not compiled here can still get the node elsewhere.
    if ((role.thrower === "compile" && !graph.compiled) || !satisfiable(when)) return [];
    const outcome = `\`${role.thrower}\` throws "${role.error}".`;
    if (!satisfiable(and(when, presence(name)))) {
      const { suggestion, hint } = meantName(name, [...names, role.accepts ?? name]);
      const message = `${code(name)} is no node of ${code(graph.name)}, so ${outcome}${hint}`;
      return [{ message, span, nodes: [name], suggestion }];
    }
    // Two conditions that look unrelated may be one and the same.
    if (!certain || !satisfiable(not(presence(name)))) return [];
    const message = `Node ${code(name)} is added only under a condition. Without it, ${outcome}`;
    return [{ message, span, nodes: [name] }];
  });
}

function mentionsIn({ edges, branches, nodes, interruptBefore, interruptAfter }: Graph): Mention[] {
  const listed = (names: readonly Name[], role: Role, when: Guard): Mention[] =>
    names.map(({ name, span }) => ({ name, span, role, when, certain: false }));
  // The library adds a node for each error handler.
  const isHandler = ({ name }: Name): boolean =>
    nodes.some((node) => node.hasErrorHandler && name === `__error_handler__${node.name}`);
  const single = ({ name, span }: Name, role: Role, when: Guard): Mention => ({
    name,
    span,
    role,
    when,
    certain: when === true,
  });
  return [
    ...edges.flatMap(({ from, to, join, when }) =>
      join
        ? listed([...from, to], JOINED, when)
        : [...from.map((name) => single(name, SOURCE, when)), single(to, TARGET, when)],
    ),
    ...branches.flatMap(({ from, pathMap = [], when }) => [
      single(from, SOURCE, when),
      ...listed(
        pathMap.map(({ to }) => to),
        TARGET,
        when,
      ),
    ]),
    ...nodes.flatMap(({ ends = [], when }) => listed(ends, TARGET, when)),
    ...listed(
      [...interruptBefore, ...interruptAfter].filter((name) => !isHandler(name)),
      PAUSED,
      true,
    ),
  ].filter(({ name, role }) => name !== role.accepts);
}

function unreachableNodes(graph: Graph): Flaw[] {
  if (!graph.compiled || graph.nodes.some((node) => node.hasErrorHandler)) return [];
  if (graph.gaps.some(({ hides }) => hides !== "fields")) return [];
  const targeted = new Set([
    ...graph.edges.map(({ to }) => to.name),
    ...graph.branches.flatMap(({ pathMap = [] }) => pathMap.map(({ to }) => to.name)),
    ...graph.nodes.flatMap(({ ends = [] }) => ends.map(({ name }) => name)),
  ]);
  // A router without a path map counts as an edge to every node but its own.
  const openRouters = graph.branches.filter(({ pathMap }) => !pathMap);
  return graph.nodes
    .filter(({ name, when }) => !targeted.has(name) && satisfiable(when))
    .filter(({ name }) => openRouters.every(({ from }) => from.name === name))
    .map((node) => unreachable(node, graph));
}

function unreachable({ name, span }: GraphNode, graph: Graph): Flaw {
  const jumps = graph.tasks.flatMap(({ node, routes }) =>
    routes.filter((route) => route.to === name && !route.guessed).map((route) => ({ node, route })),
  );
  const [first] = jumps;
  const list =
    first?.route.kind === "goto" ? `the \`ends\` of ${code(first.node)}` : "the router's path map";
  const remedy = first ? ` Add it to ${list}.` : "";
  const places = uniqueBy(
    jumps.map(({ route }) => route.span),
    spanKey,
  );
  return {
    message: `No edge, path map or \`ends\` leads to node ${code(name)}, so \`compile\` throws \`UNREACHABLE_NODE\`.${remedy}`,
    span,
    nodes: [name],
    related: places.map((place) => ({ span: place, message: "This goes to it at run time" })),
  };
}
