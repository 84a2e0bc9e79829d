import type { Interpreter } from "../../evaluate/interpreter";
import { ownValue } from "../../evaluate/objects";
import { shapeOfValue } from "../../evaluate/type-reader";
import { argument, type Call, isCallable, type Unknown, type Value } from "../../evaluate/values";
import { Lambda, Runnable, sequence } from "../runnables";

/** The options that turn parallel tool calls off, each with the value that does. */
const SERIAL_OPTIONS = new Map([
  ["parallel_tool_calls", false],
  ["parallelToolCalls", false],
  ["disable_parallel_tool_use", true],
]);

/** Options within options that are searched for them. */
const DEPTH = 4;

/** What is seen of the models that a graph's nodes call. */
export class ModelSettings {
  private hasSerial = false;
  private hasParallel = false;

  /** Whether every model that can call tools calls one at a time. */
  get areSerial(): boolean {
    return this.hasSerial && !this.hasParallel;
  }

  noteCall(model: Unknown, { run, args }: Call): void {
    if (isSerialModel(run, model) || args.slice(1).some((options) => isSerialModel(run, options)))
      this.hasSerial = true;
    else
      this.hasParallel ||= lineage(model).some(({ term }) => term.derivation?.key === "bindTools");
  }
}

/** Whether parallel tool calls are turned off anywhere in how the value was made. */
export function isSerialModel(run: Interpreter, value: Value, depth = 0): boolean {
  if (depth > DEPTH) return false;
  const options = run.options(value);
  return (
    options.length > 0 &&
    options.every(({ value: single }) => {
      if (single.kind === "unknown") {
        return lineage(single).some(({ from }) =>
          from?.args.some((given) => isSerialModel(run, given, depth + 1)),
        );
      }
      if (single.kind !== "object") return false;
      return [...single.properties].some(([key, entries]) => {
        if (entries.some((entry) => entry.source ?? entry.getter)) return false;
        const held = ownValue(run, entries);
        if (!SERIAL_OPTIONS.has(key))
          return held.kind !== "lazy" && isSerialModel(run, held, depth + 1);
        const setting = run.single(held);
        return setting?.kind === "primitive" && setting.value === SERIAL_OPTIONS.get(key);
      });
    })
  );
}

/** What the methods of a model or a prompt give, though the model itself is unknown. */
export function modelMethod(
  callee: Unknown,
  method: string | undefined,
  call: Call,
): Value | undefined {
  const { run } = call;
  const given = argument(call, 0);
  if (method === "withStructuredOutput" && !includesRaw(call)) {
    const reason = "the model's output has no schema that can be read";
    return new Lambda(({ node }) => {
      run.mayThrow();
      return run.unknown({ kind: "data", reason, node }, () =>
        run.single(given)?.kind === "native" ? shapeOfValue(run, given) : { kind: "any" },
      );
    });
  }
  const next = method === "pipe" ? run.single(given) : undefined;
  const isFollowed = next && (next instanceof Runnable || isCallable(next));
  return isFollowed && callee.from ? sequence([callee.from.owner, next]) : undefined;
}

function includesRaw(call: Call): boolean {
  const options = call.run.single(argument(call, 1));
  return options?.kind === "object" && options.properties.has("includeRaw");
}

/** The unknown, and those that it was got from by members and calls. */
function lineage(value: Unknown): Unknown[] {
  const chain: Unknown[] = [];
  for (let at: Unknown | undefined = value; at; at = at.from?.owner) chain.push(at);
  return chain;
}
