import ts from "typescript";
import { dressed } from "../../evaluate/syntax";
import { allowPartialResult } from "../causes/return-types";
import { currentEntry, isChangedThroughAlias, isOneOf, useWithin } from "../current-value";
import { stringText } from "../edit/layout";
import { removeCall, removeStatement } from "../edit/lists";
import type { Patch } from "../edit/patch";
import { freshName, isNew, resolved } from "../edit/scope";
import {
  bare,
  choices,
  enclosingFunction,
  isBinary,
  isMethodCall,
  lastName,
  type MethodCall,
  operandText,
} from "../edit/syntax";
import { helperSteps, inPlaceSteps, isGrown, variableSteps } from "./indirect-delta";

/** How the current value and an addition make up a written value. */
export type Accumulation =
  | "list"
  | "items" // a list whose items replace those with the same id
  | "window" // a list that is cut to its last items
  | "record"
  | "record-of-numbers"
  | "record-of-lists"
  | "map"
  | "number"
  | "string";

/** Edits that are made only once the whole value has been understood. */
export type Steps = (() => void)[];

export interface Rewrite {
  readonly patch: Patch;
  readonly kind: Accumulation;
  readonly uses: readonly ts.Node[];
  /** Whether the current value may be taken off a whole that other code needs as it is. */
  readonly subtracts: boolean;
}

/**
 * Rewrites "the current value and more" as only the more: `[...state.x, y]` becomes `[y]`.
 * Changes nothing and returns false where it cannot tell what is added.
 */
export function writeOnlyAddition(value: ts.Node, rewrite: Rewrite): boolean {
  const isCopy = isPlainCopy(value, rewrite.uses);
  if (isCopy && rewrite.uses.some(isChangedThroughAlias)) return false;
  const steps = (isCopy && removalSteps(value, rewrite)) || stepsFor(value, rewrite);
  for (const step of steps ?? []) step();
  return steps !== undefined;
}

function isPlainCopy(value: ts.Node, uses: readonly ts.Node[]): boolean {
  if (isGrown(value)) return false;
  const node = resolved(value);
  const [only, another] = ts.isArrayLiteralExpression(node) ? node.elements : [];
  const copied = only && !another && ts.isSpreadElement(only) ? only.expression : copiedValue(node);
  return isOneOf(uses, copied ?? value) && !isGrown(copied ?? value);
}

/** A key that adds nothing goes, since `[]` in its place would read as a reset. */
function removalSteps(value: ts.Node, { patch }: Rewrite): Steps | undefined {
  const { parent } = dressed(value);
  const fn = enclosingFunction(value);
  if (isBinary(parent, ts.SyntaxKind.EqualsToken) && ts.isExpressionStatement(parent.parent)) {
    const statement = parent.parent;
    return [() => removeStatement(patch, statement)];
  }
  if (!ts.isObjectLiteralElementLike(parent) || !fn) return undefined;
  return [() => patch.removedItems.add(parent), () => allowPartialResult(patch, fn)];
}

export function stepsFor(value: ts.Node, rewrite: Rewrite): Steps | undefined {
  const node = bare(value);
  if (!ts.isConditionalExpression(node)) return stepsForOne(node, rewrite);
  // In `state.x ? [...state.x, y] : [y]`, the second choice is an addition already.
  const carrying = choices(node).filter(
    (choice) =>
      useWithin(rewrite.uses, choice) || !isOneOf(rewrite.uses, testedValue(node.condition)),
  );
  const steps = carrying.map((choice) => stepsForOne(bare(choice), rewrite));
  return steps.length > 0 && steps.every((each) => each !== undefined) ? steps.flat() : undefined;
}

/** The value that adds nothing. */
export function nothingText(at: ts.Node, kind: Accumulation): string {
  if (kind === "string") return stringText(at, "");
  if (kind === "map") return "new Map()";
  if (kind === "number") return "0";
  return kind.startsWith("record") ? "{}" : "[]";
}

