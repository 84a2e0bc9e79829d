import ts from "typescript";
import { dressed } from "../../evaluate/syntax";
import { unique } from "../../model/collections";
import type { Field } from "../../model/field";
import type { Graph } from "../../model/graph";
import { type Span, spanKey } from "../../model/span";
import { supports } from "../../model/version";
import { code, listOf } from "../../rules/wording";
import { stopSpreadingBeside } from "../causes/passed-state";
import { isBlank, usesOfField } from "../current-value";
import { need, Patch } from "../edit/patch";
import { isWritableAt, resolved } from "../edit/scope";
import { isFallback, isTypeScript, keyOf } from "../edit/syntax";
import type { FixContext } from "../fix";
import type { Draft } from "../remedy";
import { type Adaptation, adaptWriters } from "./adapt-writers";
import { attachReducer, type Target } from "./attach";
import { boundedSchemas, partialSchemas } from "./bounds";
import { type MergeKind, MERGES } from "./catalogue";
import { isChildResult } from "./child-result";
import { mergesFor } from "./choose";
import { hasRequiredKeys, isOpenRecord, schemaOf } from "./declared-type";
import { itemKeyOf, windowOf } from "./idioms";
import { overwriteInputs, restart } from "./start";
import { withTypeByUse } from "./untyped";
import { redeclare } from "./redeclare";
import { type Plan, reducerText } from "./reducer-text";
import { sharersOf, type Writer, writersOf } from "./writers";

/** The fixes that give a field a reducer. */
export interface ReducerDrafts {
  /** Those that keep every write, likeliest first. */
  readonly merging: readonly Draft[];
  readonly keepNewest: readonly Draft[];
}

interface Survey extends Target {
  readonly writers: readonly Writer[];
  readonly context: FixContext;
}

export function reducerDrafts(field: Field, graph: Graph, context: FixContext): ReducerDrafts {
  const target = targetOf(field, graph, context);
  if (!target)
    return { merging: [], keepNewest: [(patch) => keepNewestInOwnSchema(patch, field, graph)] };
  const reader = new Patch(context.project);
  let drafts: ReducerDrafts = { merging: [], keepNewest: [] };
  reader.attempt(() => {
    const declared = reader.nodeAt(target.declaration.definition).getText();
    const writers = writersOf(reader, target.sharers, context);
    const runsChild = writers.some(({ value }) => value && isChildResult(value));
    const children = runsChild ? context.graphsUsing(graph.site.file) : [];
    const typed = withTypeByUse(reader, target, children, declared);
    const survey: Survey = { ...target, field: typed, context, writers };
    drafts = {
      merging: mergesFor(survey.field, declared, survey.writers).map(
        (kind) => (patch) => addMerging(patch, survey, kind),
      ),
      keepNewest: [(patch) => keepNewest(patch, survey)],
    };
  });
  return drafts;
}

export function targetOf(field: Field, graph: Graph, context: FixContext): Target | undefined {
  const { declaration, name } = field;
  if (!declaration) return undefined;
  const others = sharersOf(declaration, name, context).filter((sharer) => sharer.graph !== graph);
  return { field, declaration, sharers: [{ graph, field }, ...others] };
}

function addMerging(patch: Patch, survey: Survey, kind: MergeKind): string {
  const { field, writers } = survey;
  patch.certain = isContained(survey);
  const adaptation = adaptWriters(patch, writers, kind);
  const trimmed = writers.filter((writer) => writer.parallel && stopSpreadingBeside(patch, writer));
  const inputs = overwriteInputs(patch, survey, kind);
  const start = restart(patch, survey, kind);
  attachReducer(patch, survey, {
    ...adaptedPlan(patch, survey, kind, adaptation),
    overwritten: adaptation.overwriting.length > 0 || inputs.overwritten,
  });
  patch.certain &&= adaptation.unsettled.length === 0;
  patch.doubtful ||=
    adaptation.unsettled.length > 0 ||
    persistenceChange(field) !== "" ||
    hasUnseenWriters(survey) ||
    (kind === "merge" && (writeSameKey(writers) || writeWholeObjects(patch, survey)));
  const verb = field.channel.reducer ? "Change the reducer of" : "Add a reducer to";
  const does = `${field.channel.reducer ? "to one that" : "that"} ${MERGES[kind].does}`;
  return `${verb} ${code(field.name)} ${does}${start}${persistenceChange(field)}${describe(adaptation, trimmed)}${inputs.clause}`;
}

