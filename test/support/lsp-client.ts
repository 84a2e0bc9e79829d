import { type ChildProcess, fork, spawn } from "node:child_process";
import { join } from "node:path";
import {
  type ClientCapabilities,
  type CodeAction,
  createMessageConnection,
  type Diagnostic,
  type FullDocumentDiagnosticReport,
  type InitializeResult,
  IPCMessageReader,
  IPCMessageWriter,
  type MessageConnection,
  type Position,
  type PublishDiagnosticsParams,
  type Range,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import { readContent, textOf } from "../../server/src/source/content";
import { DISK } from "../../server/src/source/file-system";

export const COMMAND = join(__dirname, "../../dist/superstep.js");

/** An editor that pulls diagnostics and can do all else that the server may ask. */
export const MODERN: ClientCapabilities = {
  textDocument: { diagnostic: {}, definition: { linkSupport: true } },
  workspace: {
    configuration: true,
    workspaceFolders: true,
    workspaceEdit: { documentChanges: true },
    diagnostics: { refreshSupport: true },
    inlayHint: { refreshSupport: true },
    codeLens: { refreshSupport: true },
    didChangeWatchedFiles: { dynamicRegistration: true },
  },
  window: { workDoneProgress: true, showDocument: { support: true } },
};

export interface ClientOptions {
  readonly capabilities?: ClientCapabilities;
  /** Relative to the root. By default the root itself. */
  readonly folders?: readonly string[];
  readonly initializationOptions?: object;
  readonly ipc?: boolean;
  /** Another server, or ours with options for Node. */
  readonly command?: readonly [string, ...string[]];
}

interface Received {
  readonly method: string;
  // oxlint-disable-next-line no-explicit-any
  readonly params: any;
}

/** An editor, reduced to the protocol. It names files relative to `root`. */
export class LspClient {
  /** Every request and notification from the server. */
  readonly received: Received[] = [];
  /** What the server is told when it asks for its settings. */
  settings: object | null = null;
  readonly initialized: Promise<InitializeResult>;
  readonly process: ChildProcess;
  private readonly connection: MessageConnection;
  private readonly documents = new Map<string, TextDocument>();

  constructor(
    readonly root: string,
    options: ClientOptions = {},
  ) {
    const [program, ...args] = options.command ?? [process.execPath, COMMAND, "--stdio"];
    if (options.ipc) {
      this.process = fork(COMMAND, ["--node-ipc", `--clientProcessId=${process.pid}`], {
        execArgv: [],
      });
      this.connection = createMessageConnection(
        new IPCMessageReader(this.process),
        new IPCMessageWriter(this.process),
      );
    } else {
      const child = spawn(program, args, { cwd: root, stdio: ["pipe", "pipe", "inherit"] });
      this.process = child;
      this.connection = createMessageConnection(
        new StreamMessageReader(child.stdout),
        new StreamMessageWriter(child.stdin),
      );
    }
    this.connection.onNotification((method, params) => void this.received.push({ method, params }));
    this.connection.onUnhandledProgress((params) =>
      this.received.push({ method: "$/progress", params }),
    );
    this.connection.onError(([error]) =>
      this.received.push({ method: "not protocol", params: error }),
    );
    this.connection.onRequest((method, params: Received["params"]) => {
      this.received.push({ method, params });
      return method === "workspace/configuration" ? params.items.map(() => this.settings) : null;
    });
    this.process.on("exit", () => this.connection.dispose());
    this.connection.listen();
    this.initialized = this.initialize(options);
  }

  uri(name: string): string {
    return URI.file(join(this.root, name)).toString();
  }

  // oxlint-disable-next-line no-explicit-any
  async request<Result = any>(method: string, ...params: unknown[]): Promise<Result> {
    await this.initialized;
    return this.connection.sendRequest(method, ...params);
  }

  async notify(method: string, params: object): Promise<void> {
    await this.initialized;
    await this.connection.sendNotification(method, params);
  }

  /** Asks about a file, at the first place where `marker` stands in it. */
  // oxlint-disable-next-line no-explicit-any
  ask<Result = any>(feature: string, name: string, marker = "", more = {}): Promise<Result> {
    const position = this.positionOf(name, marker);
    const params = { textDocument: { uri: this.uri(name) }, position, ...more };
    return this.request(`textDocument/${feature}`, params);
  }

  open(name: string, text = this.text(name)): Promise<void> {
    const textDocument = { uri: this.uri(name), languageId: "typescript", version: 1, text };
    this.documents.set(name, TextDocument.create(textDocument.uri, "typescript", 1, text));
    return this.notify("textDocument/didOpen", { textDocument });
  }

  /** Replaces a range, or all of an open file. */
  change(name: string, text: string, range?: Range): Promise<void> {
    const document = this.documentOf(name);
    const contentChanges = [range ? { range, text } : { text }];
    const { uri, version } = TextDocument.update(document, contentChanges, document.version + 1);
    return this.notify("textDocument/didChange", {
      textDocument: { uri, version },
      contentChanges,
    });
  }

  replace(name: string, old: string, text: string): Promise<void> {
    return this.change(name, text, this.rangeOf(name, old));
  }

  close(name: string): Promise<void> {
    this.documents.delete(name);
    return this.notify("textDocument/didClose", { textDocument: { uri: this.uri(name) } });
  }

  async pull(name: string): Promise<Diagnostic[]> {
    const params = { textDocument: { uri: this.uri(name) } };
    return (await this.request<FullDocumentDiagnosticReport>("textDocument/diagnostic", params))
      .items;
  }

  /** The diagnostics that were last pushed for a file. */
  pushed(name: string): Diagnostic[] | undefined {
    const pushes: PublishDiagnosticsParams[] = this.paramsOf("textDocument/publishDiagnostics");
    return pushes.findLast(({ uri }) => uri === this.uri(name))?.diagnostics;
  }

  paramsOf(method: string): Received["params"][] {
    return this.received.filter((message) => message.method === method).map(({ params }) => params);
  }

  actionsAt(name: string, marker: string): Promise<CodeAction[]> {
    const more = { range: this.rangeOf(name, marker), context: { diagnostics: [] } };
    return this.ask("codeAction", name, marker, more);
  }

  /** Makes an action's edits in buffers, and leaves them unsaved. */
  async apply({ edit }: CodeAction): Promise<void> {
    for (const change of edit?.documentChanges ?? []) {
      if (!("textDocument" in change)) continue;
      const name = URI.parse(change.textDocument.uri).fsPath.slice(this.root.length + 1);
      if (!this.documents.has(name)) await this.open(name);
      const edits = change.edits.filter((textEdit) => "newText" in textEdit);
      await this.change(name, TextDocument.applyEdits(this.documentOf(name), edits));
    }
  }

  text(name: string, range?: Range): string {
    return this.documentOf(name).getText(range);
  }

  rangeOf(name: string, marker: string): Range {
    const document = this.documentOf(name);
    const start = document.getText().indexOf(marker);
    if (start < 0) throw new Error(`${name} does not hold ${marker}`);
    return { start: document.positionAt(start), end: document.positionAt(start + marker.length) };
  }

  stop(): void {
    this.process.kill();
  }

  private positionOf(name: string, marker: string): Position {
    return this.rangeOf(name, marker).start;
  }

  private documentOf(name: string): TextDocument {
    const read = (): string => textOf(readContent(DISK, join(this.root, name))) ?? "";
    return this.documents.get(name) ?? TextDocument.create(this.uri(name), "typescript", 0, read());
  }

  private async initialize(options: ClientOptions): Promise<InitializeResult> {
    const { capabilities = MODERN, folders = ["."], initializationOptions } = options;
    const workspaceFolders = folders.map((name) => ({ name, uri: this.uri(name) }));
    const result = await this.connection.sendRequest<InitializeResult>("initialize", {
      processId: process.pid,
      rootUri: workspaceFolders[0]?.uri ?? null,
      workspaceFolders,
      capabilities,
      initializationOptions,
    });
    await this.connection.sendNotification("initialized", {});
    return result;
  }
}
