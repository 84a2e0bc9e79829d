import ts from "typescript";
import { weakMemo } from "../model/memo";
import type { Span } from "../model/span";
import { builtinMutators } from "./builtins/mutators";
import type { FunctionNode } from "./values";

export function spanOf(node: ts.Node): Span {
  const source = sourceOf(node);
  return { file: source.fileName, start: node.getStart(source), end: node.end };
}

const sources = new WeakMap<ts.Node, ts.SourceFile>();

/** `getSourceFile` climbs the tree each time, which is quadratic in a long chain of calls. */
export function sourceOf(node: ts.Node): ts.SourceFile {
  const climbed: ts.Node[] = [];
  let at = node;
  while (!ts.isSourceFile(at) && !sources.has(at)) {
    if (ts.isCallExpression(at)) climbed.push(at);
    at = at.parent;
  }
  const source = sources.get(at) ?? at.getSourceFile();
  for (const call of climbed) sources.set(call, source);
  return source;
}

/** The node's text on one line, cut to fit in a message. */
export function excerpt(node: ts.Node, length = 60): string {
  const source = sourceOf(node);
  const start = node.getStart(source);
  const text = source.text
    .slice(start, Math.min(node.end, start + length * 8))
    .replace(/\s+/g, " ");
  return text.length > length
    ? `${Array.from(text)
        .slice(0, length - 1)
        .join("")}…`
    : text;
}

/** The expression without parentheses, `await`, `!` and casts. */
export function unwrap(expression: ts.Expression): ts.Expression {
  let at = expression;
  while (isWrapper(at)) at = at.expression;
  return at;
}

/** The expression with the parentheses, casts and `await` around it. */
export function dressed(node: ts.Node): ts.Node {
  return isWrapper(node.parent) ? dressed(node.parent) : node;
}

export function isWrapper(node: ts.Node): node is ts.Expression & { expression: ts.Expression } {
  switch (node.kind) {
    case ts.SyntaxKind.ParenthesizedExpression:
    case ts.SyntaxKind.AsExpression:
    case ts.SyntaxKind.SatisfiesExpression:
    case ts.SyntaxKind.TypeAssertionExpression:
    case ts.SyntaxKind.NonNullExpression:
    case ts.SyntaxKind.AwaitExpression:
      return true;
    default:
      return false;
  }
}

/** Whether evaluating it has no effect, so that it does not matter under which condition it is. */
export function isPlainRead(expression: ts.Expression): boolean {
  let at = unwrap(expression);
  while (ts.isPropertyAccessExpression(at)) at = unwrap(at.expression);
  if (ts.isArrayLiteralExpression(at)) return at.elements.length === 0;
  return ts.isIdentifier(at) || ts.isLiteralExpression(at) || at.kind === ts.SyntaxKind.NullKeyword;
}

export function isFunctionNode(node: ts.Node): node is FunctionNode {
  return ts.isFunctionLike(node) && "body" in node && node.body !== undefined;
}

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return (
    ts.canHaveModifiers(node) && node.modifiers?.some((modifier) => modifier.kind === kind) === true
  );
}

export function argumentsOf(node: ts.Node): readonly ts.Expression[] {
  return ts.isCallExpression(node) || ts.isNewExpression(node) ? (node.arguments ?? []) : [];
}

/** The last name in `name` or `a.b.name`. */
export function lastName(expression: ts.Expression): string | undefined {
  const bare = unwrap(expression);
  if (ts.isIdentifier(bare)) return bare.text;
  return ts.isPropertyAccessExpression(bare) ? bare.name.text : undefined;
}

/** The name that a function, class or other value is declared or assigned under. */
export function declaredName(node: ts.Node): string | undefined {
  const own = ts.isFunctionLike(node) || ts.isClassLike(node) ? node.name : undefined;
  if (own && !ts.isComputedPropertyName(own)) return own.text;
  let holder = node.parent;
  while (isWrapper(holder)) holder = holder.parent;
  if (ts.isBinaryExpression(holder)) return lastName(holder.left);
  const named =
    ts.isVariableDeclaration(holder) ||
    ts.isPropertyAssignment(holder) ||
    ts.isPropertyDeclaration(holder);
  const name = named ? ts.getNameOfDeclaration(holder as ts.Declaration) : undefined;
  return name && ts.isMemberName(name) ? name.text : undefined;
}

/** Visits every node without recursion, since trees can be deeper than the stack. */
export function walk(root: ts.Node, visit: (node: ts.Node) => void): void {
  const pending = [root];
  const add = (child: ts.Node): void => void pending.push(child);
  for (let node = pending.pop(); node; node = pending.pop()) {
    visit(node);
    ts.forEachChild(node, add);
  }
}

export function isAssignmentOperator(kind: ts.SyntaxKind): boolean {
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}

/** The first syntax error in the top-level statement that holds the node. */
export function syntaxErrorIn(node: ts.Node): Span | undefined {
  const source = sourceOf(node);
  // The parser keeps its errors on the file; the public way to them needs a whole program.
  const { parseDiagnostics } = source as unknown as {
    parseDiagnostics: readonly ts.DiagnosticWithLocation[];
  };
  if (parseDiagnostics.length === 0) return undefined;
  const index = source.statements.findIndex(({ end }) => end >= node.end);
  const [from, to] = [
    source.statements[index]?.pos ?? 0,
    source.statements[index + 1]?.getStart(source) ?? source.end,
  ];
  const error = parseDiagnostics.find(({ start }) => from <= start && start <= to);
  return error && { file: source.fileName, start: error.start, end: error.start + error.length };
}

/** What the node assigns to, counts, or changes in place. */
export function changedBy(node: ts.Node): ts.Expression | undefined {
  if (ts.isBinaryExpression(node)) {
    return isAssignmentOperator(node.operatorToken.kind) ? node.left : undefined;
  }
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
    const counts =
      node.operator === ts.SyntaxKind.PlusPlusToken ||
      node.operator === ts.SyntaxKind.MinusMinusToken;
    return counts ? node.operand : undefined;
  }
  const isMutator = ts.isPropertyAccessExpression(node) && builtinMutators.has(node.name.text);
  return isMutator ? node.expression : undefined;
}

/** Whether the expression's result is thrown away. */
export function isStatement(node: ts.Node): boolean {
  let { parent } = node;
  while (isWrapper(parent) || ts.isVoidExpression(parent)) parent = parent.parent;
  return ts.isExpressionStatement(parent);
}

/** The `value` of `[key, value]`, given its key. */
export function valueBeside(key: ts.Node | undefined): ts.Expression | undefined {
  const pair = key?.parent;
  return pair && ts.isArrayLiteralExpression(pair) && pair.elements[0] === key
    ? pair.elements[1]
    : undefined;
}

export const changesSomething = weakMemo((code: ts.Node): boolean => {
  let changes = false;
  walk(code, (part) => (changes ||= changedBy(part) !== undefined));
  return changes;
});
