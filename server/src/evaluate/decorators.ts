/** Applies the project's own decorators. Those of packages are taken to keep things as they are. */
import ts from "typescript";
import { callValue } from "./calls";
import { evaluate } from "./expressions";
import type { Interpreter } from "./interpreter";
import { LIMITS } from "./limits";
import { getMember } from "./members";
import { newObject, objectOf } from "./objects";
import { excerpt } from "./syntax";
import { type ClassValue, type Closure, isCallable, primitive, type Value } from "./values";

export function decorateMethod(
  run: Interpreter,
  member: ts.MethodDeclaration,
  type: ClassValue,
  method: Value,
  name: Value,
): Value {
  return applyAll(run, member, type, method, (decorator, value, apply) => {
    if (!isOlderKind(decorator)) {
      const replaced = run.single(apply(value, objectOf(run, { name, kind: primitive("method") })));
      return replaced && isCallable(replaced) ? replaced : value;
    }
    const descriptor = objectOf(run, { value });
    const returned = apply({ ...newObject(run), class: type }, name, descriptor);
    return getMember(run, run.single(returned)?.kind === "object" ? returned : descriptor, "value");
  });
}

/** For their effects, such as entering the class in a registry. */
export function decorateClass(run: Interpreter, type: ClassValue): void {
  applyAll(run, type.node, type, type, (_, value, apply) => {
    apply(value, objectOf(run, { name: getMember(run, type, "name"), kind: primitive("class") }));
    return value;
  });
}

function applyAll(
  run: Interpreter,
  decorated: ts.HasDecorators,
  { scope }: ClassValue,
  original: Value,
  use: (decorator: Closure, value: Value, apply: (...args: Value[]) => Value) => Value,
): Value {
  return (ts.getDecorators(decorated) ?? []).reduceRight(
    (value, node) =>
      run.contain(LIMITS.stepsPerHelper, node, () => {
        const decorator = run.single(evaluate(run, node.expression, scope));
        if (decorator?.kind !== "closure") return value;
        return use(decorator, value, (...args) => callValue(decorator, { run, node, args }));
      }),
    original,
  );
}

/** It gets a target, a key and a property descriptor, where the standard kind gets a method and a context. */
function isOlderKind({ node }: Closure): boolean {
  const [, second, third] = node.parameters;
  if (third || !second) return third !== undefined;
  return ts.isIdentifier(second.name) && /key|name|prop|method/i.test(excerpt(second.name));
}
