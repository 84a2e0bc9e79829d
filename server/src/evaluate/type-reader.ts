import ts from "typescript";
import { evaluate } from "./expressions";
import type { Interpreter } from "./interpreter";
import { getMember } from "./members";
import { scopeOfImport } from "./modules";
import { ownValue } from "./objects";
import { Scope, TYPE_PREFIX } from "./scope";
import {
  ANY,
  anyShape,
  itemShape,
  type LazyShape,
  lazyShape,
  literalsOf,
  memberShape,
  type ObjectShape,
  optionalShape,
  presentAlternatives,
  alternativesOf,
  type Shape,
  unionOf,
} from "./shape";
import { shapeOfUnknown } from "./unknowns";
import { Native, type Single, type Value } from "./values";

/** Aliases within aliases. Deeper ones are recursive, and read as `any`. */
const ALIAS_DEPTH = 12;

/** A type alias, an interface or a type parameter, as a scope holds it. */
export class TypeDeclaration extends Native {
  private depth = 0;

  constructor(
    private readonly run: Interpreter,
    private readonly node: ts.TypeAliasDeclaration | ts.InterfaceDeclaration | LazyShape,
    private readonly scope: Scope,
  ) {
    super();
  }

  read(args: readonly LazyShape[]): Shape {
    const { run, node } = this;
    if (typeof node === "function") return node();
    if (this.depth > ALIAS_DEPTH || run.exhausted) return ANY;
    const scope = new Scope("block", this.scope, this.scope.birth);
    node.typeParameters?.forEach(({ name }, index) => {
      scope.declare(
        TYPE_PREFIX + name.text,
        new TypeDeclaration(run, args[index] ?? anyShape, scope),
      );
    });
    this.depth++;
    const shape = ts.isTypeAliasDeclaration(node)
      ? readType(run, node.type, scope)
      : readInterface(run, node, scope);
    this.depth--;
    return shape;
  }
}

/** Reads a type from its syntax, following the project's own declarations. */
export function readType(run: Interpreter, node: ts.TypeNode, scope: Scope): Shape {
  run.step();
  const read = (inner: ts.TypeNode): Shape => readType(run, inner, scope);
  const later = (inner: ts.TypeNode): LazyShape => lazyShape(() => read(inner));
  if (ts.isTypeReferenceNode(node))
    return readReference(run, node.typeName, node.typeArguments?.map(later) ?? [], scope);
  if (ts.isImportTypeNode(node)) return readImport(run, node, node.typeArguments?.map(later) ?? []);
  if (ts.isUnionTypeNode(node)) return unionOf(node.types.map(read));
  if (ts.isIntersectionTypeNode(node)) return intersect(node.types.map(read));
  if (ts.isArrayTypeNode(node)) return { kind: "list", item: later(node.elementType) };
  if (ts.isTupleTypeNode(node))
    return { kind: "list", item: () => unionOf(node.elements.map(read)) };
  if (ts.isParenthesizedTypeNode(node)) return read(node.type);
  if (ts.isTypeLiteralNode(node)) return readMembers(run, node.members, scope);
  if (ts.isMappedTypeNode(node)) return { kind: "object", members: new Map(), rest: anyShape };
  if (ts.isFunctionTypeNode(node)) return { kind: "function", result: later(node.type) };
  if (ts.isLiteralTypeNode(node)) return shapeOfValue(run, evaluate(run, node.literal, scope));
  if (ts.isTypeQueryNode(node)) return shapeOfValue(run, valueNamed(run, node.exprName, scope));
  if (ts.isTypeOperatorNode(node))
    return node.operator === ts.SyntaxKind.KeyOfKeyword ? keysOf(read(node.type)) : read(node.type);
  if (ts.isIndexedAccessTypeNode(node)) return indexed(read(node.objectType), read(node.indexType));
  return keywordShape(node.kind);
}

/** The type of a value, with its constants as literals. */
export function shapeOfValue(run: Interpreter, value: Value | undefined): Shape {
  return value
    ? unionOf(run.options(value).map((option) => shapeOfSingle(run, option.value)))
    : ANY;
}

