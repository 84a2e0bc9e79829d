import { type Span, spanHolds } from "../model/span";
import { closestName, didYouMean } from "../rules/closest-name";
import type { Finding } from "../rules/finding";
import { isRuleId, RULE_IDS } from "../rules/registry";
import { type Suppression, SUPPRESSION_PREFIX } from "./suppression-comments";

const DIRECTIVES = ["", "-line", "-next-line"].map((suffix) => SUPPRESSION_PREFIX + suffix);

/** Whether a comment at the finding, or at any of its marked writes, silences it. */
export function isSuppressed(
  finding: Finding,
  suppressionsIn: (file: string) => readonly Suppression[],
): boolean {
  const files = new Set(placesOf(finding).map((place) => place.file));
  return [...files].flatMap(suppressionsIn).some((comment) => silences(comment, finding));
}

/**
 * The `unused-suppression` findings for one file's comments. `findings` are those of every graph
 * that uses the file, before comments and configuration are applied.
 */
export function unusedSuppressions(
  suppressions: readonly Suppression[],
  findings: readonly Finding[],
): Finding[] {
  const isAboutComments = ({ rules }: Suppression): boolean =>
    rules.some(({ name }) => name === "unused-suppression");
  const unused = suppressions
    .filter((comment) => !isAboutComments(comment))
    .flatMap((comment) => unusedParts(comment, findings));
  const all = [...findings, ...unused];
  return [
    ...unused.filter((finding) => !isSuppressed(finding, () => suppressions)),
    ...suppressions.filter(isAboutComments).flatMap((comment) => unusedParts(comment, all)),
  ];
}

function unusedParts(comment: Suppression, findings: readonly Finding[]): Finding[] {
  const { span, directive, rules } = comment;
  if (!comment.covers) {
    const meant = didYouMean(closestName(directive, DIRECTIVES));
    return [unusedAt(span, `\`${directive}\` is no directive, so it silences nothing.${meant}`)];
  }
  if (rules.length === 0) {
    return [unusedAt(span, `\`${directive}\` names no rule, so it silences nothing.`)];
  }
  const silenced = findings.filter((finding) => silences(comment, finding));
  return rules.flatMap(({ name, span: nameSpan }) => {
    if (silenced.some((finding) => finding.rule === name)) return [];
    if (isRuleId(name)) {
      const message = `There is no \`${name}\` finding for this comment to silence.`;
      return [unusedAt(rules.length === 1 ? span : nameSpan, message)];
    }
    const suggestion = closestName(name, RULE_IDS);
    const message = `\`${name}\` is no rule, so it silences nothing.${didYouMean(suggestion)}`;
    return [{ ...unusedAt(nameSpan, message), suggestion }];
  });
}

function silences({ covers, rules }: Suppression, finding: Finding): boolean {
  return (
    covers !== undefined &&
    rules.some(({ name }) => name === finding.rule) &&
    placesOf(finding).some((place) => spanHolds(covers, place.file, place.start))
  );
}

function placesOf(finding: Finding): Span[] {
  return [finding.span, ...finding.related.filter(({ marked }) => marked).map(({ span }) => span)];
}

function unusedAt(span: Span, message: string): Finding {
  const rule = "unused-suppression";
  return { rule, severity: "info", message, span, fields: [], nodes: [], related: [] };
}
