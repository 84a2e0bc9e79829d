import ts from "typescript";
import { dressed, isAssignmentOperator } from "../evaluate/syntax";
import type { Read, Task } from "../model/task";
import type { Patch } from "./edit/patch";
import { referencesTo, resolved } from "./edit/scope";
import {
  bare,
  descendants,
  isFallback,
  isFunction,
  isMethodCall,
  keyOf,
  lastName,
  withFallback,
} from "./edit/syntax";

const MUTATORS = "push unshift splice pop shift sort reverse fill set add delete clear".split(" ");

/** The expressions by which a node's code gets at the incoming value of a field. */
export function usesOfField(
  patch: Patch,
  task: Task,
  field: string,
  by: Read["by"] = "node",
): ts.Node[] {
  return task.reads
    .filter((read) => read.field === field && read.by === by && !read.bySubgraph)
    .flatMap(({ span }): ts.Node[] => {
      const name = patch.nodeAt(span);
      const { parent } = name;
      if (ts.isBindingElement(parent)) {
        return ts.isIdentifier(parent.name) ? referencesTo(parent.name) : [];
      }
      const isKey =
        (ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent)) &&
        parent.expression !== name;
      return [isKey ? parent : name];
    });
}

/** Whether the expression is one of the uses, perhaps through a constant or with `?? []`. */
export function isOneOf(uses: readonly ts.Node[], node: ts.Node): boolean {
  const value = resolved(node);
  if (uses.includes(bare(node)) || uses.includes(value)) return true;
  return isFallback(value) && isBlank(value.right) && isOneOf(uses, value.left);
}

/** The first expression in `node` that is one of the uses. */
export function useWithin(uses: readonly ts.Node[], node: ts.Node): ts.Node | undefined {
  return descendants(node, ts.isExpression).find((it) => isOneOf(uses, it));
}

/** In `[key]: state.x[key] + 1`, the expressions for the current value's entry under that key. */
export function currentEntry(property: ts.PropertyAssignment, uses: readonly ts.Node[]): ts.Node[] {
  const { name } = property;
  const key = ts.isComputedPropertyName(name) ? name.expression.getText() : undefined;
  return uses
    .map((use) => withFallback(use))
    .flatMap((record) => (isMemberOf(record, record.parent) ? record.parent : []))
    .filter((entry) =>
      key === undefined
        ? lastName(entry) === keyOf(property)
        : ts.isElementAccessExpression(entry) && entry.argumentExpression.getText() === key,
    );
}

/** `[]`, `{}`, `0`, `""` or `false`. */
export function isBlank(node: ts.Node): boolean {
  return /^(\[\s*\]|\{\s*\}|0|""|''|``|false)$/.test(bare(node).getText());
}

/** Whether the code changes the value of this expression in place: `x.push(…)`, `x.a.b = …`. */
export function isChangedInPlace(use: ts.Node): boolean {
  for (let at = dressed(use); isMemberOf(at, at.parent); at = dressed(at.parent)) {
    const member = at.parent;
    if (isAssigned(member)) return true;
    if (isMethodCall(member.parent, ...MUTATORS) && member.parent.expression === member)
      return true;
  }
  return false;
}

/** The same, also through a variable that holds the value or one of its items. */
export function isChangedThroughAlias(use: ts.Node): boolean {
  if (isChangedInPlace(use)) return true;
  const value = withFallback(use);
  const { parent } = value;
  const call = isMemberOf(value, parent) && parent.parent;
  if (call && isMethodCall(call, "find", "at")) return isChangedThroughAlias(call);
  const [callback] = call && isMethodCall(call, "forEach") ? call.arguments : [];
  const holder = callback && isFunction(callback) ? callback.parameters[0] : parent;
  const [item] =
    ts.isForOfStatement(parent) && ts.isVariableDeclarationList(parent.initializer)
      ? parent.initializer.declarations
      : [holder];
  const alias = item && (ts.isVariableDeclaration(item) || ts.isParameter(item)) && item.name;
  return !!alias && ts.isIdentifier(alias) && referencesTo(alias).some(isChangedInPlace);
}

export function isAssigned(target: ts.Node): boolean {
  const { parent } = target;
  if (ts.isBinaryExpression(parent)) {
    return parent.left === target && isAssignmentOperator(parent.operatorToken.kind);
  }
  if (!ts.isPostfixUnaryExpression(parent) && !ts.isPrefixUnaryExpression(parent)) {
    return ts.isDeleteExpression(parent);
  }
  return [ts.SyntaxKind.PlusPlusToken, ts.SyntaxKind.MinusMinusToken].includes(parent.operator);
}

export function isMemberOf(object: ts.Node, node: ts.Node): node is ts.AccessExpression {
  const isAccess = ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
  return isAccess && node.expression === object;
}
