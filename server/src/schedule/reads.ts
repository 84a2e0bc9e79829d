import { groupBy, type NonEmpty } from "../model/collections";
import type { Guard } from "../model/guard";
import { spanKey } from "../model/span";
import type { Read, Write } from "../model/task";
import { happens, type Instance, type Moment, someOf } from "./moment";
import type { Focus } from "./slice";
import type { Topology, Vertex } from "./topology";

export interface VertexRead {
  readonly vertex: Vertex;
  readonly read: Read;
}

/** The reads that get the field from its channel, and not from a `Send` payload. */
export function readsOf({ vertices }: Topology, field: string): VertexRead[] {
  return vertices.flatMap((vertex) =>
    vertex.task.reads
      .filter((read) => read.field === field && !read.fromPayload && read.when !== false)
      .map((read) => ({ vertex, read })),
  );
}

/** Nodes that share code make one group for each read in it. */
export function byPlace<Item extends VertexRead>(reads: readonly Item[]): NonEmpty<Item>[] {
  return groupBy(reads, ({ read }) => spanKey(read.span));
}

/** A focus on these reads and on every write of their field. */
export function focusOnReads(field: string, reads: readonly VertexRead[]): Focus {
  const watched = groupBy(reads, ({ vertex }) => vertex).map((own): [Vertex, Guard[]] => [
    own[0].vertex,
    own.map(({ read }) => read.when),
  ]);
  return { watched: new Map(watched), holding: [field] };
}

export function writesIn(
  moment: Moment,
  instance: Instance,
  chooses: (write: Write) => boolean,
): Guard {
  const writes = instance.vertex.task.writes.filter(chooses);
  return someOf(writes.map(({ when }) => happens(moment, instance, when)));
}
