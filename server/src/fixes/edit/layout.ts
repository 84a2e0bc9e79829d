import ts from "typescript";
import { weakMemo } from "../../model/memo";
import { descendants } from "./syntax";

/** How a file is formatted, so that new code looks like the old. */
export interface Layout {
  readonly newline: string;
  readonly indent: string;
  readonly quote: string;
  readonly semicolon: string;
  readonly trailingComma: string;
}

const LONGEST_INLINE = 76;
const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

const layoutOfFile = weakMemo(readLayout);

export function layoutOf(node: ts.Node): Layout {
  return layoutOfFile(node.getSourceFile());
}

/** The white space that starts the line on which the node starts. */
export function indentOf(node: ts.Node): string {
  return /^[ \t]*/.exec(lineBefore(node))?.[0] ?? "";
}

export function startsLine(node: ts.Node): boolean {
  return lineBefore(node).trim() === "";
}

/** A line break that leads to the node's indentation, or `deeper` levels further in. */
export function lineBreak(node: ts.Node, deeper = 0): string {
  const { newline, indent } = layoutOf(node);
  return newline + indentOf(node) + indent.repeat(deeper);
}

/** An object literal with a property on each line, to stand `deeper` levels within `anchor`'s. */
export function objectText(anchor: ts.Node, properties: readonly string[], deeper = 0): string {
  const lines = properties.map((property) => lineBreak(anchor, deeper + 1) + property).join(",");
  return `{${lines}${layoutOf(anchor).trailingComma}${lineBreak(anchor, deeper)}}`;
}

/** An object literal on one line if it is short, else as `objectText` gives it. */
export function fittingObjectText(
  anchor: ts.Node,
  properties: readonly string[],
  deeper: number,
): string {
  const inline = inlineObjectText(properties);
  return inline.length <= LONGEST_INLINE ? inline : objectText(anchor, properties, deeper);
}

export function inlineObjectText(properties: readonly string[]): string {
  return properties.length === 0 ? "{}" : `{ ${properties.join(", ")} }`;
}

export function stringText(anchor: ts.Node, value: string): string {
  const json = JSON.stringify(value);
  if (layoutOf(anchor).quote === '"') return json;
  return `'${json.slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

export function keyText(anchor: ts.Node, name: string): string {
  // In an object literal, only a computed `__proto__` makes a property.
  if (name === "__proto__") return `[${stringText(anchor, name)}]`;
  return isPlainName(name) ? name : stringText(anchor, name);
}

export function memberText(anchor: ts.Node, object: string, name: string): string {
  return isPlainName(name) ? `${object}.${name}` : `${object}[${stringText(anchor, name)}]`;
}

/** Whether a variable can have this name. */
export function isVariableName(name: string): boolean {
  if (!isPlainName(name) || /^(arguments|await|eval)$/.test(name)) return false;
  const token = ts.createScanner(ts.ScriptTarget.Latest, false, undefined, name).scan();
  return token < ts.SyntaxKind.FirstReservedWord || token > ts.SyntaxKind.LastFutureReservedWord;
}

function isPlainName(name: string): boolean {
  return IDENTIFIER.test(name);
}

function lineBefore(node: ts.Node): string {
  const { text } = node.getSourceFile();
  const start = node.getStart();
  return text.slice(text.lastIndexOf("\n", start) + 1, start);
}

function readLayout(source: ts.SourceFile): Layout {
  const samples = descendants(source, isSample);
  const object = samples.filter(ts.isObjectLiteralExpression).find(({ properties: [first] }) => {
    return first && startsLine(first);
  });
  const indented =
    object?.properties[0] ??
    samples.find((node) => ts.isBlock(node.parent) && startsLine(node) && indentOf(node) !== "");
  const string = samples.find(ts.isStringLiteral);
  const statement = samples.find((node) => ts.isStatement(node));
  return {
    newline: /\r?\n/.exec(source.text)?.[0] ?? "\n",
    indent: (indented && indentOf(indented).slice(indentOf(indented.parent).length)) || "  ",
    quote: string?.getText()[0] ?? '"',
    semicolon: statement?.getText().endsWith(";") === false ? "" : ";",
    trailingComma: object?.properties.hasTrailingComma === false ? "" : ",",
  };
}

function isSample(node: ts.Node): node is ts.Node {
  return (
    ts.isObjectLiteralExpression(node) ||
    ts.isStringLiteral(node) ||
    ts.isImportDeclaration(node) ||
    ts.isReturnStatement(node) ||
    ts.isVariableStatement(node)
  );
}
