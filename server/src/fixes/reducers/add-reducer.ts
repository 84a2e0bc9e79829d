import ts from "typescript";
import { unique } from "../../model/collections";
import type { Field } from "../../model/field";
import type { Graph } from "../../model/graph";
import { type Span, spanKey } from "../../model/span";
import { supports } from "../../model/version";
import { code, listOf } from "../../rules/wording";
import { isBlank, usesOfField } from "../current-value";
import { Patch } from "../edit/patch";
import { resolved } from "../edit/scope";
import { dressed, isFallback, keyOf } from "../edit/syntax";
import type { FixContext } from "../fix";
import type { Draft } from "../remedy";
import { attachReducer, type Target } from "./attach";
import { type MergeKind, MERGES } from "./catalogue";
import { mergesFor } from "./choose";
import { redeclare } from "./redeclare";
import { type Plan, reducerText } from "./reducer-text";
import {
  type Adaptation,
  adaptWriters,
  hasRequiredKeys,
  sharersOf,
  type Writer,
  writersOf,
} from "./writers";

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
    const survey = { ...target, context, writers: writersOf(reader, target.sharers, context) };
    const declared = reader.nodeAt(target.declaration.definition).getText();
    drafts = {
      merging: mergesFor(field, declared, survey.writers).map(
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
  const adaptation = adaptWriters(patch, writers, kind);
  const overwritten = adaptation.overwriting.length > 0;
  attachReducer(patch, survey, { ...planFor(patch, survey, kind), overwritten });
  const isCarried = writers.some(({ value }) => !value);
  patch.certain =
    !(isCarried && MERGES[kind].accumulates) &&
    adaptation.unsettled.length === 0 &&
    isContained(survey);
  patch.doubtful ||=
    adaptation.unsettled.length > 0 ||
    persistenceChange(field) !== "" ||
    hasUnseenWriters(survey) ||
    (kind === "merge" && writeSameKey(writers));
  const verb = field.channel.reducer ? "Change the reducer of" : "Add a reducer to";
  const does = `${field.channel.reducer ? "to one that" : "that"} ${MERGES[kind].does}`;
  return `${verb} ${code(field.name)} ${does}${persistenceChange(field)}${describe(adaptation)}`;
}

function keepNewest(patch: Patch, survey: Survey): string {
  const { field } = survey;
  attachReducer(patch, survey, {
    kind: "newest",
    nullable: field.type.optional,
    mayDefault: false,
  });
  patch.certain = true;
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
      !(kind === "merge" && hasRequiredKeys(patch, survey.declaration)) &&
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

function persistenceChange({ channel }: Field): string {
  if (channel.class === "UntrackedValue") return " (it will then be checkpointed)";
  const isCleared = channel.class === "EphemeralValue" || channel.class === "AnyValue";
  return isCleared ? " (it will then stay checkpointed and no longer be cleared)" : "";
}

function describe({ shortened, overwriting, unsettled }: Adaptation): string {
  const rewritten = unique([...shortened, ...overwriting]).toSorted();
  const rewrites = rewritten.length > 0 ? `, and adapt the writes of ${listOf(rewritten)}` : "";
  if (unsettled.length === 0) return rewrites;
  return `${rewrites} (the writes of ${listOf(unique(unsettled))} will be merged too, and no longer replace it)`;
}
