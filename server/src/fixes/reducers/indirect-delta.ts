import ts from "typescript";
import { dressed } from "../../evaluate/syntax";
import {
  isAssigned,
  isChangedInPlace,
  isChangedThroughAlias,
  isMemberOf,
  isOneOf,
  useWithin,
} from "../current-value";
import { calledFunction } from "../edit/definitions";
import { memberText } from "../edit/layout";
import { insertStatementBefore } from "../edit/lists";
import { freshName, referencesTo, variableOf } from "../edit/scope";
import {
  bare,
  choices,
  descendants,
  enclosingFunction,
  isBinary,
  isFallback,
  isMethodCall,
  isReference,
  isTypeScript,
  keyOf,
  lastName,
  operandText,
  resultsOf,
} from "../edit/syntax";
import { copiedValue, nothingText, type Rewrite, type Steps, stepsFor } from "./delta";

/** Whether the function changes what the expression names, after it has got its first value. */
export function isGrown(node: ts.Node): boolean {
  return mentionsOf(bare(node)).some(isChanged);
}

/** A variable that serves only the write starts from nothing. Any other keeps its value. */
export function variableSteps(name: ts.Node, rewrite: Rewrite): Steps | undefined {
  const { patch, uses } = rewrite;
  const variable = variableOf(name);
  if (!variable || variable.initializer.end > name.pos) return undefined;
  const { initializer } = variable;
  const start = stepsFor(initializer, rewrite);
  if (!start) return undefined;
  const mentions = referencesTo(variable.name);
  const current = useWithin(uses, initializer);
  const additions = additionsAmong(mentions, rewrite);
  if (mentions.every((use) => additions.includes(use) || isWrittenAlike(use, name))) {
    const type = variable.type || additions.length === 0 ? "" : annotation(current, rewrite);
    const startEmpty = (): void => {
      if (!patch.isFirstAt(variable)) return;
      patch.insert(variable, variable.name.end, type);
      for (const step of start) step();
    };
    return [startEmpty];
  }
  const isAlias = isOneOf(uses, initializer) && mentions.some(isChangedInPlace);
  const onlyGrows = mentions.every(
    (use) => additions.includes(use) || !(isAssigned(use) || isChangedThroughAlias(use)),
  );
  if (!current || isAlias || !onlyGrows || !keepsOrder(initializer, rewrite)) return undefined;
  return subtractionSteps(name, operandText(current), rewrite);
}

/** `state.x.push(y); return { x: state.x }` becomes `const added = [y]; return { x: added }`. */
export function inPlaceSteps(value: ts.Node, rewrite: Rewrite): Steps | undefined {
  const { patch, kind, uses } = rewrite;
  const mentions = mentionsOf(value);
  const body = enclosingFunction(value)?.body;
  const first = ts.findAncestor(mentions.find(isChanged), ({ parent }) => parent === body);
  if (!first || !mentions.some((use) => uses.includes(use))) return undefined;
  const later = mentions.filter((use) => use.pos >= first.pos);
  const additions = additionsAmong(later, rewrite);
  if (!later.every((use) => additions.includes(use) || isWrittenAlike(use, value)))
    return undefined;
  const name = freshName("added", value);
  const call = ts.isExpressionStatement(first) && additions.length === 1 && first.expression;
  const gather = (): void => {
    if (!patch.isFirstAt(first)) return;
    const isOnePush = call && isMethodCall(call, "push");
    if (isOnePush) {
      patch.replaceRange(call, call.getStart(), call.arguments.pos, `const ${name} = [`);
      patch.replaceRange(call, call.end - 1, call.end, "]");
    } else {
      const keyword = later.some(isAssigned) ? "let" : "const";
      const start = `${annotation(value, rewrite)} = ${nothingText(value, kind)}`;
      insertStatementBefore(patch, first, `${keyword} ${name}${start}`);
    }
    for (const use of later.slice(isOnePush ? 1 : 0)) patch.replace(use, name);
  };
  return [gather];
}

/** For a function that is given the current value, or the state, and returns that value and more. */
export function helperSteps(call: ts.CallExpression, rewrite: Rewrite): Steps | undefined {
  const { patch, kind, uses } = rewrite;
  const helper = calledFunction(patch, call);
  if (!helper || ts.findAncestor(call, (it) => it === helper)) return undefined;
  const results = resultsOf(helper);
  for (const [index, argument] of call.arguments.entries()) {
    const parameter = helper.parameters[index]?.name;
    if (!parameter || !ts.isIdentifier(parameter)) continue;
    const given = referencesTo(parameter);
    const isValue = isOneOf(uses, argument);
    const inner = isValue ? given : uses.filter(({ pos }) => given.some((it) => it.pos === pos));
    const [use] = inner;
    const within: Rewrite = { ...rewrite, uses: inner, subtracts: false };
    // Without a limit to calls in calls, two helpers that call each other would never end.
    const isPlain = results.every((result) => !callsProject(result, rewrite));
    if (!use || !isPlain || !results.every((result) => stepsFor(result, within))) continue;
    if (isValue && given.length === results.length) {
      return [() => patch.replace(argument, nothingText(argument, kind))];
    }
    if (!results.every((result) => keepsOrder(result, within))) return undefined;
    const whole = isValue
      ? operandText(argument)
      : memberText(call, operandText(argument), lastName(use) ?? "");
    const current = isFallback(use.parent) ? `(${whole} ?? ${nothingText(call, kind)})` : whole;
    return isReference(bare(argument))
      ? subtractionSteps(dressed(call), current, rewrite)
      : undefined;
  }
  return undefined;
}

