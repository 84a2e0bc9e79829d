import { callBack } from "../../evaluate/calls";
import { either } from "../../evaluate/choice";
import { listOf } from "../../evaluate/lists";
import { builtin, lookUp } from "../../evaluate/natives";
import { copyOf, objectOf, putEntry } from "../../evaluate/objects";
import { anyShape, type LazyShape } from "../../evaluate/shape";
import { argument, type Call, primitive, UNDEFINED, type Value } from "../../evaluate/values";
import { constantOption, option, writtenArgument } from "../arguments";
import { Command, libraryUpdate } from "../control";
import type { Reading } from "../reading";
import { type FieldSpec, lastValue, LibraryReducer } from "../state/field-spec";
import { SchemaField, StateSchema } from "../state/state-schema";
import type { HookName } from "./middleware";
import { Tool } from "./tool";

/** What a ready-made middleware adds to an agent. */
interface Description {
  readonly name: string;
  /** What tells two of them apart, which goes into the name. */
  readonly subject?: (call: Call) => unknown;
  readonly fields?: Readonly<Record<string, FieldSpec>>;
  /** The keys that each hook may write. */
  readonly hooks?: Partial<Record<HookName, readonly string[]>>;
  readonly jumps?: Partial<Record<HookName, string>>;
  readonly wraps?: readonly ("wrapModelCall" | "wrapToolCall")[];
  /** The tools that return a `Command`, each with the field that it writes. */
  readonly tools?: Readonly<Record<string, string>>;
  /** Members that depend on what it is made with. */
  readonly members?: (made: Call) => Readonly<Record<string, Value>>;
}

/** The member of a middleware that lets one call through: a tool's name, or `true` for any tool. */
export const ONE_CALL_OF = "superstep:oneCallOf";

const LIST: LazyShape = () => ({ kind: "list", item: anyShape });
const RECORD: LazyShape = () => ({ kind: "object", members: new Map(), rest: anyShape });
const OPTIONAL = lastValue(anyShape, { kind: "undefined" });
const COUNT = lastValue(() => ({ kind: "number" }), { kind: "default", text: "0" });
const COUNTS = lastValue(RECORD, { kind: "default", text: "{}" });
const FILES = merged(RECORD, "{}", new LibraryReducer("fileDataReducer", "merge"));
const MESSAGES = ["messages"];
const MODEL = ["wrapModelCall"] as const;
const TOOL = ["wrapToolCall"] as const;

const ROUTER = {
  fields: { modelRoute: OPTIONAL },
  hooks: { beforeAgent: ["modelRoute"] },
  wraps: MODEL,
};

