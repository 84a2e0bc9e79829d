import { and, type Guard, satisfiable } from "../model/guard";
import type { Repetition } from "./context";
import type { Interpreter } from "./interpreter";
import { differsByItem, tallyOfTurns } from "./tallies";
import type { Birth } from "./values";

/** The outermost running loop of unknown length that something of this birth outlives. */
export function outlivedLoop(run: Interpreter, birth: Birth): Repetition | undefined {
  let found: Repetition | undefined;
  for (let at = run.repetition; at && birth.serial < at.since; at = at.outer) found = at;
  return found;
}

/**
 * A loop of unknown length is evaluated for one item, but what that item would do under `when`,
 * another may have done. Once the loop ends, `redo` is told where that is so.
 */
export function inOtherTurns(
  run: Interpreter,
  birth: Birth,
  when: Guard,
  redo: (further: Guard) => void,
): void {
  const loop = outlivedLoop(run, birth);
  if (!loop || run.activity.taskSince === undefined || !differsByItem(when)) return;
  loop.onEnd.push((goesOn) => {
    if (!satisfiable(and(when, goesOn))) return;
    const tally = tallyOfTurns(run, { when, twice: and(when, loop.twice) });
    if (tally) redo(tally.many);
  });
}
