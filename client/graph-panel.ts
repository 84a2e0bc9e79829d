import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import { chooseGraph } from "./choose-graph";
import { followGraph, graphAt, type GraphName } from "./follow-graph";
import type { FromPanel, ToPanel, View, Visit } from "./panel/messages";
import { panelPage } from "./panel-page";
import { explainRule } from "./rule-pages";
import type { Server } from "./server";

export const GRAPH_VIEW_TYPE = "superstep.graph";

/** The extension's side of the one graph panel: which graph and run it shows, kept up to date. */
export class GraphPanel implements vscode.WebviewPanelSerializer<Visit | undefined> {
  readonly #extensionUri: vscode.Uri;
  readonly #server: Server;
  readonly #subscription: vscode.Disposable;
  #panel: vscode.WebviewPanel | undefined;
  #visit: Visit | undefined;
  #visitId = 0;
  #view: View | undefined;
  /** The graphs of the visited graph's file, when it was last seen. */
  #neighbours: readonly GraphName[] = [];
  #latestRefresh = 0;

  constructor(extensionUri: vscode.Uri, server: Server) {
    this.#extensionUri = extensionUri;
    this.#server = server;
    this.#subscription = server.onDidChange(() => this.#refresh());
  }

  show(graph: GraphName): void {
    if (this.#panel) this.#panel.reveal();
    else {
      // The page holds the zoom, the scroll positions and the step, so it outlives being hidden.
      const options = { retainContextWhenHidden: true };
      const column = vscode.ViewColumn.Beside;
      this.#adopt(vscode.window.createWebviewPanel(GRAPH_VIEW_TYPE, "Graph", column, options));
    }
    if (!this.#visit || !graphAt([this.#visit.graph], graph.site)) this.#goTo({ graph, run: {} });
  }

  async deserializeWebviewPanel(panel: vscode.WebviewPanel, visit?: Visit): Promise<void> {
    if (!visit || this.#panel) return void panel.dispose();
    this.#adopt(panel);
    await this.#server.start();
    this.#goTo(visit);
  }

  dispose(): void {
    this.#subscription.dispose();
  }

  #adopt(panel: vscode.WebviewPanel): void {
    this.#panel = panel;
    const dist = vscode.Uri.joinPath(this.#extensionUri, "dist");
    panel.iconPath = vscode.Uri.joinPath(this.#extensionUri, "media", "icon.png");
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    panel.webview.html = panelPage(panel.webview, dist);
    panel.webview.onDidReceiveMessage((message: FromPanel) => this.#receive(message));
    panel.onDidChangeViewState(() => this.#refresh());
    panel.onDidDispose(() => (this.#panel = this.#visit = this.#view = undefined));
  }

  async #receive(message: FromPanel): Promise<void> {
    const visit = this.#visit;
    if (!visit) return;
    switch (message.kind) {
      case "ready":
        return this.#refresh();
      case "run":
        this.#visit = { ...visit, run: message.run };
        return this.#refresh();
      case "enter":
        return this.#goTo({ graph: message.graph, run: {}, parent: visit });
      case "leave":
        return this.#goTo(visit.parent ?? visit);
      case "choose-graph": {
        const graph = await chooseGraph(this.#server);
        return graph && this.show(graph);
      }
      case "reveal":
        return this.#reveal(message.place);
      case "explain":
        return explainRule(this.#extensionUri, message.rule);
    }
  }

  #goTo(visit: Visit): void {
    this.#visit = visit;
    this.#visitId++;
    this.#view = undefined;
    this.#neighbours = [visit.graph];
    void this.#refresh();
  }

  async #refresh(): Promise<void> {
    const turn = ++this.#latestRefresh;
    if (!this.#visit || !this.#panel?.visible) return;
    const { graph: shown, run } = this.#visit;
    const { uri } = shown.site;
    const neighbours = (await this.#server.graphs(uri)).filter(({ site }) => site.uri === uri);
    const graph = followGraph(shown, this.#neighbours, neighbours);
    const view = graph && (await this.#server.graphView({ site: graph.site, run }));
    if (turn !== this.#latestRefresh || !this.#visit || !this.#panel) return;

    if (view) {
      this.#visit = { ...this.#visit, graph };
      this.#neighbours = neighbours;
      this.#view = view;
    }
    this.#panel.title = `Graph: ${this.#visit.graph.name}`;
    const notice = this.#server.running
      ? "This graph cannot be read from the code as it stands."
      : "The Superstep server is not running.";
    await this.#panel.webview.postMessage({
      visit: this.#visit,
      visitId: this.#visitId,
      view: this.#view,
      notice: view ? undefined : notice,
    } satisfies ToPanel);
  }

  /** Opens the source beside the panel, and never over it. */
  async #reveal({ uri, range: { start } }: Location): Promise<void> {
    const file = vscode.Uri.parse(uri);
    const panelColumn = this.#panel?.viewColumn;
    const editors = vscode.window.visibleTextEditors.filter(
      ({ viewColumn }) => viewColumn !== undefined && viewColumn !== panelColumn,
    );
    const editor =
      editors.find(({ document }) => document.uri.fsPath === file.fsPath) ?? editors[0];
    const { One, Beside } = vscode.ViewColumn;
    await vscode.window.showTextDocument(file, {
      viewColumn: editor?.viewColumn ?? (panelColumn === One ? Beside : One),
      selection: new vscode.Range(start.line, start.character, start.line, start.character),
    });
  }
}
