import type { EdgeView, NodeView } from "../../server/src/ide/graph-view";
import type { Size } from "./geometry";
import type { IconName } from "./icon";
import type { View } from "./messages";

/** All that the layout depends on. */
export interface Shape {
  readonly nodes: readonly ShapeNode[];
  readonly edges: readonly ShapeEdge[];
}

export interface ShapeNode extends Size {
  readonly id: string;
}

export interface ShapeEdge {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  /** Edges of one kind share the point at which they enter a node. */
  readonly kind: string;
  readonly label?: Size;
}

type MeasureText = (text: string, fontSize: number) => number;

/** The sizes in graph.css. A longer text ends in an ellipsis, and its tooltip has all of it. */
const NODE = { font: 14, height: 28, padding: 24, icon: 18, opener: 24, least: 56, most: 240 };
const TERMINAL = { font: 11, height: 22, padding: 24 };
const LABEL = { font: 12, height: 17, padding: 14, most: 150 };

export function shapeOfView(view: Pick<View, "nodes" | "edges">, measure: MeasureText): Shape {
  const nodes = view.nodes.map((node) => {
    if (isTerminal(node)) {
      const width = Math.ceil(measure(node.label, TERMINAL.font)) + TERMINAL.padding;
      return { id: node.id, width, height: TERMINAL.height };
    }
    const text = Math.min(Math.ceil(measure(node.label, NODE.font)), NODE.most);
    const extras = iconsOf(node).length * NODE.icon + (node.subgraph ? NODE.opener : 0);
    return {
      id: node.id,
      width: Math.max(NODE.least, text + extras + NODE.padding),
      height: NODE.height,
    };
  });
  const edges = view.edges.map((edge) => {
    const text = labelOf(edge);
    const width = Math.min(Math.ceil(measure(text ?? "", LABEL.font)), LABEL.most) + LABEL.padding;
    const { id, from, to, kind } = edge;
    return { id, from, to, kind, label: text ? { width, height: LABEL.height } : undefined };
  });
  return { nodes, edges };
}

export function isTerminal(node: NodeView<unknown>): boolean {
  return node.kind === "start" || node.kind === "end";
}

export function iconsOf(node: NodeView<unknown>): IconName[] {
  const icons: IconName[] = [];
  if (node.kind === "subgraph" || node.kind === "tools" || node.kind === "missing")
    icons.push(node.kind);
  if (node.deferred) icons.push("deferred");
  if (!node.complete) icons.push("unknown");
  return icons;
}

export function labelOf(edge: EdgeView<unknown>): string | undefined {
  return edge.kind === "send" && edge.many ? "Send × n" : edge.label;
}
