import type ts from "typescript";
import type { Interpreter } from "../evaluate/interpreter";
import { getMember } from "../evaluate/members";
import { truthiness } from "../evaluate/operators";
import { argumentsOf, excerpt, spanOf } from "../evaluate/syntax";
import { DATA } from "../evaluate/unknowns";
import {
  argument,
  type Call,
  type Cause,
  isNullish,
  type Single,
  UNDEFINED,
  type Value,
} from "../evaluate/values";
import type { Guard } from "../model/guard";
import type { Gap } from "../model/task";

/** A value together with the expression that the user wrote for it. */
export interface Written {
  readonly value: Value;
  readonly node: ts.Node;
}

export function writtenArgument(call: Call, index: number): Written {
  return { value: argument(call, index), node: argumentsOf(call.node)[index] ?? call.node };
}

/** One key of an options object, unless it is certainly left out. */
export function option(run: Interpreter, options: Written, key: string): Written | undefined {
  const value = run.each(options.value, (single) =>
    single.kind === "object" || single.kind === "unknown" ? getMember(run, single, key) : UNDEFINED,
  );
  if (run.options(value).every((possible) => isNullish(possible.value))) return undefined;
  const object = run.single(options.value);
  const entry = object?.kind === "object" ? object.properties.get(key)?.at(-1) : undefined;
  return { value, node: entry?.expression ?? options.node };
}

/** The option's value where it is one constant. */
export function constantOption(run: Interpreter, options: Written, key: string): unknown {
  const given = option(run, options, key);
  const single = given && run.single(given.value);
  return single?.kind === "primitive" ? single.value : undefined;
}

export function mayBeSet(run: Interpreter, given: Written | undefined): boolean {
  return given !== undefined && run.can(truthiness(run, given.value));
}

/** The library's own value in an instance of a class that extends one of the library's. */
export function libraryValue(run: Interpreter, value: Single): Single {
  return (value.kind === "object" && value.base && run.single(value.base)) || value;
}

/** `subject` is what the code at `node` should have told: "the update", "the node's name". */
export function gapOf(
  hides: Gap["hides"],
  subject: string,
  cause: Cause | undefined,
  node: ts.Node,
  when: Guard = true,
): Gap {
  const reason = `${subject} \`${excerpt(node, 40)}\` is not known, since ${(cause ?? DATA).reason}`;
  return { hides, reason, span: spanOf(node), when };
}

export function causeOf(value: Single | undefined): Cause | undefined {
  return value?.kind === "unknown" ? value.cause : undefined;
}
