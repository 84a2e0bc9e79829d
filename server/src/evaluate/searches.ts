import type ts from "typescript";
import { and, not } from "../model/guard";
import type { Interpreter } from "./interpreter";
import type { Exit } from "./statements";
import { changesSomething } from "./syntax";
import { forAnyItem, whereSomePasses } from "./tallies";

/** A function that only looks through a list for an item answers as `some` does, in any task. */
export function asSearch(
  run: Interpreter,
  body: ts.Node,
  exits: readonly Exit[],
): Exit[] | undefined {
  if (run.repetition || exits.length < 2) return undefined;
  const [found, other] = exits.filter(({ isInLoop }) => isInLoop);
  if (!found || other || exits.some(({ value }) => value.kind !== "primitive")) return undefined;
  const isFound = changesSomething(body) ? undefined : whereSomePasses(found.when);
  if (isFound === undefined) return undefined;
  return exits.map((exit) => ({
    value: exit.value,
    when: exit === found ? isFound : and(forAnyItem(exit.when), not(isFound)),
  }));
}
