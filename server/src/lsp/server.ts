import {
  createConnection,
  type InitializeParams,
  type InitializeResult,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { version } from "../../../package.json";
import { serveCodeActions } from "./code-actions";
import { serveDiagnostics } from "./diagnostics";
import { serveFeatures } from "./features";
import { serveGraphs } from "./graphs";
import { describeFault, Session } from "./session";
import { followSettings } from "./settings";
import { followDisk, followFolders } from "./watching";

/** Serves on the transport that the command line names: `--stdio` or `--node-ipc`. */
export function startServer(): void {
  const connection = createConnection();
  // Nothing that goes wrong between requests is worth losing the server for.
  const logFault = (error: unknown): void => connection.console.error(describeFault(error));
  process.on("uncaughtException", logFault).on("unhandledRejection", logFault);

  connection.onInitialize((client: InitializeParams): InitializeResult => {
    const session = new Session(connection, client);
    connection.onInitialized(() => {
      followSettings(session);
      followFolders(session);
      followDisk(session);
      session.announceChange();
    });
    return {
      serverInfo: { name: "superstep", version },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
        ...serveDiagnostics(session),
        ...serveCodeActions(session),
        ...serveFeatures(session),
        ...serveGraphs(session),
      },
    };
  });
  connection.listen();
}
