import { callMethod } from "../../evaluate/calls";
import { choose, either, firstOf } from "../../evaluate/choice";
import { findMethod } from "../../evaluate/classes";
import { itemsOf, newList } from "../../evaluate/lists";
import { getMember } from "../../evaluate/members";
import { builtin, builtinClass } from "../../evaluate/natives";
import { newObject, objectOf, ownValue, putEntry } from "../../evaluate/objects";
import { lengthAbove } from "../../evaluate/unknowns";
import {
  argument,
  type Call,
  type Item,
  type Option,
  primitive,
  type Single,
  UNDEFINED,
  type Value,
} from "../../evaluate/values";
import { END } from "../../model/graph";
import { and, anyOf, type Guard, not, or } from "../../model/guard";
import { constantOption, option, type Written, writtenArgument } from "../arguments";
import { BY_LIBRARY, Command } from "../control";
import type { Reading } from "../reading";
import { Runnable } from "../runnables";
import { withJoinedSends } from "./joined-sends";
import { callsByHand, holdsTwo, ToolMessage, unknownCalls } from "./messages";
import {
  asTool,
  mayBeCommand,
  newTool,
  Tool,
  ToolBase,
  unseenAnswer,
  withHiddenCommands,
} from "./tool";

/** Runs code around the call of `tool`. It may ask `perform` for another tool. */
type CallWrapper = (call: Call, tool: Value, perform: (other: Value) => Value) => Value;

export interface ToolNodeOptions {
  /** An agent's `wrapToolCall` hooks. */
  readonly wrap?: CallWrapper;
  /** Each call is a `Send`, so even plain answers are writes of their own. */
  readonly sendsCalls?: boolean;
  /** `handleToolErrors: false`. */
  readonly throws?: boolean;
  /** Middleware lets only one call through, of any tool or of each of these. */
  readonly limited?: true | readonly string[];
}

/**
 * Runs any number of calls of its tools. One task stands for them all, also where the library
 * sends each on its own: the writes meet in one step either way.
 */
export class ToolNode extends Runnable {
  constructor(
    private readonly reading: Reading,
    readonly given: Written,
    readonly options: ToolNodeOptions = {},
  ) {
    super();
  }

  override member(key: string): Value | undefined {
    switch (key) {
      case "tools":
        return this.given.value;
      case "invoke":
        return builtin((call) => overridden(call, "run")?.(call.args) ?? this.invoke(call));
      case "run":
        return builtin((call) => this.invoke(call));
      case "runTool":
        return builtin(
          (call) => this.answer({ ...call, self: undefined }, this.tools(), true, false).value,
        );
      default:
        return super.member(key);
    }
  }

  /** Everything that can be in its list. */
  tools(): Option<Single>[] {
    const { run } = this.reading;
    return itemsOf(run, this.given.value).flatMap((item) =>
      run.options(item.value).map(({ when, value }) => ({
        when: and(item.when, when),
        value: asTool(this.reading, value, this.given.node),
      })),
    );
  }

  mayEndRun(): boolean {
    return this.tools().some(({ value }) => value instanceof Tool && value.parts.endsRun);
  }

  invoke(call: Call): Value {
    const { run, node } = call;
    const more = !this.isGivenOneCall(call) && lengthAbove(unknownCalls(run), 1);
    const replies = newList(run, [{ value: new ToolMessage(run), when: true, twice: more }]);
    const messages = newObject(run);
    putEntry(messages, "messages", { when: true, value: replies, source: BY_LIBRARY });
    const plain = new Command({ node, update: { value: messages, node } });
    const answers = this.answers(call, more).map((answer) => ({
      ...answer,
      value: choose(
        run
          .options(answer.value)
          .map(({ when, value }) => ({ when, value: mayBeCommand(value) ? value : plain })),
      ),
    }));
    if (this.options.sendsCalls) return newList(run, answers);
    if (answers.some(({ value }) => value !== plain))
      return newList(run, withJoinedSends(run, answers, more));
    return run.single(argument(call, 0))?.kind === "list" ? replies : messages;
  }

