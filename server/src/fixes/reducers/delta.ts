import ts from "typescript";
import { isChangedInPlace, isOneOf } from "../current-value";
import { stringText } from "../edit/layout";
import type { Patch } from "../edit/patch";
import { freshName, isNew, referencesTo, resolved, variableOf } from "../edit/scope";
import {
  bare,
  choices,
  descendants,
  dressed,
  isBinary,
  isMethodCall,
  type MethodCall,
  operandText,
} from "../edit/syntax";

/** How the current value and an addition make up a written value. */
export type Accumulation = "list" | "record" | "number" | "string";

/** Edits that are made only once the whole value has been understood. */
type Steps = (() => void)[];

interface Rewrite {
  readonly patch: Patch;
  readonly kind: Accumulation;
  readonly uses: readonly ts.Node[];
}

/**
 * Rewrites "the current value and more" as only the more: `[...state.x, y]` becomes `[y]`.
 * Changes nothing and returns false where it cannot tell what is added.
 */
export function writeOnlyAddition(
  patch: Patch,
  value: ts.Node,
  kind: Accumulation,
  uses: readonly ts.Node[],
): boolean {
  const steps = stepsFor(value, { patch, kind, uses });
  for (const step of steps ?? []) step();
  return steps !== undefined;
}

function stepsFor(value: ts.Node, rewrite: Rewrite): Steps | undefined {
  const steps = choices(value).map((choice) => stepsForOne(bare(choice), rewrite));
  return steps.every((each) => each !== undefined) ? steps.flat() : undefined;
}

function stepsForOne(node: ts.Node, rewrite: Rewrite): Steps | undefined {
  const { patch, kind, uses } = rewrite;
  if (isOneOf(uses, node)) {
    if (uses.some(isChangedInPlace)) return pushedSteps(node, rewrite);
    const neutral = { list: "[]", record: "{}", number: "0", string: stringText(node, "") }[kind];
    return [() => patch.replace(node, neutral)];
  }
  if (ts.isIdentifier(node)) return variableSteps(node, rewrite);
  if (kind === "number" || kind === "string") return operatorSteps(node, rewrite);
  const items = ts.isObjectLiteralExpression(node)
    ? node.properties
    : ts.isArrayLiteralExpression(node) && node.elements;
  if (items) return spreadSteps([...items], rewrite);
  if (isMethodCall(node, "concat")) return concatSteps(node, rewrite);
  const copied = isMethodCall(node, "assign") ? node.arguments.slice(1) : [];
  const current = copied.find((source) => isOneOf(uses, source));
  return current && [() => patch.removedItems.add(current)];
}

function spreadSteps(items: readonly ts.Node[], rewrite: Rewrite): Steps | undefined {
  for (const item of items) {
    if (!ts.isSpreadElement(item) && !ts.isSpreadAssignment(item)) continue;
    if (isOneOf(rewrite.uses, item.expression)) return [() => rewrite.patch.removedItems.add(item)];
    const inner = stepsFor(item.expression, rewrite);
    if (inner) return inner;
  }
  return undefined;
}

function concatSteps(call: MethodCall, rewrite: Rewrite): Steps | undefined {
  const list = call.expression.expression;
  if (!isOneOf(rewrite.uses, list)) return stepsFor(list, rewrite);
  const [first, second] = call.arguments;
  if (!first) return undefined;
  const last = call.arguments.at(-1) ?? first;
  const shapes = call.arguments.map(shapeOf);
  // `concat` takes items and lists alike, as `flat` does.
  const flatten = shapes.every((shape) => shape === "item") ? "" : ".flat()";
  const [open, close] = !second && shapes[0] === "list" ? ["", ""] : ["[", `]${flatten}`];
  return [
    () => rewrite.patch.replaceRange(call, call.getStart(), first.getStart(), open),
    () => rewrite.patch.replaceRange(call, last.end, call.end, close),
  ];
}