function shapeOfSingle(run: Interpreter, value: Single): Shape {
  switch (value.kind) {
    case "primitive":
      return { kind: "literal", value: value.value };
    case "unknown":
      return shapeOfUnknown(value);
    case "list":
      if (value.collection !== "array")
        return { kind: "named", name: value.collection === "set" ? "Set" : "Map" };
      return {
        kind: "list",
        item: lazyShape(() => unionOf(value.items.map((item) => shapeOfValue(run, item.value)))),
      };
    case "object": {
      if (value.class) return { kind: "instance", class: value.class };
      const members = [...value.properties].map(
        ([key, entries]) =>
          [key, lazyShape(() => shapeOfValue(run, ownValue(run, entries)))] as const,
      );
      return {
        kind: "object",
        members: new Map(members),
        rest: value.open.length > 0 ? anyShape : undefined,
      };
    }
    case "native":
      return value.shape?.() ?? ANY;
    default:
      return { kind: "function", result: anyShape };
  }
}

function keywordShape(kind: ts.SyntaxKind): Shape {
  switch (kind) {
    case ts.SyntaxKind.StringKeyword:
    case ts.SyntaxKind.TemplateLiteralType:
      return { kind: "string" };
    case ts.SyntaxKind.NumberKeyword:
      return { kind: "number" };
    case ts.SyntaxKind.BooleanKeyword:
      return { kind: "boolean" };
    case ts.SyntaxKind.BigIntKeyword:
      return { kind: "named", name: "bigint" };
    case ts.SyntaxKind.UndefinedKeyword:
    case ts.SyntaxKind.VoidKeyword:
      return { kind: "literal", value: undefined };
    default:
      return ANY;
  }
}

function readReference(
  run: Interpreter,
  name: ts.EntityName,
  args: readonly LazyShape[],
  scope: Scope,
): Shape {
  const text = ts.isIdentifier(name) ? name.text : name.right.text;
  const declaration = ts.isIdentifier(name)
    ? scope.find(TYPE_PREFIX + text)?.value
    : memberNamed(run, name.left, TYPE_PREFIX + text, scope);
  const declared = declaration && run.single(declaration);
  if (declared instanceof TypeDeclaration) return declared.read(args);
  const utility = readUtility(text, args[0] ?? anyShape, args[1] ?? anyShape);
  if (utility) return utility;
  // In a comment, `Object` stands for anything.
  if (text === "Object") return ANY;
  const value = valueNamed(run, name, scope);
  const single = value && run.single(value);
  if (single?.kind === "class") return { kind: "instance", class: single };
  if (single?.kind === "primitive") return shapeOfSingle(run, single);
  if (single?.kind === "object" && single.origin && ts.isEnumDeclaration(single.origin)) {
    // A numeric enum also maps its numbers back to their names.
    const members = mapMembers(shapeOfSingle(run, single), (key, member) =>
      Number.isNaN(Number(key)) ? member : undefined,
    );
    return indexed(members, keysOf(members));
  }
  // One or two letters are a type parameter, which could be anything.
  return text.length > 2 && text !== "const" ? { kind: "named", name: text } : ANY;
}

function readImport(run: Interpreter, node: ts.ImportTypeNode, args: readonly LazyShape[]): Shape {
  const { argument, qualifier, isTypeOf } = node;
  if (!qualifier || !ts.isLiteralTypeNode(argument) || !ts.isStringLiteral(argument.literal))
    return ANY;
  const scope = scopeOfImport(run, argument.literal.text, node);
  return isTypeOf
    ? shapeOfValue(run, valueNamed(run, qualifier, scope))
    : readReference(run, qualifier, args, scope);
}

