import type ts from "typescript";
import type { Value } from "../../evaluate/values";
import type { Caller, Fault } from "../../model/graph";
import type { Guard } from "../../model/guard";
import type { Span } from "../../model/span";
import type { Edge, Gap, Name } from "../../model/task";
import type { Written } from "../arguments";
import type { GraphSchemas } from "../state/graph-schemas";
import type { SchemaContext, SchemaSpec } from "../state/read-schema";
import type { TaskRecord } from "../tasks/task-record";

/** The calls made on a builder, with the nodes and routers still as values. */
export interface Blueprint {
  readonly site: ts.Node;
  readonly prebuilt: string | undefined;
  readonly context: SchemaContext;
  readonly schemas: GraphSchemas;
  readonly nodes: NodePlan[];
  readonly edges: Edge[];
  readonly branches: BranchPlan[];
  readonly gaps: Gap[];
  readonly faults: Fault[];
  defaultErrorHandler?: Value | undefined;
}

export interface NodePlan extends Name {
  readonly action: Written;
  readonly call: Span;
  readonly when: Guard;
  readonly defer?: boolean;
  readonly ends?: readonly Name[] | undefined;
  readonly input?: SchemaSpec | undefined;
  readonly errorHandler?: Value | undefined;
  readonly hasTimeout?: boolean;
}

export interface BranchPlan {
  readonly from: Name;
  readonly router: Written;
  readonly pathMap?: readonly PathEntry[] | undefined;
  /** The path map may have entries beyond those that could be read. */
  readonly isMapOpen?: boolean;
  readonly call: Span;
  readonly when: Guard;
}

export interface PathEntry {
  readonly label: string;
  readonly to: Name;
  readonly when: Guard;
}

/** What the code does with a compiled graph, which may come to light after it is read. */
export interface Usage {
  compiled: boolean;
  checkpointed: boolean;
  /** `checkpointer: true`: as a subgraph it starts from where its last run on the thread ended. */
  remembers: boolean;
  readonly interruptBefore: Name[];
  readonly interruptAfter: Name[];
  /** The keys that visible calls outside any task pass to it. */
  readonly inputs: Set<string>;
  /** The keys that they pass on from the result of an earlier run of it. */
  readonly fedBack: Set<string>;
  /** The keys that tasks of other graphs pass to it, and whether they then can hold a value. */
  readonly handedKeys: {
    readonly key: string;
    readonly isHeld: (countsDefault: boolean) => boolean;
  }[];
  readonly calls: SubgraphCall[];
}

export interface SubgraphCall {
  readonly record: TaskRecord;
  readonly when: Guard;
  /** Missing where the graph invokes itself. */
  readonly answers: Caller["answers"] | undefined;
}
