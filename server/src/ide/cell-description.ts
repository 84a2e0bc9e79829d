import { unique } from "../model/collections";
import type { Field } from "../model/field";
import type { Cell } from "./graph-view";

type Described = Omit<Cell<unknown>, "description">;

const CHECKPOINTS: Record<Described["checkpoint"], string> = {
  nothing: "The checkpoint holds no value for it.",
  value: "The checkpoint holds its value.",
  maybe: "The checkpoint may hold a value for it.",
  writes: "The checkpoint keeps its writes, from which the value is rebuilt.",
  untracked: "Its value is left out of the checkpoint.",
  failed: "No checkpoint is made, since the run has thrown.",
};

export function describeCell(field: Field, cell: Described): string {
  return `${effectText(field, cell)} ${CHECKPOINTS[cell.checkpoint]}`;
}

function effectText({ name, initial, mayStartSet }: Field, { effect, writes }: Described): string {
  const writers = unique(
    writes.map(({ node, many }) => (many ? `${node} (more than once)` : node)),
  ).join(", ");
  const written = `${name} ${writes.every(({ conditional }) => conditional) ? "may be" : "is"} written by ${writers}`;
  switch (effect) {
    case "empty":
      return `${name} has no value.`;
    case "initial":
      if (initial.kind !== "default")
        return `${name} may come with the input or from an earlier run.`;
      return `${name} starts as ${initial.text}${mayStartSet ? ", unless it is given a value" : ""}.`;
    case "kept":
      return `${name} is unchanged.`;
    case "expired":
      return `${name} is cleared, since this step does not write it.`;
    case "written":
      return `${written}.`;
    case "merged":
      return `${written}, and merged.`;
    case "dropped":
      return `${written}; one write is kept and the rest are dropped.`;
    case "collides":
      return `${written}; two writes in one step throw InvalidUpdateError.`;
  }
}
