import type { StateStyle } from "../../server/src/model/field";
import type { Version } from "../support/library";
import type { Action, Arms, Condition, Exits, FieldPlan, GraphPlan, NodePlan } from "./plan";
import { controlsIn, type Result, type Target, type ToolPlan, type Write } from "./plan";
import { controlField, hasBit, MESSAGES } from "./plan-fields";
import { armsOf, exitsOf, loopOf, type Slot, targetsIn, wire, type Wiring } from "./plan-wiring";
import type { GraphSketch, NodeSketch, ToolSketch, WriteSketch } from "./sketch";

/** What a graph is planned with, besides its own sketch. */
export interface Setting {
  readonly name: string;
  readonly isRoot: boolean;
  readonly version: Version;
  readonly style: StateStyle;
  readonly data: readonly FieldPlan[];
  /** The graphs that it may use as nodes. */
  readonly subgraphs: readonly GraphPlan[];
  readonly agent?: string;
}

const ROOT_NODES = ["plan", "web", "wiki", "draft", "review", "rank", "merge", "publish"];
const CHILD_NODES = ["search", "filter", "book"];

export function planGraph(sketch: GraphSketch, setting: Setting): GraphPlan {
  const sketches = [sketch.first, ...sketch.others];
  // Older tool nodes throw unless the very last message is the model's.
  const toolUser =
    setting.isRoot && setting.version === "1.7.5"
      ? sketches.find((node) => node?.tools)
      : undefined;
  // The agent's messages would come between the model's message and its tool node.
  const own = toolUser ? { ...setting, agent: undefined } : setting;
  const slots: Slot[] = [{ name: "START", exit: "START", index: 0, canGoto: false }];
  for (const [index, node] of sketches.entries()) {
    if (!node) continue;
    const name = own.isRoot ? ROOT_NODES[index]! : `${own.name}_${CHILD_NODES[index]}`;
    const exit = node === toolUser ? `${name}_tools` : name;
    const canGoto = node !== toolUser && !childOf(node, own);
    slots.push({ name, exit, index: index + 1, canGoto, sketch: node });
  }
  const wiring = wire(slots);
  const entry = routed(exitsOf(slots[0]!, slots, wiring, sketch.entryTests), "START", own);
  const nodes = slots.slice(1).flatMap((slot) => planNode(slot, slots, wiring, own));
  return declare(sketch, { entry, nodes, joins: wiring.joins }, own);
}

export function planTools(sketches: readonly ToolSketch[], setting: Setting): ToolPlan[] {
  return sketches.map(({ writes, orWrites }, index) => {
    const name = `${setting.name}_${["look_up", "save"][index]}`;
    const body = armsOf(orWrites ? [{ kind: "decide", label: name }] : [], (arm) =>
      planWrites(arm === 0 ? writes : orWrites!, setting),
    );
    return { name, body: localised(body, name, []) };
  });
}

function planNode(
  slot: Slot,
  slots: readonly Slot[],
  wiring: Wiring,
  setting: Setting,
): NodePlan[] {
  const { name, exit } = slot;
  const sketch = slot.sketch!;
  const defer = sketch.defer ?? false;
  const exits = routed(exitsOf(slot, slots, wiring, sketch.routerTests), name, setting);
  if (exit !== name) {
    const tools = planTools(sketch.tools!, setting);
    return [
      { name, defer, action: { kind: "model", tools }, edges: [exit] },
      { name: exit, defer: false, action: { kind: "tools", tools }, ...exits },
    ];
  }
  const child = childOf(sketch, setting);
  if (child) return [{ name, defer, action: child, ...exits }];
  const body = planBody(slot, slots, wiring, setting);
  const node: NodePlan = { name, defer, action: { kind: "function", body }, ...exits };
  const input = sketch.input === undefined ? undefined : pick(setting.data, sketch.input);
  const handled = setting.version === "1.7.5" ? sketch.handler : undefined;
  const handler = handled && planWrites(handled, setting);
  return [{ ...node, input, handler: handler && localised(handler, `${name} handler`, []) }];
}

function childOf({ subgraph, agent }: NodeSketch, setting: Setting): Action | undefined {
  const graph = subgraph && setting.subgraphs[subgraph.index % setting.subgraphs.length];
  if (graph) return { kind: "subgraph", graph: graph.name, call: subgraph.call };
  return agent && setting.agent ? { kind: "agent", graph: setting.agent, call: agent } : undefined;
}