  private isGivenOneCall(call: Call): boolean {
    const { run } = call;
    const input = run.single(argument(call, 0));
    const fields = input?.kind === "object" ? input.properties : undefined;
    if (this.options.limited === true || fields?.has("lg_tool_call")) return true;
    const entries = fields?.get("messages");
    const messages = entries ? ownValue(run, entries) : input;
    const made = messages?.kind === "list" ? callsByHand(run, messages) : [];
    return run.must(anyOf(made.map(({ when, value }) => and(when, not(holdsTwo(value))))));
  }

  private answers(call: Call, more: Guard): Item[] {
    const { run } = call;
    const { limited } = this.options;
    const tools = this.tools();
    const single = tools.filter(
      ({ value }) =>
        value instanceof Tool &&
        (value.parts.oncePerTurn || (limited !== true && limited?.includes(value.parts.name))),
    );
    const answers: Item[] = [];
    let hasRoom: Guard = true;
    for (const tool of single) {
      const when = and(hasRoom, run.chance());
      hasRoom = or(more, and(hasRoom, not(when)));
      answers.push(this.answer(call, [tool], when, false));
    }
    const others = tools.filter((tool) => !single.includes(tool));
    return [...answers, run.repeat(more, () => this.answer(call, others, hasRoom, more))];
  }

  /** The answer to a call of any one of these tools. */
  private answer(call: Call, tools: readonly Option[], when: Guard, twice: Guard): Item {
    const { run } = call;
    const picks = tools.map((tool) => ({ ...tool, when: and(tool.when, run.chance()) }));
    const called = firstOf(picks, UNDEFINED);
    const perform = (other: Value): Value => {
      const chosen =
        other === called ? called : either(run.where(other, isNamedTool), other, called);
      return run.each(chosen, (tool) => runTool(asTool(this.reading, tool, call.node), call));
    };
    const { wrap, throws } = this.options;
    const respond = (): Value =>
      wrap ? withHiddenCommands(wrap(call, called, perform), call) : perform(called);
    const ownWay = overridden(call, "runTool");
    // A tool that throws is answered with an error message.
    const value = run.under(when, () => {
      if (ownWay) return ownWay([run.unknown(), argument(call, 1), argument(call, 0)]);
      return throws ? respond() : run.attempt(respond, () => new ToolMessage(run));
    });
    return { value: value ?? UNDEFINED, when, twice: and(when, twice) };
  }
}

/** A subclass's own version of one of the methods that `invoke` leads to. */
function overridden(
  { run, node, self }: Call,
  method: "run" | "runTool",
): ((args: readonly Value[]) => Value) | undefined {
  const instance = self && run.single(self);
  if (instance?.kind !== "object" || !instance.class || !findMethod(run, instance.class, method))
    return undefined;
  return (args) => callMethod(instance, primitive(method), { run, node, args });
}

/** A request that has been through unknown code is taken to still have its own tool. */
function isNamedTool(tool: Single): boolean {
  return tool.kind === "unknown" ? tool.term.derivation?.key !== "tool" : tool.kind !== "primitive";
}

function runTool(tool: Single, call: Call): Value {
  if (tool instanceof Tool) return tool.answer(call);
  return tool.kind === "unknown" ? unseenAnswer(call, tool) : new ToolMessage(call.run);
}

export function toolExport(reading: Reading, name: string): Value | undefined {
  switch (name) {
    case "tool":
      return builtin((call) =>
        newTool(reading, argument(call, 0), writtenArgument(call, 1), call.node),
      );
    case "DynamicTool":
    case "DynamicStructuredTool":
      return builtinClass((call) => {
        const options = writtenArgument(call, 0);
        const func = option(call.run, options, "func")?.value ?? call.run.unknown();
        return newTool(reading, func, options, call.node);
      });
    case "Tool":
    case "StructuredTool":
      return builtinClass(() => new ToolBase(reading));
    case "ToolNode":
      return builtinClass((call) => {
        const handles = constantOption(call.run, writtenArgument(call, 1), "handleToolErrors");
        return new ToolNode(reading, writtenArgument(call, 0), { throws: handles === false });
      });
    case "BaseToolkit":
      return builtinClass(({ run }) =>
        objectOf(run, {
          getTools: builtin((call) => getMember(run, call.self ?? UNDEFINED, "tools")),
        }),
      );
    case "toolsCondition":
      return builtin(({ run, node }) =>
        firstOf([{ when: run.chance(), value: primitive("tools", node) }], primitive(END, node)),
      );
    default:
      return undefined;
  }
}
