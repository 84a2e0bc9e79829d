/** What TypeScript adds to the language that exists at run time: enums, namespaces and aliases. */
import ts from "typescript";
import { staticsOf } from "./classes";
import { evaluate } from "./expressions";
import type { Interpreter } from "./interpreter";
import { propertyKey } from "./literals";
import { newObject, putComputed, putEntry } from "./objects";
import { applyOperator } from "./operators";
import { Scope } from "./scope";
import { executeBody } from "./statements";
import { hasModifier } from "./syntax";
import { valueNamed } from "./type-reader";
import { type ObjectValue, primitive, type Value } from "./values";

export function defineEnum(run: Interpreter, node: ts.EnumDeclaration, outer: Scope): void {
  const members = membersOf(run, node, outer);
  const scope = new Scope("block", outer, run.birth());
  let previous: Value = primitive(-1);
  for (const { name, initializer } of node.members) {
    const value: Value = initializer
      ? evaluate(run, initializer, scope)
      : applyOperator(run, "+", previous, primitive(1));
    const key = propertyKey(run, name, scope);
    putComputed(run, members, key, { when: true, value, key: name });
    if (value.kind === "primitive" && typeof value.value === "number")
      putComputed(run, members, value, { when: true, value: key });
    if (ts.isIdentifier(name)) scope.declare(name.text, value);
    previous = value;
  }
}

export function defineNamespace(run: Interpreter, node: ts.ModuleDeclaration, outer: Scope): void {
  const { body } = node;
  if (!body || hasModifier(node, ts.SyntaxKind.DeclareKeyword)) return;
  const members = membersOf(run, node, outer);
  const scope = new Scope("function", outer, run.birth());
  if (ts.isModuleBlock(body)) executeBody(run, body.statements, scope);
  else if (ts.isModuleDeclaration(body)) defineNamespace(run, body, scope);
  for (const [name, { value }] of scope.bindings) putEntry(members, name, { when: true, value });
}

/** `import name = Namespace.member`. */
export function defineAlias(
  run: Interpreter,
  node: ts.ImportEqualsDeclaration,
  scope: Scope,
): void {
  const { name, moduleReference } = node;
  const value = ts.isEntityName(moduleReference) && valueNamed(run, moduleReference, scope);
  if (value) scope.declare(name.text, value);
}

/** Declarations of one name merge, also with a function or a class. */
function membersOf(
  run: Interpreter,
  node: ts.EnumDeclaration | ts.ModuleDeclaration,
  scope: Scope,
): ObjectValue {
  const earlier = scope.bindings.get(node.name.text)?.value;
  if (earlier?.kind === "closure" || earlier?.kind === "class") return staticsOf(run, earlier);
  if (earlier?.kind === "object") return earlier;
  const members = newObject(run, node);
  scope.declare(node.name.text, members);
  return members;
}
