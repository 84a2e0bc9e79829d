import ts from "typescript";
import { weakMemo } from "../model/memo";
import type { Interpreter } from "./interpreter";
import type { Binding, Scope } from "./scope";
import { changedBy, walk } from "./syntax";

/** The variables by which one turn of a loop steers the next: flags, counters, what was seen. */
export function carriedBy(body: ts.Node, scope: Scope): Binding[] {
  return steeringNames(body).flatMap((name) => {
    const binding = scope.find(name);
    return binding && (!binding.constant || binding.value.kind === "list") ? binding : [];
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

const steeringNames = weakMemo((body: ts.Node): string[] => {
  const changed = new Set<string>();
  const tested = new Set<string>();
  walk(body, (node) => {
    const target = changedBy(node);
    if (target && ts.isIdentifier(target)) changed.add(target.text);
    const test = ts.isIfStatement(node)
      ? node.expression
      : ts.isConditionalExpression(node) && node.condition;
    if (test) walk(test, (part) => ts.isIdentifier(part) && tested.add(part.text));
  });
  return [...changed].filter((name) => tested.has(name));
});
