import ts from "typescript";
import { injectedInstance } from "./classes";
import { type Interpreter, isPending } from "./interpreter";
import { choose } from "./choice";
import { declaredType } from "./jsdoc";
import { loadModule } from "./modules";
import { subclassesOf } from "./references";
import { type Scope, TYPE_PREFIX } from "./scope";
import {
  alternativesOf,
  ANY,
  lazyShape,
  literalsOf,
  presentAlternatives,
  type Shape,
} from "./shape";
import { excerpt, hasModifier, sourceOf } from "./syntax";
import { readType, TypeDeclaration } from "./type-reader";
import { shapeOfUnknown } from "./unknowns";
import type { Cause, ClassValue, Unknown, Value } from "./values";

type Typed =
  | ts.ParameterDeclaration
  | ts.PropertyDeclaration
  | ts.VariableDeclaration
  | ts.FunctionDeclaration;

/** Gives the unknowns in a value the type that an annotation or a cast claims for them. */
export function withType(
  run: Interpreter,
  value: Value,
  type: ts.TypeNode | undefined,
  scope: Scope,
): Value {
  if (!type) return value;
  if (value.kind === "choice") {
    const isOpen = value.options.some((option) => option.value.kind === "unknown");
    return isOpen
      ? choose(
          value.options.map((option) => ({
            ...option,
            value: withType(run, option.value, type, scope),
          })),
        )
      : value;
  }
  if (isPending(value)) {
    const typed = run.lazy(() => withType(run, run.force(value), type, scope), value.foreign);
    return { ...typed, isCall: value.isCall };
  }
  if (value.kind !== "unknown") return value;
  return {
    ...value,
    shape: lazyShape(() => morePrecise(shapeOfUnknown(value), readType(run, type, scope))),
  };
}

/** What stands for a parameter or a field that no visible code sets: its class, or an unknown. */
export function valueOfType(run: Interpreter, declaration: Typed, scope: Scope): Value {
  const { name } = declaration;
  const type = declaredType(declaration);
  const text = name ? excerpt(name) : "…";
  const cause: Cause = {
    kind: "parameter",
    reason: `nothing in the project says what \`${text}\` is`,
    node: declaration,
  };
  const declared = lazyShape(() => (type ? readType(run, type, scope) : ANY));
  const shape = ts.isFunctionDeclaration(declaration)
    ? (): Shape => ({ kind: "function", result: declared })
    : declared;
  const unknown: Unknown = run.unknown(cause, shape, text);
  if (
    !type ||
    !(ts.isTypeReferenceNode(type) || ts.isImportTypeNode(type) || ts.isUnionTypeNode(type))
  )
    return unknown;
  return run.lazy(() => instanceOfShape(run, shape()) ?? unknown, true);
}

/** What an injector would give for this type, if that is one class of the project. */
export function instanceOfShape(run: Interpreter, shape: Shape): Value | undefined {
  const [only, other] = presentAlternatives(shape);
  return only?.kind === "instance" && !other
    ? injectedInstance(run, implementationOf(run, only.class))
    : undefined;
}

/** An abstract class stands for its subclass, if it has just one. */
function implementationOf(run: Interpreter, type: ClassValue): ClassValue {
  if (!hasModifier(type.node, ts.SyntaxKind.AbstractKeyword)) return type;
  const [only, other] = subclassesOf(run.project, type.node);
  if (!only || other) return type;
  loadModule(run, sourceOf(only));
  const made = run.made.get(only);
  return made?.kind === "class" ? made : type;
}

export function declareType(
  run: Interpreter,
  node: ts.TypeAliasDeclaration | ts.InterfaceDeclaration,
  scope: Scope,
): void {
  scope.declare(TYPE_PREFIX + node.name.text, new TypeDeclaration(run, node, scope));
}

function morePrecise(own: Shape, claimed: Shape): Shape {
  if (alternativesOf(claimed).some(({ kind }) => kind === "any")) return own;
  const isOwnExact =
    literalsOf(own) !== undefined || (own.kind === "object" && own.enforced === true);
  return isOwnExact && !literalsOf(claimed) ? own : claimed;
}
