import ts from "typescript";
import { weakMemo } from "../model/memo";
import type { Content } from "./content";
import type { SourceProblem } from "./project";

/** Real code needs about one syntax node for every ten characters. */
const NODES_PER_CHARACTER = 2;
const SPARE_NODES = 100_000;

/** The tree of one version of a file, parsed at most once. */
export const parseContent = weakMemo((content: Content): ts.SourceFile | SourceProblem => {
  if ("problem" in content) return content;
  try {
    return parseText(content.file, content.text);
  } catch (error) {
    // The parser is a singleton that tidies up only when it gets to the end of a file.
    parseText("empty.ts", "");
    return { file: content.file, problem: problemOf(error) };
  }
});

function parseText(file: string, text: string): ts.SourceFile {
  const options: ts.CreateSourceFileOptions = {
    languageVersion: ts.ScriptTarget.Latest,
    jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
  };
  nodesLeft = SPARE_NODES + NODES_PER_CHARACTER * text.length;
  try {
    return withParents(ts.createSourceFile(file, text, options));
  } finally {
    nodesLeft = Infinity;
  }
}

/** TypeScript can do this too, in three times as long. Long chains rule out recursion. */
function withParents(tree: ts.SourceFile): ts.SourceFile {
  const pending: ts.Node[] = [];
  let parent: ts.Node | undefined = tree;
  const adopt = (child: ts.Node): void => {
    (child as { parent?: ts.Node }).parent = parent;
    if (!ts.isTokenKind(child.kind)) pending.push(child);
  };
  for (; parent; parent = pending.pop()) ts.forEachChild(parent, adopt);
  return tree;
}

function problemOf(error: unknown): string {
  if (error instanceof OutOfNodes)
    return "is so ambiguous that it is past the limit of the parser's attempts";
  if (error instanceof RangeError)
    return "is nested deeper than the limit of the parser, which is several hundred levels";
  return `could not be parsed: ${String(error)}`;
}

type NodeClass = new (kind: ts.SyntaxKind, pos: number, end: number) => object;

// Exported by TypeScript, but left out of its declarations.
declare module "typescript" {
  export const objectAllocator: { getNodeConstructor: () => NodeClass };
}

class OutOfNodes extends Error {}

let nodesLeft = Infinity;

/**
 * The parser backtracks, and forty nested `async (` would take it years. It cannot be cancelled, so
 * the nodes that it makes are counted.
 */
class CountedNode extends ts.objectAllocator.getNodeConstructor() {
  constructor(kind: ts.SyntaxKind, pos: number, end: number) {
    super(kind, pos, end);
    if (--nodesLeft < 0) throw new OutOfNodes();
  }
}
ts.objectAllocator.getNodeConstructor = () => CountedNode;
