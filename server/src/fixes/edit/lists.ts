import ts from "typescript";
import { layoutOf, lineBreak, startsLine } from "./layout";
import { need, type Patch } from "./patch";
import { bare, isBinary, isReference, type MethodCall, propertyNamed } from "./syntax";

/** Adds an item at the end of an object, an array, a call's arguments or a list of imports. */
export function appendItem(patch: Patch, owner: ts.Node, text: string): void {
  if (ts.isNewExpression(owner) && !owner.arguments) {
    return patch.insert(owner, owner.end, `(${text})`);
  }
  const items = itemsOf(owner);
  const last = items.at(-1);
  if (!last) {
    return patch.insert(owner, owner.end - 1, owner.getText().endsWith("}") ? ` ${text} ` : text);
  }
  if (!startsLine(last)) return patch.insert(last, last.end, `, ${text}`);
  if (!items.hasTrailingComma) return patch.insert(last, last.end, `,${lineBreak(last)}${text}`);
  patch.insert(last, pastLineComment(last, items.end), `${lineBreak(last)}${text},`);
}

export function insertItemBefore(patch: Patch, item: ts.Node, text: string): void {
  patch.insert(item, item.getStart(), `${text},${startsLine(item) ? lineBreak(item) : " "}`);
}

/** Gives an object literal the property, in place of one that has that name. */
export function setProperty(patch: Patch, object: ts.Node, name: string, value: string): void {
  const existing = propertyNamed(object, name);
  if (existing) patch.replace(existing, `${name}: ${value}`);
  else appendItem(patch, object, `${name}: ${value}`);
}

/** Turns the patch's `removedItems` into changes. */
export function cutRemovedItems(patch: Patch): void {
  const removed = new Set(patch.removedItems);
  patch.removedItems.clear();
  for (const owner of new Set([...removed].map((item) => item.parent))) {
    const items = itemsOf(owner);
    const lastKept = items.findLastIndex((item) => !removed.has(item));
    if (lastKept < 0) {
      patch.replaceRange(owner, items.pos, owner.end - 1, "");
      continue;
    }
    for (const [index, item] of items.slice(0, lastKept).entries()) {
      if (!removed.has(item)) continue;
      const end = pastLineComment(item, need(items[index + 1]).pos);
      patch.replaceRange(item, item.getStart(), pastSpace(item, end), "");
    }
    cutTail(patch, items, lastKept);
  }
}

/**
 * Takes one call out of a chain, or its statement out of the file if that is all there is to it.
 * A comment at the end of its line goes with it, unless it is to be kept.
 */
export function removeCall(patch: Patch, call: MethodCall, keepsComment = true): void {
  const receiver = call.expression.expression;
  const statement = isBinary(call.parent, ts.SyntaxKind.EqualsToken)
    ? call.parent.left.getText() === receiver.getText() && call.parent.parent
    : call.parent;
  if (statement && ts.isExpressionStatement(statement) && isReference(bare(receiver))) {
    return removeStatement(patch, statement, keepsComment);
  }
  const { text } = call.getSourceFile();
  const dot = text.lastIndexOf(".", call.expression.name.getStart() - 1);
  const gap = text.slice(receiver.end, dot);
  const comment = pastLineComment(call, call.end);
  const hasOwnLine = gap.includes("\n");
  if (hasOwnLine && keepsComment && comment > call.end) {
    return patch.replaceRange(call, dot, call.end, "");
  }
  const end = hasOwnLine ? comment : call.end;
  if (gap.trim() === "") patch.replaceRange(call, receiver.end, end, "");
  else patch.replaceRange(call, dot, pastSpace(call, end), "");
}

export function removeStatement(patch: Patch, statement: ts.Statement, keepsComment = true): void {
  if (!("statements" in statement.parent)) return patch.replace(statement, "{}");
  const end = pastLineComment(statement, statement.end);
  if (keepsComment && end > statement.end) {
    return patch.replaceRange(
      statement,
      statement.getStart(),
      pastSpace(statement, statement.end),
      "",
    );
  }
  removeWithLine(patch, statement, statement.getStart(), end);
}

/** Removes a stretch of text, with its line if nothing else stands on it. */
export function removeWithLine(patch: Patch, within: ts.Node, start: number, end: number): void {
  const { text } = within.getSourceFile();
  const before = text.slice(text.lastIndexOf("\n", start) + 1, start);
  const space = /[ \t]*$/.exec(before)?.[0].length ?? 0;
  const lineEnd = matchEnd(within, end, /[ \t]*\r?\n/y);
  patch.replaceRange(within, start - space, before.trim() === "" ? lineEnd : end, "");
}

/** Adds `.call` to the chain after a call, on a line of its own where the chain is written so. */
export function chainAfter(patch: Patch, node: ts.Node, call: string): void {
  const anchor = chainAnchor(node);
  patch.wrap(node, "", `${anchor === node ? "" : lineBreak(anchor)}.${call}`);
}

/** The node on whose line a call that is chained to `node` is indented. */
export function chainAnchor(node: ts.Node): ts.Node {
  if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return node;
  const { expression, name } = node.expression;
  return node.getSourceFile().text.slice(expression.end, name.pos).includes("\n") ? name : node;
}

export function insertStatementBefore(patch: Patch, statement: ts.Node, text: string): void {
  const separator = startsLine(statement)
    ? layoutOf(statement).semicolon + lineBreak(statement)
    : "; ";
  patch.insert(statement, statement.getStart(), text + separator);
}

export function insertStatementAfter(patch: Patch, statement: ts.Node, text: string): void {
  const line = `${lineBreak(statement)}${text}${layoutOf(statement).semicolon}`;
  patch.insert(statement, pastLineComment(statement, statement.end), line);
}

function cutTail(patch: Patch, items: ts.NodeArray<ts.Node>, lastKept: number): void {
  const kept = need(items[lastKept]);
  const first = items[lastKept + 1];
  if (!first) return;
  const gap = kept.getSourceFile().text.slice(kept.end, first.getStart());
  if (gap.trim() === ",") patch.replaceRange(kept, kept.end, need(items.at(-1)).end, "");
  else removeWithLine(patch, kept, first.getStart(), items.end);
}

function itemsOf(owner: ts.Node): ts.NodeArray<ts.Node> {
  if (ts.isObjectLiteralExpression(owner)) return owner.properties;
  if (ts.isCallOrNewExpression(owner)) return need(owner.arguments);
  const hasElements =
    ts.isArrayLiteralExpression(owner) ||
    ts.isNamedImports(owner) ||
    ts.isObjectBindingPattern(owner);
  return need(hasElements && owner.elements);
}

function pastLineComment(within: ts.Node, offset: number): number {
  return matchEnd(within, offset, /[ \t]*\/\/[^\r\n]*/y);
}

function pastSpace(within: ts.Node, offset: number): number {
  return matchEnd(within, offset, /\s*/y);
}

function matchEnd(within: ts.Node, offset: number, pattern: RegExp): number {
  pattern.lastIndex = offset;
  return offset + (pattern.exec(within.getSourceFile().text)?.[0].length ?? 0);
}
