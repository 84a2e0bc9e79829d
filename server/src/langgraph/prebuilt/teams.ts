import type { Interpreter } from "../../evaluate/interpreter";
import { itemsOf, listOf, newList } from "../../evaluate/lists";
import { getMember } from "../../evaluate/members";
import { builtin } from "../../evaluate/natives";
import { objectOf, putEntry } from "../../evaluate/objects";
import { spanOf } from "../../evaluate/syntax";
import { shapeOfUnknown } from "../../evaluate/unknowns";
import { argument, type Call, certain, primitive, type Value } from "../../evaluate/values";
import { type Fault, START } from "../../model/graph";
import { and } from "../../model/guard";
import { constantOption, option, type Written, writtenArgument } from "../arguments";
import { Builder } from "../build/builder";
import { CompiledGraph } from "../build/compiled-graph";
import { NameReader, type PossibleName, writtenItems } from "../build/names";
import { BY_LIBRARY, Command, libraryUpdate, PARENT } from "../control";
import type { Reading } from "../reading";
import { AnnotationRoot, ChannelInstance } from "../state/channels";
import { lastValue, MESSAGES_FIELD } from "../state/field-spec";
import { readSchema, type SchemaSpec } from "../state/read-schema";
import { buildReactAgent, reactState } from "./react-agent";
import { Tool } from "./tool";
import { ToolNode } from "./tools";
import { eachChoice, Wiring } from "./wiring";

interface Member extends PossibleName {
  readonly agent: Written;
}

/** The exports of the supervisor and swarm packages. */
export function teamExport(reading: Reading, name: string, source: string): Value | undefined {
  const { run } = reading;
  switch (name) {
    case "createSupervisor":
      return builtin((call) => createSupervisor(reading, call));
    case "createSwarm":
      return builtin((call) => createSwarm(reading, call));
    case "SwarmState":
      return swarmState(run);
    case "createHandoffTool":
      return builtin((call) => {
        const given = writtenArgument(call, 0);
        const target = option(run, given, "agentName") ?? given;
        return handoffTool(reading, target, !source.endsWith("supervisor"));
      });
    case "getHandoffDestinations":
      return builtin((call) => handoffDestinations(run, argument(call, 0)));
    case "addActiveAgentRouter":
      return builtin(addActiveAgentRouter);
    default:
      return undefined;
  }
}

function createSupervisor(reading: Reading, call: Call): Value {
  const { run, node: site } = call;
  const prebuilt = "createSupervisor";
  return eachChoice(call, (options) => {
    const state = reactState(reading, site, options);
    const wiring = new Wiring(new Builder(reading, site, { state }, prebuilt));
    const members = membersOf(wiring.builder, options);
    const given = constantOption(run, options, "supervisorName");
    const name = typeof given === "string" ? given : "supervisor";
    const own = option(run, options, "tools");
    const handoffs = members.map((member) => ({
      ...certain(handoffTool(reading, { ...member.agent, value: primitive(member.name) }, false)),
      when: member.when,
    }));
    const tools = {
      value: newList(run, [...(own ? itemsOf(run, own.value) : []), ...handoffs]),
      node: own?.node ?? site,
    };
    const isSerial = isOpenAi(run, option(run, options, "llm"));
    const agent = buildReactAgent(reading, { site, prebuilt, options, tools, isSerial });
    const ends = members.map((member) => ({ name: member.name, span: member.span }));
    const compiled = agent.compile({ value: objectOf(run, { name: primitive(name) }), node: site });
    wiring.node(name, { value: compiled, node: site }, { ends });
    wiring.edge(START, name);
    for (const member of members) {
      wiring.node(member.name, member.agent, { when: member.when });
      wiring.edge(member.name, name, member.when);
    }
    return wiring.builder;
  });
}

/** The supervisor turns parallel tool calls off for this one class of model. */
function isOpenAi(run: Interpreter, model: Written | undefined): boolean {
  const given = model && run.single(model.value);
  const shape = given?.kind === "unknown" ? shapeOfUnknown(given) : undefined;
  return shape?.kind === "named" && shape.name === "ChatOpenAI";
}

