import type ts from "typescript";
import type { LazyShape } from "../../evaluate/shape";
import { spanOf } from "../../evaluate/syntax";
import { supports } from "../../model/version";
import type { Written } from "../arguments";
import { AnnotationRoot } from "../state/channels";
import { type FieldSpec, lastValue, MESSAGES_FIELD } from "../state/field-spec";
import type { GraphSchemas } from "../state/graph-schemas";
import {
  emptySchema,
  readSchema,
  type SchemaContext,
  type SchemaSpec,
  viewOf,
} from "../state/read-schema";
import { ZodSchema } from "../state/zod";

const UNTRACKED: FieldSpec = { ...lastValue(), channel: { class: "UntrackedValue", guard: true } };

/** The fields that `createAgent` takes from its own schema or a middleware's. */
export function readAgentSchema(context: SchemaContext, given: Written): SchemaSpec {
  const schema = readSchema({ ...context, forAgent: true }, given);
  if (schema.style !== "annotation") return schema;
  const ignored = emptySchema(given.node);
  // Only `Annotation.Root` is certainly meant as state. Either way the library makes no channel.
  const isRoot = context.run.single(given.value) instanceof AnnotationRoot;
  for (const [key, { declaration, reducer, definition: at }] of isRoot ? schema.fields : []) {
    const lost = reducer && at && { cause: "agent-schema" as const, at, attached: at, reducer };
    ignored.dead.set(key, { declaration, lost });
  }
  return ignored;
}

/** The first declaration of a key wins, and keys that start with `_` stay inside the agent. */
export function agentSchemas(
  { version }: SchemaContext,
  site: ts.Node,
  own: SchemaSpec | undefined,
  added: readonly SchemaSpec[],
  response: LazyShape | undefined,
): GraphSchemas {
  const state = emptySchema(own?.node ?? site, own?.style);
  const { fields } = state;
  const sources = own ? [own, ...added] : added;
  // Since agents are built on `StateSchema`, even `messages` can be declared anew.
  const isReplaced =
    supports(version, "stateSchema") && sources.some((schema) => schema.fields.has("messages"));
  if (!isReplaced) fields.set("messages", MESSAGES_FIELD);
  fields.set("jumpTo", UNTRACKED);
  for (const schema of sources) {
    for (const [key, spec] of schema.fields) {
      const kept = fields.get(key);
      fields.set(key, kept ? withTraceOf(spec, kept) : spec);
    }
    for (const [key, spec] of schema.dead) state.dead.set(key, spec);
    state.gaps.push(...schema.gaps);
    state.faults.push(...schema.faults);
  }
  const shown = [...fields].filter(([key]) => key !== "jumpTo" && !key.startsWith("_"));
  for (const [key, spec] of shown)
    if (spec.channel.class === "UntrackedValue") refuse(state, key, spec);
  const input = viewOf(
    state,
    shown.map(([key]) => key),
  );
  const output = viewOf(input);
  if (response) output.fields.set("structuredResponse", { ...UNTRACKED, shape: response });
  return { state, input, output };
}

/** What the node of a middleware's hook is given. A Zod schema brings its channels along. */
export function hookInput(
  context: SchemaContext,
  node: ts.Node,
  given: Written | undefined,
  read: SchemaSpec | undefined,
): SchemaSpec {
  const input = read ? viewOf(read) : emptySchema(node);
  const isZod = given && context.run.single(given.value) instanceof ZodSchema;
  const bringsChannels = isZod && supports(context.version, "stateSchema");
  for (const [key, spec] of bringsChannels ? readSchema(context, given).fields : []) {
    if (spec.reducer && !key.startsWith("_")) input.fields.set(key, spec);
  }
  for (const key of ["messages", "structuredResponse"])
    if (!input.fields.has(key)) input.fields.set(key, lastValue());
  return input;
}

/** Of a later declaration of a key, `invoke` still fills in the default. Its reducer is lost. */
function withTraceOf(later: FieldSpec, kept: FieldSpec): FieldSpec {
  const { reducer, definition: attached } = later;
  const at = kept.reducer ? undefined : kept.key;
  const lost =
    kept.lost ?? (reducer && at && { cause: "replaced" as const, at, attached, reducer });
  const takesDefault = kept.initial.kind !== "default" && later.initial.kind === "default";
  const { initial, defaultValue } = takesDefault ? later : kept;
  return { ...kept, initial, defaultValue, lost };
}

function refuse({ faults, node }: SchemaSpec, field: string, { declaration }: FieldSpec): void {
  faults.push({
    kind: "channel-clash",
    message: `The agent puts \`${field}\` in its input and output too, with a new \`UntrackedValue\` each time, so building it throws: Channel "${field}" already exists with a different type. A key that starts with \`_\` is left out of them.`,
    span: declaration?.key ?? spanOf(node),
    field,
  });
}
