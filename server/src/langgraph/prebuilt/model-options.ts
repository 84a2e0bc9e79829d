import ts from "typescript";
import type { Interpreter } from "../../evaluate/interpreter";
import { getMember } from "../../evaluate/members";
import { ownValue } from "../../evaluate/objects";
import { lastName } from "../../evaluate/syntax";
import { type ObjectValue, UNDEFINED, type Unknown, type Value } from "../../evaluate/values";
import { fallbacksIn, Sequence } from "../runnables";

/** The options that turn parallel tool calls off, each with the value that does. */
const SERIAL_OPTIONS = new Map([
  ["parallel_tool_calls", false],
  ["parallelToolCalls", false],
  ["disable_parallel_tool_use", true],
  ["disableParallelToolUse", true],
]);

/** The keys under which a model, or more of its options, are given. */
const NESTED_OPTIONS = /model|llm|kwargs|settings|options|config(?!urable)|choice/i;

/** Their constructors ignore the option, unless it is in `modelKwargs`. */
const OPENAI_CLASSES = new Set(["ChatOpenAI", "AzureChatOpenAI"]);

/** Options within options that are searched for them. */
const DEPTH = 4;

/** One call of those that led to an unknown. */
interface Making {
  readonly method: string | undefined;
  readonly args: readonly Value[];
  readonly node: ts.Node | undefined;
}

/** Whether parallel tool calls are turned off in how the value was made. */
export function isSerialModel(run: Interpreter, value: Value, depth = 0): boolean {
  if (depth > DEPTH) return false;
  const options = run.options(value);
  return (
    options.length > 0 &&
    options.every(({ value: single }) => {
      if (single.kind === "object") return hasSerialOption(run, single, depth);
      if (single instanceof Sequence)
        return single.steps.some((step) => isSerialModel(run, step.value, depth + 1));
      return single.kind === "unknown" && isMadeSerial(run, single, depth + 1);
    })
  );
}

/** The list given to `bindTools`, of the model or of one that it pipes into. */
export function boundTools(model: Unknown, depth = 0): Value | undefined {
  const makings = makingsOf(model);
  const binding = makings.find(({ method }) => method === "bindTools");
  if (binding) return binding.args[0] ?? UNDEFINED;
  for (const given of depth < DEPTH ? makings.flatMap(({ args }) => args) : []) {
    const known = given.kind === "lazy" ? given.result : given;
    const tools = known?.kind === "unknown" && boundTools(known, depth + 1);
    if (tools) return tools;
  }
  return undefined;
}

function isMadeSerial(run: Interpreter, model: Unknown, depth: number): boolean {
  const isSerial = (given: Value): boolean => isSerialModel(run, given, depth);
  for (const { method, args, node } of makingsOf(model)) {
    const [first = UNDEFINED] = args;
    if (method === "withFallbacks") {
      if (!fallbacksIn(run, first).every(isSerial)) return false;
    } else if (node && ts.isNewExpression(node) && isOpenAiClass(node)) {
      if (isSerial(getMember(run, first, "modelKwargs"))) return true;
    } else if (args.some(isSerial)) return true;
  }
  return false;
}

function isOpenAiClass({ expression }: ts.NewExpression): boolean {
  return OPENAI_CLASSES.has(lastName(expression) ?? "");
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

/** The last call comes first. */
function makingsOf(value: Unknown): Making[] {
  const makings: Making[] = [];
  for (let at = value; at.from; at = at.from.owner) {
    const { owner, args } = at.from;
    if (args.length > 0)
      makings.push({ method: owner.term.derivation?.key, args, node: at.cause.node });
  }
  return makings;
}
