import ts from "typescript";
import { unique } from "../../model/collections";
import type { Field } from "../../model/field";
import type { Graph } from "../../model/graph";
import { supports } from "../../model/version";
import { code } from "../../rules/wording";
import { isBlank } from "../current-value";
import { definingValue } from "../edit/definitions";
import type { Patch } from "../edit/patch";
import { resolved } from "../edit/scope";
import { descendants, holds, isMethodCall, type MethodCall, propertyValue } from "../edit/syntax";
import type { Target } from "./attach";
import { type MergeKind, MERGES } from "./catalogue";
import { overwrite } from "./overwrite";
import { defaultCall } from "./zod-syntax";

/** Names and calls that are followed from `app.invoke` back to `new StateGraph`. */
const MOST_LINKS = 6;

/**
 * A run's input and `updateState` go through the reducer too. Makes those that were to take the
 * place of a value, such as an earlier run's or a default, still do so.
 */
export function overwriteInputs(
  patch: Patch,
  { field, declaration, sharers }: Target,
  kind: MergeKind,
): { readonly overwritten: boolean; readonly clause: string } {
  const replacing = sharers.flatMap(({ graph }) =>
    inputsTo(patch, graph, field.name)
      .filter((value) => startsFilled(field, kind) || (graph.checkpointed && isBlank(value)))
      .map((value) => ({ value, graph })),
  );
  if (replacing.length === 0) {
    const isAdded = field.mayStartSet && startsFilled(field, kind);
    return {
      overwritten: false,
      clause: isAdded ? " (an input will be added to the default)" : "",
    };
  }
  // A Zod object checks the input as it is, and refuses the wrapper.
  const isRefused = declaration.style.startsWith("zod");
  if (isRefused || !replacing.every(({ graph }) => supports(graph.version, "overwrite"))) {
    patch.doubtful = true;
    return { overwritten: false, clause: " (an input will no longer replace it)" };
  }
  for (const value of unique(replacing.map((input) => input.value))) {
    overwrite(patch, value, declaration.style !== "channels");
  }
  return { overwritten: true, clause: ", and pass its input as an `Overwrite`" };
}

/** A default of `false` makes every "and" false. Returns what the title has to say of that. */
export function restart(patch: Patch, { field, declaration }: Target, kind: MergeKind): string {
  const { absorbing, start } = MERGES[kind];
  if (start === undefined || absorbing === undefined || defaultOf(field) !== absorbing) return "";
  patch.doubtful = true;
  const written = defaultCall(patch.nodeAt(declaration.value))?.arguments[0];
  if (declaration.style !== "state-schema" || !written) return ` (it starts at ${code(absorbing)})`;
  patch.replace(written, start);
  return `, and start it at ${code(start)}`;
}

function defaultOf({ initial }: Field): string | undefined {
  return initial.kind === "default" ? initial.text.replace(/^\(\)\s*=>\s*/, "") : undefined;
}

function startsFilled(field: Field, kind: MergeKind): boolean {
  const isEmpty = /^\(?(\[\s*\]|\{\s*\}|0(?!\.)|""|''|null|undefined)/.test(
    defaultOf(field) ?? "0",
  );
  return MERGES[kind].accumulates === true && !isEmpty;
}

/** The values that code near the graph gives the key from outside, in an object of its own. */
function inputsTo(patch: Patch, graph: Graph, key: string): ts.Node[] {
  const { project } = patch;
  const isEntry = (node: ts.Node): node is MethodCall =>
    isMethodCall(node, "invoke", "stream", "streamEvents", "updateState");
  return [graph.site.file, ...project.importersOf(graph.site.file)]
    .filter((file) => project.text(file)?.includes(key) === true)
    .map((file) => project.parse(file))
    .flatMap((source) => ("problem" in source ? [] : descendants(source, isEntry)))
    .filter((call) => isGraph(patch, call.expression.expression, graph, MOST_LINKS))
    .flatMap((call) => {
      const input = call.arguments[call.expression.name.text === "updateState" ? 1 : 0];
      return propertyValue(input && resolved(input), key) ?? [];
    });
}

function isGraph(patch: Patch, node: ts.Node, graph: Graph, links: number): boolean {
  const value = definingValue(patch, node);
  if (holds(value, graph.site)) return true;
  if (!ts.isCallExpression(value) || links === 0) return false;
  const maker = isMethodCall(value) ? value.expression : value;
  return isGraph(patch, maker.expression, graph, links - 1);
}
