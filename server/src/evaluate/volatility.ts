import ts from "typescript";
import type { Interpreter } from "./interpreter";
import { changedBy, isFunctionNode, lastName, sourceOf, unwrap, walk } from "./syntax";
import { either } from "./choice";
import type { Value } from "./values";

const changedNames = new WeakMap<ts.SourceFile, ReadonlySet<string>>();

/**
 * What a task sees in a variable or property that outlives it. Where some function changes that
 * name, the value from when the graph was built says little: a counter is not always 0.
 */
export function readShared(
  run: Interpreter,
  value: Value,
  name: string,
  node: ts.Node | undefined,
): Value {
  const held = value.kind === "lazy" ? value.result : value;
  if (!node || (held?.kind !== "primitive" && held?.kind !== "list")) return value;
  if (!changedNamesOf(sourceOf(node)).has(name)) return value;
  const changed = run.unknown({
    kind: "data",
    reason: `\`${name}\` changes while the program runs`,
    node,
  });
  if (held.kind === "list") return held.items.length > 0 ? value : changed;
  // An empty slot may be filled on first use, and then the filling is what tells its value.
  return held.value === undefined || held.value === null
    ? either(run.chance(), held, changed)
    : changed;
}

function changedNamesOf(source: ts.SourceFile): ReadonlySet<string> {
  let names = changedNames.get(source);
  if (names) return names;
  const found = new Set<string>();
  walk(source, (node) => {
    const target = changedBy(node);
    const name = target && lastName(target);
    if (name !== undefined && target && outlivesFunction(target)) found.add(name);
  });
  changedNames.set(source, (names = found));
  return names;
}

/** Whether the target is changed inside a function, other than its own constructor or declarer. */
function outlivesFunction(target: ts.Expression): boolean {
  const owner = ts.findAncestor(target, isFunctionNode);
  if (!owner || ts.isConstructorDeclaration(owner)) return false;
  const isConstructorFunction =
    ts.isFunctionDeclaration(owner) && /^\p{Lu}/u.test(owner.name?.text ?? "");
  let root = unwrap(target);
  while (ts.isPropertyAccessExpression(root)) root = unwrap(root.expression);
  if (!ts.isIdentifier(root)) return !isConstructorFunction;
  const { text } = root;
  const declares = ({ name }: ts.NamedDeclaration): boolean =>
    name !== undefined && ts.isIdentifier(name) && name.text === text;
  for (let at: ts.Node = target; at !== owner; at = at.parent) {
    const statements = ts.isBlock(at) ? at.statements.filter(ts.isVariableStatement) : [];
    if (statements.some(({ declarationList }) => declarationList.declarations.some(declares)))
      return false;
  }
  return !owner.parameters.some(declares);
}
