import ts from "typescript";
import { callClosure } from "./calls";
import { unknownArguments } from "./classes";
import type { Interpreter } from "./interpreter";
import { LIMITS } from "./limits";
import { anyNumberOf, inserted } from "./lists";
import { changesSomething, isStatement, walk } from "./syntax";
import type { Call, Cause, Closure, ListValue, ObjectValue, Value } from "./values";

/** Other methods that are handed an update, such as a logger's, are taken to only read it. */
const CHANGING = /^(assign|defaults|extend|merge|set|update)/;
const OPTIONS_DEPTH = 3;
const ONLY_READING = /^(node:)?assert(\/|$)/;

/**
 * Unknown code may call the functions that it is given. That matters where one uses a builder, or
 * the state, an update or a list of the running task, and wherever every call is to be seen.
 */
export function mayCallBack({ run, node, args }: Call, cause: Cause): void {
  for (const callback of args.flatMap((given) => callbacksIn(run, given, 0))) {
    const followed = capturedBy(callback).filter((value) => isFollowed(run, value));
    if (followed.length === 0 && !(run.activity.eager && args.includes(callback))) continue;
    const lists = followed.filter((value) => value.kind === "list");
    const before = lists.map(({ items }) => items.length);
    run.under(run.chance(), () =>
      run.contain(LIMITS.stepsPerHelper, node, () =>
        callClosure(callback, { run, node, args: unknownArguments(run, callback) }),
      ),
    );
    // How often it is called is not known, and so neither is what else it adds.
    for (const [index, list] of lists.entries()) {
      if (list.items.length === before[index]) continue;
      addUnknown(run, list, { ...cause, node });
    }
  }
}

/** The function itself, or those among a task's options, as in `{ callbacks: [{ onEnd() {} }] }`. */
function callbacksIn(run: Interpreter, value: Value, depth: number): Closure[] {
  if (value.kind === "closure") return depth === 0 || changesSomething(value.node) ? [value] : [];
  if (depth >= OPTIONS_DEPTH || !isFollowed(run, value)) return [];
  const parts =
    value.kind === "list"
      ? value.items
      : value.kind === "object"
        ? [...value.properties.values()].flat()
        : [];
  return parts.flatMap((part) => callbacksIn(run, part.value, depth + 1));
}

/** A package's function that is called only for its effect may fill the object that it is given. */
export function mayChangeArgument(
  { run, node, args }: Call,
  cause: Cause,
  method: string | undefined,
): void {
  const [target] = args;
  if (
    cause.kind !== "package" ||
    ONLY_READING.test(cause.specifier ?? "") ||
    target?.kind !== "object" ||
    target.onAssign ||
    !isFollowed(run, target)
  )
    return;
  if (!isStatement(node) || (method !== undefined && !CHANGING.test(method))) return;
  addUnknown(run, target, { ...cause, node });
}

/** Code that was cut short may have added to the task's objects and lists that it could reach. */
export function spoil(run: Interpreter, reached: readonly Value[], cause: Cause): void {
  const values = new Set(reached);
  for (const value of values) {
    const held = value.kind === "lazy" ? value.result : value;
    if (!held || ("scope" in held && run.isShared(held.scope.birth))) continue;
    if (held.kind === "choice") for (const option of held.options) values.add(option.value);
    if (held.kind === "closure") for (const captured of capturedBy(held)) values.add(captured);
    if (held.kind !== "object" && held.kind !== "list") continue;
    if (!isFollowed(run, held) || (held.kind === "object" && held.onAssign)) continue;
    const parts = held.kind === "list" ? [] : [...held.properties.values()].flat();
    for (const part of parts) values.add(part.value);
    addUnknown(run, held, cause);
  }
}

function addUnknown(run: Interpreter, target: ObjectValue | ListValue, cause: Cause): void {
  const source = run.unknown(cause);
  if (target.kind === "list")
    target.items = [...target.items, ...inserted(run, target, anyNumberOf(run, source))];
  else target.open.push({ when: run.pathSince(target.birth), source, node: cause.node });
}

function capturedBy({ node, scope }: Closure): Value[] {
  const names = new Set<string>();
  walk(node.body ?? node, (part) => {
    if (ts.isIdentifier(part)) names.add(part.text);
  });
  return [...names].flatMap((name) => scope.find(name)?.value ?? []);
}

function isFollowed(run: Interpreter, value: Value): boolean {
  if (value.kind === "native") return value.isOpen === true;
  const isContainer = value.kind === "object" || value.kind === "list";
  return isContainer && run.activity.taskSince !== undefined && !run.isShared(value.birth);
}
