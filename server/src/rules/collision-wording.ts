import { unique, uniqueBy } from "../model/collections";
import type { Graph } from "../model/graph";
import { atomsOf, satisfiable } from "../model/guard";
import { spanKey } from "../model/span";
import { needsHeldValue, type Write } from "../model/task";
import type { Collision } from "../schedule/collisions";
import { summarizeRun } from "../schedule/format-run";
import { topologyOf } from "../schedule/topology";
import { writerOf } from "./actors";
import type { Finding, Related, TaskWrite } from "./finding";
import { nodesIn } from "./live-tasks";
import { code, listOf } from "./wording";

const MOST_REASONS = 2;

/** All of a finding about a collision but its rule, severity and message. */
export function aboutCollision(
  graph: Graph,
  collision: Collision,
): Omit<Finding, "rule" | "severity" | "message"> {
  const { key, writes, run } = collision;
  return {
    span: topologyOf(graph).fields.get(key)?.declaration?.key ?? graph.site,
    fields: [key],
    nodes: nodesIn(writes),
    related: uniqueBy(writes.map(relatedWrite), ({ span, message }) => spanKey(span) + message),
    graph,
    run,
    writes,
  };
}

/** "from `web` and `wiki`", and why they write where the code does not show it. */
export function sourcesOf(collision: Collision): string {
  const [first, second] = collision.pair;
  const writes = shownWrites(collision);
  const names = nodesIn(writes).toSorted();
  const hidden = unique(writes.flatMap((made) => hiddenCause(made) ?? []));
  const reasons = [...(repetition(collision) ?? []), ...hidden.slice(0, MOST_REASONS)];
  const isOneNode = names.length === 1 && first.task.node === second.task.node;
  const from = `${isOneNode ? "both from" : "from"} ${listOf(names)}`;
  return reasons.length > 0 ? `${from}: ${reasons.join("; ")}` : from;
}

/** The sentences on the run that shows the collision, and on the writers that it does not show. */
export function evidenceOf(graph: Graph, collision: Collision): string {
  const { run, pair, writes } = collision;
  if (!run)
    return "The search for a run that shows it reached its limit, so this is not confirmed.";
  const shown = new Set(nodesIn(shownWrites(collision)));
  const others = nodesIn(writes).filter((node) => !shown.has(node));
  const start = needsEarlierRun(graph, collision)
    ? `, once an earlier run has left a value in ${code(collision.key)}`
    : "";
  const shortest = `Shortest run: ${summarizeRun(
    run,
    pair.map(({ task }) => task),
  )}${start}.`;
  return others.length > 0 ? `${shortest} It can also happen with ${listOf(others)}.` : shortest;
}

/** Whether one of the two writes passes on a value that nothing in the shown run has put there. */
function needsEarlierRun(graph: Graph, { key, pair, run = [] }: Collision): boolean {
  if (topologyOf(graph).fields.get(key)?.setOnlyBy !== "earlier-run") return false;
  const earlier = run.slice(0, -1).flatMap((step) => step.flatMap(({ writes }) => writes));
  return (
    pair.some(({ write }) => needsHeldValue(write)) &&
    earlier.every((write) => write.key !== key || needsHeldValue(write))
  );
}

/** The colliding writes that are made in the run's last step, the surest two first. */
function shownWrites({ pair, writes, run }: Collision): TaskWrite[] {
  const made = new Map(run?.at(-1)?.map((running) => [running.task, running.writes]));
  const beside = writes.filter(({ task, write }) => !run || made.get(task)?.includes(write));
  return [...pair, ...beside.filter(({ task }) => task !== pair[0].task && task !== pair[1].task)];
}

/** Why one node writes twice. */
function repetition({ pair: [first, second], run }: Collision): [string] | undefined {
  const { task, write } = first;
  if (task.node !== second.task.node) return undefined;
  if (write.tool !== undefined && second.write.tool !== undefined) {
    const tools = unique([write.tool, second.write.tool]);
    if (tools.length === 1) return [`the model can call tool ${listOf(tools)} twice in one turn`];
    return [`the model can call tools ${listOf(tools)} in one turn`];
  }
  const copies = run?.at(-1)?.find((running) => running.task === task)?.count ?? 2;
  const isOneWrite = write === second.write && !satisfiable(write.twice);
  if (task !== second.task || (task.sent && (isOneWrite || copies > 1))) {
    return [`each \`Send\` to ${code(task.node)} starts a task of its own`];
  }
  const list = write === second.write ? repeatedOver(write) : undefined;
  return [`one run of it writes the key ${list ? `for each item of ${code(list)}` : "twice"}`];
}

/** The name of the list whose second item makes the write again. */
function repeatedOver({ twice }: Write): string | undefined {
  const lists = atomsOf(twice).flatMap(({ term, test }) =>
    test.kind === "above" && test.value === 1 ? (/(\w+)\.length$/.exec(term.text)?.[1] ?? []) : [],
  );
  return lists.length === 1 ? lists[0] : undefined;
}

function hiddenCause({ task, write }: TaskWrite): string | undefined {
  const { carrier, key, through, tool } = write;
  const node = code(task.node);
  const writer = tool === undefined ? node : `tool ${code(tool)}`;
  if (carrier?.kind === "state") {
    const copier = through === "error-handler" ? `the error handler of ${node}` : writer;
    return `${copier} returns the whole state, ${code(key)} included`;
  }
  if (carrier) {
    const handsBack = carrier.isDefault
      ? `hands back its own default for ${code(key)}`
      : `hands back ${code(key)}${carrier.changes ? "" : ", which it only reads"}`;
    if (!carrier.invoked) return `subgraph ${node} ${handsBack}`;
    return `${writer} passes on the result of subgraph ${code(carrier.graph.name)}, and that ${handsBack}`;
  }
  if (through === "error-handler") return `the error handler of ${node} runs in the failed step`;
  if (through === "parent-command")
    return `${node} writes it with a \`Command.PARENT\` from inside`;
  if (through === "library") return `the library writes it for ${writer}`;
  return undefined;
}

function relatedWrite(made: TaskWrite): Related {
  const { key, span, carrier } = made.write;
  const plain = `${writerOf(made)} writes ${code(key)}`;
  const cause = carrier && hiddenCause(made);
  return {
    span,
    message: cause ? cause.charAt(0).toUpperCase() + cause.slice(1) : plain,
    marked: true,
  };
}
