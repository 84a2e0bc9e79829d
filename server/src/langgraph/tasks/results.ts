import ts from "typescript";
import { itemsOf } from "../../evaluate/lists";
import { getMember } from "../../evaluate/members";
import { copyOf, newObject, openPartsOf, putComputed } from "../../evaluate/objects";
import { equality } from "../../evaluate/operators";
import { presentAlternatives } from "../../evaluate/shape";
import { isFunctionNode, valueBeside } from "../../evaluate/syntax";
import { shapeOfUnknown } from "../../evaluate/unknowns";
import {
  type ListValue,
  type ObjectValue,
  primitive,
  type Single,
  type Unknown,
} from "../../evaluate/values";
import { and, not } from "../../model/guard";
import type { Write } from "../../model/task";
import { gapOf, libraryValue, type Written } from "../arguments";
import { BY_LIBRARY, Command, PARENT, Send } from "../control";
import { isMessage } from "../state/field-type";
import { acrossItems, boundedItems, narrowed, nested, type Occurrence } from "./occurrence";
import type { TaskRecord } from "./task-record";

type Origin = Pick<Write, "tool" | "through">;

export const ROOT_CHANNEL = "__root__";

/** Reads what a node returns the way the library does. */
export function collectResult(
  record: TaskRecord,
  result: Written,
  occurs: Occurrence,
  origin: Origin,
): void {
  const { run, fields } = record.reader;
  for (const option of run.options(result.value)) {
    const value = libraryValue(run, option.value);
    const here = narrowed(occurs, option.when);
    if (value instanceof Command) collectCommand(record, value, here, origin);
    else if (value instanceof Send)
      record.gotos.push({ ...here, target: { value, node: value.node } });
    else if (value.kind === "primitive") continue;
    else if (fields.has(ROOT_CHANNEL))
      record.updates.push({
        ...here,
        key: ROOT_CHANNEL,
        entry: { when: true, value },
        node: result.node,
      });
    else if (value.kind === "list") collectList(record, value, result.node, here, origin);
    else collectUpdate(record, option.value, result.node, here, origin);
  }
}

/** A list counts only if it holds a `Command`; otherwise the library refuses it. */
function collectList(
  record: TaskRecord,
  list: ListValue,
  node: ts.Node,
  occurs: Occurrence,
  origin: Origin,
): void {
  const { run } = record.reader;
  const mayCommand = ({ value }: { value: Single }): boolean =>
    value.kind === "unknown" || libraryValue(run, value) instanceof Command;
  if (!list.items.some((item) => run.options(item.value).some(mayCommand))) return;
  for (const item of boundedItems(run, list, node))
    collectResult(record, { value: item.value, node }, nested(occurs, item), origin);
}

function collectCommand(
  record: TaskRecord,
  command: Command,
  occurs: Occurrence,
  outer: Origin,
): void {
  const { run } = record.reader;
  const { update, goto, graph, tool = outer.tool, through = outer.through } = command.parts;
  const origin = { tool, through };
  const isForParent = graph ? equality(run, graph.value, primitive(PARENT)) : false;
  const handedUp = acrossItems(run, narrowed(occurs, isForParent)).when;
  if (handedUp !== false) record.toParent.push({ when: handedUp, value: command });
  const here = narrowed(occurs, not(isForParent));
  if (here.when === false) return;
  if (goto) record.gotos.push({ ...here, target: goto });
  for (const { when, value } of update ? run.options(update.value) : []) {
    const node = update?.node ?? command.parts.node;
    if (value.kind === "list") collectTuples(record, value, node, narrowed(here, when), origin);
    else collectUpdate(record, value, node, narrowed(here, when), origin);
  }
}

function collectTuples(
  record: TaskRecord,
  tuples: ListValue,
  node: ts.Node,
  occurs: Occurrence,
  origin: Origin,
): void {
  const { run } = record.reader;
  for (const item of itemsOf(run, tuples)) {
    if (run.single(item.value)?.kind === "object") continue;
    const [key, value] = [getMember(run, item.value, "0"), getMember(run, item.value, "1")];
    const pair = newObject(run);
    const keyNode = key.kind === "primitive" ? key.origin : undefined;
    const expression = valueBeside(keyNode);
    putComputed(run, pair, key, { when: true, value, key: keyNode ?? node, expression });
    collectUpdate(record, pair, node, nested(occurs, item), origin);
  }
}

function collectUpdate(
  record: TaskRecord,
  update: Single,
  given: ts.Node,
  occurs: Occurrence,
  origin: Origin,
): void {
  const { run } = record.reader;
  if (update.kind === "unknown" && writesNothing(update)) return;
  if (update.kind !== "object" && update.kind !== "unknown") return;
  const object: ObjectValue = update.kind === "object" ? update : copyOf(run, update);
  const node =
    isFunctionNode(given) ||
    !ts.isExpression(given) ||
    record.plans.some(({ action }) => action.node === given)
      ? (object.returnedAt ?? given)
      : given;
  for (const [key, entries] of object.properties) {
    for (const entry of entries) {
      const here = acrossItems(run, narrowed(occurs, entry.when));
      if (here.when !== false)
        record.updates.push({
          ...here,
          ...origin,
          ...(entry.source === BY_LIBRARY && { through: "library" }),
          key,
          entry,
          node,
        });
    }
  }
  for (const { source, when, node: place, value } of openPartsOf(run, object)) {
    const gap = gapOf(
      "writes",
      value ? "the key" : "the update",
      source.cause,
      place ?? placeOf(source, node),
      and(occurs.when, when),
    );
    // A spread state whose fields are not all known has its gap on the graph.
    if (gap.when !== false && source !== record.reader.unreadFields)
      record.gaps.push({ ...gap, repeats: occurs.twice !== false });
  }
}

/** The call that gave an unknown says more than the node that returns it. */
export function placeOf({ cause }: Unknown, fallback: ts.Node): ts.Node {
  return cause.node && ts.isCallOrNewExpression(cause.node) ? cause.node : fallback;
}

function writesNothing(update: Unknown): boolean {
  return presentAlternatives(shapeOfUnknown(update)).every(
    (shape) => isMessage(shape) || ["string", "number", "boolean", "literal"].includes(shape.kind),
  );
}
