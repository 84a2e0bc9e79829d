import ts from "typescript";
import { weakMemo } from "../model/memo";
import type { Interpreter } from "./interpreter";
import type { Binding, Scope } from "./scope";
import { changedBy, walk } from "./syntax";

export interface Carried {
  readonly binding: Binding;
  /** The loop's tests only ask whether it holds a value. */
  readonly isSearched: boolean;
}

const SEARCHING = new Set(["has", "includes", "indexOf"]);

/** The variables by which one turn of a loop steers the next: flags, counters, what was seen. */
export function carriedBy(body: ts.Node, scope: Scope): Carried[] {
  return steeringNames(body).flatMap(([name, isSearched]) => {
    const binding = scope.find(name);
    return binding && (!binding.constant || binding.value.kind === "list")
      ? { binding, isSearched }
      : [];
  });
}

/** After any number of turns, a counter can be any number. */
export function forgetCounters(run: Interpreter, bindings: Iterable<Binding>): void {
  for (const binding of bindings) {
    const isCounter = run
      .options(binding.value)
      .some(({ value }) => value.kind === "primitive" && typeof value.value === "number");
    if (isCounter) binding.value = run.unknown();
  }
}

function testIn(node: ts.Node): ts.Expression | undefined {
  if (ts.isIfStatement(node)) return node.expression;
  if (ts.isConditionalExpression(node)) return node.condition;
  const isGuarding =
    ts.isBinaryExpression(node) &&
    node.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken;
  return isGuarding ? node.left : undefined;
}

const steeringNames = weakMemo((body: ts.Node): [name: string, isSearched: boolean][] => {
  const changed = new Set<string>();
  const tested = new Map<string, boolean>();
  walk(body, (node) => {
    const target = changedBy(node);
    if (target && ts.isIdentifier(target)) changed.add(target.text);
    const test = testIn(node);
    if (!test) return;
    walk(test, (part) => {
      if (!ts.isIdentifier(part)) return;
      const { parent, text } = part;
      const searches = ts.isPropertyAccessExpression(parent) && SEARCHING.has(parent.name.text);
      tested.set(text, searches && tested.get(text) !== false);
    });
  });
  return [...tested].filter(([name]) => changed.has(name));
});
