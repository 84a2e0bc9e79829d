import ts from "typescript";
import { operatorText } from "../../evaluate/operators";
import { dressed, isFunctionNode, spanOf, unwrap, walk } from "../../evaluate/syntax";
import { type Span, spanHolds } from "../../model/span";

const FALLING_BACK = new Set(["??", "||", "??=", "||=", "="]);

/**
 * Whether the code that reads this key of the state does without its value after a resume: it makes
 * the value anew, or only passes it to an `interrupt()` that has been answered by then.
 */
export function makesDo(key: ts.Node, interrupts: readonly Span[]): boolean {
  const uses = usesOf(key).map(dressed);
  const isInQuestion = (use: ts.Node): boolean => {
    const { file, start } = spanOf(use);
    return !isDereferenced(use) && interrupts.some((call) => spanHolds(call, file, start));
  };
  return uses.some(isRebuilt) || uses.every(isInQuestion);
}

/** `state.key` itself, or the mentions of the variable that it is put in. */
function usesOf(key: ts.Node): ts.Node[] {
  const read = dressed(key.parent);
  const holder = ts.isBindingElement(read) ? read : read.parent;
  const isDeclared = ts.isBindingElement(holder) || ts.isVariableDeclaration(holder);
  const scope = ts.findAncestor(holder, isFunctionNode);
  if (!isDeclared || !ts.isIdentifier(holder.name) || !scope) return [read];
  const { name } = holder;
  const uses: ts.Node[] = [];
  walk(scope, (node) => {
    if (!ts.isIdentifier(node) || node === name || node.text !== name.text) return;
    const { parent } = node;
    const isKey = ts.isPropertyAccessExpression(parent) || ts.isPropertyAssignment(parent);
    if (node !== key && !(isKey && parent.name === node)) uses.push(node);
  });
  return uses;
}

function isDereferenced(use: ts.Node): boolean {
  const { parent } = use;
  const isAccess = ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent);
  return isAccess && parent.expression === use && !parent.questionDotToken;
}

/** `client ?? connect()`, `client = await connect()`. */
function isRebuilt(use: ts.Node): boolean {
  const { parent } = use;
  if (!ts.isBinaryExpression(parent) || parent.left !== use) return false;
  const made = unwrap(parent.right);
  return (
    FALLING_BACK.has(operatorText(parent.operatorToken.kind)) &&
    (ts.isCallExpression(made) || ts.isNewExpression(made) || ts.isAwaitExpression(made))
  );
}
