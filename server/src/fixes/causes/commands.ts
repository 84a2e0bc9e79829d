import ts from "typescript";
import { argumentsOf, hasModifier } from "../../evaluate/syntax";
import { isBlank } from "../current-value";
import { imported } from "../edit/imports";
import { appendItem, insertStatementAfter } from "../edit/lists";
import { needKind, type Patch } from "../edit/patch";
import { isNew, resolved } from "../edit/scope";
import {
  type FunctionNode,
  bare,
  choices,
  completes,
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
    else if (routes(result)) continue;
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
  if (!goto) return appendItem(patch, options, `goto: ${target}`);
  const nowhere = choices(resolved(goto)).filter(
    (choice) => isNullish(bare(choice)) || isBlank(choice),
  );
  for (const choice of nowhere) patch.replace(choice, target);
}

function wrapUpdate(
  patch: Patch,
  result: ts.Node,
  fn: FunctionNode,
  open: string,
  close: string,
): void {
  if (ts.isParenthesizedExpression(result)) {
    patch.replaceRange(result, result.getStart(), result.getStart() + 1, open);
    return patch.replaceRange(result, result.end - 1, result.end, close);
  }
  // An async function could return the promise of an update, which `update` does not take.
  const isPromised = ts.isCallExpression(result) && hasModifier(fn, ts.SyntaxKind.AsyncKeyword);
  patch.wrap(result, isPromised ? `${open}await ` : open, close);
}
