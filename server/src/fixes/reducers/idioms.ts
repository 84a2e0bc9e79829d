import ts from "typescript";
import { dressed } from "../../evaluate/syntax";
import type { Field } from "../../model/field";
import { currentEntry, isOneOf, useWithin } from "../current-value";
import { resolved } from "../edit/scope";
import {
  bare,
  choices,
  descendants,
  isBinary,
  isFunction,
  isMethodCall,
  lastName,
  withFallback,
} from "../edit/syntax";
import type { MergeKind } from "./catalogue";
import { sourcesOf } from "./sources";
import type { Writer } from "./writers";

/** How a writer combines the current value with its own. */
export function idiomOf(writer: Writer, field: Field): MergeKind | undefined {
  const { value, uses, writes } = writer;
  if (!value) return undefined;
  const extreme = extremeOf(value, uses);
  if (extreme) return extreme;
  if (itemKeyOf(writer) !== undefined) return "by-id";
  if (windowOf(writer)) return "window";
  const root = resolved(value);
  const [shown] = choices(root).flatMap((choice) => combination(bare(choice), uses, field) ?? []);
  const isText = field.type.kind === "string";
  return shown ?? (isText && writes.some(({ write }) => isExtended(write)) ? "join" : undefined);
}

/** The `id` of `state.x.map((it) => (it.id === id ? … : it))`, which changes some of the items. */
export function itemKeyOf({ value, uses }: Writer): string | undefined {
  const call = value && resolved(value);
  if (!call || !isMethodCall(call, "map") || !isOneOf(uses, call.expression.expression)) {
    return undefined;
  }
  const [callback] = call.arguments;
  if (!callback || !isFunction(callback)) return undefined;
  const item = callback.parameters[0]?.name.getText();
  const compared = descendants(callback, ts.isPropertyAccessExpression).find(
    ({ expression, parent }) =>
      expression.getText() === item &&
      ts.isBinaryExpression(parent) &&
      /^[=!]==?$/.test(parent.operatorToken.getText()),
  );
  // Only a key that stays as it is can tell which item a changed one replaces.
  return /^(key|name|slug|url|path|sku)$|(^i|I|_i)d$/.exec(compared?.name.text ?? "")?.input;
}

/** The `-10` of `[...state.x, y].slice(-10)`. */
export function windowOf({ value, uses }: Writer): ts.Node | undefined {
  const call = value && resolved(value);
  if (!call || !isMethodCall(call, "slice")) return undefined;
  const [start, end] = call.arguments;
  const list = bare(call.expression.expression);
  const isGrown = !isOneOf(uses, list) && sourcesOf(list).some((it) => uses.includes(it));
  return isGrown && start?.getText().startsWith("-") && !end ? start : undefined;
}

function isExtended({ value }: Writer["writes"][number]["write"]): boolean {
  return value.includesCurrent === true && !value.unchanged;
}

function combination(node: ts.Node, uses: readonly ts.Node[], field: Field): MergeKind | undefined {
  if (!useWithin(uses, node)) return undefined;
  const sets = descendants(node, ts.isNewExpression).filter((it) => useWithin(uses, it));
  if (sets.some(({ expression }) => lastName(expression) === "Set")) return "union";
  if (ts.isArrayLiteralExpression(node)) {
    const index = node.elements.findIndex(
      (it) => ts.isSpreadElement(it) && isOneOf(uses, it.expression),
    );
    if (index < 0) return undefined;
    return index > 0 && index === node.elements.length - 1 ? "prepend" : "append";
  }
  if (ts.isObjectLiteralExpression(node)) return combinationByKey(node, uses, field);
  if (isMethodCall(node, "max")) return "maximum";
  if (isMethodCall(node, "min")) return "minimum";
  if (isBinary(node, ts.SyntaxKind.BarBarToken)) return "or";
  if (isBinary(node, ts.SyntaxKind.AmpersandAmpersandToken)) return "and";
  if (ts.isTemplateExpression(node)) return node.head.text === "" ? "join" : undefined;
  if (!isBinary(node, ts.SyntaxKind.PlusToken, ts.SyntaxKind.MinusToken)) return undefined;
  return field.type.kind === "string" ? "join" : "sum";
}

/** For a record whose every entry adds to the current entry under the same key. */
function combinationByKey(
  record: ts.ObjectLiteralExpression,
  uses: readonly ts.Node[],
  field: Field,
): MergeKind | undefined {
  const kinds = record.properties
    .filter((property) => !ts.isSpreadAssignment(property))
    .map((property) => {
      if (!ts.isPropertyAssignment(property)) return undefined;
      const value = resolved(property.initializer);
      const isText = descendants(value, ts.isStringLiteral).some(({ parent }) =>
        ts.isBinaryExpression(parent),
      );
      return isText ? undefined : combination(value, currentEntry(property, uses), field);
    });
  if (kinds.length === 0) return undefined;
  if (kinds.every((kind) => kind === "sum")) return "sum-by-key";
  return kinds.every((kind) => kind === "append") ? "append-by-key" : undefined;
}

/** For a value that is written only if it beats the current one, as in `n > state.best ? n : …`. */
function extremeOf(value: ts.Node, uses: readonly ts.Node[]): MergeKind | undefined {
  const written = choices(value).map((choice) => bare(choice).getText());
  for (const use of uses) {
    const current = withFallback(use);
    const test = current.parent;
    if (!ts.isBinaryExpression(test) || !/^[<>]=?$/.test(test.operatorToken.getText())) continue;
    const rival = bare(test.left === current ? test.right : test.left).getText();
    const { parent } = dressed(test);
    const picked = ts.isConditionalExpression(parent)
      ? bare(parent.whenTrue)
      : ts.isIfStatement(parent) && parent.thenStatement;
    if (!picked || !written.includes(rival)) continue;
    const isRivalGreater =
      test.operatorToken.getText().startsWith(">") === (test.right === current);
    const picksRival =
      picked.getText() === rival || (picked.pos <= value.pos && value.end <= picked.end);
    return isRivalGreater === picksRival ? "maximum" : "minimum";
  }
  return undefined;
}
