import { choose, either } from "../../evaluate/choice";
import type { Interpreter } from "../../evaluate/interpreter";
import { getMember } from "../../evaluate/members";
import { copyOf, newObject, ownValue, presence, putEntry } from "../../evaluate/objects";
import { equality } from "../../evaluate/operators";
import { alternativesOf, isNullishShape, lazyShape, memberShape } from "../../evaluate/shape";
import { DATA, enumerate, shapeOfUnknown } from "../../evaluate/unknowns";
import {
  argument,
  type Call,
  isCallable,
  type ObjectValue,
  type Single,
  UNDEFINED,
  type Value,
} from "../../evaluate/values";
import { and, not } from "../../model/guard";
import { ZodSchema } from "./zod";

/** What `schema.parse(data)` gives where it does not throw. */
export function parsedBy({ parts }: ZodSchema, call: Call): Value {
  const { run } = call;
  const { fields, shape, keepsOtherKeys } = parts;
  const unknown = run.unknown(
    undefined,
    lazyShape(() => {
      const listed = shape();
      return keepsOtherKeys && listed.kind === "object" ? { ...listed, enforced: false } : listed;
    }),
  );
  return run.each(argument(call, 0), (data) => {
    if (data.kind !== "object") return unknown;
    if (!fields || fields.open.length > 0) return data;
    const given = copyOf(run, data);
    const parsed = keepsOtherKeys ? given : newObject(run, data.origin);
    // Keys of the data that are not known can be any of the schema's.
    const possible = given.open.length > 0 && !keepsOtherKeys ? copyOf(run, unknown) : undefined;
    for (const key of fields.properties.keys()) {
      const entries = [possible, given].flatMap((object) => object?.properties.get(key) ?? []);
      if (parsed !== given) for (const entry of entries) putEntry(parsed, key, entry);
      fillDefault(call, parsed, key, getMember(run, fields, key));
    }
    return parsed;
  });
}

/** A member that a schema holds to a few values, as a choice of those. Any other value as it is. */
export function withinSchema(run: Interpreter, value: Value): Value {
  const listed = (member: Single): Value => {
    if (member.kind !== "unknown" || member.term.scope !== "task" || !member.from) return member;
    const owner = shapeOfUnknown(member.from.owner);
    const key = member.term.derivation?.key;
    if (owner.kind !== "object" || !owner.enforced || key === undefined) return member;
    const values = alternativesOf(memberShape(owner, key));
    const isEnum = values.every((one) => one.kind === "literal" && !isNullishShape(one));
    // The names are not where the model is called, so a finding points at their use.
    return isEnum ? enumerate({ ...member, cause: DATA }) : member;
  };
  if (value.kind === "choice")
    return choose(value.options.map((one) => ({ ...one, value: withinSchema(run, one.value) })));
  return run.after([value], () => run.each(value, listed));
}

function fillDefault({ run, node }: Call, parsed: ObjectValue, key: string, field: Value): void {
  const schema = run.single(field);
  if (!(schema instanceof ZodSchema) || schema.parts.skipsDefault) return;
  const value = defaultOf(run, schema);
  if (!value) return;
  const entries = parsed.properties.get(key) ?? [];
  const filled = entries.map((entry) => ({
    ...entry,
    value: run.after([entry.value], () =>
      either(and(entry.when, equality(run, ownValue(run, entries), UNDEFINED)), value, entry.value),
    ),
  }));
  const absent = not(presence(entries));
  parsed.properties.set(
    key,
    absent === false ? filled : [...filled, { when: absent, value, via: node }],
  );
}

function defaultOf(run: Interpreter, { parts }: ZodSchema): Value | undefined {
  if (!parts.default) return undefined;
  const given = run.single(parts.default.value);
  return given && !isCallable(given) ? given : run.unknown(undefined, parts.shape);
}
