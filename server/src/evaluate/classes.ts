import ts from "typescript";
import { type Guard, tested } from "../model/guard";
import { withDefault } from "./assignments";
import { callClosure, construct, valueParameters } from "./calls";
import { valueOfType } from "./declared-types";
import { decorateClass, decorateMethod } from "./decorators";
import { evaluate, makeClosure } from "./expressions";
import type { Interpreter } from "./interpreter";
import { LIMITS } from "./limits";
import { propertyKey } from "./literals";
import { getMember } from "./members";
import { newObject, objectOf, putComputed, putEntry } from "./objects";
import { type Receiver, Scope } from "./scope";
import { executeBody } from "./statements";
import { declaredName, hasModifier } from "./syntax";
import { derivedTerm, importedName } from "./unknowns";
import {
  argument,
  type Call,
  type ClassValue,
  type Closure,
  type ObjectValue,
  primitive,
  type Single,
  UNDEFINED,
  type Value,
} from "./values";

const CONSTRUCTOR = "constructor";
/** A setter is kept among the methods, under its name with this in front. */
const SETTER = "set ";

/** A missing brace is enough to turn the `new` below a class into one of its fields. */
const underConstruction = new WeakMap<ClassValue, number>();

export function defineClass(
  run: Interpreter,
  node: ts.ClassLikeDeclaration,
  scope: Scope,
): ClassValue {
  const extended = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)
    ?.types[0];
  const parent = extended && evaluate(run, extended.expression, scope);
  const type: ClassValue = {
    kind: "class",
    node,
    scope,
    parent,
    statics: newObject(run),
    methods: new Map(),
    decorated: new Map(),
  };
  run.made.set(node, type);
  if (ts.isClassDeclaration(node)) scope.declare(node.name?.text ?? "default", type);
  for (const member of node.members) {
    const isMethod =
      ts.isMethodDeclaration(member) ||
      ts.isAccessor(member) ||
      ts.isConstructorDeclaration(member);
    if (!isMethod || !member.body) continue;
    const name = member.name
      ? run.single(propertyKey(run, member.name, scope))
      : primitive(CONSTRUCTOR);
    if (name?.kind !== "primitive") continue;
    const value = makeClosure(run, member, scope, type);
    if (ts.isSetAccessor(member)) type.methods.set(SETTER + String(name.value), value);
    else if (isStatic(member))
      putEntry(type.statics, String(name.value), {
        when: true,
        value,
        getter: ts.isGetAccessor(member),
      });
    else type.methods.set(String(name.value), value);
    if (ts.isMethodDeclaration(member) && ts.getDecorators(member))
      type.decorated.set(value, decorateMethod(run, member, type, value, name));
  }
  initialiseFields(run, type, type.statics, type);
  decorateClass(run, type);
  return type;
}

export function instantiateClass(type: ClassValue, call: Call): Value {
  const { run, node } = call;
  const depth = underConstruction.get(type) ?? 0;
  if (depth >= LIMITS.selfConstruction) return run.giveUp("instances within instances", node);
  const self: ObjectValue = { ...newObject(run, node), class: type };
  run.instances.set(type.node, self);
  underConstruction.set(type, depth + 1);
  try {
    runConstructor(type, self, call, 0);
  } finally {
    underConstruction.set(type, depth);
  }
  return self;
}

/** `new` on a plain function, whose instances inherit from its `prototype`. */
export function instantiateFunction(constructor: Closure, call: Call): Value {
  const { run, node } = call;
  const self: ObjectValue = {
    ...newObject(run, node),
    prototype: getMember(run, constructor, "prototype"),
  };
  return run.each(callClosure(constructor, { ...call, self }), (result) =>
    result.kind === "primitive" ? self : result,
  );
}

