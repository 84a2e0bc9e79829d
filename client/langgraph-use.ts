import * as vscode from "vscode";
import { SOURCE_FILES } from "./languages";
import { namesLangGraph } from "./names-langgraph";

const MANIFESTS = ["package.json", "deno.json", "deno.jsonc"];
const MANIFEST_GLOB = `**/{${MANIFESTS.join(",")}}`;
const TYPING_PAUSE_MS = 300;

/** Calls `onFound` once, when a manifest or an open file first shows that LangGraph is in use. */
export function watchForLangGraph(
  log: vscode.LogOutputChannel,
  onFound: () => void,
): vscode.Disposable {
  let watching = true;
  let pause: NodeJS.Timeout | undefined;

  const report = (used: boolean): void => {
    if (!used || !watching) return;
    watch.dispose();
    onFound();
  };
  const checkDocument = (document: vscode.TextDocument): void =>
    void documentUses(document).then(report);
  const checkManifest = (uri: vscode.Uri): void => void anyUses([uri]).then(report);
  const checkFolders = async (): Promise<void> => {
    report(await anyUses(await vscode.workspace.findFiles(MANIFEST_GLOB, "**/node_modules/**")));
    if (watching) log.info("No use of LangGraph was found. The server starts when there is one.");
  };

  const manifests = vscode.workspace.createFileSystemWatcher(MANIFEST_GLOB);
  const watch = vscode.Disposable.from(
    { dispose: () => (watching = false) },
    manifests,
    manifests.onDidCreate(checkManifest),
    manifests.onDidChange(checkManifest),
    vscode.workspace.onDidChangeWorkspaceFolders(checkFolders),
    vscode.workspace.onDidOpenTextDocument(checkDocument),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (!isSource(document)) return;
      clearTimeout(pause);
      pause = setTimeout(() => report(namesLangGraph(document.getText())), TYPING_PAUSE_MS);
    }),
  );
  vscode.workspace.textDocuments.forEach(checkDocument);
  void checkFolders();
  return watch;
}

/** A file of nodes need not import the library, and its manifest can lie outside the workspace. */
async function documentUses(document: vscode.TextDocument): Promise<boolean> {
  if (!isSource(document)) return false;
  return namesLangGraph(document.getText()) || anyUses(manifestsAbove(document.uri));
}

function isSource(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SOURCE_FILES, document) > 0;
}

function manifestsAbove(uri: vscode.Uri): vscode.Uri[] {
  const folder = vscode.Uri.joinPath(uri, "..");
  if (folder.path === uri.path) return [];
  return [...MANIFESTS.map((name) => vscode.Uri.joinPath(folder, name)), ...manifestsAbove(folder)];
}

async function anyUses(manifests: readonly vscode.Uri[]): Promise<boolean> {
  for (const uri of manifests) {
    if (uri.path.includes("/node_modules/")) continue;
    const text = await vscode.workspace.fs.readFile(uri).then(
      (bytes) => new TextDecoder().decode(bytes),
      () => "",
    );
    if (namesLangGraph(text)) return true;
  }
  return false;
}