/** The value that an expression copies whole, as `x.slice()` and `Array.from(x)` do. */
export function copiedValue(node: ts.Node): ts.Node | undefined {
  if (!ts.isCallOrNewExpression(node)) return undefined;
  const [first, second] = node.arguments ?? [];
  if (!first) return isMethodCall(node, "slice", "concat") ? node.expression.expression : undefined;
  const copies = ["structuredClone", "from", "Map"].includes(lastName(node.expression) ?? "");
  return copies && !second ? first : undefined;
}

/** The `x` of a test whether there is an `x`: `!x`, `x == null`, `x?.length`. */
function testedValue(condition: ts.Node): ts.Node {
  const node = bare(condition);
  if (ts.isPrefixUnaryExpression(node)) return testedValue(node.operand);
  if (isMethodCall(node, "isArray")) return node.arguments[0] ?? node;
  if (ts.isPropertyAccessExpression(node) && node.name.text === "length") return node.expression;
  const isMissing = ts.isBinaryExpression(node) && /^(null|undefined)$/.test(node.right.getText());
  return isMissing ? node.left : node;
}

function stepsForOne(node: ts.Node, rewrite: Rewrite): Steps | undefined {
  const { patch, kind, uses } = rewrite;
  if (isGrown(node)) return variableSteps(node, rewrite) ?? inPlaceSteps(node, rewrite);
  const copied = copiedValue(node);
  if (isOneOf(uses, copied ?? node)) return [() => patch.replace(node, nothingText(node, kind))];
  if (copied) return stepsFor(copied, rewrite);
  if (ts.isIdentifier(node)) return variableSteps(node, rewrite);
  if (ts.isObjectLiteralExpression(node)) return recordSteps(node, rewrite);
  if (ts.isArrayLiteralExpression(node)) return spreadSteps(node.elements, rewrite);
  if (isMethodCall(node, "concat") && kind !== "string") return concatSteps(node, rewrite);
  if (isMethodCall(node, "set")) return stepsFor(node.expression.expression, rewrite);
  if (isMethodCall(node, "map") && kind === "items") return changedItemSteps(node, rewrite);
  if (isMethodCall(node, "slice") && kind === "window") {
    const steps = stepsFor(node.expression.expression, rewrite);
    return steps && [...steps, () => removeCall(patch, node)];
  }
  if (isMethodCall(node, "assign")) {
    const current = node.arguments.slice(1).find((source) => isOneOf(uses, source));
    return current && [() => patch.removedItems.add(current)];
  }
  if (ts.isCallExpression(node)) return helperSteps(node, rewrite);
  return kind === "number" || kind === "string" ? operatorSteps(node, rewrite) : undefined;
}

function recordSteps(record: ts.ObjectLiteralExpression, rewrite: Rewrite): Steps | undefined {
  const spread = spreadSteps(record.properties, rewrite);
  if (rewrite.kind === "record") return spread;
  const kind = rewrite.kind === "record-of-numbers" ? "number" : "list";
  const entries = record.properties
    .filter((property) => !ts.isSpreadAssignment(property))
    .map((property) =>
      ts.isPropertyAssignment(property)
        ? stepsFor(property.initializer, {
            ...rewrite,
            kind,
            uses: currentEntry(property, rewrite.uses),
          })
        : undefined,
    );
  return entries.every((each) => each !== undefined)
    ? [...(spread ?? []), ...entries.flat()]
    : undefined;
}

function spreadSteps(items: readonly ts.Node[], rewrite: Rewrite): Steps | undefined {
  for (const item of items) {
    if (!ts.isSpreadElement(item) && !ts.isSpreadAssignment(item)) continue;
    if (isOneOf(rewrite.uses, item.expression) && !isGrown(item.expression)) {
      return [() => rewrite.patch.removedItems.add(item)];
    }
    const inner = stepsFor(item.expression, rewrite);
    if (inner) return inner;
  }
  return undefined;
}

function changedItemSteps(call: MethodCall, { patch, uses }: Rewrite): Steps | undefined {
  const list = call.expression.expression;
  if (!isOneOf(uses, list)) return undefined;
  const item = freshName("item", call);
  const filter = `.filter((${item}) => !${operandText(list)}.includes(${item}))`;
  return [() => patch.wrap(call, "", filter)];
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