function callsProject(node: ts.Node, { patch }: Rewrite): boolean {
  return choices(node)
    .map(bare)
    .some((it) => ts.isCallExpression(it) && calledFunction(patch, it));
}

function subtractionSteps(whole: ts.Node, current: string, rewrite: Rewrite): Steps | undefined {
  const { patch, kind, subtracts } = rewrite;
  const changes = `.filter(([key, value]) => value !== ${current}?.[key]))`;
  const isOperand = operandText(whole) === whole.getText();
  const slice = [isOperand ? "" : "(", `${isOperand ? "" : ")"}.slice(${current}.length)`];
  const texts: Partial<Record<Rewrite["kind"], string[] | false>> = {
    number: ["", ` - ${current}`],
    list: slice,
    string: slice,
    record: !/^\(?(key|value)\b/.test(current) && [
      "Object.fromEntries(Object.entries(",
      `)${changes}`,
    ],
  };
  const [before, after] = texts[kind] || [];
  if (!subtracts || before === undefined || after === undefined) return undefined;
  const subtract = (): void => {
    patch.wrap(whole, before, after);
    patch.certain = false;
  };
  return [subtract];
}

/** Whether the current value comes first in the whole, where that matters for taking it off. */
function keepsOrder(whole: ts.Node, rewrite: Rewrite): boolean {
  if (rewrite.kind !== "list" && rewrite.kind !== "string") return true;
  return choices(whole).every((choice) => {
    const node = bare(choice);
    const first = isOneOf(rewrite.uses, node) ? node : firstPartOf(node);
    return first === node || (first !== undefined && keepsOrder(first, rewrite));
  });
}

function firstPartOf(node: ts.Node): ts.Node | undefined {
  const [item] = ts.isArrayLiteralExpression(node) ? node.elements : [];
  if (item) return ts.isSpreadElement(item) ? item.expression : undefined;
  if (isMethodCall(node, "concat")) return node.expression.expression;
  if (ts.isTemplateExpression(node)) return node.templateSpans[0]?.expression;
  return isBinary(node, ts.SyntaxKind.PlusToken) ? node.left : copiedValue(node);
}

/** The mentions of a variable or field by which statements add to it and learn nothing of it. */
function additionsAmong(mentions: readonly ts.Node[], rewrite: Rewrite): ts.Node[] {
  return mentions.flatMap((use): ts.Node[] => {
    const { parent } = dressed(use);
    if (!isBinary(parent, ts.SyntaxKind.EqualsToken) || parent.left !== use) {
      return addsInPlace(use, rewrite.kind) ? [use] : [];
    }
    const first = firstPartOf(bare(parent.right));
    const [spread] = ts.isObjectLiteralExpression(parent.right) ? parent.right.properties : [];
    const carried = spread && ts.isSpreadAssignment(spread) ? spread.expression : first;
    const mention = carried && bare(isFallback(bare(carried)) ? leftOf(carried) : carried);
    return mention && mentions.includes(mention) ? [use, mention] : [];
  });
}

function leftOf(fallback: ts.Node): ts.Node {
  return (bare(fallback) as ts.BinaryExpression).left;
}

function addsInPlace(use: ts.Node, kind: Rewrite["kind"]): boolean {
  const target = dressed(use);
  const isMember = isMemberOf(target, target.parent);
  const change = isMember ? target.parent.parent : target.parent;
  if (!ts.isExpressionStatement(change.parent) && !ts.isArrowFunction(change.parent)) return false;
  if (isMember && isMethodCall(change))
    return isMethodCall(change, kind === "map" ? "set" : "push");
  const operator = ts.isBinaryExpression(change) && change.operatorToken.getText();
  if (isMember) return kind === "record" && operator === "=" && isAssigned(target.parent);
  return isAssigned(target) && [false, "+=", "-="].includes(operator);
}

/** The places in its function where a variable, or a field of the state, is named. */
function mentionsOf(node: ts.Node): ts.Node[] {
  const fn = isReference(node) ? enclosingFunction(node) : undefined;
  const variable = variableOf(node);
  if (variable) return referencesTo(variable.name);
  const isAlike = (it: ts.Node): it is ts.Node =>
    it.kind === node.kind && it.getText() === node.getText() && !isOnlyName(it);
  return fn ? descendants(fn.body, isAlike) : [];
}

function isOnlyName(node: ts.Node): boolean {
  const { parent } = node;
  return "name" in parent && parent.name === node && !ts.isShorthandPropertyAssignment(parent);
}

function isChanged(use: ts.Node): boolean {
  return isAssigned(use) || isChangedInPlace(use);
}

/** Whether the mention is the written value, or is written under the same key on another path. */
function isWrittenAlike(use: ts.Node, value: ts.Node): boolean {
  const [key, otherKey] = [value, use].map((it) => {
    const { parent } = dressed(it);
    return ts.isObjectLiteralElementLike(parent) ? keyOf(parent) : undefined;
  });
  return use === value || (key !== undefined && key === otherKey);
}

/** The type of a collection that starts empty and no longer gets one from the current value. */
function annotation(current: ts.Node | undefined, { kind }: Rewrite): string {
  if (!current || !isTypeScript(current) || kind === "number" || kind === "string") return "";
  const value = bare(isFallback(bare(current)) ? leftOf(current) : current);
  if (!isReference(value) || value.getText().includes("?.")) return ": any";
  const isSure = value === current && !isFallback(value.parent);
  return isSure ? `: typeof ${value.getText()}` : `: NonNullable<typeof ${value.getText()}>`;
}
