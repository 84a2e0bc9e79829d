import ts from "typescript";
import type { Span } from "../model/span";

export const SUPPRESSION_PREFIX = "superstep-disable";

const DIRECTIVE = /^\/[/*][\s*/]*(superstep-disable[\w-]*)/;

export interface Suppression {
  /** The whole comment. */
  readonly span: Span;
  /** Its first word, such as `superstep-disable-line`. */
  readonly directive: string;
  /** The code in which findings start that it silences. Missing when the directive is misspelt. */
  readonly covers: Span | undefined;
  /** The rules as written, which need not exist. */
  readonly rules: readonly { readonly name: string; readonly span: Span }[];
}

/** A cheap test that spares most files from being parsed. */
export function mayHoldSuppression(text: string): boolean {
  return text.includes(SUPPRESSION_PREFIX);
}

/** The file's suppression comments. The same words in a string or in JSX text are none. */
export function readSuppressions(source: ts.SourceFile): Suppression[] {
  const suppressions: Suppression[] = [];
  let offset = source.text.indexOf(SUPPRESSION_PREFIX);
  while (offset >= 0) {
    const comment = commentAt(source, offset);
    const suppression = comment && readComment(source, comment);
    if (suppression) suppressions.push(suppression);
    offset = source.text.indexOf(SUPPRESSION_PREFIX, comment?.end ?? offset + 1);
  }
  return suppressions;
}

function commentAt(source: ts.SourceFile, offset: number): Span | undefined {
  const { node, gapStart } = innermostAt(source, offset);
  if (ts.isToken(node) && offset >= node.getStart(source)) return undefined;
  // Between a node's children there are only keywords, punctuation and comments, which scan alike
  // in every context.
  const scanner = ts.createScanner(ts.ScriptTarget.Latest, false);
  scanner.setText(source.text, gapStart);
  while (scanner.getTokenEnd() <= offset) scanner.scan();
  const kind = scanner.getToken();
  const isComment =
    kind === ts.SyntaxKind.SingleLineCommentTrivia || kind === ts.SyntaxKind.MultiLineCommentTrivia;
  if (!isComment) return undefined;
  return { file: source.fileName, start: scanner.getTokenStart(), end: scanner.getTokenEnd() };
}

/** The deepest node around an offset, and where its last child before the offset ends. */
function innermostAt(source: ts.SourceFile, offset: number): { node: ts.Node; gapStart: number } {
  for (let node: ts.Node = source; ;) {
    let gapStart = node.pos;
    const inner: ts.Node | undefined = ts.forEachChild(node, (child) => {
      if (child.end > offset) return child.pos <= offset ? child : undefined;
      gapStart = Math.max(gapStart, child.end);
      return undefined;
    });
    if (!inner) return { node, gapStart };
    node = inner;
  }
}

function readComment(source: ts.SourceFile, span: Span): Suppression | undefined {
  const text = source.text.slice(span.start, span.end);
  const [lead, directive] = DIRECTIVE.exec(text) ?? [];
  if (lead === undefined || directive === undefined) return undefined;
  const [list = ""] = text.slice(lead.length).split(/--|\s[-–—]\s|\*\//, 1);
  const rules = [...list.matchAll(/[^\s,:*]+/g)].map(({ 0: name, index }) => {
    const start = span.start + lead.length + index;
    return { name, span: { file: span.file, start, end: start + name.length } };
  });
  return { span, directive, covers: coveredBy(directive, span, source), rules };
}

function coveredBy(directive: string, comment: Span, source: ts.SourceFile): Span | undefined {
  const lineOf = (offset: number): number => source.getLineAndCharacterOfPosition(offset).line;
  switch (directive.slice(SUPPRESSION_PREFIX.length)) {
    case "":
      return { file: comment.file, start: 0, end: Infinity };
    case "-line":
      return lineSpan(source, lineOf(comment.start));
    case "-next-line":
      return nextCodeLine(source, lineOf(comment.end));
    default:
      return undefined;
  }
}

/** Goes on past `//` lines, so that other tools' next-line comments can stand in between. */
function nextCodeLine(source: ts.SourceFile, after: number): Span {
  const { start } = lineSpan(source, after + 1);
  for (let line = after + 1; ; line++) {
    const span = lineSpan(source, line);
    if (!/^\s*\/\//.test(source.text.slice(span.start, span.end))) return { ...span, start };
  }
}

function lineSpan(source: ts.SourceFile, line: number): Span {
  const starts = source.getLineStarts();
  const past = source.text.length + 1;
  return {
    file: source.fileName,
    start: starts[line] ?? past,
    end: (starts[line + 1] ?? past) - 1,
  };
}
