import { expect } from "vitest";
import { load } from "../support/library";
import { workspaceOf } from "../support/workspace";

const PRELUDE = `
import {
  Annotation, DeltaValue, END, MessageGraph, MessagesAnnotation, MessagesDeltaValue, MessagesValue,
  MessagesZodMeta, MessagesZodState, ReducedValue, START, StateGraph, StateSchema, UntrackedValue,
} from "@langchain/langgraph";
import {
  AnyValue, BinaryOperatorAggregate, DeltaChannel, DynamicBarrierValue, EphemeralValue, LastValue,
  LastValueAfterFinish, NamedBarrierValue, NamedBarrierValueAfterFinish, Topic, UntrackedValueChannel,
} from "@langchain/langgraph/channels";
import { registry, schemaMetaRegistry, withLangGraph } from "@langchain/langgraph/zod";
import "@langchain/langgraph/zod";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import * as mini from "zod/mini";

const add = (left, right) => left + right;
const addAll = (total, writes) => writes.reduce(add, total);
const seven = () => 7;
`;

const AGENT_PRELUDE = `
import { createReactAgent } from "@langchain/langgraph/prebuilt";
import { createAgent, createMiddleware, FakeToolCallingModel, todoListMiddleware } from "langchain";

const model = new FakeToolCallingModel();
`;

/** A graph to declare: `code` ends in the builder, `setup` is the statements before it. */
export interface Declared {
  readonly code: string;
  readonly setup?: string;
}

/** Builds and runs the graph on the library, reads it with the checker, and expects one answer. */
export async function expectSameChannels({ code, setup = "" }: Declared) {
  const source = `${PRELUDE}${setup}
export const graph = ${code}
  .addNode("probe", () => ({}))
  .addEdge(START, "probe")
  .addConditionalEdges("probe", (state) => (look(state), END))
  .compile();`;
  await compare(source, async () => {
    let state;
    const { graph } = load(source, { globals: { look: (seen) => (state = seen) } });
    await graph.invoke({});
    return describeChannels(graph.builder.channels, state);
  });
}

/** The same for a prebuilt agent, whose model answers at once and so changes only the messages. */
export async function expectSameAgentChannels({ code, setup = "" }: Declared) {
  const source = `${PRELUDE}${AGENT_PRELUDE}${setup}\nexport const agent = ${code};`;
  await compare(source, async () => {
    const { agent } = load(source);
    const input = { messages: [{ role: "user", content: "hello" }] };
    const states = await agent.stream(input, { streamMode: "values" });
    const { value: first } = await states.next();
    return describeChannels((agent.graph ?? agent).builder.channels, { ...first, messages: [] });
  });
}

async function compare(source, observe) {
  const observed = await observe().catch((error) => error);
  const [graph] = workspaceOf({
    "graph.ts": source,
    "package.json": JSON.stringify({ dependencies: { zod: "4.6.7" } }),
  }).graphs;
  if (observed instanceof Error) {
    expect(graph.faults, `the library throws: ${observed.message}`).not.toEqual([]);
    return;
  }
  expect(graph.faults).toEqual([]);
  expect(graph.gaps.map(({ reason }) => reason)).toEqual([]);
  expect(graph.fields.map(describeField).toSorted()).toEqual(observed);
}

function describeChannels(channels, state) {
  return Object.entries(channels)
    .filter(([, channel]) => channel?.lg_is_channel)
    .map(([name, channel]) => {
      const broken = "operator" in channel && typeof channel.operator !== "function";
      return summary(
        name,
        channel.lc_graph_name,
        { ...channel, broken },
        describeValue(state, name),
      );
    })
    .toSorted();
}

function describeValue(state, name) {
  if (!Object.hasOwn(state, name)) return "absent";
  return state[name] === undefined ? "undefined" : JSON.stringify(state[name]);
}

function describeField({ name, channel, initial }) {
  const broken = channel.reducer?.kind === "broken";
  const value = { default: initial.text, undefined: "undefined" }[initial.kind] ?? "absent";
  return summary(name, channel.class, { ...channel, broken }, value);
}

function summary(name, channelClass, options, initial) {
  const flags = ["guard", "accumulate", "unique", "broken"].filter((flag) => options[flag]);
  return [`${name}:`, channelClass, ...flags, "starts", initial].join(" ");
}