/** By the name of the function that makes it, in `langchain` and then in `deepagents`. */
const MIDDLEWARE = {
  anthropicPromptCachingMiddleware: { name: "PromptCachingMiddleware", wraps: MODEL },
  autoModeMiddleware: { name: "AutoModeMiddleware", wraps: TOOL },
  bedrockPromptCachingMiddleware: { name: "BedrockPromptCachingMiddleware", wraps: MODEL },
  contextEditingMiddleware: { name: "ContextEditingMiddleware", wraps: MODEL },
  dynamicSystemPromptMiddleware: { name: "DynamicSystemPromptMiddleware", wraps: MODEL },
  humanInTheLoopMiddleware: {
    name: "HumanInTheLoopMiddleware",
    hooks: { afterModel: MESSAGES },
    jumps: { afterModel: "model" },
  },
  llmToolSelectorMiddleware: { name: "LLMToolSelector", wraps: MODEL },
  modelCallLimitMiddleware: {
    name: "ModelCallLimitMiddleware",
    fields: { threadModelCallCount: COUNT, runModelCallCount: COUNT },
    hooks: {
      beforeModel: MESSAGES,
      afterModel: ["threadModelCallCount", "runModelCallCount"],
      afterAgent: ["runModelCallCount"],
    },
    jumps: { beforeModel: "end" },
  },
  modelFallbackMiddleware: { name: "modelFallbackMiddleware", members: fallingBack },
  modelRefusalMiddleware: { name: "modelRefusalMiddleware", wraps: MODEL },
  modelRetryMiddleware: { name: "modelRetryMiddleware", wraps: MODEL },
  modelRouterMiddleware: { name: "ModelRouterMiddleware", ...ROUTER },
  openAIAutoModeMiddleware: { name: "OpenAIAutoModeMiddleware", wraps: TOOL },
  openAIModelRouterMiddleware: { name: "OpenAIModelRouterMiddleware", ...ROUTER },
  openAIModerationMiddleware: {
    name: "OpenAIModerationMiddleware",
    hooks: { beforeModel: MESSAGES, afterModel: MESSAGES },
    jumps: { beforeModel: "end", afterModel: "end" },
  },
  piiMiddleware: {
    name: "PIIMiddleware",
    subject: (call) => {
      const type = call.run.single(argument(call, 0));
      return type?.kind === "primitive" ? type.value : undefined;
    },
    hooks: { beforeModel: MESSAGES, afterModel: MESSAGES },
  },
  piiRedactionMiddleware: {
    name: "PIIRedactionMiddleware",
    hooks: { afterModel: MESSAGES },
    wraps: MODEL,
  },
  providerToolSearchMiddleware: { name: "ProviderToolSearch", wraps: MODEL },
  summarizationMiddleware: { name: "SummarizationMiddleware", hooks: { beforeModel: MESSAGES } },
  todoListMiddleware: {
    name: "todoListMiddleware",
    fields: { todos: lastValue(LIST, { kind: "default", text: "[]" }) },
    hooks: { afterModel: MESSAGES },
    wraps: MODEL,
    tools: { write_todos: "todos" },
  },
  toolCallLimitMiddleware: {
    name: "ToolCallLimitMiddleware",
    subject: (call) => constantOption(call.run, writtenArgument(call, 0), "toolName"),
    fields: { threadToolCallCount: COUNTS, runToolCallCount: COUNTS },
    hooks: {
      afterModel: ["threadToolCallCount", "runToolCallCount", "messages"],
      afterAgent: ["runToolCallCount"],
    },
    jumps: { afterModel: "end" },
    members: callLimit,
  },
  toolEmulatorMiddleware: { name: "ToolEmulatorMiddleware", wraps: [...MODEL, ...TOOL] },
  toolErrorMiddleware: { name: "toolErrorMiddleware", wraps: TOOL },
  toolRetryMiddleware: { name: "toolRetryMiddleware", wraps: TOOL },

  createAsyncSubAgentMiddleware: {
    name: "asyncSubAgentMiddleware",
    fields: { asyncTasks: merged(RECORD, "{}", new LibraryReducer("asyncTasksReducer", "merge")) },
    hooks: { beforeAgent: ["asyncTasks"], beforeModel: ["asyncTasks"], afterModel: ["asyncTasks"] },
    jumps: { afterModel: "model" },
    wraps: MODEL,
    tools: { start_async_task: "asyncTasks" },
  },
  createFilesystemMiddleware: {
    name: "FilesystemMiddleware",
    fields: { files: FILES },
    hooks: { beforeAgent: ["messages", "files"] },
    wraps: [...MODEL, ...TOOL],
    tools: { write_file: "files", edit_file: "files" },
  },
  createMemoryMiddleware: {
    name: "MemoryMiddleware",
    fields: { memoryContents: OPTIONAL, files: FILES },
    hooks: { beforeAgent: ["memoryContents"] },
    wraps: MODEL,
  },
  createPatchToolCallsMiddleware: {
    name: "patchToolCallsMiddleware",
    hooks: { beforeAgent: MESSAGES },
    wraps: MODEL,
  },
  createSkillsMiddleware: {
    name: "SkillsMiddleware",
    fields: {
      skillsMetadata: OPTIONAL,
      pinnedSkills: merged(LIST, "[]", new LibraryReducer("appends the names", "append")),
      files: FILES,
      _skillToolsDisclosed: {
        ...merged(RECORD, "", new LibraryReducer("keeps the newest", "newest")),
        initial: { kind: "absent" },
      },
    },
    hooks: { beforeModel: ["skillsMetadata", "messages"] },
    wraps: MODEL,
  },
  createSummarizationMiddleware: {
    name: "SummarizationMiddleware",
    fields: { _summarizationSessionId: OPTIONAL, _summarizationEvent: OPTIONAL },
    wraps: MODEL,
  },
  createUnsupportedContentMiddleware: { name: "UnsupportedContentMiddleware", wraps: MODEL },
} satisfies Record<string, Description>;

