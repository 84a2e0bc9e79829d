import { isDeepStrictEqual } from "node:util";
import {
  type Diagnostic,
  DocumentDiagnosticReportKind,
  type ServerCapabilities,
  type WorkspaceDiagnosticParams,
  type WorkspaceDiagnosticReport,
  type WorkspaceFullDocumentDiagnosticReport,
} from "vscode-languageserver/node";
import { DISK } from "../source/file-system";
import { Debouncer } from "./debouncer";
import { diagnosticOf, marksIn, marksOf } from "./marks";
import { Scanner } from "./scanner";
import type { Session } from "./session";

/** Short enough not to be felt, and long enough for a client that pulls to ask first. */
const OPEN_FILES_DELAY_MS = 30;
/** A pause in the typing. */
const WORKSPACE_DELAY_MS = 200;

type DiagnosticsByFile = ReadonlyMap<string, Diagnostic[]>;

export function serveDiagnostics(session: Session): ServerCapabilities {
  const diagnostics = new Diagnostics(session);
  const { Full } = DocumentDiagnosticReportKind;
  const requests = session.connection.languages.diagnostics;
  requests.on(
    session.aboutFile({ kind: Full, items: [] as Diagnostic[] }, (file) => ({
      kind: Full,
      items: diagnostics.pull(file),
    })),
  );
  requests.onWorkspace(session.guarded((params) => diagnostics.pullWorkspace(params)));
  // Neovim pulls a buffer only when that buffer changes, even if it is asked to refresh.
  if (session.clientName === "Neovim") return {};
  return {
    diagnosticProvider: {
      interFileDependencies: true,
      // VS Code would ask every two seconds, where a push is prompt and costs nothing in between.
      workspaceDiagnostics: !session.hasGraphPanel,
    },
  };
}

/** Pushes the diagnostics of every file that the client does not pull, so that none shows twice. */
class Diagnostics {
  private readonly pushed = new Map<
    string,
    { uri: string; items: Diagnostic[]; version?: number }
  >();
  /** What the client last pulled for each open file. */
  private readonly pulled = new Map<string, Diagnostic[]>();
  /** The files in the last report of the whole workspace, once the client has pulled one. */
  private pulledWorkspace: DiagnosticsByFile | undefined;
  /** A client that pulls without having said so may still count on the pushes. */
  private readonly showsPulls: boolean;
  private readonly scanner: Scanner;

  constructor(private readonly session: Session) {
    this.showsPulls = session.client.textDocument?.diagnostic !== undefined;
    this.scanner = new Scanner(session);
    const openFiles = new Debouncer(OPEN_FILES_DELAY_MS, (pause) => this.updateOpenFiles(pause));
    const workspace = new Debouncer(WORKSPACE_DELAY_MS, (pause) => this.updateWorkspace(pause));
    session.onChange(() => [openFiles, workspace].forEach((work) => work.restart()));
    session.documents.onClose((file) => this.pulled.delete(file));
  }

  pull(file: string): Diagnostic[] {
    const isOpen = this.session.documents.versionOf(file) !== undefined;
    const items = isOpen || DISK.stat(file) ? this.inFile(file) : [];
    if (this.showsPulls && isOpen) {
      this.pulled.set(file, items);
      this.withdraw(file);
    }
    return items;
  }

  async pullWorkspace({
    previousResultIds,
  }: WorkspaceDiagnosticParams): Promise<WorkspaceDiagnosticReport> {
    const { documents, workspace } = this.session;
    workspace.refresh();
    this.session.noticeChange();
    await this.scanner.prepare();
    const now = this.inWorkspace();
    const before = [
      ...(this.pulledWorkspace?.keys() ?? []),
      ...previousResultIds.flatMap(({ uri }) => documents.fileOf(uri) ?? []),
    ];
    this.pulledWorkspace = now;
    if (this.showsPulls) for (const file of this.pushed.keys()) this.withdraw(file);
    const items = Array.from(
      new Set([...now.keys(), ...before]),
      (file): WorkspaceFullDocumentDiagnosticReport => ({
        kind: DocumentDiagnosticReportKind.Full,
        uri: documents.uriOf(file),
        version: documents.versionOf(file) ?? null,
        items: now.get(file) ?? [],
      }),
    );
    return { items };
  }

  private async updateOpenFiles(pause: () => Promise<boolean>): Promise<void> {
    let isStale = false;
    for (const file of this.session.documents.openFiles) {
      isStale = this.deliver(file, this.inFile(file)) || isStale;
      if (!(await pause())) return;
    }
    if (isStale) this.askToPull();
  }

  private async updateWorkspace(pause: () => Promise<boolean>): Promise<void> {
    if (!(await this.scanner.prepare(pause))) return;
    const now = this.inWorkspace();
    const files = new Set([...now.keys(), ...this.pushed.keys(), ...this.pulled.keys()]);
    const stale = [...files].filter((file) => this.deliver(file, now.get(file) ?? []));
    const isWorkspaceStale = this.pulledWorkspace && !isDeepStrictEqual(this.pulledWorkspace, now);
    if (stale.length > 0 || isWorkspaceStale) this.askToPull();
  }

  /** Tells whether the client holds other diagnostics for the file and has to pull these. */
  private deliver(file: string, items: Diagnostic[]): boolean {
    const pulled = this.pulled.get(file);
    if (pulled) return !isDeepStrictEqual(pulled, items);
    const { connection, documents } = this.session;
    const version = documents.versionOf(file);
    const message = { uri: documents.uriOf(file), items, version };
    const earlier = this.pushed.get(file);
    const isPulled = this.showsPulls && this.pulledWorkspace !== undefined;
    const isWanted = !isPulled && (items.length > 0 || version !== undefined);
    if (!isWanted || (earlier && earlier.uri !== message.uri)) this.withdraw(file);
    if (!isWanted || isDeepStrictEqual(earlier, message)) return false;
    this.pushed.set(file, message);
    void connection.sendDiagnostics({ uri: message.uri, version, diagnostics: items });
    return false;
  }

  private withdraw(file: string): void {
    const earlier = this.pushed.get(file);
    this.pushed.delete(file);
    if (!earlier || earlier.items.length === 0) return;
    void this.session.connection.sendDiagnostics({ uri: earlier.uri, diagnostics: [] });
  }

  private askToPull(): void {
    const { client, connection } = this.session;
    if (client.workspace?.diagnostics?.refreshSupport)
      void connection.languages.diagnostics.refresh();
  }

  private inFile(file: string): Diagnostic[] {
    const marks = marksIn(file, this.session.workspace.checkPromptly(file).findings);
    return marks.map((mark) => diagnosticOf(mark, this.session.documents));
  }

  private inWorkspace(): DiagnosticsByFile {
    const { documents, settings, workspace } = this.session;
    const byFile = new Map<string, Diagnostic[]>();
    for (const mark of marksOf(workspace.check(this.scanner.paths).findings)) {
      const { file } = mark.span;
      if (!settings.workspaceDiagnostics && documents.versionOf(file) === undefined) continue;
      const items = byFile.get(file) ?? [];
      items.push(diagnosticOf(mark, documents));
      byFile.set(file, items);
    }
    return byFile;
  }
}
