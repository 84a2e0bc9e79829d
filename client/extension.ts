import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import { EXPLAIN_RULE, SETTINGS_SECTION, SHOW_GRAPH } from "../server/src/lsp/protocol";
import { chooseGraph } from "./choose-graph";
import { GRAPH_VIEW_TYPE, GraphPanel } from "./graph-panel";
import { showLanguageStatus } from "./language-status";
import { watchForLangGraph } from "./langgraph-use";
import { explainRule } from "./rule-pages";
import { Server } from "./server";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const { extensionUri, subscriptions } = context;
  const started = (server = new Server(extensionUri));
  const panel = new GraphPanel(extensionUri, started);
  subscriptions.push(
    panel,
    showLanguageStatus(started),
    watchForLangGraph(started.log, () => void started.start()),
    vscode.window.registerWebviewPanelSerializer(GRAPH_VIEW_TYPE, panel),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(`${SETTINGS_SECTION}.enable`)) void started.applySettings();
    }),
    // A code lens passes its graph's site, and the button in the editor's title a file.
    vscode.commands.registerCommand(SHOW_GRAPH, async (target?: Location | vscode.Uri) => {
      const graph = await chooseGraph(
        started,
        target ?? vscode.window.activeTextEditor?.document.uri,
      );
      if (graph) panel.show(graph);
    }),
    vscode.commands.registerCommand(EXPLAIN_RULE, (rule?: string) =>
      explainRule(extensionUri, rule),
    ),
    vscode.commands.registerCommand("superstep.restart", () => started.restart()),
    vscode.commands.registerCommand("superstep.showLog", () => started.log.show(true)),
  );
}

export async function deactivate(): Promise<void> {
  await server?.shutDown();
}
