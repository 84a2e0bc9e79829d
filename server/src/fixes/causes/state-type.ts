import ts from "typescript";
import type { Graph } from "../../model/graph";
import { isAtLeast } from "../../model/version";
import type { Patch } from "../edit/patch";
import { isWritableAt } from "../edit/scope";
import {
  isFunction,
  isMethodCall,
  isReference,
  isTypeScript,
  propertyNamed,
  typeArgumentOf,
} from "../edit/syntax";
import { zodImport } from "../reducers/zod-syntax";

/**
 * Once `addNode` has options, the compiler no longer infers the state of a node that is written in
 * place. Gives such a node's parameter the type that it had.
 */
export function keepStateType(patch: Patch, action: ts.Node | undefined, graph: Graph): void {
  const [state] = action && isFunction(action) ? action.parameters : [];
  if (!action || !state || state.type || !patch.isFirstAt(state)) return;
  const annotation = stateAnnotation(patch, action, graph);
  const isBare = state.getSourceFile().text[state.pos - 1] !== "(";
  if (annotation) patch.wrap(state.name, isBare ? "(" : "", annotation + (isBare ? ")" : ""));
}

/** The same for a node that a fix writes in place of `action`: what goes after its parameter. */
export function annotationFor(patch: Patch, action: ts.Node, graph: Graph): string {
  const options = isMethodCall(action.parent, "addNode") ? action.parent.arguments[2] : undefined;
  return options && !propertyNamed(options, "input") ? stateAnnotation(patch, action, graph) : "";
}

function stateAnnotation(patch: Patch, action: ts.Node, graph: Graph): string {
  const call = action.parent;
  if (!isTypeScript(action) || !isMethodCall(call, "addNode")) return "";
  if (!isAtLeast(graph.version, [1, 0, 0]) || call.typeArguments) return "";
  const type = stateType(patch, action, graph);
  if (type) return `: ${type}`;
  // With the name as its only type argument, the call takes the overload that infers the state.
  const [name] = call.arguments;
  if (name && (ts.isStringLiteralLike(name) || isReference(name)) && patch.isFirstAt(name)) {
    patch.insert(
      call,
      call.expression.end,
      `<${isReference(name) ? "typeof " : ""}${name.getText()}>`,
    );
  }
  return "";
}

function stateType(patch: Patch, at: ts.Node, { site, schemas }: Graph): string | undefined {
  const { span, style } = schemas.state;
  const given = style === "channels" ? typeArgumentOf(patch.nodeAt(site)) : patch.nodeAt(span);
  if (!given || !isWritableAt(given, at)) return undefined;
  if (style === "channels") return given.getText();
  if (!isReference(given)) return undefined;
  if (!style?.startsWith("zod")) return `typeof ${given.getText()}.State`;
  const zod = zodImport(at)?.name;
  return zod && `${zod}.infer<typeof ${given.getText()}>`;
}
