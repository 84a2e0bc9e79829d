import ts from "typescript";
import {
  readSuppressions,
  type Suppression,
  SUPPRESSION_PREFIX,
} from "../config/suppression-comments";
import { type Span, spanHolds, spanKey } from "../model/span";
import type { Finding } from "../rules/finding";
import { code } from "../rules/wording";
import type { Project } from "../source/project";
import { layoutOf } from "./edit/layout";
import { removeWithLine } from "./edit/lists";
import { need, type Patch } from "./edit/patch";
import { nodeHolding } from "./edit/syntax";
import type { Fix } from "./fix";
import { type Draft, type Proposal, propose } from "./remedy";

/** "Disable for this line" and "disable for this file". */
export function suppressionFixes(finding: Finding, project: Project): Fix[] {
  if (finding.span.file.endsWith(".json")) return [];
  return [disableForLine, disableForFile]
    .flatMap((disable) => propose((patch) => disable(patch, finding), project) ?? [])
    .map(({ title, edits }) => ({ title, edits, preferred: false, suppresses: true }));
}

/** The fix of an `unused-suppression`. */
export function commentFixes(finding: Finding, project: Project): Proposal[] {
  if (finding.rule !== "unused-suppression") return [];
  const drafts: Draft[] = [
    (patch) => correctRuleName(patch, finding),
    (patch) => removeUnused(patch, finding.span),
  ];
  return drafts.flatMap((draft) => propose(draft, project) ?? []);
}

function disableForLine(patch: Patch, { rule, span }: Finding): string {
  // A comment that has nothing to silence is removed, not silenced by a second one.
  need(rule !== "unused-suppression");
  const source = patch.sourceOf(span.file);
  const existing = readSuppressions(source).find(
    ({ covers, directive }) =>
      directive !== SUPPRESSION_PREFIX && covers && spanHolds(covers, span.file, span.start),
  );
  if (existing) addRule(patch, source, existing, rule);
  else commentLine(patch, source, span.start, rule);
  return `Disable ${code(rule)} for this line`;
}

function commentLine(patch: Patch, source: ts.SourceFile, offset: number, rule: string): void {
  const { character } = source.getLineAndCharacterOfPosition(offset);
  const lineStart = offset - character;
  const indent = /^\s*/.exec(source.text.slice(lineStart, offset))?.[0] ?? "";
  const first = lineStart + indent.length;
  if (continuesText(source, first)) {
    return patch.insert(source, offset, `/* ${SUPPRESSION_PREFIX}-line ${rule} */ `);
  }
  const comment = `// ${SUPPRESSION_PREFIX}-next-line ${rule}`;
  patch.insert(source, first, comment + layoutOf(source).newline + indent.replace("\uFEFF", ""));
}

/** Whether the offset is in a string, a template, JSX or a comment, where `//` starts nothing. */
function continuesText(source: ts.SourceFile, offset: number): boolean {
  const node = nodeHolding(source, { file: source.fileName, start: offset, end: offset + 1 });
  if (ts.isJsxChild(node) || ts.isJsxChild(node.parent ?? node)) return true;
  if (ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node)) {
    if (node.getStart() < offset) return true;
  }
  const comments = ts.getLeadingCommentRanges(source.text, node.pos) ?? [];
  return comments.some(({ pos, end }) => pos < offset && offset < end);
}

function disableForFile(patch: Patch, { rule, span }: Finding): string {
  const source = patch.sourceOf(span.file);
  const existing = readSuppressions(source).find((it) => it.directive === SUPPRESSION_PREFIX);
  const top = /^\uFEFF?(#!.*\r?\n)?/.exec(source.text)?.[0].length ?? 0;
  if (existing) addRule(patch, source, existing, rule);
  else patch.insert(source, top, `/* ${SUPPRESSION_PREFIX} ${rule} */${layoutOf(source).newline}`);
  return `Disable ${code(rule)} for this file`;
}

function addRule(patch: Patch, source: ts.SourceFile, comment: Suppression, rule: string): void {
  const { span, directive, rules } = comment;
  const last = rules.at(-1);
  if (last) patch.insert(source, last.span.end, `, ${rule}`);
  else
    patch.insert(source, source.text.indexOf(directive, span.start) + directive.length, ` ${rule}`);
}

function correctRuleName(patch: Patch, { span, suggestion }: Finding): string {
  patch.replaceRange(patch.sourceOf(span.file), span.start, span.end, need(suggestion));
  return `Change to ${code(need(suggestion))}`;
}

function removeUnused(patch: Patch, span: Span): string {
  const source = patch.sourceOf(span.file);
  const comment = need(
    readSuppressions(source).find((it) => spanHolds(it.span, span.file, span.start)),
  );
  const index = comment.rules.findIndex((rule) => spanKey(rule.span) === spanKey(span));
  const [previous, rule, next] = [-1, 0, 1].map((step) => comment.rules[index + step]);
  if (!rule || comment.rules.length === 1) {
    // A misspelt directive or a missing rule was meant to silence something.
    patch.doubtful = !comment.covers || comment.rules.length === 0;
    removeWithLine(patch, source, comment.span.start, comment.span.end);
    return "Remove the comment";
  }
  if (next) patch.replaceRange(source, span.start, next.span.start, "");
  else patch.replaceRange(source, need(previous).span.end, span.end, "");
  return `Remove ${code(rule.name)} from the comment`;
}
