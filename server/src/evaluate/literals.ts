import ts from "typescript";
import { evaluate, makeClosure, readVariable } from "./expressions";
import type { Interpreter } from "./interpreter";
import { itemsOf, newList } from "./lists";
import { newObject, putComputed, putEntry, spreadInto } from "./objects";
import type { Scope } from "./scope";
import { isFunctionNode } from "./syntax";
import {
  certain,
  type Entry,
  type Item,
  type ListValue,
  type ObjectValue,
  primitive,
  type Value,
} from "./values";

export function evaluateObject(
  run: Interpreter,
  node: ts.ObjectLiteralExpression,
  scope: Scope,
): ObjectValue {
  const object = newObject(run, node);
  for (const property of node.properties) {
    if (ts.isSpreadAssignment(property)) {
      spreadInto(run, object, evaluate(run, property.expression, scope), property);
    } else if (ts.isSetAccessor(property)) {
      const name = run.single(propertyKey(run, property.name, scope));
      if (name?.kind === "primitive")
        (object.setters ??= new Map()).set(String(name.value), makeClosure(run, property, scope));
    } else {
      const { name } = property;
      if (isFunctionNode(property)) run.made.set(node, object);
      const entry = entryOf(run, property, scope);
      if (ts.isComputedPropertyName(name))
        putComputed(run, object, propertyKey(run, name, scope), entry);
      else putEntry(object, name.text, entry);
    }
  }
  return object;
}

export function evaluateArray(
  run: Interpreter,
  { elements }: ts.ArrayLiteralExpression,
  scope: Scope,
): ListValue {
  const list = newList(run, evaluateItems(run, elements, scope));
  list.literal = elements.some(ts.isSpreadElement) ? "spreading" : "plain";
  return list;
}

/** The elements of an array literal, or the arguments of a call. */
export function evaluateItems(
  run: Interpreter,
  elements: readonly ts.Expression[],
  scope: Scope,
): Item[] {
  return elements.flatMap((element) =>
    ts.isSpreadElement(element)
      ? itemsOf(run, evaluate(run, element.expression, scope))
      : certain(evaluate(run, element, scope)),
  );
}

export function propertyKey(run: Interpreter, name: ts.PropertyName, scope: Scope): Value {
  return ts.isComputedPropertyName(name)
    ? evaluate(run, name.expression, scope)
    : primitive(name.text, name);
}

function entryOf(
  run: Interpreter,
  property: Exclude<ts.ObjectLiteralElementLike, ts.SpreadAssignment>,
  scope: Scope,
): Entry {
  const key = property.name;
  if (ts.isPropertyAssignment(property)) {
    const expression = property.initializer;
    return { when: true, value: evaluate(run, expression, scope), key, expression };
  }
  if (ts.isShorthandPropertyAssignment(property)) {
    return { when: true, value: readVariable(run, property.name, scope), key, expression: key };
  }
  const value = makeClosure(run, property, scope);
  return { when: true, value, key, expression: property, getter: ts.isGetAccessor(property) };
}