/** The properties of a function itself. */
export function staticsOf(run: Interpreter, owner: Closure | ClassValue): ObjectValue {
  if (owner.statics) return owner.statics;
  const born = (): ObjectValue => ({ ...newObject(run), birth: owner.scope.birth });
  const statics = born();
  putEntry(statics, "prototype", { when: true, value: born() });
  return Object.assign(owner, { statics }).statics;
}

/** An instance made with unknown arguments of their declared types, as an injector would. */
export function injectedInstance(run: Interpreter, type: ClassValue): Value {
  const known = run.shared.get(type);
  if (known) return known;
  const build = (): Value => {
    const constructor = findMethod(run, type, CONSTRUCTOR);
    return instantiateClass(type, {
      run,
      node: type.node,
      args: constructor ? unknownArguments(run, constructor) : [],
    });
  };
  const instance = run.lazy(() => run.begin("build", build), true);
  run.shared.set(type, instance);
  return instance;
}

export function unknownArguments(run: Interpreter, { node, scope }: Closure): Value[] {
  return valueParameters(node).map((parameter) => valueOfType(run, parameter, scope));
}

export function classMember(
  run: Interpreter,
  type: ClassValue,
  key: string,
  node: ts.Node | undefined,
): Value {
  if (key === "prototype") return prototypeOfClass(run, type);
  const owner = lineage(run, type).find(({ statics }) => statics.properties.has(key));
  if (owner) return getMember(run, owner.statics, key, node);
  if (key === "name") return primitive(declaredName(type.node) ?? "", node);
  const foreign = lineage(run, type).at(-1)?.parent;
  return foreign ? getMember(run, foreign, key, node) : UNDEFINED;
}

/** The methods as an object, made when the code first asks for it. What is added to it counts. */
export function prototypeOfClass(run: Interpreter, type: ClassValue): ObjectValue {
  if (type.prototype) return type.prototype;
  const prototype = { ...objectOf(run, { constructor: type }), birth: type.statics.birth };
  for (const [name, method] of type.methods) {
    if (name !== CONSTRUCTOR && ts.isMethodDeclaration(method.node))
      putEntry(prototype, name, { when: true, value: type.decorated.get(method) ?? method });
  }
  return (type.prototype = prototype);
}

/** A member that an instance gets from its class, or from the foreign class that this extends. */
export function inheritedMember(
  run: Interpreter,
  self: ObjectValue,
  key: string,
  node: ts.Node | undefined,
  from: ClassValue | undefined = self.class,
): Value | undefined {
  if (self.prototype) return getMember(run, self.prototype, key, node);
  if (key === CONSTRUCTOR) return self.class;
  const owner =
    from &&
    lineage(run, from).find((type) => type.methods.has(key) || type.prototype?.properties.has(key));
  const added = owner?.methods.has(key) ? undefined : owner?.prototype;
  if (added) return getMember(run, added, key, node);
  const method = owner?.methods.get(key);
  if (!method) return self.base && getMember(run, self.base, key, node);
  return ts.isGetAccessor(method.node)
    ? callClosure(method, { run, node: method.node, args: [], self })
    : (method.home?.decorated.get(method) ?? method);
}

export function superMember(
  run: Interpreter,
  receiver: Receiver | undefined,
  name: ts.MemberName,
): Value {
  const self = receiver && run.single(receiver.self);
  const parent = receiver?.home?.parent && run.single(receiver.home.parent);
  if (self?.kind !== "object")
    return parent ? getMember(run, parent, name.text, name) : run.unknown();
  if (parent?.kind === "class")
    return inheritedMember(run, self, name.text, name, parent) ?? UNDEFINED;
  return self.base ? getMember(run, self.base, name.text, name) : run.unknown();
}

export function findMethod(run: Interpreter, type: ClassValue, name: string): Closure | undefined {
  return lineage(run, type)
    .find(({ methods }) => methods.has(name))
    ?.methods.get(name);
}

export function findSetter(run: Interpreter, owner: ObjectValue, key: string): Closure | undefined {
  return owner.class ? findMethod(run, owner.class, SETTER + key) : owner.setters?.get(key);
}

