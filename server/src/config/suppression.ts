import { type Span, spanHolds } from "../model/span";
import { closestName, didYouMean } from "../rules/closest-name";
import type { Finding } from "../rules/finding";
import { isRuleId, RULE_IDS } from "../rules/registry";
import { type Suppression, SUPPRESSION_PREFIX } from "./suppression-comments";

const RULE = "unused-suppression";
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
  const unused = (isJudged: (rule: string) => boolean, among: readonly Finding[]): Finding[] =>
    suppressions.flatMap((comment) => unusedRules(comment, isJudged, among));
  const reported = [
    ...suppressions.flatMap(malformed),
    ...unused((rule) => rule !== RULE, findings),
  ];
  // A comment can silence these findings too, and is judged by them.
  return [
    ...reported.filter((finding) => !isSuppressed(finding, () => suppressions)),
    ...unused((rule) => rule === RULE, reported),
  ];
}

function malformed({ span, directive, covers, rules }: Suppression): Finding[] {
  if (!covers) {
    const meant = didYouMean(closestName(directive, DIRECTIVES));
    return [unusedAt(span, `\`${directive}\` is no directive, so it silences nothing.${meant}`)];
  }
  if (rules.length > 0) return [];
  return [unusedAt(span, `\`${directive}\` names no rule, so it silences nothing.`)];
}

function unusedRules(
  comment: Suppression,
  isJudged: (rule: string) => boolean,
  findings: readonly Finding[],
): Finding[] {
  if (!comment.covers) return [];
  return comment.rules.flatMap(({ name, span }) => {
    const isUsed = (finding: Finding): boolean =>
      finding.rule === name && silences(comment, finding);
    if (!isJudged(name) || findings.some(isUsed)) return [];
    if (isRuleId(name)) {
      const message = `There is no \`${name}\` finding for this comment to silence.`;
      return [unusedAt(comment.rules.length === 1 ? comment.span : span, message)];
    }
    const suggestion = closestName(name, RULE_IDS);
    const message = `\`${name}\` is no rule, so it silences nothing.${didYouMean(suggestion)}`;
    return [{ ...unusedAt(span, message), suggestion }];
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
  return { rule: RULE, severity: "info", message, span, fields: [], nodes: [], related: [] };
}
