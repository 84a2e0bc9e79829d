import * as vscode from "vscode";
import { type GraphSummary, SHOW_GRAPH } from "../server/src/lsp/protocol";
import { SOURCE_FILES } from "./languages";
import { withoutMarkup } from "./without-markup";
import type { Server } from "./server";

/** Says for the active file whether its graphs are understood. Hidden where it has a part in none. */
export function showLanguageStatus(server: Server): vscode.Disposable {
  const item = vscode.languages.createLanguageStatusItem("superstep.status", []);
  item.name = "Superstep";
  let latest = 0;

  const update = async (): Promise<void> => {
    const turn = ++latest;
    const document = vscode.window.activeTextEditor?.document;
    if (!document) return;
    const isSource = vscode.languages.match(SOURCE_FILES, document) > 0;
    const graphs = isSource ? await server.graphs(document.uri.toString()) : [];
    if (turn !== latest) return;
    Object.assign(item, server.failed ? STOPPED : statusOf(graphs));
    item.selector = server.failed || graphs.length > 0 ? SOURCE_FILES : [];
    await vscode.commands.executeCommand("setContext", "superstep.fileHasGraph", graphs.length > 0);
  };

  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}

type Status = Pick<vscode.LanguageStatusItem, "severity" | "text" | "detail" | "command">;

const STOPPED: Status = {
  severity: vscode.LanguageStatusSeverity.Error,
  text: "Superstep has stopped",
  detail: "The log says why",
  command: { command: "superstep.restart", title: "Restart" },
};

function statusOf(graphs: readonly GraphSummary[]): Status {
  const partial = graphs.find((graph) => graph.gaps.length > 0);
  const command = { command: SHOW_GRAPH, title: "Show Graph" };
  if (!partial) {
    return {
      severity: vscode.LanguageStatusSeverity.Information,
      text: "Superstep",
      detail: `${graphs.length === 1 ? "1 graph" : `${graphs.length} graphs`}, fully understood`,
      command,
    };
  }
  return {
    severity: vscode.LanguageStatusSeverity.Warning,
    text: withoutMarkup(`Superstep: ${partial.name} is only partly understood`),
    detail: withoutMarkup(partial.gaps[0]?.reason ?? ""),
    command: { ...command, arguments: [partial.site] },
  };
}
