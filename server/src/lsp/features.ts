import {
  CompletionItemKind,
  MarkupKind,
  type MarkupContent,
  type ServerCapabilities,
  type TextDocumentPositionParams,
} from "vscode-languageserver/node";
import type { Analysis } from "../ide/analysis";
import { completionsAt } from "../ide/completion";
import { definitionsAt } from "../ide/definition";
import { hoverAt } from "../ide/hover";
import { inlayHintsIn } from "../ide/inlay-hints";
import { looseFieldHover } from "../ide/loose-field";
import { withStringClosed } from "../ide/open-string";
import { referencesAt } from "../ide/references";
import type { Session } from "./session";

/** Hover, hints, references, definition and completion. */
export function serveFeatures(session: Session): ServerCapabilities {
  const { client, connection, documents } = session;
  const at = (
    file: string,
    { position }: TextDocumentPositionParams,
  ): [Analysis, string, number] => [
    session.workspace.checkPromptly(file),
    file,
    documents.offsetAt(file, position),
  ];

  connection.onHover(
    session.aboutFile(null, (file, params) => {
      const [analysis, , offset] = at(file, params);
      const hover =
        hoverAt(analysis, file, offset) ??
        looseFieldHover(session.workspace.fixContext, file, offset);
      return hover
        ? { range: documents.rangeOf(hover.span), contents: markdown(hover.markdown) }
        : null;
    }),
  );

  connection.languages.inlayHint.on(
    session.aboutFile([], (file, { range }) => {
      if (!session.settings.inlayHints) return [];
      const { start, end } = documents.spanOf(file, range);
      return inlayHintsIn(session.workspace.checkPromptly(file), file)
        .filter(({ offset }) => start <= offset && offset <= end)
        .map(({ offset, label, tooltip }) => ({
          position: documents.positionAt(file, offset),
          label,
          tooltip: markdown(tooltip),
          paddingLeft: true,
        }));
    }),
  );

  connection.onReferences(
    session.aboutFile([], (file, params) =>
      referencesAt(...at(file, params))
        .filter(
          ({ role }) => params.context?.includeDeclaration !== false || role !== "declaration",
        )
        .map(({ span }) => documents.locationOf(span)),
    ),
  );

  connection.onDefinition(
    session.aboutFile(null, (file, params) => {
      const found = definitionsAt(...at(file, params));
      if (!found) return null;
      const locations = found.targets.map(documents.locationOf);
      if (!client.textDocument?.definition?.linkSupport) return locations;
      return locations.map(({ uri, range }) => ({
        originSelectionRange: documents.rangeOf(found.origin),
        targetUri: uri,
        targetRange: range,
        targetSelectionRange: range,
      }));
    }),
  );

  connection.onCompletion(
    session.aboutFile([], (file, params) => {
      const [asTyped, , offset] = at(file, params);
      const closed =
        asTyped.graphs.length > 0 && withStringClosed(session.workspace.fixContext, file, offset);
      const analysis = closed
        ? { project: closed.project, graphs: closed.graphsUsing(file) }
        : asTyped;
      return completionsAt(analysis, file, offset).map(({ label, detail, replace, text }) => ({
        label,
        detail,
        kind: CompletionItemKind.Value,
        textEdit: { range: documents.rangeOf(replace), newText: text },
      }));
    }),
  );

  return {
    hoverProvider: true,
    inlayHintProvider: true,
    referencesProvider: true,
    definitionProvider: true,
    completionProvider: { triggerCharacters: ['"', "'", "`"] },
  };
}

function markdown(value: string): MarkupContent {
  return { kind: MarkupKind.Markdown, value };
}
