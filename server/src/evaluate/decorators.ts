import ts from "typescript";
import { callValue } from "./calls";
import { evaluate } from "./expressions";
import type { Interpreter } from "./interpreter";
import { getMember } from "./members";
import { newObject, objectOf } from "./objects";
import type { Scope } from "./scope";
import { isCallable, primitive, type Value } from "./values";

/** Applies the project's own decorators to a method. Those of packages are taken to keep it as it is. */
export function decorate(
  run: Interpreter,
  member: ts.MethodDeclaration,
  method: Value,
  name: Value,
  scope: Scope,
): Value {
  return (ts.getDecorators(member) ?? []).reduceRight((value, node) => {
    const decorator = run.single(evaluate(run, node.expression, scope));
    if (decorator?.kind !== "closure") return value;
    const apply = (...args: Value[]): Value => callValue(decorator, { run, node, args });
    // The older kind gets a property descriptor as its third argument.
    if (decorator.node.parameters.length < 3) {
      const replaced = run.single(apply(value, objectOf(run, { name, kind: primitive("method") })));
      return replaced && isCallable(replaced) ? replaced : value;
    }
    const descriptor = objectOf(run, { value });
    const returned = apply(newObject(run), name, descriptor);
    return getMember(run, run.single(returned)?.kind === "object" ? returned : descriptor, "value");
  }, method);
}
