import ts from "typescript";
import { importsOf, moduleOf } from "../edit/imports";
import { declarationOf, exportedName } from "../edit/scope";
import { bare, callChain, isMethodCall, isReference, keyOf, type MethodCall } from "../edit/syntax";

const PRIMITIVES = new Map([
  ...["string", "number", "boolean", "bigint", "null", "undefined", "unknown"].map(
    (name): [string, string] => [name, name],
  ),
  ...["email", "url", "uuid"].map((name): [string, string] => [name, "string"]),
  ["int", "number"],
  ["date", "Date"],
]);

/** The calls after which a schema has another type that its syntax does not tell. */
const RETYPING =
  /^(transform|pipe|brand|or|and|extend|merge|pick|omit|partial|required|readonly|catchall|passthrough|loose|unwrap|keyof|extract|exclude)$/;

/** The name of Zod in the node's file, and the module that it comes from. */
export function zodImport(node: ts.Node): { name: string; module: string } | undefined {
  const [first] = callChain(node);
  const root = first?.expression.expression.getText();
  const imports = importsOf(node).flatMap(({ specifier, binding }) => {
    const module = moduleOf(specifier);
    if (!binding || !/^zod(\/|$)/.test(module)) return [];
    const names = ts.isIdentifier(binding) ? [binding] : [...binding.elements].flatMap(zodBinding);
    return names.map(({ text }) => ({ name: text, module }));
  });
  return imports.find(({ name }) => name === root) ?? imports[0];
}

/** Whether evaluating the expression makes a schema that no other code has. */
export function isFreshSchema(node: ts.Node): boolean {
  const last = callChain(node).at(-1);
  if (!last) return ts.isCallExpression(bare(node));
  return last.expression.name.text !== "register" || isFreshSchema(last.expression.expression);
}

/** The call that gives the schema its default, if the expression itself has it. */
export function defaultCall(schema: ts.Node): MethodCall | undefined {
  return callChain(schema).findLast((call) => call.expression.name.text === "default");
}

/** The type of the values that a schema gives, with `any` for the parts that do not show. */
export function outputType(schema: ts.Node): string {
  const node = bare(schema);
  if (isReference(node)) {
    const zod = zodImport(node);
    return zod ? `${zod.name}.infer<typeof ${node.getText()}>` : "any";
  }
  const isWrapped = ts.isCallExpression(node) && exportedName(node.expression) === "withLangGraph";
  if (isWrapped && node.arguments[0]) return outputType(node.arguments[0]);
  if (!isMethodCall(node)) return "any";
  const receiver = node.expression.expression;
  const method = node.expression.name.text;
  if (isZod(receiver)) return builtType(node, method);
  if (RETYPING.test(method)) return "any";
  return modifiedType(outputType(receiver), method);
}

function modifiedType(type: string, method: string): string {
  if (type === "any") return type;
  switch (method) {
    case "optional":
      return `${type} | undefined`;
    case "nullable":
      return `${type} | null`;
    case "nullish":
      return `${type} | null | undefined`;
    case "array":
      return listType(type);
    case "default":
      return defaultedType(type);
    default:
      return type;
  }
}

function defaultedType(type: string): string {
  if (/\.infer<[^<>]*>$/.test(type)) return `Exclude<${type}, undefined>`;
  return type.replace(/ \| undefined(?=( \| null)?$)/, "");
}

function builtType(call: MethodCall, method: string): string {
  const [first, second] = call.arguments;
  const inner = first ? outputType(first) : "any";
  switch (method) {
    case "array":
      return listType(inner);
    case "optional":
    case "nullable":
      return modifiedType(inner, method);
    case "record":
      return !second || inner === "string"
        ? `Record<string, ${second ? outputType(second) : inner}>`
        : "any";
    case "set":
      return `Set<${inner}>`;
    case "map":
      return second ? `Map<${inner}, ${outputType(second)}>` : "any";
    case "custom":
      return call.typeArguments?.[0]?.getText() ?? "any";
    case "literal":
      return first && ts.isLiteralExpression(first) ? first.getText() : "any";
    case "enum":
      return unionType(first, (item) => (ts.isStringLiteral(item) ? item.getText() : "any"));
    case "union":
      return unionType(first, outputType);
    case "object":
      return first ? objectType(first) : "any";
    default:
      return PRIMITIVES.get(method) ?? "any";
  }
}

function listType(item: string): string {
  return /^[^{]*[|&]|=>|\} \|/.test(item) ? `(${item})[]` : `${item}[]`;
}

function unionType(list: ts.Node | undefined, typeOf: (item: ts.Node) => string): string {
  const types = list && ts.isArrayLiteralExpression(list) ? list.elements.map(typeOf) : [];
  return types.length === 0 || types.includes("any") ? "any" : types.join(" | ");
}

function objectType(shape: ts.Node): string {
  if (!ts.isObjectLiteralExpression(shape)) return "any";
  const members = shape.properties.map((property) => {
    if (!ts.isPropertyAssignment(property) || keyOf(property) === undefined) return undefined;
    const type = outputType(property.initializer);
    // Whether such a key is optional depends on a type that does not show.
    if (/^(any|unknown)$|^\w+\.infer<[^<>]*>$/.test(type) || defaultCall(property.initializer)) {
      return undefined;
    }
    return `${property.name.getText()}${type.endsWith("undefined") ? "?" : ""}: ${type}`;
  });
  return members.includes(undefined) ? "any" : `{ ${members.join("; ")} }`;
}

function isZod(node: ts.Node): boolean {
  const root = ts.isPropertyAccessExpression(node) ? node.expression : node;
  const statement = ts.isIdentifier(root) && ts.findAncestor(declarationOf(root), ts.isStatement);
  return importsOf(node).some(
    (each) => each.statement === statement && /^zod(\/|$)/.test(moduleOf(each.specifier)),
  );
}

function zodBinding(element: ts.ImportSpecifier | ts.BindingElement): ts.Identifier[] {
  const isZ = (element.propertyName ?? element.name).getText() === "z";
  return isZ && ts.isIdentifier(element.name) ? [element.name] : [];
}
