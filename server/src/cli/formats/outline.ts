import { edgesOf } from "../../ide/edges";
import type { EdgeView } from "../../ide/graph-view";
import { fieldsOf, fieldsTouchedBy, gapsOf, nodesOf, type Site } from "../../ide/sites";
import { channelLabel } from "../../model/channel-facts";
import { uniqueBy } from "../../model/collections";
import type { Field } from "../../model/field";
import type { Graph, GraphNode } from "../../model/graph";
import { spanKey } from "../../model/span";
import type { Gap } from "../../model/task";
import { type PlayedRun, playRun } from "../../schedule/play";
import type { Summary } from "../analyse";
import { extras } from "../extras";
import { byPosition, type Place, type Places } from "../places";

/** What each format of `graph` is made from. */
export interface Outline extends Place {
  readonly name: string;
  readonly prebuilt: string | undefined;
  readonly complete: boolean;
  readonly fields: readonly FieldOutline[];
  readonly nodes: readonly NodeOutline[];
  readonly edges: readonly EdgeOutline[];
  readonly gaps: readonly GapOutline[];
  /** The longest run without a repeated step, worked out when asked for. */
  readonly play: () => PlayedRun | undefined;
}

export interface FieldOutline {
  readonly name: string;
  readonly channel: Field["channel"]["class"];
  readonly behaviour: string;
  readonly writers: readonly string[];
}

export interface NodeOutline {
  readonly name: string;
  readonly kind: GraphNode["kind"];
  readonly defer: boolean;
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  readonly complete: boolean;
}

export interface EdgeOutline {
  readonly from: string;
  readonly to: string;
  readonly kind: "edge" | Exclude<EdgeView<never>["kind"], "static">;
  readonly label: string | undefined;
}

export interface GapOutline extends Place {
  readonly node: string | undefined;
  readonly hides: Gap["hides"];
  readonly reason: string;
}

export type GraphFormat = (outlines: readonly Outline[], summary: Summary) => string;

export function outlineOf(site: Site, places: Places): Outline {
  // Variants of a graph can fail at one place for reasons that differ only in their callers.
  const gaps = uniqueBy(
    gapsOf(site),
    ({ span, hides, node }) => `${spanKey(span)} ${hides} ${node}`,
  )
    .toSorted(byPosition)
    .map(({ node, hides, reason, span }) => ({ node, hides, reason, ...places.of(span) }));
  const nodes = nodesOf(site).map(({ name, kind, defer }) => ({
    name,
    kind,
    defer,
    ...fieldsTouchedBy(site, name),
    complete: !gaps.some(({ node }) => node === name),
  }));
  return {
    name: site.graph.name,
    ...places.of(site.graph.site),
    prebuilt: site.graph.prebuilt,
    complete: gaps.length === 0,
    fields: fieldsOf(site).map(({ name, channel }) => ({
      name,
      channel: channel.class,
      behaviour: channelLabel(channel),
      writers: nodes.filter(({ writes }) => writes.includes(name)).map((node) => node.name),
    })),
    nodes,
    edges: edgesOf(site.variants).map(({ from, to, kind, label }) => ({
      from,
      to,
      kind: kind === "static" ? "edge" : kind,
      label,
    })),
    gaps,
    play: () =>
      extras(`the steps at ${places.label(site.graph.site)}`, () => [
        playRun(site.variants.reduce(larger)),
      ])[0],
  };
}

function larger(left: Graph, right: Graph): Graph {
  return right.nodes.length > left.nodes.length ? right : left;
}
