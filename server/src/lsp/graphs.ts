import {
  type CodeLens,
  CodeLensRefreshRequest,
  type ServerCapabilities,
} from "vscode-languageserver/node";
import { codeLensesIn } from "../ide/code-lenses";
import { statusOf } from "../ide/status";
import { viewOfGraph } from "../ide/view-of-graph";
import type { Graph } from "../model/graph";
import { Debouncer } from "./debouncer";
import { graphsChangedNotification, graphsRequest, graphViewRequest, SHOW_GRAPH } from "./protocol";
import type { Session } from "./session";

const REDRAW_DELAY_MS = 200;

/** The code lenses, and the requests of the extension's panel and status item. */
export function serveGraphs(session: Session): ServerCapabilities {
  const { connection, documents } = session;
  connection.onCodeLens(session.aboutFile([], (file) => lensesIn(session, file)));

  connection.onRequest(
    graphsRequest,
    session.guarded(({ uri }) =>
      statusOf(graphsAt(session, uri)).map(({ name, site, gaps }) => ({
        name,
        site: documents.locationOf(site),
        gaps: gaps.map(({ reason, span }) => ({ reason, place: documents.locationOf(span) })),
      })),
    ),
  );

  connection.onRequest(
    graphViewRequest,
    session.guarded(({ site, run }) => {
      const file = session.freshFile(site.uri);
      if (file === undefined) return null;
      const span = documents.spanOf(file, site.range);
      return (
        viewOfGraph(session.workspace.checkPromptly(file), span, run, documents.locationOf) ?? null
      );
    }),
  );

  const redraw = new Debouncer(REDRAW_DELAY_MS, () => askToRedraw(session));
  session.onChange(() => redraw.restart());
  return { codeLensProvider: {} };
}

function lensesIn(session: Session, file: string): CodeLens[] {
  if (!session.settings.codeLens) return [];
  return codeLensesIn(session.workspace.checkPromptly(file), file).map(({ site, title }) => {
    const location = session.documents.locationOf(site);
    const action = session.hasGraphPanel
      ? { command: SHOW_GRAPH, arguments: [location] }
      : { command: "" };
    const { start } = location.range;
    return { range: { start, end: start }, command: { title, ...action } };
  });
}

function graphsAt(session: Session, uri: string | undefined): readonly Graph[] {
  const { documents, workspace } = session;
  if (!uri) return workspace.check([...documents.folders, ...documents.openFiles]).graphs;
  const file = session.freshFile(uri);
  return file === undefined ? [] : session.workspace.checkPromptly(file).graphs;
}

/** An edit in one file can change the hints and lenses of another. */
function askToRedraw({ client, connection, hasGraphPanel }: Session): void {
  if (hasGraphPanel) void connection.sendNotification(graphsChangedNotification);
  if (client.workspace?.inlayHint?.refreshSupport) void connection.languages.inlayHint.refresh();
  if (client.workspace?.codeLens?.refreshSupport)
    void connection.sendRequest(CodeLensRefreshRequest.type);
}
