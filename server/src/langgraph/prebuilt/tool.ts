import type ts from "typescript";
import { callClosure, callMethod, callValue } from "../../evaluate/calls";
import { choose, either } from "../../evaluate/choice";
import { findMethod, unknownArguments } from "../../evaluate/classes";
import type { Interpreter } from "../../evaluate/interpreter";
import { LIMITS } from "../../evaluate/limits";
import { returnedBy } from "../../evaluate/lists";
import { getMember } from "../../evaluate/members";
import { builtin } from "../../evaluate/natives";
import { copyOf, putEntry } from "../../evaluate/objects";
import { presentAlternatives } from "../../evaluate/shape";
import { declaredName, sourceOf } from "../../evaluate/syntax";
import { shapeOfUnknown } from "../../evaluate/unknowns";
import {
  argument,
  type Birth,
  type Call,
  Native,
  type Option,
  primitive,
  type Single,
  UNDEFINED,
  type Unknown,
  type Value,
} from "../../evaluate/values";
import {
  causeOf,
  constantOption,
  libraryValue,
  mayBeSet,
  option,
  type Written,
} from "../arguments";
import { Command } from "../control";
import type { Reading } from "../reading";
import { Runnable, ToolLike } from "../runnables";
import { ToolMessage } from "./messages";

/** Packages whose ready-made tools answer with text. */
const PLAIN_TOOL_PACKAGES = /^(npm:)?(@langchain\/(?!langgraph)|langchain($|[/@]))/;

const STEPS_PER_TOOL = LIMITS.stepsPerHelper * 10;

const OWN_FIELDS = new Set(["name", "description", "schema", "metadata", "tags", "extras"]);

export interface ToolParts {
  readonly name: string;
  readonly func: Value;
  readonly self?: Value;
  /** What it was made with, which it keeps as its own fields. */
  readonly options?: Written;
  /** `content_and_artifact`: its function returns a pair, of which the first is its answer. */
  readonly hasArtifact?: boolean;
  /** `returnDirect`: the agent may end with its answer. */
  readonly endsRun?: boolean;
  /** The library turns down a second call of it in one turn. */
  readonly oncePerTurn?: boolean;
  /** The agent that it hands over to. */
  readonly handsOffTo?: Value;
}

export class Tool extends Runnable {
  private readonly birth: Birth;

  constructor(
    private readonly reading: Reading,
    public parts: ToolParts,
  ) {
    super();
    this.birth = reading.run.birth();
  }

  override assign(key: string, value: Value, run: Interpreter, node: ts.Node): void {
    const { parts } = this;
    const when = run.pathSince(this.birth);
    if (key === "func") this.parts = { ...parts, func: either(when, value, parts.func) };
    else if (parts.options && !parts.self) {
      const fields = copyOf(run, parts.options.value);
      putEntry(fields, key, { when, value, expression: node });
      const options = { ...parts.options, value: fields };
      const { name, endsRun, hasArtifact } = newTool(this.reading, parts.func, options, node).parts;
      this.parts = {
        ...parts,
        options,
        endsRun,
        hasArtifact,
        name: key === "name" ? name : parts.name,
      };
    }
  }

  override member(key: string): Value | undefined {
    const { name, func, options } = this.parts;
    if (options && OWN_FIELDS.has(key)) return getMember(this.reading.run, options.value, key);
    if (key === "name") return primitive(name);
    return key === "func" ? func : super.member(key === "call" ? "invoke" : key);
  }

  /** Given its bare arguments instead of a tool call, it returns what its function does. */
  invoke(call: Call): Value {
    const input = argument(call, 0);
    const isCall = call.run.options(input).some(({ value }) => mayBeToolCall(value));
    return isCall ? this.answer(call) : this.perform(call, input);
  }

  /** Its answer to a model's call: a `Command`, something that may be one, or a message. */
  answer(call: Call): Value {
    const { run } = call;
    const func = run.single(this.parts.func);
    if (func?.kind === "unknown") return unseenAnswer(call, func);
    // One heavy tool costs only its own answer.
    const answer = run.contain(
      STEPS_PER_TOOL,
      func?.kind === "closure" ? func.node : call.node,
      () => withHiddenCommands(this.perform(call, run.unknown()), call),
    );
    const canMakeCommand = func?.kind !== "closure" || sourceOf(func.node).text.includes("Command");
    return run.each(answer, (result) => {
      const isCutOff = result.kind === "unknown" && result.cause.kind === "limit";
      return mayBeCommand(result) && (canMakeCommand || !isCutOff) ? result : new ToolMessage(run);
    });
  }

  private perform({ run, node }: Call, input: Value): Value {
    const { func, self, name, hasArtifact } = this.parts;
    const task = this.reading.runningTask;
    const runtime = task?.toolRuntime() ?? run.unknown();
    const perform = (): Value =>
      callValue(func, { run, node, args: [input, runtime, runtime], self });
    // What a generator yields is only progress.
    const returned = returnedBy(run, task ? task.reader.models.insideTool(perform) : perform());
    const result = hasArtifact ? getMember(run, returned, "0") : returned;
    return run.each(result, (single) => {
      const value = libraryValue(run, single);
      return value instanceof Command ? new Command({ ...value.parts, tool: name }) : single;
    });
  }
}