function keepNewest(patch: Patch, survey: Survey): string {
  const { field } = survey;
  attachReducer(patch, survey, {
    kind: "newest",
    nullable: field.type.optional,
    mayDefault: false,
  });
  patch.certain = isContained(survey);
  patch.doubtful = true;
  return `Keep the newest write to ${code(field.name)}, which drops the other writes${persistenceChange(field)}`;
}

/** The fields that the library declares without a reducer are written whole, so nothing merges. */
function keepNewestInOwnSchema(patch: Patch, field: Field, graph: Graph): string {
  const plan: Plan = { kind: "newest", nullable: false, mayDefault: false };
  redeclare(patch, graph, { field, reducerAt: (at, type) => reducerText(patch, at, plan, type) });
  patch.doubtful = true;
  return `Keep the newest write to ${code(field.name)} by declaring it in the state, which drops the other writes`;
}

function adaptedPlan(patch: Patch, survey: Survey, kind: MergeKind, adaptation: Adaptation): Plan {
  const { writers, declaration, sharers } = survey;
  const plan = planFor(patch, survey, kind);
  const replaceable = adaptation.replacing.length > 0;
  const checksWrites = sharers.some(({ graph }) => supports(graph.version, "stateSchema"));
  const schema = checksWrites && adaptation.shortened.length > 0 && schemaOf(patch, declaration);
  const isRecord = survey.field.type.kind === "record" && kind !== "map";
  const hasFixedKeys = isRecord && hasRequiredKeys(patch, declaration);
  return {
    ...plan,
    replaceable,
    clearable: adaptation.clearing.length > 0,
    mayDefault: plan.mayDefault || replaceable,
    window: kind === "window" ? windowText(patch, survey) : undefined,
    itemKey: writers.map(itemKeyOf).find((key) => key !== undefined),
    hasFixedKeys:
      isTypeScript(patch.nodeAt(declaration.value)) && !isOpenRecord(patch, declaration),
    schemas: !schema
      ? undefined
      : hasFixedKeys
        ? partialSchemas(patch, schema)
        : boundedSchemas(patch, schema, writers, kind),
  };
}

/** The window moves into the reducer, so all writers have to agree on it. */
function windowText(patch: Patch, { writers, declaration }: Survey): string {
  const windows = writers.flatMap((writer) => windowOf(writer) ?? []);
  const [text, another] = unique(windows.map((window) => window.getText()));
  need(!another && windows.every((it) => isWritableAt(it, patch.nodeAt(declaration.value))));
  return need(text);
}

function planFor(patch: Patch, survey: Survey, kind: MergeKind): Plan {
  const { field, writers } = survey;
  const writes = writers.flatMap((writer) => writer.writes);
  const writesNothing = writes.some(
    ({ write: { value } }) => value.constant && (value.constant.value ?? null) === null,
  );
  return {
    kind,
    nullable: field.type.optional || writesNothing,
    mayDefault:
      !field.type.optional &&
      !(MERGES[kind].neutral === "{}" && hasRequiredKeys(patch, survey.declaration)) &&
      !isAbsenceSeen(patch, survey),
  };
}

/** Whether some code acts differently on an empty value than on none: a test, or a copied state. */
function isAbsenceSeen(patch: Patch, { sharers, writers, context, declaration }: Survey): boolean {
  const sites = new Set(sharers.map(({ graph }) => spanKey(graph.site)));
  const isSubgraph = context
    .graphsUsing(declaration.key.file)
    .flatMap(({ tasks }) => tasks.flatMap(({ writes }) => writes))
    .some(({ carrier }) => carrier?.kind === "subgraph" && sites.has(spanKey(carrier.graph.site)));
  if (isSubgraph || writers.some(({ value }) => !value)) return true;
  return sharers.some(({ graph, field }) =>
    graph.tasks.some(
      (task) =>
        task.writes.some(({ carrier }) => carrier) ||
        usesOfField(patch, task, field.name, "router").some(isTested) ||
        usesOfField(patch, task, field.name).some(isTested),
    ),
  );
}

