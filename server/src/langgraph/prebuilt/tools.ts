import type ts from "typescript";
import { callValue } from "../../evaluate/calls";
import { choose, firstOf } from "../../evaluate/choice";
import { itemsOf, newList } from "../../evaluate/lists";
import { getMember } from "../../evaluate/members";
import { builtin, builtinClass } from "../../evaluate/natives";
import { objectOf } from "../../evaluate/objects";
import { declaredName } from "../../evaluate/syntax";
import { lengthAbove } from "../../evaluate/unknowns";
import {
  argument,
  type Call,
  type Cause,
  primitive,
  type Single,
  UNDEFINED,
  type Value,
} from "../../evaluate/values";
import { END } from "../../model/graph";
import { and } from "../../model/guard";
import { constantOption, libraryValue, option, type Written, writtenArgument } from "../arguments";
import { Command, libraryUpdate } from "../control";
import type { Reading } from "../reading";
import { Runnable } from "../runnables";

/** Packages whose ready-made tools answer with text. */
const PLAIN_TOOL_PACKAGES = /^(@langchain\/(?!langgraph)|langchain\/)/;

export class Tool extends Runnable {
  constructor(
    private readonly reading: Reading,
    readonly name: string,
    private readonly func: Value,
    private readonly self?: Value,
  ) {
    super();
  }

  override member(key: string): Value | undefined {
    if (key === "name") return primitive(this.name);
    return key === "func" ? this.func : super.member(key === "call" ? "invoke" : key);
  }

  /** A `Command` stays one, and knows its tool; anything else becomes a message. */
  invoke({ run, node }: Call): Value {
    const runtime = this.reading.runningTask?.toolRuntime() ?? run.unknown();
    const result = callValue(this.func, {
      run,
      node,
      args: [run.unknown(), runtime, runtime],
      self: this.self,
    });
    return run.each(result, (single) => {
      const value = libraryValue(run, single);
      if (value instanceof Command) return new Command({ ...value.parts, tool: this.name });
      return value.kind === "unknown" && mayHideCommand(value.cause)
        ? value
        : toolMessage(this.reading);
    });
  }
}

/** Runs any number of calls of its tools as one task. */
export class ToolNode extends Runnable {
  constructor(
    private readonly reading: Reading,
    readonly tools: Written,
    /** The `wrapToolCall` hooks of an agent's middleware, outermost first. */
    private readonly wrappers: readonly Value[] = [],
  ) {
    super();
  }

  override member(key: string): Value | undefined {
    return key === "tools" ? this.tools.value : super.member(key === "run" ? "invoke" : key);
  }

  invoke(call: Call): Value {
    const { run } = call;
    const more = lengthAbove(run.unknown(undefined, undefined, "tool_calls"), 1);
    const result = run.repeat(more, () => this.callOne(call));
    const messages = libraryUpdate(run, ["messages"]);
    const options = run
      .options(result)
      .map(({ when, value }) => ({ when, value: isPlain(value) ? messages : value }));
    if (options.every(({ value }) => value === messages)) return messages;
    return newList(run, [{ value: choose(options), when: true, twice: more }]);
  }

  private callOne(call: Call): Value {
    const { run, node } = call;
    const tools = itemsOf(run, this.tools.value);
    const picks = tools.map(({ when, value }) => ({ when: and(when, run.chance()), value }));
    const perform = (): Value =>
      run.each(firstOf(picks, UNDEFINED), (tool) =>
        // A tool that throws is answered with an error message.
        run.attempt(
          () => this.runTool(tool, call),
          () => toolMessage(this.reading),
        ),
      );
    const request = objectOf(run, { state: this.reading.runningTask?.input ?? run.unknown() });
    request.open.push({ when: true, source: run.unknown(), node: undefined });
    const wrap = (inner: () => Value, wrapper: Value) => (): Value =>
      callValue(wrapper, { run, node, args: [request, builtin(inner)] });
    return this.wrappers.reduceRight(wrap, perform)();
  }

  private runTool(given: Single, call: Call): Value {
    const { run } = call;
    const tool = given.kind === "object" && given.class ? classTool(this.reading, given) : given;
    if (tool instanceof Tool) return tool.invoke(call);
    if (tool.kind !== "unknown" || PLAIN_TOOL_PACKAGES.test(tool.cause.specifier ?? ""))
      return toolMessage(this.reading);
    return run.unknown({
      ...tool.cause,
      reason: `a tool is not visible: ${tool.cause.reason}`,
      node: undefined,
    });
  }
}

export function toolExport(reading: Reading, name: string): Value | undefined {
  const toolOf = (call: Call, func: Value, options: Written): Value => {
    const given = constantOption(call.run, options, "name");
    return new Tool(reading, typeof given === "string" ? given : toolName(call.node), func);
  };
  switch (name) {
    case "tool":
      return builtin((call) => toolOf(call, argument(call, 0), writtenArgument(call, 1)));
    case "DynamicTool":
    case "DynamicStructuredTool":
      return builtinClass((call) => {
        const options = writtenArgument(call, 0);
        return toolOf(
          call,
          option(call.run, options, "func")?.value ?? call.run.unknown(),
          options,
        );
      });
    case "ToolNode":
      return builtinClass((call) => new ToolNode(reading, writtenArgument(call, 0)));
    case "toolsCondition":
      return builtin(({ run, node }) =>
        firstOf([{ when: run.chance(), value: primitive("tools", node) }], primitive(END, node)),
      );
    default:
      return undefined;
  }
}

/** An instance of a class that extends `StructuredTool`. */
function classTool(reading: Reading, instance: Extract<Single, { kind: "object" }>): Single {
  const { run } = reading;
  const base = libraryValue(run, instance);
  if (base instanceof Tool) return base;
  const [name, func] = ["name", "_call"].map((key) => run.single(getMember(run, instance, key)));
  if (func?.kind !== "closure") return base;
  return new Tool(
    reading,
    name?.kind === "primitive" ? String(name.value) : toolName(func.node.parent),
    func,
    instance,
  );
}

function toolName(node: ts.Node): string {
  return declaredName(node) ?? "tool";
}

/** Data and the answers of packages are not `Command`s, but the project's own code could make one. */
function mayHideCommand({ kind }: Cause): boolean {
  return kind === "missing" || kind === "limit";
}

function toolMessage({ run }: Reading): Value {
  return run.unknown(undefined, () => ({ kind: "named", name: "ToolMessage" }));
}

function isPlain(result: Single): boolean {
  if (result.kind !== "unknown") return !(result instanceof Command);
  return result.shape?.().kind === "named";
}
