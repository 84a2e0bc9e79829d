import type { Field } from "../model/field";
import type { Graph } from "../model/graph";
import { and, or, satisfiable } from "../model/guard";
import { memo, weakMemo } from "../model/memo";
import type { Write } from "../model/task";
import { Budget, withinLimits } from "../schedule/budget";
import { explore, searchFor } from "../schedule/explore";
import { type Flag, happens, isFlagged, type Moment, someOf } from "../schedule/moment";
import { type Topology, topologyOf, type Vertex } from "../schedule/topology";

/** Whether an accumulating field can hold more than `[]`, `0` or `""` when the write is made. */
export function mayHoldItems(field: Field, write: Write, graph: Graph): boolean {
  const { initial, mayStartSet } = field;
  if (mayStartSet || (initial.kind === "default" && HAS_ITEMS.test(initial.text))) return true;
  // A search that meets a limit rules nothing out.
  return writesAfterItems(graph)(field.name)?.has(write) ?? true;
}

/** Whether it holds nothing at the write, unless the run starts with items in it. */
export function holdsOnlyGivenItems(field: Field, write: Write, graph: Graph): boolean {
  return !mayHoldItems({ ...field, mayStartSet: false }, write, graph);
}

/** The source of a list, a number or a string that is evidently not empty. */
const HAS_ITEMS = /^(?:\[\s*[^\s\]]|-?[1-9]|-?0?\.\d*[1-9]|(["'`])(?!\1))/;

const writesAfterItems = weakMemo((graph: Graph) =>
  memo((field: string) => withinLimits(() => searchWrites(topologyOf(graph), field))),
);

/** The writes to the field that some run makes in a later step than one that adds to it. */
function searchWrites(topology: Topology, field: string): Set<Write> {
  const writes = topology.writesTo.get(field) ?? [];
  if (!writes.some(({ write }) => addsItems(write))) return new Set();
  const writesOf = memo((vertex: Vertex) => vertex.task.writes.filter(({ key }) => key === field));
  const filled: Flag = {
    initially: false,
    after: (moment: Moment) => {
      const additions = moment.instances.flatMap((instance) =>
        writesOf(instance.vertex)
          .filter(addsItems)
          .map(({ when }) => happens(moment, instance, when)),
      );
      return or(isFlagged(moment, filled), someOf(additions));
    },
  };
  const watched = new Map(
    writes.map(({ vertex }) => [vertex, writesOf(vertex).map(({ when }) => when)]),
  );
  const found = new Set<Write>();
  for (const moment of explore(searchFor(topology, { watched }, new Budget(), [filled]))) {
    const whileFilled = and(moment.possible, isFlagged(moment, filled));
    for (const instance of moment.instances) {
      for (const write of writesOf(instance.vertex)) {
        if (satisfiable(and(whileFilled, happens(moment, instance, write.when)))) found.add(write);
      }
    }
  }
  return found;
}

function addsItems({ value, carrier }: Write): boolean {
  if (carrier?.kind === "subgraph") return carrier.changes;
  return !value.empty && !value.unchanged && (!value.constant || Boolean(value.constant.value));
}
