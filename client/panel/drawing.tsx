import type { CSSProperties, VNode } from "preact";
import { useState } from "preact/hooks";
import { EDGE_NAMES, EdgeLine } from "./edge-line";
import { reveal, send } from "./extension-link";
import { type Box, cornerOf } from "./geometry";
import { Icon } from "./icon";
import type { Layout } from "./layout";
import type { View } from "./messages";
import type { Highlights } from "./run";
import { iconsOf, isTerminal, labelOf } from "./shape-of-view";

type Node = View["nodes"][number];
type Edge = View["edges"][number];

interface Props {
  readonly view: View;
  readonly layout: Layout;
  readonly highlights: Highlights;
  readonly onNodeFocus: (id: string) => void;
}

/** Nodes, edges and labels. The Tab key stops at one node, and then at the edges that leave it. */
export function Drawing({ view, layout, highlights, onNodeFocus }: Props): VNode {
  const [focused, setFocused] = useState<string>();
  const [hovered, setHovered] = useState<string>();
  const tabStop = (view.nodes.find(({ id }) => id === focused) ?? view.nodes[0])?.id;
  const labels = new Map(view.nodes.map(({ id, label }) => [id, label]));
  // The run's edges come last, so that they lie on top where edges share a stretch.
  const isTaken = ({ id }: Edge): number => Number(highlights.edges.has(id));
  const edges = view.edges
    .toSorted((a, b) => isTaken(a) - isTaken(b))
    .flatMap((edge) => {
      const placed = layout.edges.get(edge.id);
      const isLit =
        hovered === undefined
          ? highlights.edges.has(edge.id)
          : [edge.from, edge.to].includes(hovered);
      const title = `${labels.get(edge.from)} → ${labels.get(edge.to)}: ${EDGE_NAMES[edge.kind]}${edge.label ? ` (${edge.label})` : ""}`;
      return placed ? [{ edge, placed, isLit, title }] : [];
    });

  return (
    <>
      {view.nodes.map((node) => (
        <div
          key={node.id}
          class={classesOf(node, highlights)}
          style={positionOf(layout.nodes.get(node.id))}
          onPointerEnter={() => setHovered(node.id)}
          onPointerLeave={() => setHovered(undefined)}
          onFocusIn={() => {
            setFocused(node.id);
            onNodeFocus(node.id);
          }}
        >
          <NodeContent
            node={node}
            steps={highlights.stepsOf.get(node.id)}
            tabIndex={node.id === tabStop ? 0 : -1}
          />
        </div>
      ))}
      <svg class="edges" width={layout.width} height={layout.height}>
        {edges.map(({ edge, placed, isLit, title }) => (
          <g
            key={edge.id}
            class={`edge ${edge.kind} ${isLit ? "lit" : ""}`}
            role="link"
            tabindex={edge.from === tabStop ? 0 : -1}
            onClick={() => reveal(edge.place)}
            onKeyDown={({ key }) => key === "Enter" && reveal(edge.place)}
          >
            <title>{title}</title>
            <EdgeLine kind={edge.kind} curve={placed.curve} />
          </g>
        ))}
      </svg>
      {edges.map(
        ({ edge, placed, isLit, title }) =>
          placed.label && (
            <button
              key={`label ${edge.id}`}
              class={`edge-label ${edge.kind} ${isLit ? "lit" : ""}`}
              style={positionOf(placed.label)}
              tabIndex={-1}
              title={title}
              onClick={() => reveal(edge.place)}
            >
              {labelOf(edge)}
            </button>
          ),
      )}
    </>
  );
}

function NodeContent(props: { node: Node; steps?: readonly number[]; tabIndex: number }): VNode {
  const { node, steps, tabIndex } = props;
  const { subgraph } = node;
  return (
    <>
      <button
        class="name"
        tabIndex={tabIndex}
        title={describe(node, steps)}
        onClick={() => reveal(node.place)}
      >
        {iconsOf(node).map((name) => (
          <Icon key={name} name={name} />
        ))}
        <span>{node.label}</span>
      </button>
      {subgraph && (
        <button
          class="enter"
          tabIndex={tabIndex}
          title={`Open the subgraph ${subgraph.name}`}
          onClick={() =>
            send({ kind: "enter", graph: { name: subgraph.name, site: subgraph.place } })
          }
        >
          <Icon name="enter" />
        </button>
      )}
      {steps && !isTerminal(node) && (
        <span class="step-badge" aria-hidden="true">
          {steps.length > 2 ? `${steps[0]}…${steps.at(-1)}` : steps.join(", ")}
        </span>
      )}
    </>
  );
}

function classesOf({ id, kind, deferred, complete }: Node, highlights: Highlights): string {
  const severity = highlights.flagged.get(id);
  return [
    `node ${kind}`,
    deferred && "deferred",
    !complete && "incomplete",
    highlights.stepsOf.has(id) && "ran",
    highlights.current.includes(id) && "current",
    severity && `flagged ${severity}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function describe(node: Node, steps: readonly number[] | undefined): string {
  return [
    node.label,
    node.kind === "missing" && "No node has this name.",
    node.reads.length > 0 && `Reads ${node.reads.join(", ")}`,
    node.writes.length > 0 && `Writes ${node.writes.join(", ")}`,
    node.deferred && "Waits until no other node is left to run.",
    !node.complete && "Some of its writes or routes could not be followed.",
    steps && `Runs in step ${steps.join(", ")}`,
  ]
    .filter(Boolean)
    .join("\n");
}

function positionOf(box: Box | undefined): CSSProperties | undefined {
  if (!box) return undefined;
  const { x, y, width, height } = cornerOf(box);
  return { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
}
