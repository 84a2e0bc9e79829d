import ts from "typescript";
import { unique } from "../../model/collections";
import { imported } from "../edit/imports";
import { keyText, memberText, objectText } from "../edit/layout";
import { insertStatementBefore } from "../edit/lists";
import { need, type Patch } from "../edit/patch";
import { freshName, isWritableAt, referencesTo } from "../edit/scope";
import { bare, descendants, dressed, isReference, isTypeScript, keyOf } from "../edit/syntax";
import type { Target } from "./attach";
import { outputType } from "./zod-syntax";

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
  const inline = ts.findAncestor(
    value,
    (node) => ts.isExpression(node) && isStateSchemaOption(node),
  );
  const options = inline ? [inline] : optionsUsing(patch, target, value);
  need(options.length > 0);
  for (const option of options) {
    const name = inline ? hoist(patch, inline) : option.getText();
    const key = target.field.name;
    const schema = memberText(option, `${name}.shape`, key);
    const reduced = reducedValueText(patch, option, schema, reducerAt(option), outputType(value));
    patch.replace(
      option,
      stateSchemaOfZod3(patch, option, name, `${keyText(option, key)}: ${reduced}`),
    );
  }
}

/**
 * A `StateSchema` with the fields of a Zod 3 object and one more. It takes Zod 3 at run time but
 * not by its types, so in TypeScript it passes for the object, which keeps every other type as is.
 */
export function stateSchemaOfZod3(
  patch: Patch,
  at: ts.Node,
  object: string,
  field: string,
): string {
  const stateSchema = `new ${imported(patch, at, "StateSchema")}`;
  if (!isTypeScript(at)) return `${stateSchema}(${objectText(at, [`...${object}.shape`, field])})`;
  const fields = objectText(at, [`...(${object}.shape as object)`, field]);
  return `${stateSchema}(${fields}) as unknown as typeof ${object}`;
}

/** A `ReducedValue` for a property of an object at `at`. A `type` overrides that of the schema. */
export function reducedValueText(
  patch: Patch,
  at: ts.Node,
  schema: string,
  reducer: string,
  type?: string,
): string {
  const head = type && isTypeScript(at) ? `<${type}>(${schema} as never` : `(${schema}`;
  const options = objectText(at, [`reducer: ${reducer}`], 1);
  return `new ${imported(patch, at, "ReducedValue")}${head}, ${options})`;
}

/** Declares the expression as a constant before its statement, and returns the name. */
function hoist(patch: Patch, expression: ts.Node): string {
  const statement = need(ts.findAncestor(expression, ts.isStatement));
  need("statements" in statement.parent && isWritableAt(expression, statement));
  const name = freshName("stateSchema", statement);
  insertStatementBefore(patch, statement, `const ${name} = ${expression.getText()}`);
  return name;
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
