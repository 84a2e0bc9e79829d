import { unique } from "./collections";
import type { DeadField, Field, StateStyle } from "./field";
import { type Atom, atomsOf, type Guard } from "./guard";
import { weakMemo } from "./memo";
import type { Span } from "./span";
import type { Branch, Edge, Gap, Name, Task } from "./task";
import type { LibraryVersion } from "./version";

export const START = "__start__";
export const END = "__end__";

/**
 * One way in which a graph is built. A factory with several callers, or a subgraph seen from
 * several parents, gives several with the same `site`; users see them as one graph.
 */
export interface Graph {
  /** The whole `new StateGraph(…)`, or the prebuilt's call. */
  readonly site: Span;
  /** The variable or function that it is built in. */
  readonly name: string;
  /** Set for a prebuilt agent, such as `createAgent`. The library makes its nodes and edges. */
  readonly prebuilt?: string;
  readonly version: LibraryVersion;
  readonly schemas: { readonly state: Schema; readonly input?: Schema; readonly output?: Schema };
  readonly fields: readonly Field[];
  readonly deadFields: readonly DeadField[];
  readonly nodes: readonly GraphNode[];
  /** The edges and routers that leave `START`. */
  readonly entry: Task;
  /** `entry`, each node's own task, and one for each different `Send`. */
  readonly tasks: readonly Task[];
  readonly edges: readonly Edge[];
  readonly branches: readonly Branch[];
  /** Whether a call of `compile` was seen. */
  readonly compiled: boolean;
  /** Whether a later run on a thread starts from what an earlier one left. A subgraph's does not. */
  readonly checkpointed: boolean;
  /** The tasks that run it as a subgraph. Missing where one of them is not known. */
  readonly callers?: readonly Caller[];
  readonly interruptBefore: readonly Name[];
  readonly interruptAfter: readonly Name[];
  /** Gaps in the schemas and the builder calls. Each task has its own. */
  readonly gaps: readonly Gap[];
  readonly faults: readonly Fault[];
}

export interface Caller {
  readonly graph: Graph;
  readonly task: Task;
  readonly when: Guard;
  /** For each test that the subgraph makes of its state, when this task's input passes it. */
  readonly answers: ReadonlyMap<Atom, Guard>;
}

export interface Schema {
  /** The expression given to the constructor or option. */
  readonly span: Span;
  readonly style: StateStyle | undefined;
  readonly keys: readonly string[];
}

export interface GraphNode extends Name {
  readonly kind: "function" | "subgraph" | "tools";
  /** From `addNode` to the closing parenthesis. */
  readonly call: Span;
  /** The expression given as the node. */
  readonly action: Span;
  /** The function that it resolves to, when that is in the project. */
  readonly body?: Span;
  readonly when: Guard;
  /** False on versions that ignore the option. */
  readonly defer: boolean;
  readonly ends?: readonly Name[];
  readonly input?: Schema;
  readonly hasErrorHandler: boolean;
  readonly subgraph?: Graph;
  /** What it does when an edge, a router or a `goto` triggers it. */
  readonly task: Task;
}

/** What makes the library throw and cannot be told from the nodes and edges above. */
export interface Fault {
  readonly kind:
    | "channel-clash" // `span` is the later key, `earlier` the one that is kept
    | "duplicate-node"
    | "duplicate-branch"
    | "join-before-node"
    | "bad-node"
    | "bad-schema";
  /** A sentence that names the library's error. */
  readonly message: string;
  readonly span: Span;
  readonly earlier?: Span;
  readonly field?: string;
  readonly node?: string;
}

/** Whether its fields, nodes, write keys and routes are all known. */
export function isComplete(graph: Graph): boolean {
  return graph.gaps.length === 0 && graph.tasks.every((task) => task.gaps.length === 0);
}

/** Every test on which one of its writes or routes depends. */
export const testsIn = weakMemo(({ tasks }: Graph): readonly Atom[] => {
  const guards = tasks.flatMap(({ writes, routes }) =>
    [...writes, ...routes].map(({ when }) => when),
  );
  return unique(unique(guards).flatMap(atomsOf));
});
