/** What is measured through the protocol. The files are those of the first generated graph. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { COMMAND, LspClient, MODERN } from "../test/support/lsp-client";
import { type CommandLine, COMPILER, inTurns, SUPERSTEP, timed } from "./measure";

const NODES = "src/graphs/flow0/nodes.ts";
const STATE = "src/graphs/flow0/state.ts";
const GRAPH = "src/graphs/flow0/graph.ts";

/** Long enough for both servers to finish what they do in the background. */
const SETTLE_MS = 2000;

const SERVERS: readonly CommandLine[] = [
  [...SUPERSTEP, "--stdio"],
  [...COMPILER, "--lsp", "--stdio"],
];

/** Ours, then the compiler's. */
export function timeStart(root: string, rounds: number): Promise<number[]> {
  const start = async (command: CommandLine): Promise<number> => {
    const begin = performance.now();
    const client = await openNodes(root, command);
    const time = performance.now() - begin;
    await stop(client);
    return time;
  };
  return inTurns(
    rounds,
    SERVERS.map((command) => () => start(command)),
  );
}

/** Ours, then the compiler's. */
export async function timeEdit(root: string, rounds: number): Promise<number[]> {
  const clients = await Promise.all(SERVERS.map((command) => openNodes(root, command)));
  await setTimeout(SETTLE_MS);
  const times = await inTurns(
    rounds,
    clients.map((client) => () => timed(() => editAndPull(client))),
  );
  await Promise.all(clients.map(stop));
  return times;
}

/** Each request is the first of its kind after an edit and the diagnostics that follow it. */
export async function timeRequests(root: string, rounds: number): Promise<[string, number][]> {
  const client = await openNodes(root, [...SUPERSTEP, "--stdio"]);
  await Promise.all([client.open(STATE), client.open(GRAPH)]);
  const [{ range }] = await client.ask("codeLens", GRAPH);
  const site = { uri: client.uri(GRAPH), range };
  const whole = { range: client.rangeOf(STATE, client.text(STATE)) };
  const requests: [string, () => Promise<unknown>][] = [
    ["Hover", () => client.ask("hover", NODES, "summary")],
    ["Code actions", () => client.actionsAt(NODES, "summary")],
    ["Inlay hints", () => client.ask("inlayHint", STATE, "", whole)],
    [
      "References",
      () => client.ask("references", STATE, "summary", { context: { includeDeclaration: true } }),
    ],
    ["Definition", () => client.ask("definition", GRAPH, 'plan")')],
    ["Completion", () => client.ask("completion", GRAPH, 'plan")')],
    ["Code lens", () => client.ask("codeLens", GRAPH)],
    ["The panel's data", () => client.request("superstep/graphView", { site, run: {} })],
  ];
  await setTimeout(SETTLE_MS);
  const afterEdit = async (name: string, request: () => Promise<unknown>): Promise<number> => {
    await editAndPull(client);
    return timed(async () => assert([await request()].flat()[0], `${name} gave no answer.`));
  };
  const times = await inTurns(
    rounds,
    requests.map(
      ([name, request]) =>
        () =>
          afterEdit(name, request),
    ),
  );
  await stop(client);
  return requests.map(([name], index) => [name, times[index] ?? NaN]);
}

/** The bytes of the server's heap after garbage collection, at each of these counts of edits. */
export async function heapAfterEdits(root: string, counts: readonly number[]): Promise<number[]> {
  const probe = ["--expose-gc", "--require", join(__dirname, "heap-probe.cjs")];
  const client = await openNodes(root, [process.execPath, ...probe, COMMAND, "--stdio"]);
  const sizes: number[] = [];
  for (let edit = 1; sizes.length < counts.length; edit++) {
    await editAndPull(client);
    await client.ask("hover", NODES, "summary");
    if (edit % 10 === 0) await client.actionsAt(NODES, "summary");
    if (!counts.includes(edit)) continue;
    await setTimeout(SETTLE_MS);
    client.received.length = 0;
    client.process.kill("SIGUSR2");
    while (client.paramsOf("window/logMessage").length === 0) await setTimeout(10);
    sizes.push(Number(client.paramsOf("window/logMessage")[0].message));
  }
  await stop(client);
  return sizes;
}

async function openNodes(root: string, command: CommandLine): Promise<LspClient> {
  const client = new LspClient(root, { command, capabilities: MODERN });
  await client.open(NODES);
  const diagnostics = await client.pull(NODES);
  if (command.includes(COMMAND)) assert.equal(diagnostics.length, 2, "Both writes are marked.");
  return client;
}

let edits = 0;

/** Changes a number in a node's body, so that no two texts are the same. */
async function editAndPull(client: LspClient): Promise<void> {
  const [old = ""] = /attempts: \d+/.exec(client.text(NODES)) ?? [];
  await client.replace(NODES, old, `attempts: ${++edits}`);
  await client.pull(NODES);
}

async function stop(client: LspClient): Promise<void> {
  const exit = once(client.process, "exit");
  client.stop();
  await exit;
}
