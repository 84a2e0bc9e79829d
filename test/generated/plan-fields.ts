import type { StateStyle } from "../../server/src/model/field";
import { type ChannelKind, CONTROL_TYPES, type FieldPlan, type FieldType } from "./plan";
import type { FieldSketch, Sketch } from "./sketch";

export const MESSAGES: FieldPlan = plainField("messages", "messages");

const DATA_FIELDS: readonly (readonly [string, FieldType])[] = [
  ["summary", "string"],
  ["notes", "list"],
  ["total", "number"],
  ["ratings", "record"],
  ["status", "string"],
  ["flagged", "flag"],
];

const REDUCERS: readonly ChannelKind[] = ["merging", "newest"];

/** The channels that a style can declare besides `last`, on the newest version. */
const CHANNELS: Record<StateStyle, readonly ChannelKind[]> = {
  annotation: [
    ...REDUCERS,
    "ephemeral",
    "unguarded-ephemeral",
    "untracked",
    "unguarded-untracked",
    "any",
    "topic",
  ],
  channels: REDUCERS,
  zod3: [...REDUCERS, "lost-reducer"],
  zod4: [...REDUCERS, "lost-reducer"],
  "state-schema": [...REDUCERS, "lost-reducer", "delta", "untracked", "unguarded-untracked"],
};

export function styleOf({ version, style }: Sketch): StateStyle {
  if (version === "1.7.5") return style;
  return style === "state-schema" ? "annotation" : style === "zod4" ? "zod3" : style;
}

/** The fields that nodes write and nothing reads. */
export function dataFields(sketch: Sketch): FieldPlan[] {
  const offered = sketch.version === "1.7.5" ? CHANNELS[styleOf(sketch)] : REDUCERS;
  return sketch.fields.map((field, index) => dataField(field, DATA_FIELDS[index]!, offered));
}

/** A child's share of its root's fields: never none. */
export function sharedFields(
  fields: readonly FieldPlan[],
  sharing: { omits: number; plain: number },
): FieldPlan[] {
  const declared = fields.map((field, index): FieldPlan => {
    const dropsReducer = REDUCERS.includes(field.channel) && hasBit(sharing.plain, index);
    return dropsReducer ? plainField(field.name, field.type) : field;
  });
  const kept = declared.filter((_, index) => !hasBit(sharing.omits, index));
  return kept.length > 0 ? kept : declared;
}

export function controlField(name: string): FieldPlan {
  return plainField(name, CONTROL_TYPES.get(name) ?? "string");
}

export function hasBit(mask: number, index: number): boolean {
  return ((mask >> index) & 1) === 1;
}

function dataField(
  sketch: FieldSketch,
  [name, type]: readonly [string, FieldType],
  offered: readonly ChannelKind[],
): FieldPlan {
  const needsList = sketch.channel === "topic" || sketch.channel === "delta";
  const fits = offered.includes(sketch.channel) && (!needsList || type === "list");
  const channel = fits ? sketch.channel : "last";
  const initial = sketch.initial === "optional" && channel !== "last" ? "none" : sketch.initial;
  return { name, type, channel, initial, origin: channel === "last" ? sketch.origin : "state" };
}

function plainField(name: string, type: FieldType): FieldPlan {
  return { name, type, channel: "last", initial: "none", origin: "state" };
}
