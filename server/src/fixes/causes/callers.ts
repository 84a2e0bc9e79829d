import ts from "typescript";
import { declaredName, dressed } from "../../evaluate/syntax";
import { unique } from "../../model/collections";
import { calledFunction } from "../edit/definitions";
import type { Patch } from "../edit/patch";
import { referencesTo } from "../edit/scope";
import {
  descendants,
  fileOf,
  type FunctionNode,
  isMethodCall,
  keyOf,
  lastName,
} from "../edit/syntax";

const TEST_FILE = /\.(test|spec)\.|\/(__tests__|tests?)\/[^/]*$/;

/** The parameter by which a wrapper of the project takes the function, if one does. */
export function wrapperParameter(
  patch: Patch,
  fn: FunctionNode,
): ts.ParameterDeclaration | undefined {
  const call = dressed(fn).parent;
  if (!ts.isCallExpression(call)) return undefined;
  return calledFunction(patch, call)?.parameters[
    call.arguments.findIndex((it) => it === dressed(fn))
  ];
}

/**
 * Whether the code that calls the function does nothing with its result but return it, so that no
 * key is missed there. `node` is the node that has it as a helper.
 */
export function isOnlyReturned(patch: Patch, fn: FunctionNode, node: ts.Node = fn): boolean {
  const given = wrapperParameter(patch, fn)?.name;
  const wrapped = given && ts.isIdentifier(given) ? referencesTo(given).map((it) => it.parent) : [];
  return [...wrapped.filter(ts.isCallExpression), ...callsOf(patch, fn, node)].every(isPassedOn);
}

function callsOf(patch: Patch, fn: FunctionNode, node: ts.Node): ts.CallExpression[] {
  const { project } = patch;
  const name = declaredName(fn);
  if (name === undefined) return [];
  const isCallee = (callee: ts.Node): boolean =>
    lastName(callee) === name && (fn !== node || /^(this\.)?[^.]+$/.test(callee.getText()));
  const importers = project.importersOf(fileOf(fn)).filter((file) => !TEST_FILE.test(file));
  return unique([fileOf(fn), fileOf(node), ...importers])
    .filter((file) => project.text(file)?.includes(`${name}(`) === true)
    .flatMap((file) => descendants(patch.sourceOf(file), ts.isCallExpression))
    .filter(({ expression }) => isCallee(expression));
}

function isPassedOn(call: ts.Node): boolean {
  const { parent } = dressed(call);
  if (!ts.isVariableDeclaration(parent))
    return isReturned(call) || ts.isExpressionStatement(parent);
  return ts.isIdentifier(parent.name) && referencesTo(parent.name).every(isReturned);
}

/** Whether the value goes into its function's result and nowhere else. */
export function isReturned(value: ts.Node): boolean {
  const node = dressed(value);
  const { parent } = node;
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) return true;
  if (ts.isSpreadAssignment(parent)) return isReturned(parent.parent);
  if (ts.isObjectLiteralElementLike(parent)) return keyOf(parent) === "update";
  if (ts.isConditionalExpression(parent)) return parent.condition !== node && isReturned(parent);
  const passesOn =
    ts.isArrayLiteralExpression(parent) ||
    (ts.isBinaryExpression(parent) &&
      parent.right === node &&
      /^(&&|\|\||\?\?)$/.test(parent.operatorToken.getText())) ||
    (isMethodCall(parent, "assign", "resolve") && parent.expression !== node);
  return passesOn && isReturned(parent);
}
