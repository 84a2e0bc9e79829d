import { nodeLabel } from "../../ide/node-mentions";
import { unique } from "../../model/collections";
import { END, START } from "../../model/graph";
import { printable } from "../terminal";
import type { EdgeOutline, NodeOutline, Outline } from "./outline";

const ARROWS: Record<EdgeOutline["kind"], { readonly arrow: string; readonly label?: string }> = {
  edge: { arrow: "-->" },
  join: { arrow: "==>", label: "join" },
  route: { arrow: "-.->" },
  goto: { arrow: "-.->", label: "goto" },
  send: { arrow: "-.->", label: "Send" },
  guessed: { arrow: "-.->", label: "?" },
};

/** One flowchart with a box for each graph, so that the whole output is one valid diagram. */
export function mermaid(outlines: readonly Outline[]): string {
  return ["flowchart TD", ...outlines.flatMap(boxOf)].join("\n");
}

function boxOf({ name, file, line, complete, nodes, edges }: Outline, index: number): string[] {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const names = unique([START, ...byName.keys(), ...edges.flatMap(({ from, to }) => [from, to])]);
  // Names never become ids, since Mermaid gives meaning to words such as `end`.
  const ids = new Map(names.map((node, place) => [node, `g${index}n${place}`]));
  const title = `${name} (${file}:${line}${complete ? "" : ", known only in part"})`;
  return [
    `  subgraph g${index}[${quoted(title)}]`,
    ...names.map((node) => `    ${ids.get(node)}${shapeOf(node, byName.get(node))}`),
    ...edges.map((edge) => `    ${ids.get(edge.from)} ${arrowOf(edge)} ${ids.get(edge.to)}`),
    "  end",
  ];
}

function shapeOf(name: string, node: NodeOutline | undefined): string {
  if (name === START || name === END) return `([${quoted(nodeLabel(name))}])`;
  if (!node) return `{{${quoted(`${name} (unknown)`)}}}`;
  const label = quoted(
    `${name}${node.defer ? " (deferred)" : ""}${node.complete ? "" : " (in part)"}`,
  );
  return node.kind === "subgraph" ? `[[${label}]]` : `[${label}]`;
}

function arrowOf(edge: EdgeOutline): string {
  const { arrow, label = edge.label } = ARROWS[edge.kind];
  return label === undefined ? arrow : `${arrow}|${quoted(label)}|`;
}

/** Every character that Mermaid, Markdown or HTML could act on becomes an entity code. */
function quoted(text: string): string {
  const unsafe = /[^\p{L}\p{N} (),./?_-]|(?<![\p{L}\p{N}])_|^-/gu;
  return `"${printable(text).replace(unsafe, (character) => `#${character.codePointAt(0)};`) || " "}"`;
}
