import { basename } from "node:path/posix";
import * as vscode from "vscode";
import { EXPLAIN_RULE } from "../server/src/lsp/protocol";

/** Previews a rule's page, which ships with the extension. Without a rule, asks for one. */
export async function explainRule(extensionUri: vscode.Uri, rule?: string): Promise<void> {
  rule ??= await vscode.window.showQuickPick(listRules(extensionUri), { title: "Explain a rule" });
  if (rule === undefined) return;
  await vscode.commands.executeCommand("markdown.showPreviewToSide", pageOf(extensionUri, rule));
}

/** Makes a finding's link to its rule open the preview and not the source. Other links stay. */
export function linkToRulePage(extensionUri: vscode.Uri, link: vscode.Uri): vscode.Uri {
  const rule = basename(link.path, ".md");
  if (link.fsPath !== pageOf(extensionUri, rule).fsPath) return link;
  return vscode.Uri.from({ scheme: "command", path: EXPLAIN_RULE, query: JSON.stringify([rule]) });
}

async function listRules(extensionUri: vscode.Uri): Promise<string[]> {
  const entries = await vscode.workspace.fs.readDirectory(folderOfPages(extensionUri));
  return entries.map(([name]) => basename(name, ".md")).filter((name) => name !== "README");
}

function pageOf(extensionUri: vscode.Uri, rule: string): vscode.Uri {
  return vscode.Uri.joinPath(folderOfPages(extensionUri), `${basename(rule)}.md`);
}

function folderOfPages(extensionUri: vscode.Uri): vscode.Uri {
  return vscode.Uri.joinPath(extensionUri, "docs", "rules");
}
