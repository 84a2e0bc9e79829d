import ts from "typescript";
import type { Graph } from "../../model/graph";
import { spanKey } from "../../model/span";
import type { TaskWrite } from "../../rules/finding";
import { isAssigned } from "../current-value";
import { inlineObjectText, isVariableName, layoutOf, lineBreak, memberText } from "../edit/layout";
import { insertStatementAfter } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { freshName, referencesTo, resolved } from "../edit/scope";
import {
  enclosingFunction,
  type FunctionNode,
  isAsync,
  isMethodCall,
  resultsOf,
} from "../edit/syntax";
import { nodeNamed } from "./builder";
import { isOnlyReturned } from "./callers";
import { alwaysChanges, keysChangedBy } from "./echo";
import { changeProperty, givenText, leaveOut } from "./passed-state";
import { allowPartialResult } from "./return-types";

/**
 * For a node that builds a whole new state in a way that is best left as it is: keeps only the
 * changed keys of its result.
 */
export function pickChanges(patch: Patch, { task, write }: TaskWrite, graph: Graph): void {
  const node = nodeNamed(graph, task.node);
  const keys = keysChangedBy(task);
  const sure = keys.filter((key) => alwaysChanges(task, key));
  const { body } = node;
  const isShared = graph.nodes.some(
    (other) => other !== node && body && other.body && spanKey(other.body) === spanKey(body),
  );
  const commands = task.writes.some(({ span }) =>
    enclosingFunction(patch.nodeAt(span))?.getText().includes("Command("),
  );
  const routes = commands || task.routes.some(({ kind }) => kind === "goto");
  need(!write.tool && !write.through && !routes && task.gaps.length === 0);
  const action = patch.nodeAt(node.action);
  if (!patch.isFirstAt(action)) return;
  if (isMethodCall(action, "assign")) {
    need(sure.length === keys.length && keys.every(isVariableName));
    const object = inlineObjectText(keys);
    return patch.wrap(action, "", `.pipe((${object}) => (${object}))`);
  }
  const fn = patch.functionAt(body);
  if (isShared || !isOnlyReturned(patch, fn)) {
    need(graph.nodes.every((it) => it === node || spanKey(it.action) !== spanKey(node.action)));
    return pickAround(patch, action, fn, (next, state) =>
      keys.map((key) =>
        changeProperty(
          action,
          key,
          next,
          sure.includes(key) ? undefined : memberText(action, state, key),
        ),
      ),
    );
  }
  allowPartialResult(patch, fn);
  const old = (key: string): string | undefined =>
    sure.includes(key) ? undefined : givenText(unchangedState(fn), task, key);
  const properties = (name: string): string[] =>
    keys.map((key) => changeProperty(fn, key, name, old(key)));
  for (const result of resultsOf(fn)) {
    const value = resolved(result);
    need(!ts.isNewExpression(value) && !ts.isArrayLiteralExpression(value));
    if (ts.isIdentifier(result)) leaveOut(patch, result, properties(result.text));
    else pickFrom(patch, result, fn, properties);
  }
}

/** Leaves a function that other code needs as it is, and puts a node around it. */
function pickAround(
  patch: Patch,
  action: ts.Node,
  fn: FunctionNode,
  properties: (next: string, state: string) => string[],
): void {
  const [state, config, next] = ["state", "config", "next"].map((it) => freshName(it, action));
  const given = [state, config].slice(0, Math.max(1, fn.parameters.length)).join(", ");
  const { semicolon } = layoutOf(action);
  const picked = properties(need(next), need(state));
  const keep = picked.length > 0 ? `const ${next} = ` : "";
  need(ts.isLeftHandSideExpression(action));
  patch.wrap(
    action,
    `async (${given}) => {${lineBreak(action, 1)}${keep}await `,
    `(${given})${semicolon}${lineBreak(action, 1)}return ${inlineObjectText(picked)}${semicolon}${lineBreak(action)}}`,
  );
}

function unchangedState(fn: FunctionNode): ts.Node {
  const state = needKind(fn.parameters[0]?.name, ts.isIdentifier);
  need(!referencesTo(state).some(isAssigned));
  return state;
}

function pickFrom(
  patch: Patch,
  result: ts.Node,
  fn: FunctionNode,
  properties: (name: string) => string[],
): void {
  const name = freshName("next", result);
  const wait = ts.isCallExpression(result) ? "await " : "";
  // Nothing shows whether a call gives a promise.
  if (wait && !isAsync(fn))
    patch.insert(fn, need(!ts.isMethodDeclaration(fn) && !fn.type && fn.getStart()), "async ");
  const picked = properties(name);
  const keep = (picked.length > 0 ? `const ${name} = ` : "") + wait;
  const exit = `return ${inlineObjectText(picked)}`;
  const statement = result.parent;
  need(keep !== "");
  if (ts.isReturnStatement(statement)) {
    need(ts.isBlock(statement.parent));
    patch.replaceRange(statement, statement.getStart(), result.getStart(), keep);
    return insertStatementAfter(patch, statement, exit);
  }
  need(result === fn.body);
  patch.wrap(result, `{ ${keep}`, `; ${exit}${layoutOf(fn).semicolon} }`);
}
