import type ts from "typescript";
import { itemsOf } from "../../evaluate/lists";
import { getMember } from "../../evaluate/members";
import type { Item, ObjectValue, Option, Value } from "../../evaluate/values";
import { allOf, and, anyOf, type Guard, not, satisfiable } from "../../model/guard";
import type { TaskRecord } from "../tasks/task-record";
import { callsByHand, callsIn, holdsTwo, withOneCall } from "./messages";

/** A model's message that can call tools. */
export interface Turn {
  readonly task: TaskRecord;
  readonly node: ts.Node;
  readonly when: Guard;
  readonly isSerial: boolean;
  /** The list of tools that it can call, if that is seen. */
  readonly tools?: Value | undefined;
  /** The message, where what the task does to its calls is followed. */
  readonly reply?: ObjectValue | undefined;
}

/** Whether at most one call is left when the task ends: it may drop the rest, or write another message. */
export function hasOneCall({ task, when, isSerial, reply }: Turn): boolean {
  if (isSerial || !reply) return isSerial;
  // The task has acted on each call itself, whatever it then writes.
  const actions = [...task.updates, ...task.gotos];
  if (actions.some(({ twice }) => twice !== withOneCall(twice))) return false;
  const byHand = writtenByHand(task);
  const isReplaced = anyOf(byHand.map((made) => and(made.when, not(holdsTwo(made.value)))));
  const stands = allOf([when, task.succeeds, not(isReplaced)]);
  // If no call ever gets through, a test such as `instanceof` has not known the message for one.
  const isFollowed = satisfiable(stands) || byHand.some(({ value }) => value.length > 0);
  return isFollowed && !satisfiable(and(stands, holdsTwo(callsIn(task.reader.run, reply))));
}

export function mayCall({ task, tools }: Turn, name: string): boolean {
  const { run } = task.reader;
  const mayBeNamed = ({ value: tool }: Item): boolean =>
    run
      .options(getMember(run, tool, "name"))
      .some(({ value }) => value.kind !== "primitive" || (value.value ?? name) === name);
  return !tools || itemsOf(run, tools).some(mayBeNamed);
}

/** The calls of the messages that the task makes itself and writes. */
export function writtenByHand({ updates, reader }: TaskRecord): Option<Item[]>[] {
  return updates
    .filter(({ key }) => key === "messages")
    .flatMap(({ when, entry }) =>
      callsByHand(reader.run, entry.value).map((made) => ({ ...made, when: and(when, made.when) })),
    );
}