function readUtility(name: string, first: LazyShape, second: LazyShape): Shape | undefined {
  switch (name) {
    case "Array":
    case "ReadonlyArray":
      return { kind: "list", item: first };
    case "Promise":
    case "Awaited":
    case "Readonly":
    case "Required":
    case "infer":
    case "output":
    case "TypeOf":
      return first();
    case "NonNullable":
      return unionOf(presentAlternatives(first()));
    case "Record":
      return { kind: "object", members: new Map(), rest: second };
    case "Partial":
      return mapMembers(first(), (_, member) => () => optionalShape(member()));
    case "Pick":
    case "Omit": {
      const keys = literalsOf(second()) ?? [];
      return mapMembers(first(), (key, member) =>
        keys.includes(key) === (name === "Pick") ? member : undefined,
      );
    }
    case "Exclude":
    case "Extract": {
      const values = literalsOf(second()) ?? [];
      return unionOf(
        alternativesOf(first()).filter(
          (member) =>
            member.kind !== "literal" || values.includes(member.value) === (name === "Extract"),
        ),
      );
    }
    default:
      return undefined;
  }
}

export function mapMembers(
  shape: Shape,
  map: (key: string, member: LazyShape) => LazyShape | undefined,
): Shape {
  if (shape.kind !== "object") return shape.kind === "instance" ? shape : ANY;
  const members = new Map<string, LazyShape>();
  for (const [key, member] of shape.members) {
    const mapped = map(key, member);
    if (mapped) members.set(key, mapped);
  }
  return { ...shape, members };
}

function readInterface(run: Interpreter, node: ts.InterfaceDeclaration, scope: Scope): Shape {
  const bases = (node.heritageClauses ?? []).flatMap(({ types }) => types);
  const inherited = bases.map(({ expression }) =>
    ts.isIdentifier(expression) ? readReference(run, expression, [], scope) : ANY,
  );
  return intersect([...inherited, readMembers(run, node.members, scope)]);
}

function readMembers(
  run: Interpreter,
  elements: readonly ts.TypeElement[],
  scope: Scope,
): ObjectShape {
  const members = new Map<string, LazyShape>();
  let rest: LazyShape | undefined;
  for (const element of elements) {
    const { name, questionToken, type } = element as ts.PropertySignature;
    const declared = lazyShape(() => (type ? readType(run, type, scope) : ANY));
    if (ts.isIndexSignatureDeclaration(element)) rest = declared;
    else if (!ts.isPropertySignature(element) && !ts.isMethodSignature(element)) continue;
    else if (ts.isComputedPropertyName(name)) rest = anyShape;
    else if (ts.isMethodSignature(element))
      members.set(name.text, () => ({ kind: "function", result: declared }));
    else members.set(name.text, questionToken ? () => optionalShape(declared()) : declared);
  }
  return { kind: "object", members, rest };
}

function intersect(shapes: readonly Shape[]): Shape {
  const objects = shapes.filter((shape) => shape.kind === "object");
  const plain = shapes.find(
    ({ kind }) => kind === "string" || kind === "number" || kind === "list",
  );
  if (plain || objects.length === 0) return plain ?? ANY;
  const rest =
    objects.length < shapes.length ? anyShape : objects.find((object) => object.rest)?.rest;
  return { kind: "object", members: new Map(objects.flatMap(({ members }) => [...members])), rest };
}

function keysOf(shape: Shape): Shape {
  if (shape.kind !== "object" || shape.rest) return { kind: "string" };
  return unionOf([...shape.members.keys()].map((value) => ({ kind: "literal", value })));
}

function indexed(object: Shape, index: Shape): Shape {
  if (index.kind === "number") return itemShape(object);
  return unionOf((literalsOf(index) ?? [""]).map((key) => memberShape(object, String(key))));
}

export function valueNamed(run: Interpreter, name: ts.EntityName, scope: Scope): Value | undefined {
  return ts.isIdentifier(name)
    ? scope.find(name.text)?.value
    : memberNamed(run, name.left, name.right.text, scope);
}

function memberNamed(
  run: Interpreter,
  owner: ts.EntityName,
  key: string,
  scope: Scope,
): Value | undefined {
  const value = valueNamed(run, owner, scope);
  return value && run.lazy(() => getMember(run, value, key));
}