export function isInstance(run: Interpreter, value: Single, type: Single): Guard {
  if (value.kind === "unknown") {
    if (type.kind !== "unknown") return run.chance();
    const operands = { base: value.term, others: [type.term] };
    return tested(derivedTerm({ ...operands, operation: " instanceof ", testsClass: true }));
  }
  if (type.kind === "native")
    return type.recognises?.(value) ?? (value.kind !== "primitive" && run.chance());
  if (value.kind === "object" && value.packageClasses && type.kind === "unknown")
    return value.packageClasses.includes(importedName(type));
  if (value.kind !== "object" || !value.class)
    return value.kind === "native" && type.kind === "unknown" && run.chance();
  return type.kind === "class"
    ? lineage(run, value.class).includes(type)
    : value.base !== undefined && run.chance();
}

/** The class and those of the project that it extends, nearest first. */
function lineage(run: Interpreter, type: ClassValue): ClassValue[] {
  const classes = new Set([type]);
  for (const { parent } of classes) {
    const next = parent && run.single(parent);
    if (next?.kind === "class") classes.add(next);
  }
  return [...classes];
}

function runConstructor(type: ClassValue, self: ObjectValue, call: Call, depth: number): void {
  const { run } = call;
  if (depth + (run.frame?.depth ?? 0) > LIMITS.callDepth)
    return void run.giveUp("calls within calls", call.node);
  const constructor = type.methods.get(CONSTRUCTOR);
  const initialise = (): void => {
    if (constructor) storeParameterProperties(run, constructor, self, call);
    initialiseFields(run, type, self, self);
  };
  const callSuper = (args: readonly Value[], node: ts.Node): void => {
    const parent = type.parent && run.single(type.parent);
    if (parent?.kind === "class") runConstructor(parent, self, { run, node, args }, depth + 1);
    else if (type.parent) self.base = construct(type.parent, { run, node: call.node, args });
    initialise();
  };
  if (!constructor) return callSuper(call.args, call.node);
  if (!type.parent) initialise();
  callClosure(constructor, { ...call, self }, callSuper);
}

function storeParameterProperties(
  run: Interpreter,
  { node, scope }: Closure,
  self: ObjectValue,
  call: Call,
): void {
  node.parameters.forEach((parameter, index) => {
    if (!ts.isParameterPropertyDeclaration(parameter, node)) return;
    const value = withDefault(run, argument(call, index), parameter.initializer, scope);
    putEntry(self, parameter.name.text, { when: true, value, key: parameter.name });
  });
}

function initialiseFields(
  run: Interpreter,
  type: ClassValue,
  target: ObjectValue,
  self: Value,
): void {
  const scope = new Scope("function", type.scope, run.birth());
  scope.receiver = { self, home: type };
  for (const member of type.node.members) {
    if (ts.isClassStaticBlockDeclaration(member) && self === type)
      executeBody(run, member.body.statements, new Scope("function", scope, run.birth()));
    if (!ts.isPropertyDeclaration(member) || isStatic(member) !== (self === type)) continue;
    const { name, initializer } = member;
    const isInherited =
      !initializer && !ts.isComputedPropertyName(name) && target.properties.has(name.text);
    if (isInherited || hasModifier(member, ts.SyntaxKind.AbstractKeyword)) continue;
    // A field with no initialiser may be filled by an injector, or by a method that is not followed.
    const unset = self === type ? UNDEFINED : valueOfType(run, member, scope);
    const value = initializer ? evaluate(run, initializer, scope) : unset;
    putComputed(run, target, propertyKey(run, name, scope), {
      when: true,
      value,
      key: name,
      expression: initializer,
    });
  }
}

function isStatic(member: ts.ClassElement): boolean {
  return hasModifier(member, ts.SyntaxKind.StaticKeyword);
}
