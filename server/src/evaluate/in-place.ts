import { compatible, type Guard } from "../model/guard";
import { either } from "./choice";
import type { Interpreter } from "./interpreter";
import { newTerm, unknownMember } from "./unknowns";
import type { Option, Single, Symbolic, Unknown, Value } from "./values";

/** What a task has done to one list or object of the state, whose term tells of it as it was. */
export interface Changes {
  /** When it, or anything within it, has been changed. */
  readonly touched: Guard[];
  /** What stands for it after each change that is not followed in detail. */
  readonly successors: Option<Unknown>[];
  readonly members: Map<string, Option[]>;
}

/** Operations that give a part of a value. Any other gives something new, such as a copy. */
const SELECTING = /^(\.[^(]*$|\[\]|\.(at|find|findLast)\()/;
/** Operations that give an item from a place that is not known. */
const SEARCHING = /^\.find(Last)?\(/;

/** `value.push(…)`, or any other change after which nothing is known of it, its length perhaps aside. */
export function changeInPlace(run: Interpreter, value: Unknown, keepsLength = false): void {
  if (!isOfState(value.term)) return;
  const successor = { when: run.fullPath, value: successorOf(value, keepsLength) };
  touch(run, value).successors.push(successor);
}

/** `owner[key] = value`, where the key may not be known. */
export function assignInPlace(
  run: Interpreter,
  owner: Unknown,
  name: Single | undefined,
  value: Value,
): void {
  if (!isOfState(owner.term)) return;
  const key = name?.kind === "primitive" ? String(name.value) : undefined;
  if (key === undefined || /^(length|\d+)$/.test(key)) return changeInPlace(run, owner);
  const { members } = touch(run, owner);
  const assigned = { when: run.fullPath, value: run.repetition ? run.unknown() : value };
  members.set(key, [...(members.get(key) ?? []), assigned]);
}

/** `owner.key`, with what the task has assigned to it. */
export function currentMember(run: Interpreter, owner: Unknown, key: string): Value {
  const assigned = run.activity.changes.get(owner.term)?.members.get(key) ?? [];
  return assigned.reduce<Value>(
    (before, { when, value }) => either(when, value, before),
    unknownMember(owner, key),
  );
}

export function assignedKeys(run: Interpreter, owner: Unknown): string[] {
  return [...(run.activity.changes.get(owner.term)?.members.keys() ?? [])];
}

/** What stands for the value after the changes that can have been made on the way here. */
export function latest(run: Interpreter, value: Unknown): Unknown {
  const { successors } = run.activity.changes.get(value.term) ?? {};
  const last = successors?.findLast(({ when }) => compatible(when, run.fullPath));
  return last ? latest(run, last.value) : value;
}

/** The value for those who do not see the task's changes one by one: another, where there are any. */
export function asLeft<V extends Value>(run: Interpreter, value: V, when: Guard): V | Unknown {
  if (value.kind !== "unknown") return value;
  const touched = run.activity.changes.get(value.term)?.touched;
  return touched?.some((changed) => compatible(changed, when)) ? successorOf(value, false) : value;
}

function isOfState({ fields, copies, derivation, itemOf }: Symbolic): boolean {
  const source = derivation?.base ?? itemOf;
  return fields.length > 0 || copies !== undefined || (source !== undefined && isOfState(source));
}

function successorOf(value: Unknown, keepsLength: boolean): Unknown {
  const { text, fields, perItem } = value.term;
  const term = newTerm({ scope: "task", text, fields, perItem });
  if (keepsLength) term.derived = new Map([[".length", unknownMember(value, "length").term]]);
  return {
    kind: "unknown",
    term,
    cause: value.cause,
    shape: value.shape,
    parts: [value, ...(value.parts ?? [])],
  };
}

/** Notes a change to the value, and so to all that hold it. */
function touch(run: Interpreter, value: Unknown): Changes {
  const { derivation } = value.term;
  if (derivation && !SELECTING.test(derivation.operation)) return changesTo(run, value.term);
  for (let at: Symbolic | undefined = value.term; at; at = at.derivation?.base ?? at.itemOf)
    changesTo(run, at).touched.push(run.fullPath);
  const list = listAround(value);
  // What was known of the list's items may have been known of this one.
  if (list && latest(run, list) === list) changeInPlace(run, list, true);
  return changesTo(run, value.term);
}

/** The list in which the value, or what it is a member of, stands at a place that is not known. */
function listAround({ term, from }: Unknown): Unknown | undefined {
  const isItem = term.itemOf !== undefined || SEARCHING.test(term.derivation?.operation ?? "");
  return from && (isItem ? from.owner : listAround(from.owner));
}

function changesTo({ activity }: Interpreter, term: Symbolic): Changes {
  const changes = activity.changes.get(term) ?? { touched: [], successors: [], members: new Map() };
  activity.changes.set(term, changes);
  return changes;
}
