import type { Guard } from "../model/guard";
import type { Changes } from "./in-place";
import type { Call, Cause, Closure, Symbolic, Unknown, Value } from "./values";

/** What a library adds to the language. */
export interface Library {
  knows(specifier: string): boolean;
  /** Methods that do more than give a result, whatever they are given. */
  readonly effectfulMethods: ReadonlySet<string>;
  /** An export of a package that it knows. */
  exported(specifier: string, name: string, from: string): Value | undefined;
  /** May give the result of a call into unknown code. `method` is the name after the dot. */
  unknownCall(callee: Unknown, method: string | undefined, call: Call): Value | undefined;
}

/** A stretch of evaluation with a budget of its own: a module, an entry point, or a task. */
export interface Activity {
  /** Set for code that runs while the graph runs. Anything born earlier is shared with others. */
  readonly taskSince: number | undefined;
  /** Calls are never put off, so that every effect is seen. */
  readonly eager: boolean;
  /** It is a call that was put off, or one within such a call. */
  readonly isDeferred?: boolean;
  /** Set where no visible code calls the function, so that its order among others is a guess. */
  entry?: object;
  /** Steps left. */
  budget: number;
  /** Effects that were lost to a limit. */
  troubles: Cause[];
  /** The parts of the state that it has changed in place. */
  readonly changes: Map<Symbolic, Changes>;
}

/** A loop body that is evaluated once for any number of turns. */
export interface Repetition {
  readonly since: number;
  readonly twice: Guard;
  readonly outer: Repetition | undefined;
  /** Told at the end of the body when another turn can follow. */
  readonly onEnd: ((goesOn: Guard) => void)[];
}

export interface Frame {
  readonly closure: Closure;
  readonly args: readonly Value[];
  /** Whether the caller makes the call only under some condition. */
  readonly isConditional: boolean;
  readonly depth: number;
  readonly caller: Frame | undefined;
}
