import type { NonEmpty } from "../model/collections";
import type { Field } from "../model/field";
import type { Graph } from "../model/graph";
import { anyOf, implies, satisfiable } from "../model/guard";
import type { Task, Write } from "../model/task";
import { supports } from "../model/version";
import { writerOf } from "./actors";
import type { Finding, TaskWrite } from "./finding";
import { mayHoldItems } from "./holds-items";
import { aboutWrites, liveWritesTo } from "./live-tasks";
import { code } from "./wording";

/** For messages, `[]` is the usual way to say "none to add", unless the node's name says more. */
const CLEARING_NAME = /clear|reset|wipe|forget|purge/i;

export function ineffectiveReset(graph: Graph): Finding[] {
  const isReset = ({ task, write }: TaskWrite, field: Field): boolean =>
    write.value.empty === true &&
    (field.channel.reducer?.kind !== "messages" || CLEARING_NAME.test(write.tool ?? task.node)) &&
    alwaysWritesEmpty(task, write) &&
    mayHoldItems(field, write, graph);
  return liveWritesTo(graph, graph.fields.filter(keepsItemsOnEmpty), isReset).map(
    ({ field, writes }) => findingOf(writes, field, graph),
  );
}

function keepsItemsOnEmpty({ channel: { reducer } }: Field): boolean {
  return reducer?.ignoresEmpty === true;
}

/** A node that adds items on some paths means "nothing to add" on the others. */
function alwaysWritesEmpty(task: Task, { key, tool }: Write): boolean {
  const writes = task.writes.filter(
    (write) => write.key === key && write.tool === tool && satisfiable(write.when),
  );
  return (
    writes.every(
      ({ value, carrier }) => value.empty && !value.overwrite && carrier?.kind !== "subgraph",
    ) &&
    !task.gaps.some(({ hides }) => hides === "writes") &&
    // A tool is only one of the ways through its task.
    (tool !== undefined || implies(task.finishes, anyOf(writes.map(({ when }) => when))))
  );
}

function findingOf(writes: NonEmpty<TaskWrite>, field: Field, graph: Graph): Finding {
  const [first] = writes;
  const remedy = supports(graph.version, "overwrite")
    ? "Write `new Overwrite([])` to clear it."
    : "To clear it, the reducer has to accept a reset value.";
  return {
    rule: "ineffective-reset",
    message: `${writerOf(first)} always writes \`[]\` to ${code(field.name)}, whose reducer appends, so the list keeps its items. ${remedy}`,
    ...aboutWrites(writes, field, graph, "appends"),
  };
}
