import ts from "typescript";
import { unique } from "../../model/collections";
import { imported } from "../edit/imports";
import { keyText, lineBreak, memberText, objectText } from "../edit/layout";
import { need, type Patch } from "../edit/patch";
import { referencesTo } from "../edit/scope";
import { bare, descendants, dressed, isMethodCall, isReference, keyOf } from "../edit/syntax";
import type { Target } from "./attach";

/**
 * `createAgent` takes no reducer from a Zod 3 schema. So the agent is given a `StateSchema` with
 * the same fields, and the Zod object stays as it is for any other code that uses it.
 */
export function attachToAgent(
  patch: Patch,
  target: Target,
  reducerAt: (at: ts.Node) => string,
): void {
  const value = patch.nodeAt(target.declaration.value);
  const object = value.parent.parent.parent;
  if (isMethodCall(object, "object") && isStateSchemaOption(object)) {
    const callee = `new ${imported(patch, value, "StateSchema")}`;
    patch.replace(object.expression, callee);
    const options = objectText(value, [`reducer: ${reducerAt(value)}`]);
    return patch.wrap(value, `new ${imported(patch, value, "ReducedValue")}(`, `, ${options})`);
  }
  const options = optionsUsing(patch, target, object);
  need(options.length > 0);
  for (const option of options) {
    const shape = `${option.getText()}.shape`;
    const { name } = target.field;
    const reduced =
      `new ${imported(patch, option, "ReducedValue")}(${memberText(option, shape, name)}, {` +
      `${lineBreak(option, 2)}reducer: ${reducerAt(option)},${lineBreak(option, 1)}})`;
    const fields = objectText(option, [`...${shape}`, `${keyText(option, name)}: ${reduced}`]);
    patch.replace(option, `new ${imported(patch, option, "StateSchema")}(${fields})`);
  }
}

/** The values of `stateSchema`, on agents and on middleware, that name the Zod object. */
function optionsUsing(patch: Patch, { sharers }: Target, inner: ts.Node): ts.Node[] {
  const name = ts.findAncestor(inner, ts.isVariableDeclaration)?.name;
  if (!name || !ts.isIdentifier(name)) return [];
  const { fileName } = name.getSourceFile();
  const files = unique([
    ...sharers.map(({ graph }) => graph.site.file),
    ...patch.project.importersOf(fileName),
  ]).filter((file) => file !== fileName && patch.project.text(file)?.includes("stateSchema"));
  const elsewhere = files
    .flatMap((file) => descendants(patch.sourceOf(file), ts.isIdentifier))
    .filter(({ text }) => text === name.text);
  return [...referencesTo(name), ...elsewhere].filter(
    (use) => isReference(bare(use)) && isStateSchemaOption(use) && !isForReactAgent(use),
  );
}

function isStateSchemaOption(node: ts.Node): boolean {
  const { parent } = dressed(node);
  if (ts.isPropertyAssignment(parent) && parent.name === node) return false;
  return ts.isObjectLiteralElementLike(parent) && keyOf(parent) === "stateSchema";
}

function isForReactAgent(node: ts.Node): boolean {
  const call = ts.findAncestor(node, ts.isCallOrNewExpression);
  return /createReactAgent|StateGraph/.test(call?.expression.getText() ?? "");
}
