import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Diagnostic,
  type ServerCapabilities,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import type { Edit, Fix } from "../fixes/fix";
import { untilChanged, weakMemo } from "../model/memo";
import type { Finding, RuleId } from "../rules/finding";
import { isRuleId, SEVERITIES } from "../rules/registry";
import { diagnosticOf, type Mark, marksIn, rulePageUri } from "./marks";
import { EXPLAIN_RULE } from "./protocol";
import type { Session } from "./session";

export function serveCodeActions(session: Session): ServerCapabilities {
  const { connection, hasGraphPanel, workspace } = session;
  // An editor asks again at every move of the cursor.
  const menus = untilChanged(
    () => workspace.revision,
    () => weakMemo((finding: Finding) => workspace.fixesFor(finding)),
  );
  connection.onCodeAction(
    session.aboutFile([], (file, params) => actionsAt(session, file, params, menus())),
  );
  connection.onExecuteCommand(({ arguments: [rule] = [] }) => openRulePage(session, String(rule)));
  return {
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
    executeCommandProvider: hasGraphPanel ? undefined : { commands: [EXPLAIN_RULE] },
  };
}

/** The repairs of every finding in the range, then the ways to silence them, then their pages. */
function actionsAt(
  session: Session,
  file: string,
  { range, context }: CodeActionParams,
  fixesFor: (finding: Finding) => readonly Fix[],
): CodeAction[] {
  const kinds: string[] = [CodeActionKind.Empty, CodeActionKind.QuickFix];
  if (context?.only && !context.only.some((kind) => kinds.includes(kind))) return [];
  const { documents, workspace } = session;
  const { start, end } = documents.spanOf(file, range);
  const rank = ({ finding }: Mark): number => SEVERITIES.indexOf(finding.severity);
  const marks = marksIn(file, workspace.checkPromptly(file).findings)
    .filter(({ span }) => span.start <= end && start <= span.end)
    .sort((left, right) => rank(left) - rank(right));

  const offers = new Map<string, { fix: Fix; diagnostics: Diagnostic[] }>();
  for (const mark of marks) {
    for (const fix of fixesFor(mark.finding)) {
      const key = JSON.stringify([fix.title, fix.edits]);
      const offer = offers.get(key) ?? { fix, diagnostics: [] };
      offer.diagnostics.push(diagnosticOf(mark, documents));
      offers.set(key, offer);
    }
  }
  const fixes = [...offers.values()]
    .sort((left, right) => Number(!!left.fix.suppresses) - Number(!!right.fix.suppresses))
    .map(({ fix, diagnostics }) => ({
      title: fix.title,
      kind: CodeActionKind.QuickFix,
      isPreferred: fix.preferred,
      diagnostics,
      edit: workspaceEditOf(session, fix.edits),
    }));
  const rules = new Set(marks.map(({ finding }) => finding.rule));
  return [...fixes, ...Array.from(rules, pageAction)];
}

function pageAction(rule: RuleId): CodeAction {
  const title = `Show the page of \`${rule}\``;
  const command = { title, command: EXPLAIN_RULE, arguments: [rule] };
  return { title, kind: CodeActionKind.QuickFix, command };
}

function workspaceEditOf({ client, documents }: Session, edits: readonly Edit[]): WorkspaceEdit {
  const documentChanges = Array.from(new Set(edits.map(({ span }) => span.file)), (file) => ({
    textDocument: { uri: documents.uriOf(file), version: documents.versionOf(file) ?? null },
    edits: edits
      .filter(({ span }) => span.file === file)
      .map(({ span, text }) => ({ range: documents.rangeOf(span), newText: text })),
  }));
  if (client.workspace?.workspaceEdit?.documentChanges) return { documentChanges };
  const changes = documentChanges.map((change) => [change.textDocument.uri, change.edits] as const);
  return { changes: Object.fromEntries(changes) };
}

async function openRulePage({ client, connection }: Session, rule: string): Promise<void> {
  if (!isRuleId(rule)) return;
  if (client.window?.showDocument?.support) {
    await connection.window.showDocument({ uri: rulePageUri(rule), takeFocus: true });
  } else {
    connection.window.showInformationMessage(`Run \`superstep explain ${rule}\` for the page.`);
  }
}
