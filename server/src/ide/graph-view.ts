/**
 * What the graph panel draws. All of it survives JSON, and every string is plain text.
 * `Place` is a place in the source, in the form that the caller of `viewOfGraph` chooses.
 */
export interface GraphView<Place> {
  readonly name: string;
  readonly place: Place;
  /** The same as the code lens: "7 nodes · 5 fields · 1 conflict". */
  readonly summary: string;
  /** Whether the code gives it a checkpointer. The timeline shows what one would hold anyway. */
  readonly checkpointed: boolean;
  /** `START` first and `END` last; `END` only where something leads to it. */
  readonly nodes: readonly NodeView<Place>[];
  readonly edges: readonly EdgeView<Place>[];
  readonly fields: readonly FieldView<Place>[];
  readonly gaps: readonly GapView<Place>[];
  readonly findings: readonly FindingView<Place>[];
  readonly timeline: Timeline<Place>;
}

export interface NodeView<Place> {
  /** The node's name, `__start__` or `__end__`: the same after an edit. */
  readonly id: string;
  readonly label: string;
  /** `missing` is a name that something leads to and no node has. */
  readonly kind: "start" | "end" | "function" | "subgraph" | "tools" | "missing";
  /** Its function where that is in the project, else its name in `addNode`. */
  readonly place?: Place;
  readonly deferred: boolean;
  /** False when some of its writes or routes could not be followed. */
  readonly complete: boolean;
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  /** `place` is the subgraph's construction, from which its own view can be asked for. */
  readonly subgraph?: { readonly name: string; readonly place: Place };
}

export interface EdgeView<Place> {
  /** Made of the ends and the kind: the same after an edit. */
  readonly id: string;
  readonly from: string;
  readonly to: string;
  /** `guessed` is a route whose target the code does not name. A join has one edge per member. */
  readonly kind: "static" | "route" | "goto" | "send" | "join" | "guessed";
  /** The keys of a path map that differ from the target's name. */
  readonly label?: string;
  /** For `send`: it can start two tasks or more. */
  readonly many: boolean;
  readonly place: Place;
}

interface FieldView<Place> {
  readonly name: string;
  /** The library's class, or `unknown`. */
  readonly channel: string;
  /** The same as the inlay hint: `last value`, `append`, `ephemeral`, `not checkpointed`. */
  readonly hint: string;
  readonly place?: Place;
}

interface GapView<Place> {
  readonly hides: "fields" | "nodes" | "edges" | "writes" | "routes";
  readonly reason: string;
  /** The id of the node that it is in. */
  readonly node?: string;
  readonly place: Place;
}

export interface FindingView<Place> {
  /** Made of the rule, fields and nodes: the same after an edit. */
  readonly id: string;
  readonly rule: string;
  readonly severity: "error" | "warning" | "info";
  /** Names stand in backticks. */
  readonly message: string;
  readonly fields: readonly string[];
  /** The ids of the nodes to light up. */
  readonly nodes: readonly string[];
  /** Its run, as `START → plan → web + wiki`. Without one, choosing it plays the default run. */
  readonly trace?: string;
  readonly place: Place;
}

/** Which run the timeline shows. With neither, the longest run without a repeat. */
export interface RunRequest {
  /** The id of a finding. It wins over `picks`, for as long as the finding exists. */
  readonly finding?: string;
  /** Picks that no longer apply are ignored. */
  readonly picks?: readonly RoutePick[];
}

export interface RoutePick {
  /** The id of a `RouteChoice`. */
  readonly choice: string;
  /** The id of one of its options. */
  readonly option: string;
}

export interface Timeline<Place> {
  /** The id of the finding whose run this is. */
  readonly finding?: string;
  /** The index of the step in which that finding happens. A conflict's run ends there. */
  readonly findingStep?: number;
  /** `START → plan → web + wiki` */
  readonly trace: string;
  /** Step 0 is `START`: the input and the initial values. */
  readonly steps: readonly StepView<Place>[];
  /** Why the run stops where it does, as a sentence. */
  readonly ending: string;
}

export interface StepView<Place> {
  readonly tasks: readonly TaskView[];
  /** The ids of the edges that lead to this step, and of those from it to `END`. */
  readonly edges: readonly string[];
  /** The ways on from this step, where there is more than one. */
  readonly choices: readonly RouteChoice[];
  /** One for each of the graph's `fields`, in their order. */
  readonly cells: readonly Cell<Place>[];
}

export interface TaskView {
  /** The node's id. */
  readonly node: string;
  readonly sent: boolean;
  /** Two tasks or more. */
  readonly many: boolean;
}

export interface RouteChoice {
  readonly id: string;
  /** The id of the node that chooses; of the first, where several in the step do. */
  readonly node: string;
  readonly options: readonly { readonly id: string; readonly label: string }[];
  /** The id of the option that this run takes; empty where it stops rather than repeat a step. */
  readonly picked: string;
}

/** What one step does to one field. */
export interface Cell<Place> {
  /**
   * - `empty`: it has no value. `initial`: it gets its default or the input. `kept`: no change.
   * - `written`: a write replaces the value. `merged`: writes are combined.
   * - `dropped`: of several writes only one is kept. `collides`: the library throws.
   * - `expired`: it is cleared, since the step did not write it.
   */
  readonly effect:
    "empty" | "initial" | "kept" | "written" | "merged" | "dropped" | "collides" | "expired";
  /** In the order in which the library applies them. */
  readonly writes: readonly WriteView<Place>[];
  /**
   * What the checkpoint holds after the step. `maybe`: a value, if a conditional write or the input
   * gives one. `writes`: not the value but what rebuilds it. `untracked`: a value that is left out.
   * `failed`: no checkpoint is made, since this step or an earlier one throws.
   */
  readonly checkpoint: "nothing" | "value" | "maybe" | "writes" | "untracked" | "failed";
  /** All of that as a sentence or two, for a tooltip and a screen reader. */
  readonly description: string;
}

export interface WriteView<Place> {
  /** The writer's id. */
  readonly node: string;
  readonly place: Place;
  /** The code does not name the key: a spread of the state or a subgraph writes it. */
  readonly hidden: boolean;
  /** It is made only on some ways through the node. */
  readonly conditional: boolean;
  /** It is made twice or more. */
  readonly many: boolean;
  /** A later write, or an `Overwrite`, is kept in its place. */
  readonly dropped: boolean;
}
