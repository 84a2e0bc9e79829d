import ts from "typescript";
import { dressed, hasModifier, isFunctionNode, isWrapper } from "../../evaluate/syntax";
import type { Span } from "../../model/span";

export type FunctionNode = ts.FunctionLikeDeclaration & { readonly body: ts.ConciseBody };

/** `receiver.name(…)`. */
export type MethodCall = ts.CallExpression & { readonly expression: ts.PropertyAccessExpression };

/** The smallest node that holds the whole span. */
export function nodeHolding(source: ts.SourceFile, span: Span): ts.Node {
  for (let node: ts.Node = source; ;) {
    const inner: ts.Node | undefined = ts.forEachChild(node, (child) =>
      child.end >= span.end && child.pos <= span.start ? child : undefined,
    );
    if (!inner) return node;
    node = inner;
  }
}

export function holds(node: ts.Node, span: Span): boolean {
  return node.pos <= span.start && span.end <= node.end && fileOf(node) === span.file;
}

export function fileOf(node: ts.Node): string {
  return node.getSourceFile().fileName;
}

export function isTypeScript(node: ts.Node): boolean {
  return /\.[cm]?tsx?$/.test(fileOf(node));
}

/** The nodes under `root` that pass the test, in source order. Keeps no call stack. */
export function descendants<T extends ts.Node>(
  root: ts.Node,
  test: (node: ts.Node) => node is T,
  enters: (node: ts.Node) => boolean = () => true,
): T[] {
  const found: T[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (test(node)) found.push(node);
    if (node !== root && !enters(node)) continue;
    const children: ts.Node[] = [];
    ts.forEachChild(node, (child) => void children.push(child));
    for (const child of children.toReversed()) pending.push(child);
  }
  return found;
}

/** Like `descendants`, in a function's own code and not in the functions nested in it. */
export function ownNodes<T extends ts.Node>(
  fn: FunctionNode,
  test: (node: ts.Node) => node is T,
): T[] {
  return descendants(fn, test, (node) => !isFunctionNode(node));
}

/** The expression inside any parentheses, casts and `await`. */
export function bare(node: ts.Node): ts.Node {
  return isWrapper(node) ? bare(node.expression) : node;
}

export function isFunction(node: ts.Node): node is FunctionNode {
  return isFunctionNode(node);
}

export function enclosingFunction(node: ts.Node): FunctionNode | undefined {
  return ts.findAncestor(node.parent, isFunction);
}

export function isMethodCall(node: ts.Node, ...names: string[]): node is MethodCall {
  if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return false;
  return names.length === 0 || names.includes(node.expression.name.text);
}

/** The method calls of `a.b().c()`, first to last. */
export function callChain(node: ts.Node): MethodCall[] {
  const calls: MethodCall[] = [];
  for (let at = bare(node); isMethodCall(at); at = bare(at.expression.expression)) calls.push(at);
  return calls.toReversed();
}

/** `c` for `c` and for `a.b.c`. */
export function lastName(node: ts.Node): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  if (ts.isElementAccessExpression(node) && ts.isStringLiteralLike(node.argumentExpression)) {
    return node.argumentExpression.text;
  }
  return ts.isIdentifier(node) ? node.text : undefined;
}

/** Whether it only names something, so that it can be written a second time. */
export function isReference(node: ts.Node): boolean {
  if (ts.isPropertyAccessExpression(node)) return isReference(node.expression);
  return ts.isIdentifier(node) || node.kind === ts.SyntaxKind.ThisKeyword;
}

/** The expression's text, in parentheses if `.member` would otherwise bind to only a part of it. */
export function operandText(node: ts.Node): string {
  return ts.isLeftHandSideExpression(node) ? node.getText() : `(${node.getText()})`;
}

export function keyOf(property: ts.ObjectLiteralElementLike): string | undefined {
  const { name } = property;
  return name && (ts.isIdentifier(name) || ts.isStringLiteralLike(name)) ? name.text : undefined;
}

export function propertyNamed(
  object: ts.Node | undefined,
  ...names: string[]
): ts.ObjectLiteralElementLike | undefined {
  if (!object || !ts.isObjectLiteralExpression(object)) return undefined;
  return object.properties.findLast((property) => names.includes(keyOf(property) ?? ""));
}

export function propertyValue(
  object: ts.Node | undefined,
  ...names: string[]
): ts.Expression | undefined {
  const property = propertyNamed(object, ...names);
  if (property && ts.isShorthandPropertyAssignment(property)) return property.name;
  return property && ts.isPropertyAssignment(property) ? property.initializer : undefined;
}

export function isBinary(
  node: ts.Node,
  ...operators: ts.SyntaxKind[]
): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && operators.includes(node.operatorToken.kind);
}

/** `a ?? b` or `a || b`. */
export function isFallback(node: ts.Node): node is ts.BinaryExpression {
  return isBinary(node, ts.SyntaxKind.QuestionQuestionToken, ts.SyntaxKind.BarBarToken);
}

export function isNullish(node: ts.Node): boolean {
  return node.kind === ts.SyntaxKind.NullKeyword || lastName(node) === "undefined";
}

/** The expressions that `a ? b : c` chooses among. */
export function choices(node: ts.Node): ts.Node[] {
  const inner = bare(node);
  if (!ts.isConditionalExpression(inner)) return [node];
  return [...choices(inner.whenTrue), ...choices(inner.whenFalse)];
}

/** Each expression that the function can return. */
export function resultsOf(fn: FunctionNode): ts.Node[] {
  if (!ts.isBlock(fn.body)) return choices(fn.body);
  return ownNodes(fn, ts.isReturnStatement).flatMap(({ expression }) =>
    expression ? choices(expression) : [],
  );
}

/** Whether control can reach the end of the statement. Errs towards yes. */
export function completes(statement: ts.Node | undefined): boolean {
  if (!statement) return true;
  if (ts.isReturnStatement(statement) || ts.isThrowStatement(statement)) return false;
  if (ts.isBlock(statement)) return statement.statements.every(completes);
  if (ts.isIfStatement(statement)) {
    return completes(statement.thenStatement) || completes(statement.elseStatement);
  }
  if (ts.isTryStatement(statement)) {
    const { tryBlock, catchClause } = statement;
    return completes(tryBlock) || (catchClause !== undefined && completes(catchClause.block));
  }
  if (!ts.isSwitchStatement(statement)) return true;
  const { clauses } = statement.caseBlock;
  return (
    !clauses.some(ts.isDefaultClause) ||
    descendants(statement, ts.isBreakStatement).length > 0 ||
    clauses.at(-1)?.statements.every(completes) !== false
  );
}

export function typeArgumentOf(node: ts.Node): ts.TypeNode | undefined {
  const takesTypes = ts.isCallOrNewExpression(node) || ts.isExpressionWithTypeArguments(node);
  return takesTypes ? node.typeArguments?.[0] : undefined;
}

export function isAsync(fn: ts.Node): boolean {
  return hasModifier(fn, ts.SyntaxKind.AsyncKeyword);
}

/** The whole of `x ?? fallback` for one of its sides; any other expression as `dressed` gives it. */
export function withFallback(node: ts.Node): ts.Node {
  return dressed(isFallback(node.parent) ? node.parent : node);
}
