import ts from "typescript";
import { unique } from "../../model/collections";
import type { Graph, GraphNode } from "../../model/graph";
import { type Span, spanKey } from "../../model/span";
import type { Task } from "../../model/task";
import type { TaskWrite } from "../../rules/finding";
import { isAssigned } from "../current-value";
import { definingValue } from "../edit/definitions";
import { inlineObjectText, isVariableName, layoutOf, lineBreak, stringText } from "../edit/layout";
import { need, needKind, type Patch } from "../edit/patch";
import { declarationOf, freshName, referencesTo, resolved } from "../edit/scope";
import {
  enclosingFunction,
  type FunctionNode,
  isAsync,
  isMethodCall,
  isTypeScript,
  resultsOf,
} from "../edit/syntax";
import { nodeNamed } from "./builder";
import { isOnlyReturned } from "./callers";
import { alwaysChanges, keysChangedBy } from "./echo";
import { changeProperty, givenText, leaveOut } from "./passed-state";
import { allowPartialResult } from "./return-types";
import { annotationFor } from "./state-type";

/**
 * For a node that builds a whole new state in a way that is best left as it is: keeps only the
 * changed keys of its result.
 */
export function pickChanges(patch: Patch, { task, write }: TaskWrite, graph: Graph): void {
  const node = nodeNamed(graph, task.node);
  const isCommand = ({ span }: { span: Span }): boolean =>
    enclosingFunction(patch.nodeAt(span))?.getText().includes("Command(") === true;
  const isPlain = !task.writes.some(isCommand) && task.routes.every(({ kind }) => kind !== "goto");
  need(isPlain && !write.tool && !write.through && task.gaps.length === 0);
  const action = patch.nodeAt(node.action);
  if (!patch.isFirstAt(action)) return;
  const isOwn = (part: (node: GraphNode) => Span | undefined): boolean => {
    const own = spanKey(need(part(node)));
    return graph.nodes.every((it) => it === node || spanKey(part(it) ?? it.span) !== own);
  };
  const fn = isMethodCall(action, "assign") ? undefined : patch.functionAt(node.body);
  const isEditable = fn && isOwn(({ body }) => body) && isOnlyReturned(patch, fn);
  if (isEditable && patch.attempt(() => pickInside(patch, fn, task))) return;
  need(isOwn((it) => it.action));
  if (!fn) return pipeThrough(patch, action, task);
  // A runnable cannot be called.
  need(!/Runnable|^new /.test(definingValue(patch, action).getText().slice(0, 20)));
  pickAround(patch, action, fn, task, graph);
}

/** For a function that returns a variable which holds the whole new state. */
function pickInside(patch: Patch, fn: FunctionNode, task: Task): void {
  const state = needKind(fn.parameters[0]?.name, ts.isIdentifier);
  const oldValue = (key: string): string | undefined => {
    if (alwaysChanges(task, key)) return undefined;
    need(!referencesTo(state).some(isAssigned));
    return givenText(fn, state.text, task, key);
  };
  const results = resultsOf(fn);
  need(keysChangedBy(task).length > 0);
  // Another variable can have a type without some of the keys.
  need(unique(results.map((it) => declarationOf(needKind(it, ts.isIdentifier)))).length === 1);
  allowPartialResult(patch, fn);
  for (const result of results) {
    const name = needKind(result, ts.isIdentifier).text;
    need(!ts.isCallExpression(resolved(result)) && !ts.isArrayLiteralExpression(resolved(result)));
    const properties = keysChangedBy(task).map((key) =>
      pickedProperty(fn, key, name, oldValue(key)),
    );
    leaveOut(patch, result, properties);
  }
}

/** Leaves the function as it is, for other code that needs it so, and puts a node around it. */
function pickAround(
  patch: Patch,
  action: ts.Node,
  fn: FunctionNode,
  task: Task,
  graph: Graph,
): void {
  const [fresh = "", config, next = ""] = ["state", "config", "next"].map((it) =>
    freshName(it, action === fn ? fn.body : action),
  );
  // An arrow that is written in place only needs a longer body.
  const own = action === fn && !ts.isBlock(fn.body) && !fn.type && fn.parameters[0]?.name;
  const state = own && ts.isIdentifier(own) ? own.text : fresh;
  const given = [state, config].slice(0, Math.max(1, fn.parameters.length)).join(", ");
  const keys = keysChangedBy(task);
  const picked = keys.map((key) =>
    pickedProperty(
      action,
      key,
      next,
      alwaysChanges(task, key) ? undefined : givenText(action, state, task, key),
    ),
  );
  const isLoose = isTypeScript(action) && !keys.every((key) => alwaysChanges(task, key));
  const keep = keys.length > 0 ? `const ${next}${isLoose ? ": any" : ""} = ` : "";
  const [open, close] = ts.isLeftHandSideExpression(action) ? ["", ""] : "()";
  const end = layoutOf(action).semicolon;
  const exit = `return ${inlineObjectText(picked)}${end}`;
  const before = `{${lineBreak(action, 1)}${keep}await `;
  const after = `${end}${lineBreak(action, 1)}${exit}${lineBreak(action)}}`;
  if (own && ts.isIdentifier(own) && ts.isLeftHandSideExpression(fn.body)) {
    if (!isAsync(fn)) patch.insert(fn, fn.getStart(), "async ");
    return patch.wrap(fn.body, before, after);
  }
  const parameters = given.replace(state, () => state + annotationFor(patch, action, graph));
  patch.wrap(action, `async (${parameters}) => ${before}${open}`, `${close}(${given})${after}`);
}

/** Where the key does not always change, the result can also be a part of the state, or nothing. */
function pickedProperty(at: ts.Node, key: string, next: string, old: string | undefined): string {
  const property = changeProperty(at, key, next, old);
  const test = `${next} && ${stringText(at, key)} in ${next} && `;
  return old === undefined ? property : property.replace("...(", () => `...(${test}`);
}

/** For `RunnablePassthrough.assign(…)`. */
function pipeThrough(patch: Patch, action: ts.Node, task: Task): void {
  const keys = keysChangedBy(task);
  need(keys.every((key) => alwaysChanges(task, key) && isVariableName(key)));
  const object = inlineObjectText(keys);
  patch.wrap(action, "", `.pipe((${object}) => (${object}))`);
}
