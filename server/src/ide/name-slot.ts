import ts from "typescript";
import { isWrapper, lastName } from "../evaluate/syntax";

/** A place in the syntax where a node's name may go. */
export interface NameSlot {
  /**
   * `source` also takes `START` and `target` also `END`. `result` is what some function returns and
   * `other` any other string: only the graph can tell whether those are names.
   */
  readonly role: "source" | "target" | "node" | "parent-target" | "result" | "other";
  /** The string, or where nothing is typed yet the syntax around the cursor. */
  readonly node: ts.Node;
  /** The text that a name replaces. */
  readonly start: number;
  readonly end: number;
  /** The quote that the string opens with, if there is a string. */
  readonly quote?: string;
}

export function nameSlotAt(source: ts.SourceFile, offset: number): NameSlot | undefined {
  const node = nodeBefore(source, offset);
  if (ts.isStringLiteralLike(node)) {
    const start = node.getStart(source) + 1;
    // An open string swallows the rest of its line, which is no part of the name.
    const end = node.isUnterminated ? offset : node.end - 1;
    if (offset < start || offset > end) return undefined;
    return {
      role: roleIn(holderOf(node), offset),
      node,
      start,
      end,
      quote: source.text[start - 1],
    };
  }
  const typed = source.text.slice(0, offset).trimEnd();
  if (!/[(,[:]$/.test(typed)) return undefined;
  const holder = nodeBefore(source, typed.length);
  const isEmpty = /^\s*(?:[,)\]}]|$)|^[ \t]*\r?\n/.test(source.text.slice(offset));
  const isInside = holder.getStart(source) < typed.length && !ts.isToken(holder);
  return isEmpty && isInside
    ? { role: roleIn(holder, offset), node: holder, start: offset, end: offset }
    : undefined;
}

/** An open string also takes the rest of a call chain, on the lines below, for its own methods. */
function holderOf(literal: ts.StringLiteralLike): ts.Node {
  let holder: ts.Node = literal.parent;
  const continues = (node: ts.Node): boolean =>
    (ts.isPropertyAccessExpression(node) || ts.isCallExpression(node)) && node.pos === literal.pos;
  while (literal.isUnterminated && continues(holder)) holder = holder.parent;
  return holder;
}

/** The deepest node that holds the character before an offset. */
export function nodeBefore(source: ts.SourceFile, offset: number): ts.Node {
  for (let node: ts.Node = source; ;) {
    const inner: ts.Node | undefined = ts.forEachChild(node, (child) =>
      child.pos < offset && offset <= child.end ? child : undefined,
    );
    if (!inner) return node;
    node = inner;
  }
}

function roleIn(holder: ts.Node, offset: number): NameSlot["role"] {
  let inList = false;
  while (passesOn(holder, offset)) {
    inList ||= ts.isArrayLiteralExpression(holder);
    holder = holder.parent;
  }
  if (ts.isCallExpression(holder)) return argumentRole(holder, offset, inList);
  if (ts.isNewExpression(holder))
    return isSend(holder.expression) && indexIn(holder, offset) === 0 ? "node" : "other";
  if (ts.isPropertyAssignment(holder) && offset > holder.name.end)
    return propertyRole(holder, offset);
  return ts.isReturnStatement(holder) || ts.isArrowFunction(holder) ? "result" : "other";
}

/** Whether the part of `node` at the offset becomes its value, or an item of it. */
function passesOn(node: ts.Node, offset: number): boolean {
  if (ts.isConditionalExpression(node)) return offset > node.condition.end;
  if (ts.isBinaryExpression(node)) {
    const { kind } = node.operatorToken;
    return kind === ts.SyntaxKind.QuestionQuestionToken || kind === ts.SyntaxKind.BarBarToken;
  }
  return ts.isArrayLiteralExpression(node) || ts.isSpreadElement(node) || isWrapper(node);
}

function argumentRole(call: ts.CallExpression, offset: number, inList: boolean): NameSlot["role"] {
  switch (`${lastName(call.expression)} ${indexIn(call, offset)}`) {
    case "addEdge 0":
      return inList ? "node" : "source";
    case "addConditionalEdges 0":
      return "source";
    case "addEdge 1":
    case "addConditionalEdges 2":
      return "target";
    case "setEntryPoint 0":
    case "setFinishPoint 0":
      return "node";
    default:
      return "other";
  }
}

function propertyRole(property: ts.PropertyAssignment, offset: number): NameSlot["role"] {
  const object = property.parent;
  let holder = object.parent;
  while (passesOn(holder, offset)) holder = holder.parent;
  const method = ts.isCallExpression(holder) ? lastName(holder.expression) : undefined;
  const isPathMap = ts.isPropertyAssignment(holder)
    ? keyOf(holder.name) === "pathMap"
    : ts.isCallExpression(holder) &&
      method === "addConditionalEdges" &&
      indexIn(holder, offset) === 2;
  if (isPathMap) return "target";
  switch (keyOf(property.name)) {
    case "goto":
      return object.properties.some(({ name }) => name && keyOf(name) === "graph")
        ? "parent-target"
        : "target";
    case "ends":
      return method === "addNode" ? "target" : "other";
    case "interruptBefore":
    case "interruptAfter":
      return "node";
    default:
      return "other";
  }
}

function indexIn(call: ts.CallExpression | ts.NewExpression, offset: number): number | undefined {
  return call.arguments?.filter(({ end }) => end < offset).length;
}

function isSend(callee: ts.Expression): boolean {
  const local = lastName(callee);
  const imported = callee
    .getSourceFile()
    .statements.filter(ts.isImportDeclaration)
    .flatMap(({ importClause }) => {
      const bindings = importClause?.namedBindings;
      return bindings && ts.isNamedImports(bindings) ? [...bindings.elements] : [];
    })
    .find(({ name }) => name.text === local);
  return (imported?.propertyName?.text ?? local) === "Send";
}

function keyOf(name: ts.PropertyName): string | undefined {
  return ts.isComputedPropertyName(name) ? undefined : name.text;
}
