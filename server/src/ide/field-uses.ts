import type { DeadField, Declaration, Field } from "../model/field";
import type { Graph } from "../model/graph";
import { type Span, spanKey } from "../model/span";
import type { Write } from "../model/task";
import { liveTasks } from "../rules/live-tasks";

/** A place in the source where a graph declares, writes or reads a field. */
export interface FieldUse {
  readonly graph: Graph;
  readonly field: Field | DeadField;
  readonly role: "declaration" | "write" | "read";
  readonly span: Span;
  readonly write?: Write;
  /** Set for a read of a `Send` payload. */
  readonly fromPayload?: boolean;
  /** Set for a read in a subgraph's code. */
  readonly bySubgraph?: boolean;
}

export function fieldUsesOf(graph: Graph): FieldUse[] {
  const fields = new Map(
    [...graph.deadFields, ...graph.fields].map((field) => [field.name, field]),
  );
  const uses: FieldUse[] = [];
  const add = (name: string, use: Omit<FieldUse, "graph" | "field">): void => {
    const field = fields.get(name);
    if (field) uses.push({ graph, field, ...use });
  };
  for (const field of fields.values()) {
    for (const { key } of declarationsOf(field))
      add(field.name, { role: "declaration", span: key });
  }
  for (const { writes, reads } of liveTasks(graph)) {
    for (const write of writes) add(write.key, { role: "write", span: write.span, write });
    for (const { field, span, fromPayload, bySubgraph } of reads)
      add(field, { role: "read", span, fromPayload, bySubgraph });
  }
  return uses;
}

/** Its key in every schema of the graph. The channel is that of the first. */
export function declarationsOf(field: Field | DeadField): Declaration[] {
  const later = "channel" in field ? (field.redeclarations ?? []) : [];
  return field.declaration ? [field.declaration, ...later] : [...later];
}

/** Whether the code at the use stands for this one field, as a key does and a spread does not. */
export function namesItsField({ write }: FieldUse): boolean {
  return !write?.carrier;
}

/** Equal for one declaration in every graph that has it. The library's fields are each graph's own. */
export function fieldIdentity({ graph, field }: FieldUse): string {
  return `${spanKey(field.declaration?.key ?? graph.site)} ${field.name}`;
}
