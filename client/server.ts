import * as vscode from "vscode";
import { LanguageClient, State, TransportKind } from "vscode-languageclient/node";
import {
  graphsChangedNotification,
  graphsRequest,
  type GraphSummary,
  graphViewRequest,
  type GraphViewParams,
  type InitializationOptions,
  SETTINGS_SECTION,
} from "../server/src/lsp/protocol";
import { SOURCE_FILES } from "./languages";
import type { View } from "./panel/messages";
import { linkToRulePage } from "./rule-pages";

/** The language server's process: one for all folders, running while it is needed and enabled. */
export class Server {
  readonly log = vscode.window.createOutputChannel("Superstep", { log: true });
  readonly #changed = new vscode.EventEmitter<void>();
  /** Fires when the server starts or stops, and when its graphs may have changed. */
  readonly onDidChange = this.#changed.event;
  readonly #extensionUri: vscode.Uri;
  #client: LanguageClient | undefined;
  #needed = false;
  #lastTransition = Promise.resolve();

  constructor(extensionUri: vscode.Uri) {
    this.#extensionUri = extensionUri;
  }

  get enabled(): boolean {
    return vscode.workspace.getConfiguration(SETTINGS_SECTION).get("enable", true);
  }

  get running(): boolean {
    return this.#client?.state === State.Running;
  }

  /** Whether it should be running, and could not start or kept crashing. */
  get failed(): boolean {
    return this.#client?.state === State.Stopped || this.#client?.state === State.StartFailed;
  }

  start(): Promise<void> {
    this.#needed = true;
    return this.applySettings();
  }

  applySettings(): Promise<void> {
    return this.#inTurn(() => (this.#needed && this.enabled ? this.#launch() : this.#stop()));
  }

  async restart(): Promise<void> {
    await this.#inTurn(() => this.#stop());
    await this.start();
  }

  async shutDown(): Promise<void> {
    this.#needed = false;
    await this.applySettings();
    this.#changed.dispose();
    this.log.dispose();
  }

  /** The graphs that a file has a part in, or all of the workspace. */
  async graphs(uri?: string): Promise<GraphSummary[]> {
    return this.#ask((client) => client.sendRequest(graphsRequest, { uri }), []);
  }

  async graphView(params: GraphViewParams): Promise<View | null> {
    return this.#ask((client) => client.sendRequest(graphViewRequest, params), null);
  }

  async #ask<T>(request: (client: LanguageClient) => Promise<T>, fallback: T): Promise<T> {
    if (!this.#client || !this.running) return fallback;
    try {
      return await request(this.#client);
    } catch (error) {
      this.log.error("A request to the server failed.", error);
      return fallback;
    }
  }

  /** The client refuses to stop while it starts, so each transition waits for the one before. */
  #inTurn(transition: () => Promise<void>): Promise<void> {
    this.#lastTransition = this.#lastTransition
      .then(transition)
      .catch((error: unknown) => this.log.error("The server did not start or stop.", error))
      .finally(() => this.#changed.fire());
    return this.#lastTransition;
  }

  async #launch(): Promise<void> {
    if (this.#client) return;
    const client = (this.#client = this.#createClient());
    client.onDidChangeState(() => this.#changed.fire());
    client.onNotification(graphsChangedNotification, () => this.#changed.fire());
    await client.start();
    this.log.info("The server is running.");
  }

  async #stop(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    if (client?.isRunning()) await client.dispose();
  }

  #createClient(): LanguageClient {
    const module = vscode.Uri.joinPath(this.#extensionUri, "dist", "superstep.js").fsPath;
    return new LanguageClient(
      SETTINGS_SECTION,
      "Superstep",
      { module, transport: TransportKind.ipc },
      {
        documentSelector: SOURCE_FILES,
        outputChannel: this.log,
        initializationOptions: { graphPanel: true } satisfies InitializationOptions,
        synchronize: { configurationSection: SETTINGS_SECTION },
        uriConverters: {
          code2Protocol: (uri) => uri.toString(),
          protocol2Code: (text) => linkToRulePage(this.#extensionUri, vscode.Uri.parse(text)),
        },
      },
    );
  }
}
