import { describe, expect, test } from "vitest";
import { nodesBeside } from "../../server/src/schedule/beside";
import { formatRun, formatStep, summarizeRun } from "../../server/src/schedule/format-run";
import { type PlayOptions, playRun } from "../../server/src/schedule/play";
import { findingsOf, graphOf } from "./graphs";

const branching = graphOf({
  nodes: { plan: "idle", quick: "idle", slow: "idle", check: "idle", send: "idle" },
  edges: "START>plan quick>send slow>check check>send",
  routers: { plan: '() => (decide("way") ? "quick" : "slow")' },
});

const agent = graphOf({
  nodes: { agent: "idle", tools: "idle" },
  edges: "START>agent tools>agent",
  routers: { agent: '() => (decide("call") ? "tools" : END)' },
});

function play(graph: typeof agent, options?: PlayOptions) {
  const { run, ending } = playRun(graph, options);
  return `${formatRun(run)} (${ending})`;
}

describe("playing a run", () => {
  test("takes the longest way by default", () => {
    expect(play(branching)).toBe("START → plan → slow → check → send (end)");
  });

  test("offers the alternatives of each step, and of the one after the last", () => {
    const offers = playRun(branching).choices.map(({ alternatives, picked }) => [
      alternatives.map(formatStep).toSorted().join(" | "),
      formatStep(alternatives[picked!]!),
    ]);
    expect(offers).toEqual([
      ["plan", "plan"],
      ["quick | slow", "slow"],
      ["check", "check"],
      ["send", "send"],
      ["END", "END"],
    ]);
  });

  test("takes a pick, and ignores one that is not on offer", () => {
    expect(play(branching, { picks: ["gone", "quick"] })).toBe("START → plan → quick → send (end)");
  });

  test("stops before a step repeats, unless it is picked", () => {
    expect(play(agent)).toBe("START → agent → tools (repeat)");
    expect(play(agent, { picks: [undefined, "tools", "agent"] })).toBe(
      "START → agent → tools → agent (end)",
    );
  });

  test("offers only what the earlier steps allow", () => {
    const graph = graphOf({
      fields: "mode: Annotation()",
      nodes: { a: "idle", b: "idle", alsoA: "idle", notA: "idle" },
      routers: {
        START: '(state) => (state.mode === "a" ? "a" : "b")',
        a: '(state) => (state.mode === "a" ? "alsoA" : "notA")',
      },
    });
    expect(playRun(graph, { picks: ["a"] }).choices[1]?.alternatives.map(formatStep)).toEqual([
      "alsoA",
    ]);
  });

  test("ends where a node always throws", () => {
    const nodes = { a: '() => { throw new Error("later"); }', b: "idle" };
    expect(play(graphOf({ nodes, edges: "START>a a>b" }))).toBe("START → a (throw)");
  });

  test("tells which routes started each task", () => {
    const nodes = { a: "idle", b: "idle", b2: "idle", c: "idle" };
    const { run } = playRun(graphOf({ nodes, edges: "START>a START>b b>b2 a+b2>c" }));
    expect(
      run.at(-1)?.[0]?.startedBy.map(({ from, route }) => `${from.node} ${route.kind}`),
    ).toEqual(["a join", "b2 join"]);
  });

  test("follows a finding's run, also into a second invoke", () => {
    const [finding] = findingsOf("concurrent-write", {
      nodes: { a: "idle", b: "idle", c: "() => ({ out: 1 })", d: "() => ({ out: 2 })" },
      edges: "a+b>c b>d",
      routers: { START: '() => (decide("way") ? "a" : "b")' },
      compile: "{ checkpointer: new MemorySaver() }",
    });
    expect(play(finding!.graph!, { follow: finding!.run })).toBe(
      "START → a → END → START → b → c + d (end)",
    );
  });
});

test("a long run is summarised by its two ends", () => {
  const names = Array.from({ length: 20 }, (_, index) => `n${index}`);
  const graph = graphOf({
    nodes: Object.fromEntries(names.map((name) => [name, "idle"])),
    edges: names.map((name, index) => `${names[index - 1] ?? "START"}>${name}`).join(" "),
  });
  expect(summarizeRun(playRun(graph).run)).toBe(
    "START → n0 → n1 → n2 → n3 → n4 → … 10 steps … → n15 → n16 → n17 → n18 → n19",
  );
});

test("a node that is sent to many times runs beside itself", () => {
  const graph = graphOf({
    nodes: { work: "idle", sum: "idle" },
    edges: "work>sum",
    routers: { START: '() => listOf("items").map((item) => new Send("work", { item }))' },
  });
  expect(nodesBeside(graph, "work")).toEqual({ nodes: ["work"], exact: true });
  expect(nodesBeside(graph, "sum")).toEqual({ nodes: [], exact: true });
});
