import { choose, either, firstOf } from "../../evaluate/choice";
import { itemsOf, newList } from "../../evaluate/lists";
import { builtin, builtinClass } from "../../evaluate/natives";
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
import { and, type Guard, not, or } from "../../model/guard";
import { option, type Written, writtenArgument } from "../arguments";
import { Command, libraryUpdate } from "../control";
import type { Reading } from "../reading";
import { Runnable } from "../runnables";
import { asTool, mayBeCommand, message, newTool, Tool, ToolBase, unseenAnswer } from "./tool";

export interface ToolNodeOptions {
  /** Puts an agent's `wrapToolCall` hooks around a call. They may ask for another tool. */
  readonly wrap?: (call: Call, perform: (other: Value) => Value) => Value;
  /** Each call is a `Send`, so even plain answers are writes of their own. */
  readonly sendsCalls?: boolean;
}

/**
 * Runs any number of calls of its tools. One task stands for them all, also where the library
 * sends each on its own: the writes meet in one step either way.
 */
export class ToolNode extends Runnable {
  constructor(
    private readonly reading: Reading,
    readonly given: Written,
    private readonly options: ToolNodeOptions = {},
  ) {
    super();
  }

  override member(key: string): Value | undefined {
    return key === "tools" ? this.given.value : super.member(key === "run" ? "invoke" : key);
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
    const messages = libraryUpdate(run, ["messages"]);
    const plain = new Command({ node, update: { value: messages, node } });
    const answers = this.answers(call).map((answer) => ({
      ...answer,
      value: choose(
        run
          .options(answer.value)
          .map(({ when, value }) => ({ when, value: mayBeCommand(value) ? value : plain })),
      ),
    }));
    const isOneUpdate = !this.options.sendsCalls && answers.every(({ value }) => value === plain);
    return isOneUpdate ? messages : newList(run, answers);
  }

  private answers(call: Call): Item[] {
    const { run } = call;
    const input = run.single(argument(call, 0));
    const isSent = input?.kind === "object" && input.properties.has("lg_tool_call");
    const more = !isSent && lengthAbove(run.unknown(undefined, undefined, "tool_calls"), 1);
    const tools = this.tools();
    const single = tools.filter(({ value }) => value instanceof Tool && value.parts.oncePerTurn);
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
    const perform = (other: Value): Value => {
      const isOther = run.where(other, (tool) => tool instanceof Tool);
      const chosen = either(isOther, other, firstOf(picks, UNDEFINED));
      return run.each(chosen, (tool) => runTool(tool, call));
    };
    const { wrap } = this.options;
    // A tool that throws is answered with an error message.
    const value = run.under(when, () =>
      run.attempt(
        () => (wrap ? wrap(call, perform) : perform(UNDEFINED)),
        () => message(call, "ToolMessage"),
      ),
    );
    return { value: value ?? UNDEFINED, when, twice: and(when, twice) };
  }
}

function runTool(tool: Single, call: Call): Value {
  if (tool instanceof Tool) return tool.answer(call);
  return tool.kind === "unknown" ? unseenAnswer(call, tool) : message(call, "ToolMessage");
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
      return builtinClass((call) => new ToolNode(reading, writtenArgument(call, 0)));
    case "toolsCondition":
      return builtin(({ run, node }) =>
        firstOf([{ when: run.chance(), value: primitive("tools", node) }], primitive(END, node)),
      );
    default:
      return undefined;
  }
}
