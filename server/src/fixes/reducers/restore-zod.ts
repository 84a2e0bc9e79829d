import ts from "typescript";
import { argumentsOf, dressed } from "../../evaluate/syntax";
import type { LostReducer } from "../../model/field";
import { spanKey } from "../../model/span";
import { imported, LANGGRAPH_ZOD } from "../edit/imports";
import {
  fittingObjectText,
  inlineObjectText,
  keyText,
  lineBreak,
  objectText,
} from "../edit/layout";
import {
  appendItem,
  chainAfter,
  chainAnchor,
  insertStatementBefore,
  removeCall,
} from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { exportedName, isWritableAt, resolved } from "../edit/scope";
import {
  bare,
  callChain,
  descendants,
  holds,
  isMethodCall,
  isTypeScript,
  keyOf,
  lastName,
  type MethodCall,
  propertyNamed,
  propertyValue,
} from "../edit/syntax";
import { attachMetadata, isBlankDefault, metadataOf, movedDefault } from "./attach-zod";
import { skippingMissing } from "./catalogue";
import { makeReducedValue, shapeSpread } from "./reduced-value";
import { redeclare } from "./redeclare";
import type { Loss } from "./restore";
import { defaultCall, outputType } from "./zod-syntax";

/** The call that attaches a reducer to a Zod schema, taken apart. */
interface Attachment {
  readonly call: ts.CallExpression;
  readonly schema: ts.Node;
  readonly fn: ts.Node | undefined;
  /** The object with `reducer` and `default`, where the call has one. */
  readonly metadata: ts.Node | undefined;
}

/** Makes the attaching call the last of its chain. */
export function reorderCalls(patch: Patch, { lost, field }: Loss): string {
  const offender = patch.callAt(lost.at);
  const chain = callChain(outermostCall(offender));
  const inner =
    lost.attached && holds(offender, lost.attached) && attachmentAt(patch.nodeAt(lost.attached));
  if (inner && isPluginCall(offender)) return swapPluginCalls(patch, inner.call, offender);
  if (!inner) {
    // The reducer is on a schema made elsewhere, which any call copies without it.
    if (patch.attempt(() => attachAgain(patch, lost, outermostCall(offender)))) {
      return "attach it again to the changed schema";
    }
    const later = chain.slice(chain.indexOf(offender));
    for (const call of later) removeCall(patch, call);
    patch.doubtful = !later.every((call) => isMethodCall(call, "describe", "meta", "optional"));
    return `remove ${later.map(({ expression }) => `\`.${expression.name.text}()\``).join(", ")}`;
  }
  const later = chain.filter((call) => call.end > inner.call.end);
  const moved = later.filter((call) => !isMethodCall(call, "default"));
  const initial = later.find((call) => isMethodCall(call, "default"))?.arguments[0];
  const shared = inner.metadata || isPluginCall(inner.call) ? undefined : inner.call.arguments[1];
  const keepsInitial = initial && !inner.metadata && !shared;
  for (const call of later) removeCall(patch, call);
  for (const call of keepsInitial ? later : moved) chainBefore(patch, inner, call);
  if (initial && !keepsInitial && !propertyNamed(inner.metadata, "default")) {
    // In the metadata it is an initial value. On the schema, Zod 4 would feed it to every invoke.
    const type = isTypeScript(initial) ? outputType(inner.schema) : undefined;
    if (shared) patch.wrap(shared, "{ ...", `, ${movedDefault(initial, type)} }`);
    else appendItem(patch, need(inner.metadata), movedDefault(initial, type));
  }
  if (moved.some(isLoosening)) {
    letMissingPass(
      patch,
      inner,
      "type" in field && isTypeScript(offender) ? outputType(outermostCall(offender)) : undefined,
    );
  }
  return "attach it last";
}

/** Gives a schema the reducer that another one has. With `ifChanged`, only if the two differ. */
export function attachAgain(
  patch: Patch,
  lost: LostReducer,
  schema: ts.Node,
  ifChanged = false,
): void {
  const within = patch.nodeAt(need(lost.attached ?? lost.reducer.span));
  const original = need(attachmentAt(need(ts.findAncestor(within, (it) => !!attachmentAt(it)))));
  const { call, metadata } = original;
  const fn = need(original.fn);
  need(!ifChanged || original.schema.getText() !== schema.getText());
  need(!isPluginCall(call) && isWritableAt(metadata ?? fn, schema));
  const initial = defaultCall(schema);
  const admitsMissing = callChain(schema).some(isLoosening);
  const type = isTypeScript(schema) ? outputType(schema) : undefined;
  const text = admitsMissing ? passingMissing(`(${fn.getText()})`, type) : fn.getText();
  const input = propertyNamed(propertyValue(metadata, "reducer"), "schema")?.getText() ?? [];
  const first = initial?.arguments[0];
  const start = first ? movedDefault(first, type) : propertyNamed(metadata, "default")?.getText();
  if (initial) removeCall(patch, initial);
  const reducer = fittingObjectText(schema, [input, `fn: ${text}`].flat(), 1);
  const properties = [`reducer: ${reducer}`, ...(start ? [start] : [])];
  attachMetadata(patch, schema, properties, isMethodCall(call, "register"));
}

/** `.langgraph.metadata()` copies the schema like any other call, so it has to come first. */
function swapPluginCalls(patch: Patch, attaching: ts.CallExpression, later: MethodCall): string {
  const { schema } = need(attachmentAt(attaching));
  patch.insert(schema, schema.end, later.getSourceFile().text.slice(attaching.end, later.end));
  patch.replaceRange(later, attaching.end, later.end, "");
  return "attach it last";
}

function isPluginCall(call: ts.Node): boolean {
  return isMethodCall(call) && lastName(call.expression.expression) === "langgraph";
}

function isLoosening(call: ts.Node): boolean {
  return isMethodCall(call, "optional", "nullable", "nullish");
}

function passingMissing(fn: string, type: string | undefined): string {
  const annotation = type ? `: ${type}` : "";
  const body = skippingMissing("current", "next", `${fn}(current, next)`);
  return `(current${annotation}, next${annotation})${annotation} => ${body}`;
}

export function keepObjectCallOffReducers(patch: Patch, { lost, problem, field }: Loss): string {
  const call = patch.callAt(lost.at);
  const method = call.expression.name.text;
  const shape = patch.nodeAt(need(field.declaration).key).parent.parent;
  const spared = problem.graph.fields.filter(
    ({ lostReducer }) => lostReducer && spanKey(lostReducer.at) === spanKey(lost.at),
  );
  const [mask] = call.arguments;
  const listed = needKind(mask ?? shape, ts.isObjectLiteralExpression).properties;
  const others = listed
    .flatMap((it) => keyOf(it) ?? [])
    .filter((key) => !spared.some(({ name }) => name === key));
  const text = inlineObjectText(others.map((key) => `${keyText(call, key)}: true`));
  if (others.length === 0) removeCall(patch, call);
  else if (mask) patch.replace(mask, text);
  else appendItem(patch, call, text);
  return `apply \`.${method}()\` only to the other fields`;
}

