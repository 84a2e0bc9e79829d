import { firstOf } from "../../evaluate/choice";
import { builtin } from "../../evaluate/natives";
import { spanOf } from "../../evaluate/syntax";
import { type Call, primitive, type Value } from "../../evaluate/values";
import { END, START } from "../../model/graph";
import { option, type Written, writtenArgument } from "../arguments";
import { Builder } from "../build/builder";
import { libraryUpdate } from "../control";
import type { Reading } from "../reading";
import { MESSAGES_FIELD } from "../state/field-spec";
import { emptySchema, readSchema } from "../state/read-schema";
import { isSerialModel } from "./models";
import { ToolNode } from "./tools";

export function agentExport(reading: Reading, name: string): Value | undefined {
  return name === "createReactAgent" || name === "createAgent"
    ? builtin((call) => createAgent(reading, name, call))
    : undefined;
}

function createAgent(reading: Reading, prebuilt: string, call: Call): Value {
  const { run, node } = call;
  const options = writtenArgument(call, 0);
  const given = option(run, options, "stateSchema");
  const state = given
    ? readSchema({ ...reading.contextAt(node), forAgent: prebuilt === "createAgent" }, given)
    : emptySchema(node);
  if (!state.fields.has("messages")) state.fields.set("messages", MESSAGES_FIELD);
  const builder = new Builder(reading, node, { state }, prebuilt);
  const span = spanOf(node);
  const at = (value: Value): Written => ({ value, node });
  const { plan } = builder;
  const tools = option(run, options, "tools");
  const model = option(run, options, "llm") ?? option(run, options, "model");
  plan.serialTools = model !== undefined && isSerialModel(run, model.value);
  plan.nodes.push({
    name: "agent",
    span,
    call: span,
    when: true,
    action: at(builtin(() => libraryUpdate(run, ["messages"]))),
  });
  builder.addEdge(at(primitive(START)), at(primitive("agent")), call);
  if (tools) {
    const action =
      run.single(tools.value) instanceof ToolNode
        ? tools
        : { ...tools, value: new ToolNode(reading, tools) };
    plan.nodes.push({ name: "tools", span, call: span, when: true, action });
    builder.addEdge(at(primitive("tools")), at(primitive("agent")), call);
    const router = at(
      builtin(() => firstOf([{ when: run.chance(), value: primitive("tools") }], primitive(END))),
    );
    plan.branches.push({ from: { name: "agent", span }, router, call: span, when: true });
  }
  return builder.compile(options);
}
