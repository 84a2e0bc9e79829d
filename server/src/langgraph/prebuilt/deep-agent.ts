import { firstOf } from "../../evaluate/choice";
import { listOf } from "../../evaluate/lists";
import { builtin } from "../../evaluate/natives";
import { copyOf, objectOf, removeKey, spreadInto } from "../../evaluate/objects";
import {
  type Call,
  type ObjectValue,
  primitive,
  type Single,
  UNDEFINED,
  type Value,
} from "../../evaluate/values";
import { constantOption, mayBeSet, option, type Written, writtenArgument } from "../arguments";
import { writtenItems } from "../build/names";
import { Command, libraryUpdate } from "../control";
import type { Reading } from "../reading";
import { invokeRunnable } from "../runnables";
import { buildAgent } from "./create-agent";
import { describedMiddleware, libraryMiddleware, type MiddlewareMaker } from "./library-middleware";
import { type Middleware, middlewareIn } from "./middleware";
import { Tool, unseenAnswer } from "./tool";
import { eachChoice } from "./wiring";

/** The keys that `task` neither gives to a subagent nor takes from it. */
const KEPT_APART = [
  "messages",
  "todos",
  "structuredResponse",
  "skillsMetadata",
  "pinnedSkills",
  "memoryContents",
  "threadModelCallCount",
  "runModelCallCount",
  "threadToolCallCount",
  "runToolCallCount",
];

const NOTIFIER = { name: "parentNotifierMiddleware", hooks: { afterAgent: [] } };

/** What subagents get from the agent that delegates to them. */
interface Inheritance {
  readonly model: Written | undefined;
  readonly tools: Written | undefined;
  readonly middleware: readonly Middleware[];
  /** Given to those with `mode: "fork"` as well. */
  readonly forked: readonly Middleware[];
}

export function deepAgentExport(reading: Reading, name: string): Value | undefined {
  if (name === "createDeepAgent") return builtin((call) => createDeepAgent(reading, call));
  return name === "createSubAgentMiddleware"
    ? builtin((call) => createSubAgentMiddleware(reading, call))
    : undefined;
}

function createDeepAgent(reading: Reading, call: Call): Value {
  const { run, node: site } = call;
  const listed = (values: Value[]): Middleware[] =>
    middlewareIn(run, { value: listOf(run, values), node: site });
  const made = (maker: MiddlewareMaker, isWanted = true): Value[] =>
    isWanted ? [libraryMiddleware(reading, maker, call)] : [];
  return eachChoice(call, (options) => {
    const [model, tools] = [option(run, options, "model"), option(run, options, "tools")];
    const isSet = (key: string): boolean => mayBeSet(run, option(run, options, key));
    const custom = middlewareIn(run, option(run, options, "middleware"));
    const specs = subagentsIn(call, options);
    const inline = specs.filter((spec) => !isRemote(spec.value));
    const files = made("createFilesystemMiddleware");
    const inheritance = { model, tools, middleware: listed(files), forked: custom };
    const head = listed([
      describedMiddleware(reading, NOTIFIER, call),
      ...files,
      subagentMiddleware(reading, call, inline, inheritance),
      ...made("createSummarizationMiddleware"),
      ...made("createPatchToolCallsMiddleware"),
      ...made("createAsyncSubAgentMiddleware", inline.length < specs.length),
    ]);
    const tail = listed([
      ...made("createSkillsMiddleware", isSet("skills")),
      ...made("createMemoryMiddleware", isSet("memory")),
      ...made("humanInTheLoopMiddleware", isSet("interruptOn")),
    ]);
    const middleware = stacked(head, custom, tail);
    const prebuilt = "createDeepAgent";
    return buildAgent(reading, { site, prebuilt, options, model, tools, middleware });
  });
}

function createSubAgentMiddleware(reading: Reading, call: Call): Value {
  const { run } = call;
  const options = writtenArgument(call, 0);
  const specs = subagentsIn(call, options);
  if (constantOption(run, options, "generalPurposeAgent") !== false) {
    const middleware = option(run, options, "generalPurposeMiddleware")?.value ?? UNDEFINED;
    specs.push({ value: objectOf(run, { middleware }), node: options.node });
  }
  return subagentMiddleware(reading, call, specs, {
    model: option(run, options, "defaultModel"),
    tools: option(run, options, "defaultTools"),
    middleware: middlewareIn(run, option(run, options, "defaultMiddleware")),
    forked: [],
  });
}

