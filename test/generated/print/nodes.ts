import { type Action, type GraphPlan, type NodePlan, type Result, valuesOf } from "../plan";
import { type Code, returning } from "./branching";
import { functionOf } from "./functions";
import { declarePart, stateType } from "./state";
import { mapArms, nameOf, targets } from "./targets";
import { declareTools } from "./tools";
import { members, type Place, tuples, update } from "./updates";
import { object, pascal, quote, type Writer } from "./writer";

/** The arguments of a node's `addNode`. */
export interface NodeCode {
  readonly name: string;
  readonly action: string;
  readonly options?: string;
}

export function nodeCode(writer: Writer, graph: GraphPlan, node: NodePlan): NodeCode {
  const place = { writer, state: graph, name: `${node.name} node` };
  const input = node.input && declarePart(writer, graph, pascal(`${node.name} input`), node.input);
  const type = input ? stateType(graph, input, []) : `${pascal(graph.name)}State`;
  const results = node.action.kind === "function" ? valuesOf(node.action.body) : [];
  const ends = new Set(results.flatMap(({ goto }) => goto.map((to) => nameOf(place, to.node))));
  const handled = node.handler && members({ ...place, name: `${node.name} handler` }, node.handler);
  const options = [
    ends.size > 0 && `ends: [${[...ends].join(", ")}]`,
    node.defer && "defer: true",
    input && `input: ${input}`,
    handled && `errorHandler: () => (${object(handled)})`,
  ].filter((option) => typeof option === "string");
  return {
    name: nameOf(place, node.name),
    action: actionCode(place, node, type),
    options: options.length > 0 ? object(options) : undefined,
  };
}

function actionCode(place: Place, { action, handler, name }: NodePlan, type: string): string {
  switch (action.kind) {
    case "function": {
      const arms = mapArms(action.body, (result, arm) =>
        resultCode({ ...place, name: `${name} ${arm}` }, result),
      );
      const risky = handler ? [`await attempt(${quote(`${name} fails`)});`] : [];
      return functionOf(place, type, [...risky, ...returning(place.writer, name, arms)]);
    }
    case "reader": {
      const reads = action.reads.map((key) => `state.${key}`).join(", ");
      return functionOf(place, type, [`JSON.stringify([${reads}]);`, "return {};"]);
    }
    case "model": {
      const calls = `toolCalls(${[name, ...action.tools.map((it) => it.name)].map(quote).join(", ")})`;
      const reply = `new AIMessage({ content: "", tool_calls: ${calls} })`;
      return functionOf(place, type, [`return { messages: [${reply}] };`]);
    }
    case "tools":
      return `new ToolNode(${declareTools(place.writer, place.state, action.tools)})`;
    default:
      return childCode(place, action, type);
  }
}

function childCode(place: Place, action: Extract<Action, { call: unknown }>, type: string): string {
  const child = `${action.graph}Graph`;
  if (action.call === "node") {
    if (action.kind === "agent") {
      return place.writer.plan.agent!.style === "annotation" ? child : `${child}.graph`;
    }
    const configured = `${child}.withConfig({ runName: ${quote(place.name)} })`;
    return place.writer.pick("function", place.name, [child, child, configured]);
  }
  const question = 'messages: [{ role: "user", content: "Help" }]';
  const inputs =
    action.kind === "agent"
      ? { whole: `{ ...state, ${question} }`, part: `{ ${question} }` }
      : { whole: "state", part: '{ topic: "part" }' };
  const invoke = `${child}.invoke(${inputs[action.call]})`;
  return functionOf(
    place,
    type,
    place.writer.pick("update", place.name, [
      [`return ${invoke};`],
      [`const result = await ${invoke};`, "return result;"],
      [`return { ...(await ${invoke}) };`],
    ]),
  );
}

function resultCode(place: Place, result: Result): Code {
  const { writer, name } = place;
  const { spread, writes, alsoWrites, goto, toParent } = result;
  const rest = spread === "rest" ? ["const { topic: _topic, ...rest } = state;"] : [];
  const changes = update(place, writes, spread && { whole: "state", rest: "rest" }[spread]);
  const next = goto.length > 0 ? targets(place, goto) : undefined;
  const before = [...rest, ...(changes.before ?? []), ...(next?.before ?? [])];
  const extras = [
    ...(next ? [`goto: ${next.value}`] : []),
    ...(toParent ? toParentOptions(place) : []),
  ];
  const command = (value: string) => `new Command(${object([`update: ${value}`, ...extras])})`;
  if (alsoWrites.length === 0) {
    const isCommand = extras.length > 0 || writer.pick("update", `${name} command`, ONE_IN_SIX);
    return { before, value: isCommand ? command(changes.value) : changes.value };
  }
  const second = object(members({ ...place, name: `${name} second` }, alsoWrites));
  const all = [...writes, ...alsoWrites];
  return writer.spell<Code>("update", `${name} twice`, [
    () => ({ before, value: `[${command(changes.value)}, new Command({ update: ${second} })]` }),
    () => ({ before, value: `[${command(changes.value)}, ${second}]` }),
    !spread &&
      all.every(({ when }) => !when) &&
      (() => ({ before: next?.before, value: command(tuples(place, all)) })),
  ]);
}

function toParentOptions({ state }: Place): string[] {
  const { handsOffTo } = state as GraphPlan;
  return ["graph: Command.PARENT", ...(handsOffTo ? [`goto: ${quote(handsOffTo)}`] : [])];
}

const ONE_IN_SIX = [false, false, false, false, false, true];
