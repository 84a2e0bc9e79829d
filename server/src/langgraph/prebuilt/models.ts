import ts from "typescript";
import type { Interpreter } from "../../evaluate/interpreter";
import { itemsOf } from "../../evaluate/lists";
import { objectOf, ownValue } from "../../evaluate/objects";
import { ANY } from "../../evaluate/shape";
import { shapeOfValue } from "../../evaluate/type-reader";
import {
  argument,
  type Call,
  isCallable,
  type ObjectValue,
  type Unknown,
  type Value,
} from "../../evaluate/values";
import { mayBeSet, option, writtenArgument } from "../arguments";
import { Lambda, Runnable, sequence } from "../runnables";

/** The options that turn parallel tool calls off, each with the value that does. */
const SERIAL_OPTIONS = new Map([
  ["parallel_tool_calls", false],
  ["parallelToolCalls", false],
  ["disable_parallel_tool_use", true],
  ["disableParallelToolUse", true],
]);

/** The keys under which a model, or more of its options, are given. */
const NESTED_OPTIONS = /model|llm|kwargs|settings|options|config|choice/i;

/** Options within options that are searched for them. */
const DEPTH = 4;

/** What is seen of the models that a graph's nodes call. */
export class ModelSettings {
  private hasSerial = false;
  private hasParallel = false;
  private hasModel = false;
  private hasSingleCallByHand = false;

  /** Whether every model that can call tools calls one at a time. */
  get areSerial(): boolean {
    return (this.hasSerial || (this.hasSingleCallByHand && !this.hasModel)) && !this.hasParallel;
  }

  noteCall(model: Unknown, method: string | undefined, call: Call): void {
    const { run, args } = call;
    if (ts.isNewExpression(call.node)) return this.noteMessage(call);
    if (method !== "invoke" && method !== "stream") return;
    this.hasModel = true;
    if ([model, ...args.slice(1)].some((part) => isSerialModel(run, part))) this.note(true);
    else if (hasTools(model)) this.note(false);
  }

  /** Notes a model that can call tools. */
  note(isSerial: boolean): void {
    if (isSerial) this.hasSerial = true;
    else this.hasParallel = true;
  }

  /** A message whose `tool_calls` the code lists itself. */
  private noteMessage(call: Call): void {
    const { run } = call;
    const given = writtenArgument(call, 0);
    const isListed = given.value.kind === "object" && given.value.properties.has("tool_calls");
    const calls = isListed && run.activity.eager && option(run, given, "tool_calls");
    if (!calls) return;
    const items = itemsOf(run, calls.value);
    const [first, second] = items;
    // A list that is passed on whole is some model's.
    if (first && items.every(({ whole }) => whole)) this.hasModel = true;
    else if (second || (first && first.twice !== false)) this.hasParallel = true;
    else if (first) this.hasSingleCallByHand = true;
  }
}

/** Whether parallel tool calls are turned off anywhere in how the value was made. */
export function isSerialModel(run: Interpreter, value: Value, depth = 0): boolean {
  if (depth > DEPTH) return false;
  const options = run.options(value);
  return (
    options.length > 0 &&
    options.every(({ value: single }) => {
      if (single.kind === "object") return hasSerialOption(run, single, depth);
      return (
        single.kind === "unknown" &&
        ingredients(single).some((given) => isSerialModel(run, given, depth + 1))
      );
    })
  );
}

function hasSerialOption(run: Interpreter, options: ObjectValue, depth: number): boolean {
  return [...options.properties].some(([key, entries]) => {
    if (entries.some((entry) => entry.source ?? entry.getter)) return false;
    if (!SERIAL_OPTIONS.has(key))
      return NESTED_OPTIONS.test(key) && isSerialModel(run, ownValue(run, entries), depth + 1);
    const setting = run.single(ownValue(run, entries));
    return setting?.kind === "primitive" && setting.value === SERIAL_OPTIONS.get(key);
  });
}

/** Whether tools are bound to it, or to a model that it pipes into. */
function hasTools(model: Unknown, depth = 0): boolean {
  if (lineage(model).some(({ term }) => term.derivation?.key === "bindTools")) return true;
  return (
    depth < DEPTH &&
    ingredients(model).some((given) => {
      const known = given.kind === "lazy" ? given.result : given;
      return known?.kind === "unknown" && hasTools(known, depth + 1);
    })
  );
}

/** What the methods of a model or a prompt give, though the model itself is unknown. */
export function modelMethod(
  callee: Unknown,
  method: string | undefined,
  call: Call,
): Value | undefined {
  if (method === "withStructuredOutput") return structuredModel(call);
  const next = method === "pipe" ? call.run.single(argument(call, 0)) : undefined;
  const isFollowed = next && (next instanceof Runnable || isCallable(next));
  return isFollowed && callee.from ? sequence([callee.from.owner, next]) : undefined;
}

function structuredModel(made: Call): Value {
  const { run } = made;
  const schema = argument(made, 0);
  const reason = "the model's output has no schema that can be read";
  return new Lambda(({ node }) => {
    run.mayThrow();
    const parsed = run.unknown({ kind: "data", reason, node }, () =>
      run.single(schema)?.kind === "native" ? shapeOfValue(run, schema) : ANY,
    );
    const includesRaw = mayBeSet(run, option(run, writtenArgument(made, 1), "includeRaw"));
    return includesRaw ? objectOf(run, { raw: run.unknown(), parsed }, node) : parsed;
  });
}

/** The arguments of all the calls that led to the unknown. */
function ingredients(value: Unknown): Value[] {
  return lineage(value).flatMap(({ from }) => from?.args ?? []);
}

/** The unknown, and those that it was got from by members and calls. */
function lineage(value: Unknown): Unknown[] {
  const chain: Unknown[] = [];
  for (let at: Unknown | undefined = value; at; at = at.from?.owner) chain.push(at);
  return chain;
}
