import { channelFacts } from "../model/channel-facts";
import type { Field } from "../model/field";
import type { Graph } from "../model/graph";
import { and, type Guard, not, or } from "../model/guard";
import { type Budget, withinLimits } from "./budget";
import { explore, searchFor } from "./explore";
import { finishing, happens, holdsValue, type Instance, type Moment } from "./moment";
import { byPlace, focusOnReads, readsOf, type VertexRead, writesIn } from "./reads";
import type { Run } from "./run";
import { indexBy, knowsAllRoutes, topologyOf } from "./topology";
import { runTo } from "./trace";

/** A read that some run makes, and that finds the field empty in every run. */
export interface ExpiredRead extends VertexRead {
  /** The shortest run that ends with it. */
  readonly run: Run;
}

export function expiredReadsOf(graph: Graph, field: Field, budget: Budget): ExpiredRead[] {
  const topology = topologyOf(graph);
  const reads = readsOf(topology, field.name);
  if (reads.length === 0 || !knowsAllRoutes(topology)) return [];
  const readsBy = indexBy(reads, ({ vertex }) => vertex);
  const focus = { ...focusOnReads(field.name, reads), guessing: true, acrossInvokes: true };
  const search = (): ExpiredRead[] => {
    const first = new Map<VertexRead, () => Run>();
    const served = new Set<VertexRead>();
    for (const moment of explore(searchFor(topology, focus, budget))) {
      for (const instance of moment.instances) {
        for (const made of readsBy.get(instance.vertex) ?? []) {
          const possible = made.read.by === "router" ? finishing(moment) : moment.possible;
          const ways = and(possible, happens(moment, instance, made.read.when));
          if (ways === false) continue;
          if (!first.has(made)) first.set(made, () => runTo(moment, ways));
          if (and(ways, sees(moment, instance, made, field)) !== false) served.add(made);
        }
      }
    }
    // Code that several nodes share is in order if one of them gets a value there.
    return byPlace(reads)
      .filter((same) => !same.some((made) => served.has(made)))
      .flat()
      .flatMap((made) => {
        const run = first.get(made)?.();
        return run ? [{ ...made, run }] : [];
      });
  };
  return withinLimits(search) ?? [];
}

function sees(moment: Moment, instance: Instance, { read }: VertexRead, field: Field): Guard {
  const facts = channelFacts(field.channel, moment.search.slice.topology.graph.version);
  if (facts?.lifetime === "never") return false;
  const holds = holdsValue(moment, field.name);
  if (read.by === "node") return holds;
  const writes = writesIn(moment, instance, ({ key }) => key === field.name);
  if (facts?.quirks.includes("hidden-from-own-router")) return and(holds, not(writes));
  return or(or(holds, writes), instance.vertex.task.gaps.length > 0);
}