export function useLibraryRegistry(patch: Patch, { lost }: Loss): string {
  const call = patch.callAt(lost.at);
  const registry = imported(patch, call, "registry", LANGGRAPH_ZOD);
  const metadata = needKind(call.arguments.at(-1), ts.isObjectLiteralExpression);
  const ours = metadata.properties.filter((it) => /^(reducer|default)$/.test(keyOf(it) ?? ""));
  const reducer = need(propertyValue(metadata, "reducer"));
  const isNested = ts.isObjectLiteralExpression(resolved(reducer));
  const last = outermostCall(call);
  if (ours.length === metadata.properties.length && last === call) {
    patch.replaceRange(
      call,
      call.expression.name.getStart(),
      metadata.getStart(),
      `register(${registry}, `,
    );
    if (!isNested) patch.wrap(reducer, "{ fn: ", " }");
  } else {
    const texts = ours.map((it) =>
      keyOf(it) === "reducer" && !isNested ? `reducer: { fn: ${reducer.getText()} }` : it.getText(),
    );
    if (ours.length === metadata.properties.length) removeCall(patch, call);
    else for (const property of ours) patch.removedItems.add(property);
    chainAfter(patch, last, `register(${registry}, ${objectText(chainAnchor(last), texts)})`);
  }
  return "register it with LangGraph's `registry`";
}

export function nestUnderFn(patch: Patch, { lost }: Loss): string {
  const metadata = resolved(need(argumentsOf(patch.nodeAt(lost.at)).at(-1)));
  patch.wrap(need(propertyValue(metadata, "reducer")), "{ fn: ", " }");
  return "give it as `{ reducer: { fn } }`";
}

export function useReducedValue(patch: Patch, { lost, field, problem }: Loss): string {
  if (lost.reducer.kind === "messages") {
    const value = patch.nodeAt(field.declaration?.value ?? lost.at);
    replaceMessages(patch, value, field.name, imported(patch, value, "MessagesValue"));
    return "use `MessagesValue`";
  }
  const value = patch.nodeAt(need(field.declaration).value);
  const attachment = need(attachmentAt(patch.nodeAt(lost.attached ?? lost.at)));
  const { schema, fn, metadata } = attachment;
  const spread = shapeSpread(patch, value, problem.graph);
  need([fn, metadata].every((part) => !part || isWritableAt(part, spread ?? value)));
  const inputSchema = propertyValue(propertyValue(metadata, "reducer"), "schema");
  const options = [
    `reducer: ${need(fn).getText()}`,
    ...(inputSchema ? [`inputSchema: ${inputSchema.getText()}`] : []),
  ];
  if (!spread && holds(value, lost.attached ?? lost.at)) detach(patch, attachment);
  const initial = !defaultCall(schema) && propertyValue(metadata, "default");
  const suffix = initial ? `.default(${initial.getText()})` : "";
  makeReducedValue(patch, { value, spread, name: field.name }, () => options, suffix);
  return "use a `ReducedValue`";
}

