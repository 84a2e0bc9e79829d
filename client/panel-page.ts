import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

/** The panel's page. It holds nothing of the user's, and may load only its script and its styles. */
export function panelPage(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomUUID();
  const address = (file: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `style-src ${webview.cspSource}`,
    `script-src 'nonce-${nonce}'`,
  ].join("; ");
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Graph</title>
    <link rel="stylesheet" href="${address("panel.css")}" />
  </head>
  <body>
    <script nonce="${nonce}" src="${address("panel.js")}"></script>
  </body>
</html>`;
}
