import type ts from "typescript";
import type { Interpreter } from "../../evaluate/interpreter";
import { spanOf } from "../../evaluate/syntax";
import type { Single } from "../../evaluate/values";
import type { Fault } from "../../model/graph";
import { supports } from "../../model/version";
import {
  BROKEN_REDUCER,
  defaultText,
  fieldFault,
  type FieldSpec,
  initialOf,
  lastValue,
  MESSAGES_FIELD,
  MESSAGES_REDUCER,
  withoutOldDefault,
} from "./field-spec";
import type { SchemaContext } from "./read-schema";
import { SchemaField, valueSchema } from "./state-schema";
import { ZodSchema } from "./zod";

/** What the library makes of one field of a Zod object. */
export function zodField(
  context: SchemaContext,
  value: Single,
  place: ts.Node,
): FieldSpec | "dead" | undefined {
  if (value instanceof SchemaField) return { ...lastValue(), channel: { class: "unknown" } };
  if (!(value instanceof ZodSchema)) return value.kind === "unknown" ? undefined : "dead";
  if (value.parts.isInUnknownRegistry && !value.meta) return undefined;
  const { origin: definition, lost, flaw, major } = value.parts;
  const { reducer, isBare, attached } = value.meta ?? {};
  const at = attached ?? definition ?? place;
  const start = context.forAgent ? valueSchema(value) : startOf(value);
  const plain = { ...start, definition, lost, flaw };
  if (!reducer) return context.forAgent ? plain : withoutOldDefault(plain, context.version);
  if (context.forAgent && major === 3 && supports(context.version, "stateSchema"))
    return { ...plain, lost: { cause: "agent-schema", at, attached, reducer } };
  return {
    ...plain,
    channel: { class: "BinaryOperatorAggregate" },
    reducer: isBare ? BROKEN_REDUCER : reducer,
    lost: isBare ? { cause: "bare-function", at, attached, reducer } : undefined,
  };
}

/** The channel takes its default from the registry, and not from the schema. */
function startOf({ parts, meta }: ZodSchema): FieldSpec {
  const { shape, default: inputDefault } = parts;
  const spec = { ...lastValue(shape), inputDefault };
  if (meta?.default) return { ...spec, ...initialOf(meta.default) };
  if (inputDefault) {
    const initial = { kind: "ignored-default" as const, text: defaultText(inputDefault) };
    return { ...spec, initial, defaultValue: inputDefault.value };
  }
  const isReadyMade = meta?.reducer?.value === MESSAGES_REDUCER.value && meta.isReadyMade;
  return isReadyMade ? { ...spec, initial: MESSAGES_FIELD.initial } : spec;
}

export function parsingFaults(run: Interpreter, object: ZodSchema, node: ts.Node): Fault[] {
  const { fields, isRefined } = object.parts;
  if (isRefined) {
    const message =
      "The state is a Zod object with a refinement, which LangGraph cannot use, so the graph throws before any node runs.";
    return [{ kind: "bad-schema", message, span: spanOf(node) }];
  }
  return [...(fields?.properties ?? [])].flatMap(([name, [entry, other]]) => {
    const flaw = entry && !other && misfit(object, run.single(entry.value));
    return flaw
      ? fieldFault(name, `${flaw}, so \`invoke\` throws a \`TypeError\``, entry.key ?? node)
      : [];
  });
}

function misfit({ parts: outer }: ZodSchema, field: Single | undefined): string | undefined {
  if (field instanceof SchemaField) return "belongs in a `StateSchema` and not in a Zod object";
  if (!(field instanceof ZodSchema)) return undefined;
  const { major, isGuessed } = field.parts;
  return major === outer.major || isGuessed || outer.isGuessed
    ? undefined
    : `is a Zod ${major} schema in a Zod ${outer.major} object`;
}