/** Declares the field anew where `at` gives it, be that a value or a spread of the library's. */
export function replaceMessages(
  patch: Patch,
  at: ts.Node,
  name: string,
  declaration: string,
): void {
  const spreads = descendants(
    ts.isSpreadAssignment(at.parent) ? at.parent : at,
    ts.isSpreadAssignment,
  );
  const spread = spreads.find((it) => /Messages(Annotation|ZodState)\./.test(it.getText()));
  if (spread) patch.replace(spread, `${keyText(at, name)}: ${declaration}`);
  else patch.replace(need(spreads.length === 0 && at), declaration);
}

export function moveToAgentSchema(patch: Patch, { lost, field, problem }: Loss): string {
  const attachment = need(attachmentAt(patch.nodeAt(lost.attached ?? lost.at)));
  const fn = need(attachment.fn);
  const initial = propertyValue(attachment.metadata, "default");
  patch.doubtful =
    initial !== undefined && !["[]", "{}", "0"].some((blank) => isBlankDefault(initial, blank));
  redeclare(patch, problem.graph, {
    field: need("channel" in field && field),
    reducerAt: (at) => need(isWritableAt(fn, at) && fn.getText()),
  });
  return "give the agent a `StateSchema` with a `ReducedValue`";
}

function attachmentAt(node: ts.Node): Attachment | undefined {
  const call = bare(node);
  if (!ts.isCallExpression(call)) return undefined;
  if (isMethodCall(call, "reducer") && ts.isPropertyAccessExpression(call.expression.expression)) {
    return {
      call,
      schema: call.expression.expression.expression,
      fn: call.arguments[0],
      metadata: undefined,
    };
  }
  const isWrapped = exportedName(call.expression) === "withLangGraph";
  const schema = isWrapped
    ? call.arguments[0]
    : isMethodCall(call, "register") && call.expression.expression;
  if (!schema) return undefined;
  const metadata = metadataOf(call)?.object;
  const reducer = propertyValue(resolved(call.arguments[1] ?? call), "reducer");
  return { call, schema, fn: reducer && propertyValue(resolved(reducer), "fn"), metadata };
}

function detach(patch: Patch, { call, schema }: Attachment): void {
  patch.replaceRange(call, call.getStart(), schema.getStart(), "");
  patch.replaceRange(call, schema.end, call.end, "");
}

/** Repeats a call on the schema that the reducer is attached to. */
function chainBefore(patch: Patch, { call, schema }: Attachment, moved: MethodCall): void {
  const isOnOwnLine = chainAnchor(call) !== call;
  const text = moved
    .getSourceFile()
    .text.slice(moved.expression.expression.end, moved.end)
    .trimStart();
  need(!isPluginCall(moved));
  patch.insert(
    schema,
    schema.end,
    isOnOwnLine || !text.startsWith(".") ? lineBreak(chainAnchor(call)) + text : text,
  );
}

/** The reducer was written for values that are there, and the schema now admits missing ones. */
function letMissingPass(
  patch: Patch,
  { fn, metadata }: Attachment,
  type: string | undefined,
): void {
  if (!fn || propertyNamed(propertyValue(metadata, "reducer"), "schema")) return;
  const annotation = type ? `: ${type}` : "";
  if (!ts.isArrowFunction(fn) && !ts.isFunctionExpression(fn)) {
    return patch.replace(fn, passingMissing(fn.getText(), type));
  }
  const [current, next] = fn.parameters.map(({ name }) => name.getText());
  if (
    !current ||
    !next ||
    fn.parameters.some((it) => /undefined|null/.test(it.type?.getText() ?? ""))
  )
    return;
  const typed = `(${current}${annotation}, ${next}${annotation})${annotation}`;
  const open = fn.getSourceFile().text.lastIndexOf("(", fn.parameters.pos);
  const close = fn.type?.end ?? fn.getSourceFile().text.indexOf(")", fn.parameters.end) + 1;
  patch.replaceRange(fn, open, close, typed);
  const [before, after] = skippingMissing(current, next, "\0").split("\0");
  if (!ts.isBlock(fn.body)) return patch.wrap(fn.body, before ?? "", after ?? "");
  const guard = `if (${current} == null || ${next} == null) return ${next} ?? ${current}`;
  insertStatementBefore(patch, need(fn.body.statements[0]), guard);
}

function outermostCall(call: ts.Node): ts.Node {
  const outer = dressed(call).parent.parent;
  return isMethodCall(outer) && bare(outer.expression.expression) === call
    ? outermostCall(outer)
    : call;
}
