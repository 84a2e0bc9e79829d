import ts from "typescript";
import { syntaxErrorIn } from "../evaluate/syntax";
import type { FixContext } from "../fixes/fix";
import { nodeBefore } from "./name-slot";

const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

/**
 * The project with the string at the cursor closed, and as many brackets of its line as it takes
 * for the statement to parse. Left open, they swallow the code that follows, graph and all.
 */
export function withStringClosed(
  context: FixContext,
  file: string,
  offset: number,
): FixContext | undefined {
  const source = context.project.parse(file);
  if ("problem" in source) return undefined;
  const literal = nodeBefore(source, offset);
  if (!ts.isStringLiteralLike(literal) || !syntaxErrorIn(literal)) return undefined;
  const start = literal.getStart(source);
  const line = source.text.slice(source.text.lastIndexOf("\n", start) + 1, start);
  let text = "";
  for (const closer of [source.text.charAt(start), ...closersOf(line)]) {
    text += closer;
    const closed = context.withEdits([{ span: { file, start: offset, end: offset }, text }]);
    const tree = closed.project.parse(file);
    if (!("problem" in tree) && !syntaxErrorIn(nodeBefore(tree, offset))) return closed;
  }
  return undefined;
}

/** For the innermost few brackets that a line leaves open. */
function closersOf(line: string): string[] {
  const open: string[] = [];
  for (const character of line.replace(/(["'`]).*?\1/g, "")) {
    const closer = CLOSERS[character];
    if (closer) open.push(closer);
    else if (character === open.at(-1)) open.pop();
  }
  return open.slice(-8).toReversed();
}
