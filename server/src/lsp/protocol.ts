/** What the server and the VS Code extension say to each other beyond the standard protocol. */
import { type Location, NotificationType0, RequestType } from "vscode-languageserver-protocol";
import type { GraphView, RunRequest } from "../ide/graph-view";

/** The graphs that a file has a part in, or without `uri` all graphs of the workspace. */
export const graphsRequest = new RequestType<GraphsParams, GraphSummary[], void>(
  "superstep/graphs",
);

export interface GraphsParams {
  readonly uri?: string;
}

export interface GraphSummary {
  readonly name: string;
  /** Where it is constructed. */
  readonly site: Location;
  /** What could not be followed. Empty when the graph is fully understood. */
  readonly gaps: readonly { readonly reason: string; readonly place: Location }[];
}

/** What the panel draws; `null` when no graph's construction starts where `site` does. */
export const graphViewRequest = new RequestType<GraphViewParams, GraphView<Location> | null, void>(
  "superstep/graphView",
);

export interface GraphViewParams {
  readonly site: Location;
  readonly run: RunRequest;
}

/** From the server, after any change that may alter an answer to the two requests above. */
export const graphsChangedNotification = new NotificationType0("superstep/graphsChanged");

/** The command of a graph's code lens. Its argument is the graph's site, as a `Location`. */
export const SHOW_GRAPH = "superstep.showGraph";

/** The command of the code action that opens a rule's page. Its argument is the rule's id. */
export const EXPLAIN_RULE = "superstep.explainRule";

export interface InitializationOptions {
  /**
   * The client runs `SHOW_GRAPH` and `EXPLAIN_RULE` itself and wants `graphsChangedNotification`.
   * For any other client a code lens is only a label, and the server runs `EXPLAIN_RULE`.
   */
  readonly graphPanel?: boolean;
}

export const SETTINGS_SECTION = "superstep";

/** The editor's settings under `SETTINGS_SECTION`. They hold for all folders. */
export interface Settings {
  readonly inlayHints: boolean;
  readonly codeLens: boolean;
  /** Whether files that are not open get findings too. */
  readonly workspaceDiagnostics: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  inlayHints: true,
  codeLens: true,
  workspaceDiagnostics: true,
};
