import { join } from "node:path";
import { type Diagnostic, DiagnosticSeverity, DiagnosticTag } from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import { type Span, spanKey } from "../model/span";
import type { Finding, Related, RuleId } from "../rules/finding";
import { rulePage } from "../rules/registry";
import type { Documents } from "./documents";

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

/** Else a conflict of a thousand writers would send a million locations. */
const MOST_WRITES = 20;

/** One of the places at which a finding is underlined. */
export interface Mark {
  readonly finding: Finding;
  readonly span: Span;
}

export function marksOf(findings: readonly Finding[]): Mark[] {
  return findings.flatMap((finding) => {
    const writes = finding.related.filter(({ marked }) => marked);
    const spans = new Map([finding, ...writes].map(({ span }) => [spanKey(span), span]));
    return Array.from(spans.values(), (span) => ({ finding, span }));
  });
}

export function marksIn(file: string, findings: readonly Finding[]): Mark[] {
  return marksOf(findings).filter(({ span }) => span.file === file);
}

export function diagnosticOf(mark: Mark, documents: Documents): Diagnostic {
  const { rule, severity, message } = mark.finding;
  return {
    source: "superstep",
    code: rule,
    codeDescription: { href: rulePageUri(rule) },
    severity: SEVERITIES[severity],
    range: documents.rangeOf(mark.span),
    message,
    tags: rule === "unused-suppression" ? [DiagnosticTag.Unnecessary] : undefined,
    relatedInformation: relatedTo(mark).map((related) => ({
      location: documents.locationOf(related.span),
      message: related.message,
    })),
  };
}

/** The pages ship beside `dist`, so they open offline. */
export function rulePageUri(rule: RuleId): string {
  return URI.file(join(__dirname, "..", rulePage(rule))).toString();
}

/** From a marked write, the finding's own place and the other writes. */
function relatedTo({ finding, span }: Mark): readonly Related[] {
  const here = spanKey(span);
  if (here === spanKey(finding.span)) return finding.related;
  const others = finding.related
    .slice(0, MOST_WRITES)
    .filter((related) => spanKey(related.span) !== here);
  return [{ span: finding.span, message: "Reported here" }, ...others];
}