export type MiddlewareMaker = keyof typeof MIDDLEWARE;

export function middlewareExport(reading: Reading, name: string): Value | undefined {
  if (name === "createMiddleware") return builtin((call) => argument(call, 0));
  if (name === "filesValue") return new SchemaField(FILES);
  const description = lookUp<Description>(MIDDLEWARE, name);
  return description && builtin((call) => describedMiddleware(reading, description, call));
}

export function libraryMiddleware(reading: Reading, maker: MiddlewareMaker, call: Call): Value {
  return describedMiddleware(reading, MIDDLEWARE[maker], call);
}

/** The object that the library's function returns, as far as it bears on the state. */
export function describedMiddleware(reading: Reading, description: Description, call: Call): Value {
  const { run } = call;
  const { name, fields = {}, hooks = {}, jumps = {}, wraps = [], tools = {} } = description;
  const subject = description.subject?.(call);
  const schema = Object.entries(fields).map(([key, spec]) => [key, new SchemaField(spec)] as const);
  const members: Record<string, Value> = {
    name: primitive(typeof subject === "string" ? `${name}[${subject}]` : name),
    stateSchema: new StateSchema(run, objectOf(run, Object.fromEntries(schema))),
    tools: listOf(
      run,
      Object.entries(tools).map(([tool, field]) => writingTool(reading, tool, field, fields)),
    ),
  };
  for (const [key, keys] of Object.entries(hooks)) {
    const jump = lookUp(jumps, key);
    const hook = builtin(() => either(run.chance(), libraryUpdate(run, keys), UNDEFINED));
    members[key] = objectOf(run, { hook, canJumpTo: listOf(run, jump ? [primitive(jump)] : []) });
  }
  for (const key of wraps)
    members[key] = builtin((inner) => callBack(argument(inner, 1), inner, argument(inner, 0)));
  return objectOf(run, { ...members, ...description.members?.(call) });
}

function callLimit(made: Call): Record<string, Value> {
  const { run } = made;
  const options = writtenArgument(made, 0);
  const isOne = ["runLimit", "threadLimit"].some((key) => constantOption(run, options, key) === 1);
  return isOne ? { [ONE_CALL_OF]: option(run, options, "toolName")?.value ?? primitive(true) } : {};
}

function fallingBack({ args: fallbacks }: Call): Record<string, Value> {
  const wrapModelCall = builtin((call) => {
    const { run } = call;
    const request = copyOf(run, argument(call, 0));
    for (const value of fallbacks) putEntry(request, "model", { when: run.chance(), value });
    return callBack(argument(call, 1), call, request);
  });
  return { wrapModelCall };
}

/** Where its own field would refuse a second write, the middleware lets only one call through. */
function writingTool(
  reading: Reading,
  name: string,
  field: string,
  fields: Readonly<Record<string, FieldSpec>>,
): Tool {
  const func = builtin(({ run, node }) => {
    return new Command({ node, update: { value: libraryUpdate(run, [field, "messages"]), node } });
  });
  return new Tool(reading, { name, func, oncePerTurn: !fields[field]?.reducer });
}

function merged(shape: LazyShape, initial: string, value: LibraryReducer): FieldSpec {
  return {
    channel: { class: "BinaryOperatorAggregate" },
    reducer: { value },
    initial: { kind: "default", text: initial },
    shape,
  };
}
