import type { Interpreter } from "../../evaluate/interpreter";
import { spanOf } from "../../evaluate/syntax";
import { DATA, newTerm } from "../../evaluate/unknowns";
import type { Single, Unknown } from "../../evaluate/values";
import { groupBy } from "../../model/collections";
import type { Channel } from "../../model/field";
import { type Graph, START } from "../../model/graph";
import { atomsOf, type Guard } from "../../model/guard";
import { memo } from "../../model/memo";
import type { Branch, Edge, Task } from "../../model/task";
import type { Blueprint, BranchPlan, NodePlan, Usage } from "../build/blueprint";
import { Overwrite, type Send } from "../control";
import { asksForSecondCall } from "../prebuilt/messages";
import { ModelSettings } from "../prebuilt/models";
import type { Reading } from "../reading";
import { GraphFields } from "../state/graph-fields";
import type { MergedField } from "../state/graph-schemas";
import { assembleGraph, type Settling } from "./assemble-graph";
import { type Router } from "./destinations";
import { finishTask } from "./finish-task";
import { IncomingState } from "./incoming-state";
import { Presence } from "./presence";
import { routeTask } from "./routing";
import { SentTasks } from "./sends";
import { TaskOrder } from "./task-order";
import { TaskRecord, type Update } from "./task-record";

/** Evaluates the nodes and routers of one graph. */
export class GraphReader {
  readonly run: Interpreter;
  readonly declared: GraphFields;
  readonly fields: ReadonlyMap<string, MergedField>;
  readonly state: IncomingState;
  /** The second argument of nodes and routers. */
  readonly config: Unknown;
  readonly unreadFields: Unknown | undefined;
  readonly nodeNames: ReadonlySet<string>;
  readonly models = new ModelSettings();
  readonly records: TaskRecord[] = [];
  /** Set when reading has ended. */
  graph: Settling<Graph> | undefined;
  order!: TaskOrder;
  presence!: Presence;
  private readonly plans: ReadonlyMap<string, readonly NodePlan[]>;
  readonly edgesFrom = memo((_node: string): Edge[] => []);
  readonly routersFrom = memo((_node: string): Router[] => []);
  private readonly branches: Branch[] = [];
  private readonly sent = new SentTasks(this);

  constructor(
    readonly reading: Reading,
    readonly plan: Blueprint,
    readonly usage: Usage,
  ) {
    this.run = reading.run;
    this.declared = new GraphFields(plan);
    this.fields = this.declared.merged;
    this.config = runConstant("config");
    this.unreadFields = this.declared.isOpen ? runConstant("state") : undefined;
    this.state = new IncomingState(reading, this.fields, this.unreadFields);
    this.plans = new Map(
      groupBy(plan.nodes, ({ name }) => name).map((plans) => [plans[0].name, plans]),
    );
    this.nodeNames = new Set(this.plans.keys());
    for (const edge of plan.edges)
      for (const { name } of edge.from) this.edgesFrom(name).push(edge);
    for (const planned of plan.branches) {
      const branch = branchOf(planned);
      this.branches.push(branch);
      this.routersFrom(branch.from.name).push({ plan: planned, branch });
    }
  }

  read(): void {
    const { records } = this;
    // A value that is lost on resume can be missed only by seeing every `interrupt()`.
    const isEager = [...this.fields.values()].some(
      ({ spec }) => spec.channel.class === "UntrackedValue" && spec.declaration,
    );
    records.push(new TaskRecord(this, START, []));
    for (const [name, plans] of this.plans)
      records.push(new TaskRecord(this, name, plans, undefined, isEager));
    // All nodes first, since a router may return what another node wrote.
    for (const record of records) record.runNode();
    // Routing adds a record for each `Send`, and so goes on to those.
    for (const record of records) routeTask(record);
    const serialTools = this.hasSerialTools();
    const tested = this.testedFields();
    for (const record of records) finishTask(record, tested, serialTools);
    const graph = assembleGraph(this, this.branches);
    this.order = new TaskOrder(graph);
    this.presence = new Presence(graph, this.order, this.usage);
    this.graph = graph;
  }

  channelOf(field: string): Channel | undefined {
    return this.declared.channelOf(field);
  }

  /** Whether a read gives the last value that was written. */
  keepsNewest(field: string): boolean {
    const channel = this.channelOf(field);
    return channel?.reducer ? channel.reducer.kind === "newest" : channel?.class !== "Topic";
  }

  /** The task that a `Send` starts, evaluated with its payload. */
  sentTask(node: string, send: Send, when: Guard, sender: string): Task | undefined {
    const plans = this.plans.get(node);
    return plans && this.sent.taskFor(node, plans, send, when, sender);
  }

  /** What the nodes write to a field that is used as a target, if that is all names or lists of them. */
  writtenTargets({ term }: Unknown): Single[] | undefined {
    const { run } = this;
    const [field, member] = term.path ?? [];
    if (
      field === undefined ||
      member !== undefined ||
      term.scope !== "state" ||
      !this.keepsNewest(field)
    )
      return undefined;
    const written = this.declared
      .writtenValues(field, this.records)
      .filter((value) => value.kind !== "unknown" || value.term !== term);
    const isName = ({ value }: { value: Single }): boolean => value.kind === "primitive";
    const isKnown = (value: Single): boolean =>
      value.kind === "list"
        ? value.items.every((item) => run.options(item.value).every(isName))
        : isName({ value });
    return written.length > 0 && written.every(isKnown)
      ? [...written, ...this.declared.defaultValues(field).filter(isKnown)]
      : undefined;
  }

  private testedFields(): Set<string> {
    const guards = new Set(
      this.records.flatMap(({ routes, updates }) =>
        [...routes, ...updates].map(({ when }) => when),
      ),
    );
    return new Set(
      [...guards]
        .flatMap(atomsOf)
        .flatMap(({ term }) => (term.holds === undefined ? term.fields : [])),
    );
  }

  /** Looks for the model's settings only where a second tool call would be a conflict. */
  private hasSerialTools(): boolean {
    const mayConflict = ({ key, entry }: Update): boolean => {
      const channel = this.channelOf(key);
      if (!channel) return false;
      return channel.reducer?.kind !== "messages" || entry.value instanceof Overwrite;
    };
    const guards = this.records.flatMap(({ updates, routes, toParent }) => [
      ...updates.filter(mayConflict).flatMap(({ when, twice }) => [when, twice]),
      ...routes.flatMap(({ when, send }) => [when, send?.twice ?? false]),
      ...toParent
        .filter(({ value }) => value.parts.goto?.value.kind === "list")
        .map(({ when }) => when),
    ]);
    const isAtStake = [...new Set(guards)].some((guard) => atomsOf(guard).some(asksForSecondCall));
    if (!isAtStake) return false;
    for (const [name, plans] of this.plans)
      new TaskRecord(this, name, plans, undefined, true).runNode();
    return this.models.areSerial;
  }
}

function runConstant(text: string): Unknown {
  return { kind: "unknown", term: newTerm({ scope: "run", text }), cause: DATA };
}

function branchOf({ from, call, router, pathMap, isMapOpen, when }: BranchPlan): Branch {
  const entries = isMapOpen ? undefined : pathMap?.map(({ label, to }) => ({ label, to }));
  return { from, call, router: spanOf(router.node), pathMap: entries, when };
}
