import type ts from "typescript";
import { either } from "../../evaluate/choice";
import { itemsOf, newList } from "../../evaluate/lists";
import { putEntry } from "../../evaluate/objects";
import { newTerm } from "../../evaluate/unknowns";
import { type Call, UNDEFINED, type Value } from "../../evaluate/values";
import { uniqueBy } from "../../model/collections";
import { END, START } from "../../model/graph";
import { type Guard, not, tested } from "../../model/guard";
import { constantOption, mayBeSet, option, type Written } from "../arguments";
import { Builder } from "../build/builder";
import type { CompiledGraph } from "../build/compiled-graph";
import { BY_LIBRARY, libraryUpdate } from "../control";
import type { Reading } from "../reading";
import { type SchemaContext, type SchemaSpec, viewOf } from "../state/read-schema";
import { agentSchemas, hookInput, readAgentSchema } from "./agent-state";
import { ONE_CALL_OF } from "./library-middleware";
import {
  gapOfMiddleware,
  hookOf,
  type HookName,
  type Middleware,
  middlewareIn,
  wrapModelCall,
  type Wrapper,
  wrapToolCall,
} from "./middleware";
import { responseShape } from "./model-methods";
import { isSerialModel } from "./model-options";
import { isSurvey } from "./models";
import { ToolNode, type ToolNodeOptions } from "./tools";
import { type AgentOptions, eachChoice, Wiring } from "./wiring";

const MODEL = "model_request";
const TOOLS = "tools";

export interface AgentParts {
  readonly site: ts.Node;
  readonly prebuilt: string;
  readonly options: AgentOptions;
  readonly model: Written | undefined;
  readonly tools: Written | undefined;
  readonly middleware: readonly Middleware[];
}

interface ReadMiddleware extends Middleware {
  readonly schema: SchemaSpec | undefined;
}

interface HookNode {
  readonly name: string;
  readonly jumps: readonly string[];
}

export function createAgent(reading: Reading, call: Call): Value {
  const { run, node: site } = call;
  return eachChoice(call, (options) =>
    buildAgent(reading, {
      site,
      prebuilt: "createAgent",
      options,
      model: option(run, options, "model"),
      tools: option(run, options, "tools"),
      middleware: middlewareIn(run, option(run, options, "middleware")),
    }),
  );
}

export function buildAgent(reading: Reading, parts: AgentParts): CompiledGraph {
  return new AgentAssembly(reading, parts).assemble().compile(parts.options);
}

class AgentAssembly {
  private readonly context: SchemaContext;
  private readonly middleware: readonly ReadMiddleware[];
  private readonly modelWrappers: readonly Wrapper[];
  private readonly hasResponseFormat: boolean;
  private readonly wiring: Wiring;
  /** The model's node and its router are one task, so they agree on this. */
  private readonly answers: Guard = not(tested(newTerm({ scope: "task", text: "tool calls" })));

  constructor(
    private readonly reading: Reading,
    private readonly parts: AgentParts,
  ) {
    const { site, options, prebuilt } = parts;
    const context = (this.context = reading.contextAt(site));
    const { run } = context;
    const read = (given: Written | undefined): SchemaSpec | undefined =>
      given && readAgentSchema(context, given);
    this.middleware = parts.middleware
      .filter(({ value }) => value.kind !== "unknown")
      .map((known) => ({ ...known, schema: read(option(run, known, "stateSchema")) }));
    this.modelWrappers = this.wrappers("wrapModelCall");
    const format = option(run, options, "responseFormat");
    this.hasResponseFormat = mayBeSet(run, format);
    const hasResponse = this.hasResponseFormat || this.modelWrappers.length > 0;
    const schemas = agentSchemas(
      context,
      site,
      read(options.stateSchema),
      this.middleware.flatMap(({ schema }) => schema ?? []),
      hasResponse ? responseShape(run, format?.value ?? UNDEFINED) : undefined,
    );
    this.wiring = new Wiring(new Builder(reading, site, schemas, prebuilt));
    this.wiring.builder.plan.gaps.push(...parts.middleware.flatMap(gapOfMiddleware));
  }

