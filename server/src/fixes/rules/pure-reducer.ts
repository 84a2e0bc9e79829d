import ts from "typescript";
import { dressed } from "../../evaluate/syntax";
import type { Field } from "../../model/field";
import { code } from "../../rules/wording";
import { isChangedInPlace, isMemberOf } from "../current-value";
import { insertStatementBefore, removeStatement } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { referencesTo } from "../edit/scope";
import { type FunctionNode, isMethodCall } from "../edit/syntax";
import type { Remedy } from "../remedy";

/** For `mutating-reducer`: the reducer works on a copy. */
export function purityRemedies(field: Field): Remedy[] {
  const draft = (edit: typeof copyFirst) => (patch: Patch) => {
    const fn = patch.functionAt(field.channel.reducer?.span);
    edit(patch, fn, needKind(fn.parameters[0]?.name, ts.isIdentifier), field);
    return `Make the reducer of ${code(field.name)} return a new value and leave its argument as it is`;
  };
  return [[draft(returnNewList), draft(copyAtOnlyUse), draft(copyFirst)]];
}

/** `current.push(…); return current;` */
function returnNewList(patch: Patch, fn: FunctionNode, current: ts.Identifier): void {
  const statements = needKind(fn.body, ts.isBlock).statements;
  const push = needKind(statements.at(-2), ts.isExpressionStatement);
  const result = need(needKind(statements.at(-1), ts.isReturnStatement).expression);
  const call = needKind(push.expression, (node) => isMethodCall(node, "push"));
  need([call.expression.expression, result].every((node) => node.getText() === current.text));
  removeStatement(patch, push);
  patch.replace(
    result,
    `[...${current.text}, ${call.arguments.map((it) => it.getText()).join(", ")}]`,
  );
}

/** `Object.assign(current, next)` or `current.sort()`, where nothing else sees `current`. */
function copyAtOnlyUse(
  patch: Patch,
  _fn: FunctionNode,
  current: ts.Identifier,
  field: Field,
): void {
  const [use, another] = referencesTo(current);
  need(!another);
  patch.replace(need(use), copyText(current, field));
}

function copyFirst(patch: Patch, fn: FunctionNode, current: ts.Identifier, field: Field): void {
  const assignment = `${current.text} = ${copyText(current, field)}`;
  if (ts.isBlock(fn.body)) insertStatementBefore(patch, need(fn.body.statements[0]), assignment);
  else patch.wrap(fn.body, `((${assignment}), `, ")");
}

function copyText(current: ts.Identifier, field: Field): string {
  const uses = referencesTo(current).map(dressed);
  const name = current.text;
  // `current[key].push(…)` changes a value that a shallow copy would still share.
  const isDeep = uses.some((use) => isMemberOf(use, use.parent) && isChangedInPlace(use.parent));
  const calls = (...methods: string[]): boolean =>
    uses.some((use) => isMethodCall(use.parent.parent, ...methods));
  if (isDeep) return `structuredClone(${name})`;
  if (calls("add")) return `new Set(${name})`;
  if (calls("set")) return `new Map(${name})`;
  const isList =
    field.type.kind === "list" ||
    field.type.kind === "messages" ||
    calls("push", "unshift", "sort", "splice");
  if (field.type.optional) return `${name} && ${isList ? `[...${name}]` : `{ ...${name} }`}`;
  return isList ? `[...${name}]` : `{ ...${name} }`;
}
