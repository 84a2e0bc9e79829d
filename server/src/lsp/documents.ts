import type { Connection, Location, Position, Range } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import { memo, untilChanged } from "../model/memo";
import type { Span } from "../model/span";
import { isInstalled, isWithin, normalizePath, pathBelow } from "../source/paths";
import type { Workspace } from "../workspace/workspace";

/** Keeps the workspace in step with the editor, and converts between their ways to name a place. */
export class Documents {
  private readonly openByUri = new Map<string, { file: string; document: TextDocument }>();
  private readonly openByFile = new Map<string, TextDocument>();
  /** Each folder's URI as the client spells it, by its real path. */
  private readonly spelledFolders = new Map<string, string>();
  private readonly closeListeners: ((file: string) => void)[] = [];
  private readonly closedDocuments = untilChanged(
    () => this.workspace.revision,
    () =>
      memo((file: string) =>
        TextDocument.create(file, "", 0, this.workspace.project.text(file) ?? ""),
      ),
  );

  constructor(
    connection: Connection,
    private readonly workspace: Workspace,
    private readonly onChange: () => void,
  ) {
    connection.onDidOpenTextDocument(({ textDocument: { uri, languageId, version, text } }) => {
      const file = this.fileOf(uri);
      if (file === undefined) return;
      const document = TextDocument.create(uri, languageId, version, text);
      this.openByUri.set(uri, { file, document });
      this.show(file, document);
    });
    connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
      const open = this.openByUri.get(uri);
      if (open) this.show(open.file, TextDocument.update(open.document, contentChanges, version));
    });
    connection.onDidCloseTextDocument(({ textDocument: { uri } }) => {
      const open = this.openByUri.get(uri);
      if (!open) return;
      this.openByUri.delete(uri);
      for (const listener of this.closeListeners) listener(open.file);
      // Through links, one file can be open under two names.
      const twin = [...this.openByUri.values()].find(({ file }) => file === open.file);
      this.show(open.file, twin?.document);
    });
  }

  get folders(): string[] {
    return [...this.spelledFolders.keys()];
  }

  get openFiles(): string[] {
    return [...this.openByFile.keys()];
  }

  onClose(listener: (file: string) => void): void {
    this.closeListeners.push(listener);
  }

  changeFolders(added: readonly string[], removed: readonly string[]): void {
    for (const path of removed.flatMap((uri) => pathOf(uri) ?? [])) {
      this.spelledFolders.delete(this.workspace.pathOf(path));
    }
    for (const uri of added) {
      const path = pathOf(uri);
      if (path) this.spelledFolders.set(this.workspace.pathOf(path), uri.replace(/\/$/, ""));
    }
    this.workspace.setFolders(this.folders);
  }

  /** Nothing for an installed package, or for a scheme such as `git:`. */
  fileOf(uri: string): string | undefined {
    const open = this.openByUri.get(uri);
    if (open) return open.file;
    const path = pathOf(uri);
    const file = path && this.workspace.pathOf(path);
    return file && !isInstalled(file) ? file : undefined;
  }

  uriOf(file: string): string {
    const open = this.openByFile.get(file);
    if (open) return open.uri;
    const [real, spelled] =
      [...this.spelledFolders].find(([folder]) => isWithin(file, folder)) ?? [];
    if (real === undefined) return URI.file(file).toString();
    return spelled + URI.file(pathBelow(real, file)).toString().slice("file://".length);
  }

  /** Nothing for a file that is not open. */
  versionOf(file: string): number | undefined {
    return this.openByFile.get(file)?.version;
  }

  offsetAt(file: string, position: Position): number {
    return this.documentOf(file).offsetAt(position);
  }

  positionAt(file: string, offset: number): Position {
    return this.documentOf(file).positionAt(offset);
  }

  rangeOf({ file, start, end }: Span): Range {
    return { start: this.positionAt(file, start), end: this.positionAt(file, end) };
  }

  spanOf(file: string, { start, end }: Range): Span {
    return { file, start: this.offsetAt(file, start), end: this.offsetAt(file, end) };
  }

  readonly locationOf = (span: Span): Location => ({
    uri: this.uriOf(span.file),
    range: this.rangeOf(span),
  });

  private show(file: string, document: TextDocument | undefined): void {
    if (document) this.openByFile.set(file, document);
    else this.openByFile.delete(file);
    this.workspace.setBuffer(file, document?.getText());
    this.onChange();
  }

  private documentOf(file: string): TextDocument {
    return this.openByFile.get(file) ?? this.closedDocuments()(file);
  }
}

function pathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === "file" ? normalizePath(parsed.fsPath) : undefined;
}