  assemble(): Builder {
    const { wiring } = this;
    const opening = this.addHooks("beforeAgent", "before_agent");
    const before = this.addHooks("beforeModel", "before_model");
    wiring.node(MODEL, (call) => this.callModel(call));
    const after = this.addHooks("afterModel", "after_model").toReversed();
    const toolNode = this.addTools();
    const closing = this.addHooks("afterAgent", "after_agent").toReversed();
    const loop = before[0]?.name ?? MODEL;
    const exit = closing[0]?.name ?? END;
    const tools = toolNode ? [TOOLS] : [];
    const link = (hooks: readonly HookNode[], next: string, end: string): void => {
      const targets = (jump: string): string[] =>
        jump === "model" ? [MODEL] : jump === "tools" ? tools : [end];
      for (const [index, { name, jumps }] of hooks.entries())
        wiring.route(name, [...jumps.flatMap(targets), hooks[index + 1]?.name ?? next]);
    };
    wiring.edge(START, opening[0]?.name ?? loop);
    link(opening, loop, exit);
    link(before, MODEL, END);
    const last = after.at(-1);
    if (last) {
      wiring.edge(MODEL, after[0]?.name ?? last.name);
      link(after.slice(0, -1), last.name, END);
      wiring.route(last.name, [...tools, MODEL, exit]);
    } else wiring.route(MODEL, [...tools, exit], this.answers);
    if (toolNode) wiring.route(TOOLS, toolNode.mayEndRun() ? [loop, exit] : [loop]);
    link(closing, END, END);
    return wiring.builder;
  }

  private addHooks(key: HookName, suffix: string): HookNode[] {
    const { context } = this;
    const hooked = this.middleware.flatMap((middleware) => {
      const reviews = key === "afterModel" && middleware.when === true;
      const hook = hookOf(context.run, middleware, key, (call) => {
        const task = this.reading.runningTask;
        return reviews && task ? task.reader.models.reviewing(task, call) : call;
      });
      return hook ? { middleware, ...hook } : [];
    });
    // Two of one name are alternatives, since the library refuses them together.
    return uniqueBy(hooked, ({ middleware }) => middleware.name).map(
      ({ middleware, action, jumps }) => {
        const name = `${middleware.name}.${suffix}`;
        const given = option(context.run, middleware, "stateSchema");
        const input = hookInput(context, middleware.node, given, middleware.schema);
        this.wiring.node(name, action, { input });
        return { name, jumps };
      },
    );
  }

  private addTools(): ToolNode | undefined {
    const { reading, parts, wiring } = this;
    const { run } = reading;
    const lists = [parts.tools, ...this.middleware.map((own) => option(run, own, "tools"))];
    const items = lists.flatMap((list) => (list ? itemsOf(run, list.value) : []));
    const wrappers = this.wrappers("wrapToolCall");
    if (items.length === 0 && wrappers.length === 0) return undefined;
    const node = parts.tools?.node ?? parts.site;
    const toolNode = new ToolNode(
      reading,
      { value: newList(run, items), node },
      {
        wrap: (call, tool, perform) => wrapToolCall(wrappers, call, tool, perform),
        limited: this.limitedTools(),
        sendsCalls: constantOption(run, parts.options, "version") !== "v1",
      },
    );
    const input = viewOf(wiring.builder.plan.schemas.state);
    input.fields.delete("jumpTo");
    wiring.node(TOOLS, { value: toolNode, node }, { input });
    return toolNode;
  }

  private limitedTools(): ToolNodeOptions["limited"] {
    const limits = this.middleware
      .filter(({ when }) => when === true)
      .map((middleware) => constantOption(this.context.run, middleware, ONE_CALL_OF));
    return limits.includes(true) || limits.filter((name) => typeof name === "string");
  }

  private wrappers(key: "wrapModelCall" | "wrapToolCall"): Wrapper[] {
    return this.middleware.flatMap((middleware) => {
      const given = option(this.context.run, middleware, key)?.value;
      const hook = given && either(middleware.when, given, UNDEFINED);
      return hook ? { hook, keys: ["messages", ...(middleware.schema?.fields.keys() ?? [])] } : [];
    });
  }

  private callModel(call: Call): Value {
    const { run } = call;
    const update = libraryUpdate(run, ["messages"]);
    const when = this.hasResponseFormat && this.answers;
    putEntry(update, "structuredResponse", { when, value: run.unknown(), source: BY_LIBRARY });
    const model = this.parts.model?.value ?? run.unknown();
    return wrapModelCall(this.modelWrappers, call, model, update, (request) => {
      const task = this.reading.runningTask;
      if (!task || !isSurvey(task)) return undefined;
      const isSerial = isSerialModel(run, request);
      return task.reader.models.noteTurn({ task, node: call.node, isSerial });
    });
  }
}