function planBody(
  slot: Slot,
  slots: readonly Slot[],
  wiring: Wiring,
  setting: Setting,
): Arms<Result> {
  const { result, branches, onFailure, routerTests } = slot.sketch!;
  const gotos = wiring.outlets.filter(({ from, kind }) => from === slot && kind === "goto");
  const tests = branches?.[0] ?? (gotos.length > 0 ? routerTests : []);
  const results = [result, branches?.[1] ?? result, branches?.[2] ?? result];
  const { cases, otherwise } = armsOf(tests, (arm) =>
    planResult(results[arm]!, targetsIn(gotos, arm, tests), setting),
  );
  const first: Arms<Result>["cases"][number][] = [];
  if (onFailure) {
    first.push({ when: { kind: "fails", label: "" }, value: planResult(onFailure, [], setting) });
  }
  const back = loopOf(slot, slots, "goto");
  if (back) first.push({ when: back.when, value: planResult(result, back.value, setting) });
  // A task that a `Send` starts may have no `items` to read.
  const readable = ["mode", "urgent", "score", "route"];
  return localised({ cases: [...first, ...cases], otherwise }, slot.name, readable);
}

function planResult(sketch: NodeSketch["result"], goto: Target[], setting: Setting): Result {
  const writes = planWrites(sketch.writes, setting);
  if (sketch.route) writes.push({ field: "route", value: sketch.route });
  const toParent = Boolean(sketch.toParent) && !setting.isRoot && goto.length === 0;
  const alsoWrites = toParent ? [] : planWrites(sketch.alsoWrites ?? [], setting);
  return { spread: sketch.spread, writes, alsoWrites, goto, toParent };
}

function planWrites(sketches: readonly WriteSketch[], setting: Setting): Write[] {
  const writes = sketches.map(({ field: choice, value, when }): Write => {
    const field = setting.data[choice % setting.data.length]!;
    return { field: field.name, value: accepts(field, value, setting) ? value : "plain", when };
  });
  return [...new Map(writes.map((write) => [write.field, write])).values()];
}

function accepts(field: FieldPlan, value: Write["value"], setting: Setting): boolean {
  if (value === "undefined") {
    return setting.isRoot && setting.style === "annotation" && field.channel === "last";
  }
  const typed = setting.style === "annotation" || setting.style === "state-schema";
  return setting.version === "1.7.5" && typed && field.channel === "merging";
}

function routed(exits: Exits, name: string, setting: Setting): Exits {
  const readable = ["mode", "urgent", "score", "route", ...(setting.isRoot ? ["items"] : [])];
  return localised(exits, `${setting.name} after ${name}`, readable);
}

/** Gives each decision its own label, and makes a decision of each test of an unreadable field. */
function localised<T>(part: T, place: string, readable: readonly string[]): T {
  let count = 0;
  return JSON.parse(JSON.stringify(part), (key, value) => {
    if (key === "count" && value === "each-item" && !readable.includes("items")) return "each";
    if (!["when", "operand", "left", "right"].includes(key)) return value;
    const condition: Condition = value;
    if ("operand" in condition || "left" in condition) return condition;
    if ("label" in condition) return { ...condition, label: `${place} ${++count}` };
    const canRead = controlsIn(condition).every((field) => readable.includes(field));
    return canRead ? condition : { kind: "decide", label: `${place} ${++count}` };
  });
}

/** Adds the schemas, with the control fields that the graph and its children turned out to use. */
function declare(
  sketch: GraphSketch,
  flow: Pick<GraphPlan, "entry" | "nodes" | "joins">,
  setting: Setting,
): GraphPlan {
  const { name, style, data, isRoot } = setting;
  const children = setting.subgraphs.filter((child) =>
    flow.nodes.some(({ action }) => "graph" in action && action.graph === child.name),
  );
  const controls = ["topic", ...controlsIn([flow, children])];
  const hasSchemas = style !== "channels";
  const ownInput = data.filter(({ origin }) => origin === "node-input").map((field) => field.name);
  const nodes = flow.nodes.map((node) => ({
    ...node,
    input: hasSchemas ? node.input && union(controls, node.input, ownInput) : undefined,
  }));
  const keysOf = (mask: number | undefined, origin: string, always: string[]) => {
    if (mask === undefined || !hasSchemas) return undefined;
    const own = data.filter((field) => field.origin === origin).map((field) => field.name);
    const keys = union(always, own, pick(data, mask), hasBit(mask, 7) ? controls : []);
    return keys.length > 0 ? keys : ["topic"];
  };
  const input = keysOf(sketch.input, "input", isRoot ? controls : []);
  const output = keysOf(sketch.output, "output", []);
  const declared = { input, output, "node-input": nodes.find((node) => node.input), state: true };
  const fields = [
    ...controls.map(controlField),
    ...data.map((field): FieldPlan =>
      declared[field.origin] ? field : { ...field, origin: "state" },
    ),
    ...(nodes.some(({ action }) => action.kind === "tools") ? [MESSAGES] : []),
  ];
  return { ...flow, name, style, fields, nodes, input, output, supplied: input ?? controls };
}

/** The state's own fields among those that the mask selects. */
function pick(fields: readonly FieldPlan[], mask: number): string[] {
  return fields
    .filter((field, index) => field.origin === "state" && hasBit(mask, index))
    .map(({ name }) => name);
}

function union(...lists: (readonly string[])[]): string[] {
  return [...new Set(lists.flat())];
}
