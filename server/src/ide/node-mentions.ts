import { END, type Graph, START } from "../model/graph";
import { type Span, spanKey } from "../model/span";
import type { Name, Task } from "../model/task";

/** A place in the source that names a node of a graph. */
export interface NodeMention {
  readonly graph: Graph;
  readonly name: string;
  readonly span: Span;
  /** The name in `addNode`. */
  readonly declares: boolean;
}

export function nodeMentionsOf(graph: Graph): NodeMention[] {
  // The library names a prebuilt agent's nodes, so no code of the user does.
  if (graph.prebuilt !== undefined) return [];
  const declared = new Set(graph.nodes.map(({ name }) => name));
  const names = [
    ...graph.nodes.flatMap(({ ends = [] }) => ends),
    ...graph.edges.flatMap(({ from, to }) => [...from, to]),
    ...graph.branches.flatMap(({ from, pathMap = [] }) => [from, ...pathMap.map(({ to }) => to)]),
    ...graph.tasks.flatMap(routedNames),
    ...graph.interruptBefore,
    ...graph.interruptAfter,
  ];
  return [
    ...graph.nodes.map(({ name, span }) => ({ graph, name, span, declares: true })),
    ...names
      .filter(({ name }) => declared.has(name))
      .map(({ name, span }) => ({ graph, name, span, declares: false })),
  ];
}

/** Equal for one node in every variant of its graph. */
export function nodeIdentity({ graph, name }: NodeMention): string {
  return `${spanKey(graph.site)} ${name}`;
}

export function nodeLabel(name: string): string {
  if (name === START) return "START";
  return name === END ? "END" : name;
}

function routedNames(task: Task): Name[] {
  return task.routes
    .filter(({ edge, guessed, unmapped }) => !edge && !guessed && !unmapped)
    .map(({ to, span }) => ({ name: to, span }));
}
