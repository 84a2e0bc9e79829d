import { groupBy, type NonEmpty, uniqueBy } from "../model/collections";
import type { Graph } from "../model/graph";
import { spanKey } from "../model/span";
import type { VertexRead } from "../schedule/reads";
import { topologyOf } from "../schedule/topology";
import { routerOf, writerOf } from "./actors";
import type { Related } from "./finding";
import { code } from "./wording";

/** One group for each node and each router, with its reads in the order of the code. */
export function byReader<Item extends VertexRead>(reads: readonly Item[]): NonEmpty<Item>[] {
  const inOrder = reads.toSorted((left, right) => left.read.span.start - right.read.span.start);
  return groupBy(inOrder, ({ vertex, read }) => `${read.by} ${vertex.task.node}`);
}

/** Who reads, as the start of a sentence. */
export function readerOf({ vertex: { task }, read }: VertexRead): string {
  return read.by === "router" ? routerOf(task.node) : `Node ${code(task.node)}`;
}

/** The reader's further reads of the field, and where the field is written and declared. */
export function placesAround(graph: Graph, [{ read }, ...others]: NonEmpty<VertexRead>): Related[] {
  const { writesTo, fields } = topologyOf(graph);
  const name = code(read.field);
  const declared = fields.get(read.field)?.declaration?.key;
  const places: Related[] = [
    ...others.map((other) => ({ span: other.read.span, message: `${name} is also read here` })),
    ...(writesTo.get(read.field) ?? [])
      .filter(({ write }) => !write.value.unchanged)
      .map(({ vertex: { task }, write }) => ({
        span: write.span,
        message: `${writerOf({ task, write })} writes ${name}`,
      })),
    ...(declared ? [{ span: declared, message: `${name} is declared here` }] : []),
  ];
  return uniqueBy(places, ({ span }) => spanKey(span));
}