function createSwarm(reading: Reading, call: Call): Value {
  const { run, node: site } = call;
  return eachChoice(call, (options) => {
    const schema = options.stateSchema ?? { value: swarmState(run), node: site };
    const state = readSchema(reading.contextAt(site), schema);
    const wiring = new Wiring(new Builder(reading, site, { state }, "createSwarm"));
    const members = membersOf(wiring.builder, options);
    wiring.builder.plan.faults.push(...swarmFaults(run, options, state, wiring.builder, members));
    for (const { name, agent, when } of members) {
      const destinations = { ...agent, value: handoffDestinations(run, agent.value) };
      const ends = new NameReader(run, [], "edges").list(destinations);
      wiring.node(name, agent, { when, ends });
    }
    wiring.route(
      START,
      members.map(({ name }) => name),
    );
    return wiring.builder;
  });
}

function swarmFaults(
  run: Interpreter,
  options: Written,
  state: SchemaSpec,
  { plan }: Builder,
  members: readonly Member[],
): Fault[] {
  const faults: Fault[] = [];
  if (state.gaps.length === 0 && !state.fields.has("activeAgent")) {
    const message =
      "The swarm's state has no `activeAgent`, so `createSwarm` throws: Missing required key 'activeAgent' in stateSchema.";
    faults.push({ kind: "bad-schema", message, span: spanOf(state.node), field: "activeAgent" });
  }
  const first = constantOption(run, options, "defaultActiveAgent");
  const areAllKnown = plan.gaps.length === 0;
  if (typeof first === "string" && areAllKnown && members.every(({ name }) => name !== first)) {
    const { node } = option(run, options, "defaultActiveAgent") ?? options;
    const message = `\`${first}\` is no agent of the swarm, so \`createSwarm\` throws "Default active agent … not found in routes".`;
    faults.push({ kind: "bad-node", message, span: spanOf(node), node: first });
  }
  return faults;
}

function swarmState(run: Interpreter): Value {
  const messages = new ChannelInstance(MESSAGES_FIELD);
  const activeAgent = new ChannelInstance(lastValue(() => ({ kind: "string" })));
  return new AnnotationRoot(run, objectOf(run, { messages, activeAgent }));
}

function membersOf({ plan }: Builder, options: Written): Member[] {
  const { run } = plan.context;
  const agents = option(run, options, "agents");
  const names = new NameReader(run, plan.gaps, "nodes");
  return (agents ? writtenItems(run, agents) : []).flatMap((item) =>
    run.options(item.value).flatMap(({ when, value }) => {
      const agent = { value, node: item.node };
      return names
        .one({ ...agent, value: getMember(run, value, "name") })
        .map((name) => ({ ...name, agent, when: and(item.when, and(when, name.when)) }));
    }),
  );
}

function handoffTool(reading: Reading, target: Written, setsActiveAgent: boolean): Tool {
  const { run } = reading;
  const { node } = target;
  const agent = run.single(target.value);
  const name = agent?.kind === "primitive" ? String(agent.value) : "agent";
  const func = builtin(() => {
    const update = libraryUpdate(run, ["messages"]);
    putEntry(update, "activeAgent", {
      when: setsActiveAgent,
      value: target.value,
      source: BY_LIBRARY,
    });
    const graph = { value: primitive(PARENT), node };
    return new Command({ node, graph, goto: target, update: { value: update, node } });
  });
  return new Tool(reading, {
    name: `transfer_to_${name.trim().replaceAll(/\s+/g, "_").toLowerCase()}`,
    func,
    handsOffTo: target.value,
  });
}

function handoffDestinations(run: Interpreter, agent: Value): Value {
  return run.each(agent, (graph) => {
    if (!(graph instanceof CompiledGraph)) return run.unknown();
    const action = graph.plan.nodes.find(({ name }) => name === "tools")?.action.value;
    const toolNode = action && run.single(action);
    const tools = toolNode instanceof ToolNode ? toolNode.tools() : [];
    return listOf(
      run,
      tools.flatMap(({ value }) => (value instanceof Tool && value.parts.handsOffTo) || []),
    );
  });
}

function addActiveAgentRouter(call: Call): Value {
  const { run, node } = call;
  const targets = option(run, writtenArgument(call, 1), "routeTo");
  return run.each(argument(call, 0), (builder) => {
    if (!(builder instanceof Builder) || !targets) return builder;
    const names = new NameReader(run, builder.plan.gaps, "edges").list(targets);
    new Wiring(builder, node).route(
      START,
      names.map(({ name }) => name),
    );
    return builder;
  });
}
