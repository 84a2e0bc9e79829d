import ts from "typescript";
import { dressed, isWrapper } from "../../evaluate/syntax";
import { definitionOf } from "../edit/definitions";
import type { Patch } from "../edit/patch";
import {
  bare,
  descendants,
  type FunctionNode,
  isAsync,
  isMethodCall,
  resultsOf,
} from "../edit/syntax";
import { wrapperParameter } from "./callers";

/** Lets a function that was declared to return the whole state return a part of it. */
export function allowPartialResult(patch: Patch, fn: FunctionNode): void {
  for (const type of resultTypes(patch, fn)) makePartial(patch, type);
  // In a list of nodes, the compiler takes one node's result for the type of all their updates.
  const action = isMethodCall(fn.parent, "from") ? fn.parent : fn;
  const isListed =
    ts.isArrayLiteralExpression(action.parent) || ts.isPropertyAssignment(action.parent);
  const list = ts.findAncestor(action, (node) => isMethodCall(node, "addSequence", "addNode"));
  const state = fn.parameters[0]?.type?.getText();
  if (!isListed || (!list && action === fn) || !state || !ts.isArrowFunction(fn) || fn.type) return;
  const isPlain =
    resultsOf(fn).length === 1 && resultsOf(fn).map(bare).every(ts.isObjectLiteralExpression);
  if (!isPlain || /Command|Overwrite/.test(fn.body.getText()) || !patch.isFirstAt(fn)) return;
  const result = isAsync(fn) ? `Promise<Partial<${state}>>` : `Partial<${state}>`;
  patch.insert(fn, fn.equalsGreaterThanToken.pos, `: ${result}`);
}

/** The same for the casts around an update. */
export function allowPartialValue(patch: Patch, value: ts.Node): void {
  for (let { parent } = value; isWrapper(parent); parent = parent.parent) {
    if (ts.isSatisfiesExpression(parent)) makePartial(patch, parent.type);
  }
}

export function makePartial(patch: Patch, type: ts.TypeNode): void {
  if (ts.isUnionTypeNode(type)) return type.types.forEach((member) => makePartial(patch, member));
  const [promised] = ts.isTypeReferenceNode(type) ? (type.typeArguments ?? []) : [];
  if (promised && /^(Promise|PromiseLike|Awaitable|MaybePromise)</.test(type.getText())) {
    return makePartial(patch, promised);
  }
  const isState =
    ts.isTypeReferenceNode(type) || ts.isTypeQueryNode(type) || ts.isIntersectionTypeNode(type);
  const isLoose = /^(Partial|Record)<|Update|Command|Send/.test(aliasTarget(patch, type).getText());
  if (isState && !isLoose && patch.isFirstAt(type)) patch.wrap(type, "Partial<", ">");
}

/** Where the function's type lists the nodes that it can go to, adds one. */
export function allowDestination(
  patch: Patch,
  fn: FunctionNode,
  known: readonly string[],
  literal: string,
): void {
  const holder = dressed(fn).parent;
  const declared = [fn.type, ts.isVariableDeclaration(holder) ? holder.type : undefined];
  for (const type of declared.filter((each) => each !== undefined)) {
    const names = descendants(type, ts.isLiteralTypeNode);
    if (names.some((name) => name.getText().slice(1, -1) === literal.slice(1, -1))) continue;
    const last = names.findLast((name) => known.includes(name.getText().slice(1, -1)));
    if (last && patch.isFirstAt(last)) patch.wrap(last, "", ` | ${literal}`);
  }
}

function resultTypes(patch: Patch, fn: FunctionNode): ts.TypeNode[] {
  const holder = wrapperParameter(patch, fn) ?? dressed(fn).parent;
  const isTyped =
    ts.isVariableDeclaration(holder) || ts.isPropertyDeclaration(holder) || ts.isParameter(holder);
  const signature = isTyped && holder.type ? aliasTarget(patch, holder.type) : undefined;
  const declared = signature && ts.isFunctionTypeNode(signature) ? signature.type : undefined;
  const isGeneric = ts.isParameter(holder) && holder.parent.typeParameters;
  return [fn.type, isGeneric ? undefined : declared].filter((type) => type !== undefined);
}

/** What a type alias stands for; any other type as it is. */
export function aliasTarget(patch: Patch, type: ts.TypeNode): ts.TypeNode {
  const name = ts.isTypeReferenceNode(type) ? type.typeName : undefined;
  const alias = name && definitionOf(patch, name);
  return alias && ts.isTypeAliasDeclaration(alias) ? alias.type : type;
}
