import {
  DidChangeWatchedFilesNotification,
  DidChangeWorkspaceFoldersNotification,
  WatchKind,
} from "vscode-languageserver/node";
import { isSource, isWithin } from "../source/paths";
import type { Session } from "./session";

const WATCHERS = [
  {
    globPattern: "**/{*.{ts,tsx,mts,cts,js,jsx,mjs,cjs,json,jsonc,yaml},.gitignore}",
    kind: WatchKind.Change,
  },
  // A folder that is moved or deleted is one event, without any for its files.
  { globPattern: "**/*", kind: WatchKind.Create | WatchKind.Delete },
];

const SHORTEST_POLL_MS = 1000;
const LONGEST_POLL_MS = 5000;
/** Polling slows down in a large workspace, so as to take about 1% of the time. */
const REST_PER_POLL = 100;

/** Notices changes that are made outside the editor. */
export function followDisk(session: Session): void {
  const { client, connection, documents } = session;
  const refresh = (uris: string[]): void => {
    session.workspace.refresh(uris.flatMap((uri) => documents.fileOf(uri) ?? []));
    session.noticeChange();
  };
  connection.onDidChangeWatchedFiles(({ changes }) => refresh(changes.map(({ uri }) => uri)));
  connection.onDidSaveTextDocument(({ textDocument }) => refresh([textDocument.uri]));
  let isWatched = client.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
  if (isWatched) {
    connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers: WATCHERS })
      .catch(() => (isWatched = false));
  }
  // A client watches only its folders, and so not what a lone file imports.
  const isOutside = (file: string): boolean =>
    isSource(file) && !documents.folders.some((folder) => isWithin(file, folder));
  poll(session, () => !isWatched || documents.openFiles.some(isOutside), 0);
}

export function followFolders(session: Session): void {
  session.connection.onNotification(DidChangeWorkspaceFoldersNotification.type, ({ event }) => {
    const [added = [], removed = []] = [event.added, event.removed].map((folders) =>
      folders.map(({ uri }) => uri),
    );
    session.documents.changeFolders(added, removed);
    session.noticeChange();
  });
}

function poll(session: Session, isNeeded: () => boolean, lastCostMs: number): void {
  const look = (): void => {
    const start = performance.now();
    if (isNeeded()) session.workspace.refresh();
    poll(session, isNeeded, performance.now() - start);
    session.noticeChange();
  };
  setTimeout(
    look,
    Math.min(LONGEST_POLL_MS, Math.max(SHORTEST_POLL_MS, lastCostMs * REST_PER_POLL)),
  );
}
