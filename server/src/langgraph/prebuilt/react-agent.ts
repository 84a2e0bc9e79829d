import type ts from "typescript";
import { callValue } from "../../evaluate/calls";
import type { Interpreter } from "../../evaluate/interpreter";
import { listOf } from "../../evaluate/lists";
import { builtin } from "../../evaluate/natives";
import { objectOf } from "../../evaluate/objects";
import { spanOf } from "../../evaluate/syntax";
import { type Call, UNDEFINED, type Value } from "../../evaluate/values";
import { END, START } from "../../model/graph";
import { supports } from "../../model/version";
import { constantOption, libraryValue, mayBeSet, option, type Written } from "../arguments";
import { Builder } from "../build/builder";
import { libraryUpdate } from "../control";
import type { Reading } from "../reading";
import { invokeRunnable, Lambda, Runnable } from "../runnables";
import { AnnotationRoot, ChannelInstance } from "../state/channels";
import { type FieldSpec, lastValue, LibraryReducer, MESSAGES_FIELD } from "../state/field-spec";
import { readSchema, type SchemaSpec, viewOf } from "../state/read-schema";
import { responseShape } from "./model-methods";
import { isSerialModel } from "./model-options";
import { isSurvey } from "./models";
import { ToolNode } from "./tools";
import { type AgentOptions, eachChoice, Wiring } from "./wiring";

const MODEL_INPUT: FieldSpec = {
  ...MESSAGES_FIELD,
  reducer: { value: new LibraryReducer("replaces the list", "newest") },
  instance: undefined,
};

export interface ReactAgentParts {
  readonly site: ts.Node;
  readonly prebuilt: string;
  readonly options: AgentOptions;
  readonly tools: Written;
  /** Set where the library itself turns parallel tool calls off. */
  readonly isSerial?: boolean;
}

export function createReactAgent(reading: Reading, call: Call): Value {
  const { run, node: site } = call;
  return eachChoice(call, (options) => {
    const tools = option(run, options, "tools") ?? { value: listOf(run, []), node: site };
    const parts = { site, prebuilt: "createReactAgent", options, tools };
    return buildReactAgent(reading, parts).compile(options);
  });
}

export function reactAgentAnnotation(run: Interpreter, format: Value = UNDEFINED): Value {
  const messages = new ChannelInstance(MESSAGES_FIELD);
  const structuredResponse = new ChannelInstance(lastValue(responseShape(run, format)));
  return new AnnotationRoot(run, objectOf(run, { messages, structuredResponse }));
}

export function buildReactAgent(reading: Reading, parts: ReactAgentParts): Builder {
  const { site, prebuilt, options } = parts;
  const { run, version } = reading.contextAt(site);
  const state = reactState(reading, site, options);
  const wiring = new Wiring(new Builder(reading, site, { state }, prebuilt));
  const hasHooks = supports(version, "agentHooks");
  const [before, after] = ["preModelHook", "postModelHook"].map((key) =>
    hasHooks ? option(run, options, key) : undefined,
  );
  const entry = before ? "pre_model_hook" : "agent";
  const exit = mayBeSet(run, option(run, options, "responseFormat"))
    ? "generate_structured_response"
    : END;
  wiring.edge(START, entry);
  if (before) {
    wiring.node(entry, optionalHook(before));
    wiring.edge(entry, "agent");
  }
  const input = before && viewOf(state);
  input?.fields.set("llmInputMessages", MODEL_INPUT);
  wiring.node("agent", (call) => callModel(reading, parts, call), { input });
  if (after) {
    wiring.node("post_model_hook", reviewingHook(reading, optionalHook(after)));
    wiring.edge("agent", "post_model_hook");
    wiring.route("post_model_hook", ["tools", entry, exit]);
  } else wiring.route("agent", ["tools", exit]);
  const sendsCalls = hasHooks && constantOption(run, options, "version") === "v2";
  const tools = toolNodeOf(reading, parts.tools, sendsCalls);
  wiring.node("tools", tools.action);
  wiring.route("tools", tools.mayEndRun ? [entry, END] : [entry]);
  if (exit !== END) {
    wiring.node(exit, () => libraryUpdate(run, ["structuredResponse"]));
    wiring.edge(exit, END);
  }
  return wiring.builder;
}

export function reactState(reading: Reading, site: ts.Node, options: AgentOptions): SchemaSpec {
  const { run } = reading;
  const format = option(run, options, "responseFormat")?.value;
  const schema = options.stateSchema ?? { value: reactAgentAnnotation(run, format), node: site };
  const state = readSchema(reading.contextAt(site), schema);
  if (state.fields.has("messages")) return state;
  if (state.gaps.length > 0) state.fields.set("messages", MESSAGES_FIELD);
  else {
    const message =
      "The agent's state has no `messages`, so it throws: Missing required `messages` key in state schema.";
    state.faults.push({ kind: "bad-schema", message, span: spanOf(schema.node) });
  }
  return state;
}

/** A hook that is given only on some condition does nothing elsewhere. */
function optionalHook({ value, node }: Written): Written {
  if (value.kind !== "choice") return { value, node };
  const options = value.options.map((given) =>
    given.value.kind === "primitive" ? { ...given, value: builtin(() => UNDEFINED) } : given,
  );
  return { value: { ...value, options }, node };
}

function reviewingHook(reading: Reading, { value: hook, node }: Written): Written {
  const review = (call: Call): Value => {
    const task = reading.runningTask;
    return invokeRunnable(hook, task?.reader.models.reviewing(task, call) ?? call);
  };
  // A subgraph stays what it is, so that it is shown as one.
  return { value: hook instanceof Runnable ? hook : new Lambda(review, hook), node };
}

/** `tools` is a list of them, or a `ToolNode` already. */
function toolNodeOf(
  reading: Reading,
  tools: Written,
  sendsCalls: boolean,
): { action: Written; mayEndRun: boolean } {
  const { run } = reading;
  let mayEndRun = false;
  const value = run.each(tools.value, (given) => {
    const own = libraryValue(run, given);
    const list = own instanceof ToolNode ? own.given : { ...tools, value: given };
    const node = new ToolNode(reading, list, {
      ...(own instanceof ToolNode && own.options),
      sendsCalls,
    });
    mayEndRun ||= node.mayEndRun();
    // A subclass may run the calls in its own way.
    return own instanceof ToolNode && own !== given ? given : node;
  });
  return { action: { ...tools, value }, mayEndRun };
}

/** The prompt and the model can be functions of the state, and what they read counts. */
function callModel(reading: Reading, { options, isSerial }: ReactAgentParts, call: Call): Value {
  const { run } = call;
  const resolved = (key: string): Value =>
    run.each(option(run, options, key)?.value ?? UNDEFINED, (given) =>
      given.kind === "closure" ? callValue(given, call) : given,
    );
  resolved("prompt");
  resolved("stateModifier");
  const model = resolved("llm");
  const task = reading.runningTask;
  if (task && isSurvey(task))
    task.reader.models.noteTurn({
      task,
      node: call.node,
      isSerial: isSerial === true || isSerialModel(run, model),
    });
  return libraryUpdate(run, ["messages"]);
}
