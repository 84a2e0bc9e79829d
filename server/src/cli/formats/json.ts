import { jsonText } from "../terminal";
import type { Checked } from "./checked";

export function json({ findings, summary, places, repairsFor }: Checked): string {
  const diagnostics = findings.map((finding) => ({
    rule: finding.rule,
    severity: finding.severity,
    message: finding.message,
    ...places.of(finding.span),
    fields: finding.fields,
    nodes: finding.nodes,
    related: finding.related.map(({ span, message }) => ({ ...places.of(span), message })),
    fixes: repairsFor(finding).map(({ title, preferred, edits }) => ({
      title,
      preferred,
      edits: edits.map(({ span, text }) => ({ ...places.of(span), text })),
    })),
  }));
  return jsonText({ diagnostics, summary });
}
