const IMPORTS = `import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
declare function decide(): boolean;`;

function each(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join("\n");
}

function program(fields: string, calls: string): string {
  return `${IMPORTS}
    const State = Annotation.Root({ out: Annotation<string>, late: Annotation<string>, ${fields} });
    const g = new StateGraph(State);
    ${calls}
    export const graph = g.compile();`;
}

/** Two chains side by side, whose nodes all write `out` and whose ends never meet. */
export function chains(length: number): string {
  const chain = (name: string, count: number, update: string) => `
    ${each(count, (i) => `g.addNode("${name}${i}", () => (${i === count - 1 ? '{ late: "" }' : update}));`)}
    ${each(count, (i) => `g.addEdge(${i === 0 ? "START" : `"${name}${i - 1}"`}, "${name}${i}");`)}`;
  return program("", chain("a", length, '{ out: "" }') + chain("b", length + 1, '{ out: "" }'));
}

/** Parallel nodes that all write `out`, and a join after which `late` is written in turn. */
export function fanOut(width: number): string {
  return program(
    "",
    `${each(width, (i) => `g.addNode("n${i}", () => ({ out: "" })).addEdge(START, "n${i}");`)}
    g.addNode("done", () => ({ late: "" })).addNode("after", () => ({ late: "" }));
    g.addEdge([${each(width, (i) => `"n${i}",`)}], "done").addEdge("done", "after");`,
  );
}

export interface RouterOptions {
  /** What each router tests. */
  readonly by: "chance" | "state";
  readonly meet: "join" | "defer";
  readonly loop?: boolean;
}

/**
 * Parallel routers that each take a short or a long way. Only `out` conflicts: the two ways of one
 * router exclude each other, and `late` is written before and after all of them have met.
 */
export function routers(count: number, { by, meet, loop }: RouterOptions): string {
  const branch = (i: number) => `
    g.addNode("r${i}", () => ({})).addEdge("plan", "r${i}")
      .addNode("short${i}", () => ({ own${i}: "", out: "" })).addNode("long${i}", () => ({ own${i}: "" }))
      .addNode("longer${i}", () => ({ own${i}: "" })).addNode("end${i}", () => (${i === 0 ? '{ late: "" }' : "{}"}))
      .addConditionalEdges("r${i}", (state) => ${by === "state" ? `state.flag${i}` : "decide()"} ? "short${i}" : "long${i}")
      .addEdge("short${i}", "end${i}").addEdge("long${i}", "longer${i}").addEdge("longer${i}", "end${i}");`;
  const meeting =
    meet === "join"
      ? `g.addEdge([${each(count, (i) => `"end${i}",`)}], "done");`
      : each(count, (i) => `g.addEdge("end${i}", "done");`);
  return program(
    each(count, (i) => `own${i}: Annotation<string>, flag${i}: Annotation<boolean>,`),
    `g.addNode("plan", () => ({})).addEdge(START, "plan");
    g.addNode("done", () => ({ late: "" }), { defer: ${meet === "defer"} });
    ${each(count, branch)}
    ${meeting}
    ${loop ? 'g.addConditionalEdges("done", () => (decide() ? "plan" : END));' : ""}`,
  );
}

/** Two nodes that write each field under opposite conditions, then two that return the state. */
export function conditions(count: number): string {
  const node = (negation: string) => `(state) => {
    const update = {};
    ${each(count, (i) => `if (${negation}state.flag${i}) update.own${i} = "";`)}
    return update;
  }`;
  return program(
    each(
      count,
      (i) =>
        `own${i}: Annotation<string>, flag${i}: Annotation<boolean>({ reducer: (a, b) => a || b }),`,
    ),
    `g.addNode("yes", ${node("")}).addNode("no", ${node("!")}).addEdge(START, "yes").addEdge(START, "no");
    g.addNode("all", (state) => state).addNode("first", () => ({ own0: "" }));
    g.addEdge("yes", "all").addEdge("no", "first");`,
  );
}

/** Two layers of routers on the same flags, paired so that no order of them keeps a guard small. */
export function tangle(count: number): string {
  const layer = (name: string, from: string, to: string, other: (index: number) => number) =>
    each(
      count,
      (i) => `g.addNode("${name}${i}", () => ({})).addEdge("${from}", "${name}${i}")
        .addNode("${name}Then${i}", () => ({})).addEdge("${name}Then${i}", "${to}")
        .addConditionalEdges("${name}${i}", (state) =>
          state.flag${i} && state.flag${other(i)} ? "${name}Then${i}" : END);`,
    );
  return program(
    each(count, (i) => `flag${i}: Annotation<boolean>,`) + "shared: Annotation<string>,",
    `g.addNode("first", () => ({ out: "" })).addNode("twin", () => ({ out: "" }))
      .addEdge(START, "first").addEdge(START, "twin")
      .addNode("middle", () => ({}), { defer: true })
      .addNode("last", () => ({ late: "", shared: "" }), { defer: true })
      .addNode("beside", () => ({ shared: "" }), { defer: true }).addEdge("middle", "beside")
      .addNode("after", () => ({ late: "" })).addEdge("last", "after");
    ${layer("a", "first", "middle", (i) => (i * 37 + 11) % count)}
    ${layer("b", "middle", "last", (i) => (i * 53 + 29) % count)}`,
  );
}

/** A subgraph whose nodes all set and test one key in a loop, beside another writer of `out`. */
export function stateMachine(count: number): string {
  const node = (i: number) => `g.addNode("n${i}", (state) =>
    state.mode === "m${i % 7}" && decide() ? { mode: "m${(i + 1) % 7}", out: "" } : { ...state });`;
  const link = (i: number) =>
    `g.addConditionalEdges("n${i}", (state) => (state.mode === "m3" ? "n0" : "n${i + 1}"));`;
  const calls = `${each(count, node)} ${each(count - 1, link)} g.addEdge(START, "n0");`;
  return `${program("mode: Annotation<string>", calls)}
    new StateGraph(State).addNode("machine", graph).addNode("log", () => ({ out: "" }))
      .addEdge(START, "machine").addEdge(START, "log").compile();`;
}
