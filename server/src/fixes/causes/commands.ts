import ts from "typescript";
import { argumentsOf } from "../../evaluate/syntax";
import { isBlank } from "../current-value";
import { imported } from "../edit/imports";
import { appendItem, insertItemBefore, insertStatementAfter } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { declarationOf, isNew, resolved, variableOf } from "../edit/scope";
import {
  bare,
  choices,
  completes,
  descendants,
  type FunctionNode,
  isAsync,
  isMethodCall,
  isNullish,
  ownNodes,
  propertyValue,
  resultsOf,
} from "../edit/syntax";

/**
 * Gives each result of a node that has no `goto` one to `target`. `routes` tells the results that
 * go somewhere in a way that their own syntax does not show.
 */
export function addGotos(
  patch: Patch,
  fn: FunctionNode,
  target: string,
  routes: (result: ts.Node) => boolean,
): void {
  const command = (): string => `new ${imported(patch, fn, "Command")}`;
  const bareGoto = (): string => `${command()}({ goto: ${target} })`;
  for (const result of resultsOf(fn)) {
    const value = resolved(result);
    if (isNew(value, "Command")) addToCommand(patch, value, target);
    else if (ts.isArrayLiteralExpression(value)) addToCommands(patch, value, target, bareGoto);
    else if (routes(result)) continue;
    else if (isMethodCall(value, "map", "flatMap")) patch.wrap(result, "[...", `, ${bareGoto()}]`);
    else if (isNullish(value) || isBlank(result)) patch.replace(result, bareGoto());
    else wrapUpdate(patch, result, fn, `${command()}({ update: `, `, goto: ${target} })`);
  }
  for (const statement of ownNodes(fn, ts.isReturnStatement)) {
    if (!statement.expression)
      patch.insert(statement, statement.getStart() + "return".length, ` ${bareGoto()}`);
  }
  const last = ts.isBlock(fn.body) ? fn.body.statements.at(-1) : undefined;
  if (last && completes(fn.body)) insertStatementAfter(patch, last, `return ${bareGoto()}`);
}

function addToCommand(patch: Patch, command: ts.NewExpression, target: string): void {
  const options = needKind(argumentsOf(command)[0], ts.isObjectLiteralExpression);
  if (!patch.isFirstAt(options)) return;
  const goto = propertyValue(options, "goto");
  const spread = options.properties.find(ts.isSpreadAssignment);
  if (goto) orElse(patch, goto, target);
  // A `goto` that the spread brings has to win.
  else if (spread) insertItemBefore(patch, spread, `goto: ${target}`);
  else appendItem(patch, options, `goto: ${target}`);
}

function addToCommands(
  patch: Patch,
  list: ts.ArrayLiteralExpression,
  target: string,
  bareGoto: () => string,
): void {
  const routing = list.elements
    .map(resolved)
    .find((item) => isNew(item, "Command") && propertyValue(argumentsOf(item)[0], "goto"));
  if (routing && ts.isNewExpression(routing)) addToCommand(patch, routing, target);
  else if (patch.isFirstAt(list)) appendItem(patch, list, bareGoto());
}

function wrapUpdate(
  patch: Patch,
  result: ts.Node,
  fn: FunctionNode,
  open: string,
  close: string,
): void {
  // A `Command` that is made further in, as in a callback, cannot be the update of another.
  need(!descendants(result, ts.isNewExpression).some((made) => isNew(made, "Command")));
  if (ts.isParenthesizedExpression(result)) {
    patch.replaceRange(result, result.getStart(), result.getStart() + 1, open);
    return patch.replaceRange(result, result.end - 1, result.end, close);
  }
  // An async function could return the promise of an update, which `update` does not take.
  const isPromised = ts.isCallExpression(result) && isAsync(fn);
  patch.wrap(result, isPromised ? `${open}await ` : open, close);
}

/** Makes a destination that can be missing or an empty list stand for `target` instead. */
export function orElse(patch: Patch, destination: ts.Node, target: string): void {
  for (const choice of choices(destination)) {
    const node = bare(choice);
    const list = listBehind(node);
    if (isNullish(node) || isBlank(node)) patch.replace(choice, target);
    else if (list) patch.wrap(choice, `${list.getText()}.length === 0 ? ${target} : `, "");
    else if (mayBeUnset(node)) patch.wrap(choice, "", ` ?? ${target}`);
    else if (resolved(node) !== node) orElse(patch, resolved(node), target);
  }
}

/** The list, perhaps empty, whose length a list of destinations has. */
function listBehind(node: ts.Node): ts.Node | undefined {
  if (isMethodCall(node, "map")) {
    const source = node.expression.expression;
    return descendants(source, ts.isCallOrNewExpression).length === 0 ? source : undefined;
  }
  const initializer = variableOf(node)?.initializer;
  const made = initializer && bare(initializer);
  const isList =
    made && (ts.isArrayLiteralExpression(made) || isMethodCall(made, "map", "flatMap", "filter"));
  return isList ? node : undefined;
}

function mayBeUnset(node: ts.Node): boolean {
  if (ts.isElementAccessExpression(node)) return true;
  if (ts.isPropertyAccessExpression(node)) {
    const owner = ts.isIdentifier(node.expression) && declarationOf(node.expression);
    return !!owner && ts.isParameter(owner.parent);
  }
  const variable = ts.isIdentifier(node) ? declarationOf(node)?.parent : undefined;
  if (!variable || !ts.isVariableDeclaration(variable)) return false;
  if (variable.initializer) return isNullish(bare(variable.initializer));
  return !variable.type || variable.type.getText().includes("undefined");
}
