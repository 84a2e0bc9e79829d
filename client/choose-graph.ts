import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import type { GraphSummary } from "../server/src/lsp/protocol";
import { graphAt } from "./follow-graph";
import type { Server } from "./server";
import { withoutMarkup } from "./without-markup";

/**
 * The graph at a site, or the one that a file builds or has a part in. Asks where there are
 * several, and offers all of the workspace where the file has none or there is no target.
 */
export async function chooseGraph(
  server: Server,
  target?: Location | vscode.Uri,
): Promise<GraphSummary | undefined> {
  await server.start();
  if (!server.running) {
    const cause = server.enabled
      ? "has stopped. Its log says why"
      : "is turned off by superstep.enable";
    void vscode.window.showWarningMessage(`Superstep ${cause}.`);
    return undefined;
  }
  if (target && !(target instanceof vscode.Uri)) {
    return (
      graphAt(await server.graphs(target.uri), target) ??
      chooseGraph(server, vscode.Uri.parse(target.uri))
    );
  }
  const ofFile = target?.scheme === "file" ? await server.graphs(target.toString()) : [];
  const builtInFile = ofFile.filter(({ site }) => site.uri === target?.toString());
  return pick([builtInFile, ofFile].find((graphs) => graphs.length > 0) ?? (await server.graphs()));
}

async function pick(graphs: readonly GraphSummary[]): Promise<GraphSummary | undefined> {
  if (graphs.length === 0) {
    void vscode.window.showInformationMessage("Superstep found no LangGraph graph here.");
  }
  if (graphs.length <= 1) return graphs[0];
  const items = graphs.map((graph) => {
    const file = vscode.workspace.asRelativePath(vscode.Uri.parse(graph.site.uri));
    return {
      graph,
      label: withoutMarkup(graph.name),
      description: withoutMarkup(`${file}:${graph.site.range.start.line + 1}`),
    };
  });
  const options = { title: "Show a graph", matchOnDescription: true };
  return (await vscode.window.showQuickPick(items, options))?.graph;
}
