import {
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  ErrorCodes,
  type InitializeParams,
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type TextDocumentIdentifier,
} from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import type { ConfigError } from "../config/config";
import { Workspace } from "../workspace/workspace";
import { Documents } from "./documents";
import { DEFAULT_SETTINGS, type InitializationOptions, type Settings } from "./protocol";

/** What the handlers of one connection share. */
export class Session {
  readonly workspace = new Workspace({ onConfigError: (error) => this.showConfigError(error) });
  readonly documents: Documents;
  readonly client: ClientCapabilities;
  readonly clientName: string | undefined;
  /** Whether the client is Superstep's own extension. */
  readonly hasGraphPanel: boolean;
  settings: Settings = DEFAULT_SETTINGS;

  private readonly changeListeners: (() => void)[] = [];
  private announcedRevision = -1;

  constructor(
    readonly connection: Connection,
    {
      capabilities,
      clientInfo,
      initializationOptions,
      workspaceFolders,
      rootUri,
      rootPath,
    }: InitializeParams,
  ) {
    const options = initializationOptions as InitializationOptions | undefined;
    this.client = capabilities;
    this.clientName = clientInfo?.name;
    this.hasGraphPanel = options?.graphPanel === true;
    this.documents = new Documents(connection, this.workspace, () => this.announceChange());
    const folders = workspaceFolders?.map(({ uri }) => uri) ?? [];
    const root = rootUri ?? (rootPath && URI.file(rootPath).toString());
    this.documents.changeFolders(folders.length === 0 && root ? [root] : folders, []);
  }

  /** The listener hears of everything that can change an answer. */
  onChange(listener: () => void): void {
    this.changeListeners.push(listener);
  }

  announceChange(): void {
    this.announcedRevision = this.workspace.revision;
    for (const listener of this.changeListeners) listener();
  }

  noticeChange(): void {
    if (this.announcedRevision !== this.workspace.revision) this.announceChange();
  }

  /** A handler for a request about one document, which sees the disk as it is now. */
  aboutFile<Params extends { textDocument: TextDocumentIdentifier }, Result>(
    fallback: Result,
    answer: (file: string, params: Params) => Result,
  ): (params: Params, token: CancellationToken) => Result {
    return this.guarded((params: Params) => {
      const file = this.freshFile(params.textDocument.uri);
      return file === undefined ? fallback : answer(file, params);
    });
  }

  /** The file that a URI names, if it is one of ours, with all that it depends on looked at again. */
  freshFile(uri: string): string | undefined {
    const file = this.documents.fileOf(uri);
    if (file !== undefined) this.workspace.refreshAround(file);
    this.noticeChange();
    return file;
  }

  /** A request that was cancelled while it waited is not run, and a fault is logged with its stack. */
  guarded<Params, Result>(
    answer: (params: Params) => Result,
  ): (params: Params, token: CancellationToken) => Result {
    return (params, token) => {
      if (token.isCancellationRequested) {
        throw new ResponseError(LSPErrorCodes.RequestCancelled, "The request was cancelled.");
      }
      try {
        return answer(params);
      } catch (error) {
        this.connection.console.error(describeFault(error));
        throw new ResponseError(ErrorCodes.InternalError, `Superstep failed: ${String(error)}`);
      }
    };
  }

  private showConfigError({ message, span }: ConfigError): void {
    const line = this.documents.rangeOf(span).start.line + 1;
    void this.connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType.Error,
      message: `${span.file}:${line}: ${message} Superstep uses its defaults until this is fixed.`,
    });
  }
}

export function describeFault(error: unknown): string {
  return (error instanceof Error && error.stack) || String(error);
}
