import type ts from "typescript";
import { newObject } from "../../evaluate/objects";
import { DATA, newTerm } from "../../evaluate/unknowns";
import type { Entry, EntrySource, ObjectValue, Unknown } from "../../evaluate/values";
import type { Channel, Initial } from "../../model/field";
import { tested } from "../../model/guard";
import type { Reading } from "../reading";
import type { MergedField } from "../state/graph-schemas";

/** Marks the entries of the object that a node or router is given, and notes each read of them. */
export class StateSource implements EntrySource {
  constructor(
    private readonly reading: Reading,
    /** False for a `Send` payload. */
    readonly total: boolean,
  ) {}

  onRead(key: string, node: ts.Node): void {
    this.reading.task?.noteRead(key, node, !this.total);
  }
}

/** The state at the start of a step: for each field an unknown value, there if the field holds one. */
export class IncomingState {
  readonly source: StateSource;
  private readonly entries = new Map<string, readonly [Entry & { value: Unknown }]>();
  private readonly views = new Map<unknown, ReadonlyMap<string, readonly Entry[]>>();

  constructor(
    private readonly reading: Reading,
    fields: ReadonlyMap<string, MergedField>,
    /** Stands for the fields that could not be read. */
    private readonly unread: Unknown | undefined,
  ) {
    this.source = new StateSource(reading, true);
    for (const [name, { spec }] of fields) {
      const common = { scope: "state" as const, fields: [name] };
      const term = newTerm({ ...common, text: `state.${name}`, path: [name] });
      const isLasting = !isFleeting(spec.channel);
      const isAlwaysSet = isLasting && startsWithValue(spec.initial);
      const when =
        isAlwaysSet || tested(newTerm({ ...common, text: `"${name}" in state`, holds: name }));
      this.entries.set(name, [
        {
          when,
          value: { kind: "unknown", term, cause: DATA, shape: spec.shape },
          source: this.source,
        },
      ]);
    }
  }

  valueOf(field: string): Unknown | undefined {
    return this.entries.get(field)?.[0].value;
  }

  /** A fresh object with the fields of one schema, or with all of them. */
  view(keys: ReadonlyMap<string, unknown> | undefined): ObjectValue {
    let view = keys ? this.views.get(keys) : this.entries;
    if (!view)
      this.views.set(keys, (view = new Map([...this.entries].filter(([name]) => keys?.has(name)))));
    const object = { ...newObject(this.reading.run), properties: new Map(view) };
    if (this.unread) object.open.push({ when: true, source: this.unread, node: undefined });
    return object;
  }
}

/** Whether its value is gone after a step without a write. */
export function isFleeting(channel: Channel | undefined): boolean {
  const kind = channel?.class;
  return (
    kind === "EphemeralValue" || kind === "AnyValue" || (kind === "Topic" && !channel?.accumulate)
  );
}

export function startsWithValue(initial: Initial | undefined): boolean {
  return initial?.kind === "default" || initial?.kind === "undefined";
}

/** A Zod 4 default goes into every input and takes the place of `undefined`, and so is written. */
export function isRefilled(initial: Initial | undefined): boolean {
  return initial?.kind === "default" && initial.refills === true;
}