function isTested(use: ts.Node): boolean {
  const node = dressed(use);
  const { parent } = node;
  if (isFallback(parent)) return parent.left === node && !isBlank(parent.right);
  if (ts.isBinaryExpression(parent)) return /^(&&|[=!]==?)$/.test(parent.operatorToken.getText());
  return (
    ts.isIfStatement(parent) ||
    ts.isPrefixUnaryExpression(parent) ||
    ts.isTypeOfExpression(parent) ||
    (ts.isConditionalExpression(parent) && parent.condition === node)
  );
}

/** Whether no graph has the key in a second schema, where the new channel could clash. */
function isContained({ field, declaration, context }: Survey): boolean {
  const isOwn = (span: Span | undefined): boolean =>
    span !== undefined && spanKey(span) === spanKey(declaration.definition);
  return context.graphsUsing(declaration.definition.file).every((graph) => {
    const { input, output } = graph.schemas;
    const later = [input, output, ...graph.nodes.map((node) => node.input)];
    if (graph.prebuilt || !later.some((schema) => schema?.keys.includes(field.name))) return true;
    const first = graph.fields.find(({ name }) => name === field.name)?.declaration;
    const isOneChannel =
      declaration.style === "annotation" || supports(graph.version, "sharedReducerFunction");
    return isOwn(first?.definition) && isOneChannel;
  });
}

/** Code that was not followed may return the current value with its own. */
function hasUnseenWriters({ sharers }: Survey): boolean {
  return sharers.some(({ graph, field }) =>
    graph.tasks.some(
      ({ gaps, reads }) =>
        gaps.some(({ hides }) => hides === "writes") &&
        reads.some((read) => read.field === field.name),
    ),
  );
}

/** Whether parallel writes give the record the same key, so that merging still drops a value. */
function writeSameKey(writers: readonly Writer[]): boolean {
  const keys = writers.flatMap(({ value, parallel, writes }) => {
    const object = parallel && value && resolved(value);
    if (!object || !ts.isObjectLiteralExpression(object)) return [];
    const repeats = writes.some(({ task, write }) => write.twice !== false || task.sent);
    const nodes = writes.map(({ task }) => task.node);
    return object.properties
      .flatMap((property) => keyOf(property) ?? [])
      .map((key) => ({ key, nodes: repeats ? [...nodes, ""] : nodes }));
  });
  const isShared = (key: string): boolean =>
    unique(keys.filter((it) => it.key === key).flatMap(({ nodes }) => nodes)).length > 1;
  return keys.some(({ key }) => isShared(key));
}

/** Where each write has every key, merging is only another way to keep the newest. */
function writeWholeObjects(patch: Patch, { writers, declaration }: Survey): boolean {
  const isListed = (value: ts.Node | undefined): boolean =>
    value !== undefined && ts.isObjectLiteralExpression(resolved(value));
  return (
    hasRequiredKeys(patch, declaration) &&
    writers.some(({ parallel, value, uses }) => parallel && !isListed(value) && uses.length === 0)
  );
}

function persistenceChange({ channel }: Field): string {
  if (channel.class === "UntrackedValue") return " (it will then be checkpointed)";
  const isCleared = channel.class === "EphemeralValue" || channel.class === "AnyValue";
  return isCleared ? " (it will then stay checkpointed and no longer be cleared)" : "";
}

function describe(
  { shortened, overwriting, replacing, clearing, unsettled }: Adaptation,
  trimmed: readonly Writer[],
): string {
  const spreading = trimmed.flatMap(({ writes }) => writes.map(({ task }) => task.node));
  const rewritten = unique([...shortened, ...overwriting, ...replacing, ...spreading]).toSorted();
  const rewrites =
    (clearing.length > 0 ? " and takes `[]` as a reset" : "") +
    (rewritten.length > 0 ? `, and adapt the writes of ${listOf(rewritten)}` : "");
  if (unsettled.length === 0) return rewrites;
  return `${rewrites} (the writes of ${listOf(unique(unsettled))} will be merged too, and no longer replace it)`;
}