/** The user's middleware takes the place of the library's of the same name, or goes in between. */
function stacked(
  head: readonly Middleware[],
  custom: readonly Middleware[],
  tail: readonly Middleware[] = [],
): Middleware[] {
  const replaced = (own: Middleware): Middleware =>
    custom.findLast(({ name }) => name === own.name) ?? own;
  const names = new Set([...head, ...tail].map(({ name }) => name));
  const novel = custom.filter(({ name }) => !names.has(name));
  return [...head.map(replaced), ...novel, ...tail.map(replaced)];
}

type Spec = Written & { readonly value: Single };

function subagentsIn({ run }: Call, options: Written): Spec[] {
  const list = option(run, options, "subagents");
  return (list ? writtenItems(run, list) : []).flatMap((item) =>
    run.options(item.value).map(({ value }) => ({ value, node: item.node })),
  );
}

function isRemote(spec: Single): boolean {
  return spec.kind === "object" && spec.properties.has("graphId");
}

/** The middleware with the tool `task`, which runs one subagent and writes the state that it ends with. */
function subagentMiddleware(
  reading: Reading,
  made: Call,
  specs: readonly Spec[],
  inheritance: Inheritance,
): Value {
  const { run } = made;
  const subagents = specs.flatMap((spec) => subagentOf(reading, made, spec, inheritance) ?? []);
  const func = builtin((call) => {
    const picks = subagents.map((subagent) => ({ when: run.chance(), value: subagent.value }));
    return run.each(firstOf(picks, UNDEFINED), (chosen) => {
      if (chosen.kind === "unknown") return unseenAnswer(call, chosen);
      const node = subagents.find(({ value }) => value === chosen)?.node ?? made.node;
      return delegate(reading, chosen, { ...call, node });
    });
  });
  const tools = listOf(run, [new Tool(reading, { name: "task", func })]);
  return objectOf(run, { name: primitive("subAgentMiddleware"), tools });
}

/** Nothing for a subagent with no state of the user's: it hands back only `files`, which merge. */
function subagentOf(
  reading: Reading,
  { run }: Call,
  spec: Spec,
  inheritance: Inheritance,
): Written | undefined {
  if (spec.value.kind !== "object") return spec.value.kind === "unknown" ? spec : undefined;
  const runnable = option(run, spec, "runnable");
  if (runnable) return { ...runnable, value: run.force(runnable.value) };
  const inherited = constantOption(run, spec, "mode") === "fork" ? inheritance.forked : [];
  const own = stacked(inherited, middlewareIn(run, option(run, spec, "middleware")));
  const middleware = stacked(inheritance.middleware, own);
  const isTheUsers = ({ value }: Middleware): boolean =>
    value.kind !== "object" || (value.origin ?? value.class) !== undefined;
  if (!middleware.some((one) => isTheUsers(one) && option(run, one, "stateSchema")))
    return undefined;
  const site = spec.value.origin ?? spec.node;
  const value = buildAgent(reading, {
    site,
    prebuilt: "createDeepAgent",
    options: { ...spec, stateSchema: undefined },
    model: option(run, spec, "model") ?? inheritance.model,
    tools: option(run, spec, "tools") ?? inheritance.tools,
    middleware,
  });
  return { value, node: spec.node };
}

function delegate(reading: Reading, subagent: Single, call: Call): Value {
  const { run, node } = call;
  const passed = (state: Value): ObjectValue => {
    const copy = copyOf(run, state, node);
    for (const key of KEPT_APART) removeKey(copy, key, true);
    spreadInto(run, copy, libraryUpdate(run, ["messages"]), undefined);
    return copy;
  };
  const input = passed(reading.runningTask?.input ?? UNDEFINED);
  const result =
    subagent.kind === "primitive"
      ? UNDEFINED
      : invokeRunnable(subagent, { run, node, args: [input] });
  return new Command({ node, update: { value: passed(result), node }, through: "library" });
}
