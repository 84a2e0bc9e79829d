import ts from "typescript";
import { callClosure } from "./calls";
import { unknownArguments } from "./classes";
import type { Interpreter } from "./interpreter";
import { LIMITS } from "./limits";
import { anyNumberOf, inserted } from "./lists";
import { walk } from "./syntax";
import type { Call, Cause, Closure, Value } from "./values";

/**
 * Unknown code may call the functions that it is given. That matters where one uses a builder, or
 * the state, an update or a list of the running task.
 */
export function mayCallBack({ run, node, args }: Call, cause: Cause): void {
  for (const callback of args) {
    if (callback.kind !== "closure") continue;
    const followed = capturedBy(callback).filter((value) => isFollowed(run, value));
    if (followed.length === 0) continue;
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
      const more = anyNumberOf(run, run.unknown({ ...cause, node }));
      list.items = [...list.items, ...inserted(run, list, more)];
    }
  }
}

function capturedBy({ node, scope }: Closure): Value[] {
  const names = new Set<string>();
  walk(node.body ?? node, (part) => {
    if (ts.isIdentifier(part)) names.add(part.text);
  });
  return [...names].flatMap((name) => scope.find(name)?.value ?? []);
}

function isFollowed(run: Interpreter, value: Value): boolean {
  if (run.activity.taskSince === undefined) return value.kind === "native" && value.isOpen === true;
  return (value.kind === "object" || value.kind === "list") && !run.isShared(value.birth);
}
