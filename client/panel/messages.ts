import type { Location } from "vscode-languageclient";
import type { GraphView, RunRequest } from "../../server/src/ide/graph-view";
import type { GraphName } from "../follow-graph";

export type View = GraphView<Location>;

/** Where the user is. VS Code keeps it across a reload of the window. */
export interface Visit {
  readonly graph: GraphName;
  readonly run: RunRequest;
  /** The graph from which this one was opened as a subgraph. */
  readonly parent?: Visit;
}

export interface ToPanel {
  readonly visit: Visit;
  /** Changes when the user goes to another graph, and not when the graph is edited. */
  readonly visitId: number;
  /** The last that could be read. */
  readonly view?: View;
  /** Why `view` is out of date or missing. */
  readonly notice?: string;
}

export type FromPanel =
  | { readonly kind: "ready" }
  | { readonly kind: "reveal"; readonly place: Location }
  | { readonly kind: "run"; readonly run: RunRequest }
  | { readonly kind: "enter"; readonly graph: GraphName }
  | { readonly kind: "leave" }
  | { readonly kind: "choose-graph" }
  | { readonly kind: "explain"; readonly rule: string };