function shapeOf(argument: ts.Node): "list" | "item" | "unknown" {
  const node = resolved(argument);
  if (
    ts.isArrayLiteralExpression(node) ||
    isMethodCall(node, "map", "filter", "flatMap", "split")
  ) {
    return "list";
  }
  const isItem =
    (ts.isNewExpression(node) && !isNew(node, "Array")) ||
    ts.isLiteralExpression(node) ||
    ts.isTemplateExpression(node) ||
    ts.isObjectLiteralExpression(node);
  return isItem ? "item" : "unknown";
}

/** `current + a + b` becomes `a + b`, and `current - a` becomes `-a`. */
function operatorSteps(node: ts.Node, rewrite: Rewrite): Steps | undefined {
  const { patch, kind, uses } = rewrite;
  if (ts.isTemplateExpression(node)) {
    const [first] = node.templateSpans;
    if (node.head.text !== "" || !first || !isOneOf(uses, first.expression)) return undefined;
    return [() => patch.replaceRange(node, node.getStart() + 1, first.literal.getStart() + 1, "")];
  }
  if (!isBinary(node, ts.SyntaxKind.PlusToken, ts.SyntaxKind.MinusToken)) return undefined;
  const { left, right } = node;
  const subtracts = node.operatorToken.kind === ts.SyntaxKind.MinusToken;
  if (isOneOf(uses, left)) {
    if (subtracts && !ts.isLeftHandSideExpression(right)) {
      return [() => patch.replace(node, `-${operandText(right)}`)];
    }
    return [
      () => patch.replaceRange(node, left.getStart(), right.getStart(), subtracts ? "-" : ""),
    ];
  }
  if (kind === "number" && !subtracts && isOneOf(uses, right)) {
    return [() => patch.replaceRange(node, left.end, right.end, "")];
  }
  return stepsFor(left, rewrite);
}

/** A variable that serves only the write is rewritten where it is made. Any other keeps its value. */
function variableSteps(name: ts.Identifier, rewrite: Rewrite): Steps | undefined {
  const { patch, kind, uses } = rewrite;
  const variable = variableOf(name);
  if (!variable || variable.initializer.end > name.pos) return undefined;
  const references = referencesTo(variable.name);
  const steps = stepsFor(variable.initializer, rewrite);
  if (!steps || references.length === 1) return steps;
  const current = descendants(variable.initializer, ts.isExpression).find((it) =>
    isOneOf(uses, it),
  );
  if (current && kind === "record") {
    const changes = `Object.entries(${name.text}).filter(([key, value]) => value !== ${operandText(current)}?.[key])`;
    const isFree = !["key", "value"].includes(descendants(current, ts.isIdentifier)[0]?.text ?? "");
    return isFree ? [() => patch.replace(name, `Object.fromEntries(${changes})`)] : undefined;
  }
  if (!current || !references.every((use) => onlyGrows(use) || !isChangedInPlace(use)))
    return undefined;
  if (kind === "number") return [() => patch.wrap(name, "", ` - ${operandText(current)}`)];
  const first =
    ts.isArrayLiteralExpression(bare(variable.initializer)) && variable.initializer.getText();
  if (
    first &&
    !/^\[\s*\.\.\.$/.test(first.slice(0, current.getStart() - variable.initializer.getStart()))
  ) {
    return undefined;
  }
  return [() => patch.wrap(name, "", `.slice(${operandText(current)}.length)`)];
}

function onlyGrows(use: ts.Node): boolean {
  return isMethodCall(dressed(use).parent.parent, "push");
}

/** `state.x.push(y); return { x: state.x }` becomes `const added = [y]; return { x: added }`. */
function pushedSteps(value: ts.Node, { patch, uses }: Rewrite): Steps | undefined {
  const [use, another] = uses.filter(isChangedInPlace);
  const call = use && dressed(use).parent.parent;
  if (!call || another || !isMethodCall(call, "push")) return undefined;
  const statement = call.parent;
  const isBefore = statement.end <= value.pos && value.end <= statement.parent.end;
  if (!ts.isExpressionStatement(statement) || !ts.isBlock(statement.parent) || !isBefore) {
    return undefined;
  }
  const name = freshName("added", value);
  return [
    () => patch.replaceRange(call, call.getStart(), call.arguments.pos, `const ${name} = [`),
    () => patch.replaceRange(call, call.end - 1, call.end, "]"),
    () => patch.replace(value, name),
  ];
}