/** What a class inherits from `StructuredTool` or `Tool`. */
export class ToolBase extends Native {
  constructor(private readonly reading: Reading) {
    super();
  }

  override member(key: string): Value | undefined {
    if (key !== "invoke" && key !== "call") return undefined;
    return builtin((call) =>
      call.run.each(call.self ?? this, (self) => {
        const tool = inheritedTool(this.reading, self, call.node);
        return tool instanceof Tool ? tool.invoke(call) : call.run.unknown();
      }),
    );
  }
}

export function newTool(reading: Reading, func: Value, options: Written, at: ts.Node): Tool {
  const { run } = reading;
  const name = constantOption(run, options, "name");
  const direct = option(run, options, "returnDirect");
  const self = run.single(options.value);
  const isInstance = self?.kind === "object" && self.class !== undefined;
  return new Tool(reading, {
    name: typeof name === "string" ? name : (declaredName(at) ?? "tool"),
    func,
    options,
    hasArtifact: constantOption(run, options, "responseFormat") === "content_and_artifact",
    ...(isInstance && { self }),
    endsRun: (!isInstance || self.properties.has("returnDirect")) && mayBeSet(run, direct),
  });
}

/** Whatever can stand in a list of tools and has code that is visible, as a `Tool`. */
export function asTool(reading: Reading, given: Single, node: ts.Node): Single {
  const { run } = reading;
  if (given instanceof Tool) return given;
  const hasOwnInvoke =
    given.kind === "object" &&
    (given.properties.has("invoke") || (given.class && findMethod(run, given.class, "invoke")));
  if (!hasOwnInvoke && !(given instanceof Runnable)) return inheritedTool(reading, given, node);
  const func = builtin((call) =>
    callMethod(given, primitive("invoke"), { run, node: call.node, args: call.args.slice(0, 2) }),
  );
  const options = given instanceof ToolLike ? given.options : { value: given, node };
  return new Tool(reading, { ...newTool(reading, func, options, node).parts, hasArtifact: false });
}

/** The tool that an instance's `_call` makes, or else what its class extends. */
function inheritedTool(reading: Reading, given: Single, node: ts.Node): Single {
  const { run } = reading;
  if (given.kind !== "object" || !given.class) return given;
  const func = run.single(getMember(run, given, "_call"));
  if (func?.kind !== "closure") return libraryValue(run, given);
  return newTool(reading, func, { value: given, node }, given.class.node);
}

/** The answer of a tool whose code is not visible. */
export function unseenAnswer(call: Call, { cause }: Unknown): Value {
  return PLAIN_TOOL_PACKAGES.test(cause.specifier ?? "")
    ? new ToolMessage(call.run)
    : call.run.unknown({ kind: "missing", reason: `a tool is not visible: ${cause.reason}` });
}

/** Unknown code may pass on the `Command` of a function that it is given, as a transaction does. */
export function withHiddenCommands(answer: Value, { run, node }: Call): Value {
  const givesCommand = (given: Value): boolean => {
    if (given.kind !== "closure") return false;
    const perform = (): Value =>
      callClosure(given, { run, node, args: unknownArguments(run, given) });
    const result = run.under(run.chance(), () => run.contain(STEPS_PER_TOOL, given.node, perform));
    return run
      .options(result ?? UNDEFINED)
      .some(({ value }) => libraryValue(run, value) instanceof Command);
  };
  const isHidden = ({ value }: Option<Single>): boolean =>
    value.kind === "unknown" && value.from !== undefined && value.from.args.some(givesCommand);
  const options = run.options(answer);
  const hidden = options.filter(isHidden);
  if (hidden.length === 0) return run.force(answer);
  const reason =
    "code that is not visible may pass on the `Command` of a function that it is given";
  const unseen = ({ when, value }: Option<Single>): Option => ({
    when,
    value: run.unknown({ kind: "missing", reason, node: causeOf(value)?.node }),
  });
  return choose(options.map((one) => (hidden.includes(one) ? unseen(one) : one)));
}

/** Data and the answers of packages are `Command`s only by their type. The project's code could make one. */
export function mayBeCommand(result: Single): boolean {
  if (result.kind !== "unknown") return result instanceof Command;
  const isOwnCode = result.cause.kind === "missing" || result.cause.kind === "limit";
  return presentAlternatives(shapeOfUnknown(result)).some((shape) =>
    shape.kind === "named" ? shape.name === "Command" : shape.kind === "any" && isOwnCode,
  );
}

function mayBeToolCall(input: Single): boolean {
  if (input.kind === "object") return input.properties.has("type") || input.open.length > 0;
  if (input.kind !== "unknown") return false;
  const { derivation, path } = input.term;
  return derivation?.key !== "args" && (!path || path[0] === "messages");
}
