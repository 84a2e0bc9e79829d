import ts from "typescript";
import type { Content } from "./content";
import { weakMemo } from "./memo";
import type { SourceProblem } from "./project";

/** The tree of one version of a file, parsed at most once. */
export const parseContent = weakMemo((content: Content): ts.SourceFile | SourceProblem => {
  if ("problem" in content) return content;
  try {
    return parseText(content.file, content.text);
  } catch (error) {
    // The parser is a singleton that tidies up only when it gets to the end of a file.
    parseText("empty.ts", "");
    const problem =
      error instanceof RangeError
        ? "is nested deeper than the limit of the parser, which is several hundred levels"
        : `could not be parsed: ${String(error)}`;
    return { file: content.file, problem };
  }
});

function parseText(file: string, text: string): ts.SourceFile {
  const options: ts.CreateSourceFileOptions = {
    languageVersion: ts.ScriptTarget.Latest,
    jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
  };
  return ts.createSourceFile(file, text, options, true);
}
