/** The tests check the results for these inputs, and the benchmark times them. */
import type { Tree } from "../support/workspace";

export const WRITER = "() => ({ out: 1 })";
const DEPTH = 20_000;

const node = (code: string, before?: string) => ({
  "hard.ts": graphWith(inParallel(code, WRITER), before),
});
const nested = (open: string, core: string, close: string, depth = DEPTH) =>
  open.repeat(depth) + core + close.repeat(depth);

interface Hostile {
  readonly tree?: Tree;
  readonly links?: Record<string, string>;
  /** A file that an `unchecked-step` must name, and words of its reason. */
  readonly told?: [file: string, reason: RegExp];
}

/** Each is put beside a graph with a known conflict. */
export const HOSTILE: Record<string, Hostile> = {
  "an endless loop in a node": { tree: node("() => { let n = 0; for (;;) n++; }") },
  "an endless loop of builder calls": {
    tree: {
      "hard.ts": `${graphWith("")} const b = new StateGraph(State); for (let n = 0; ; n++) b.addNode("n" + n, ${WRITER}).addEdge(START, "n" + n);`,
    },
  },
  "endless recursion": { tree: node("make()", "function make() { return make(); }") },
  "recursion that branches": {
    tree: node("(s) => f(s)", "const f = (s) => ({ ...f(s), ...f(s), ...f(s) });"),
  },
  "values that double": {
    tree: node(
      '() => { let a = [1], s = "x"; while (true) { a = [...a, ...a]; s += s; if (s === "") return { [s]: a }; } }',
    ),
  },
  "a graph that is its own node": {
    tree: { "hard.ts": graphWith(inParallel("graph", "(s) => graph.invoke(s)")) },
  },
  "a factory whose nodes build its graph again": {
    tree: {
      "hard.ts": `import { Annotation, START, StateGraph } from "@langchain/langgraph";
        const again = (state) => make().invoke(state);
        export const make = () =>
          new StateGraph({ out: Annotation() })
            .addSequence({ a: again, b: again, c: again })
            .addEdge(START, "a")
            .compile();`,
    },
  },
  "an endless loop of Sends": {
    tree: {
      "hard.ts": `import { Annotation, Send, START, StateGraph } from "@langchain/langgraph";
        const fanOut = () => {
          const sends = [];
          for (const ) of items) sends.push(new Send("a", { out: item }));
          return sends;
        };
        export const graph = new StateGraph({ out: Annotation() })
          .addNode("a", () => ({}))
          .addConditionalEdges(START, fanOut)
          .compile();`,
    },
  },
  "endless loops that add one edge, and compile": {
    tree: {
      "hard.ts": `import { Annotation, START, StateGraph } from "@langchain/langgraph";
        const builder = new StateGraph({ out: Annotation() }).addNode("a", (state) => state);
        for (let i = 0; i < 2; i+) builder.addConditionalEdges(START, () => "a").compile();
        for (let i = 0; i < 2; i+) builder.addEdge("a", "a");
        export const graph = builder.compile();`,
    },
  },
  "import cycles": {
    tree: {
      ...node("a", 'import { a } from "./a";'),
      "a.ts": 'export * from "./b"; export * from "./hard"; export { b as a } from "./b";',
      "b.ts": 'import { a } from "./a"; export * from "./a"; export const b = a;',
    },
  },
  "a chain of 3,000 imports": {
    tree: {
      ...node("a", 'import { a } from "./m0";'),
      ...Object.fromEntries(
        Array.from({ length: 3000 }, (_, n) => [`m${n}.ts`, `export * from "./m${n + 1}";`]),
      ),
    },
  },
  "symlink loops": {
    tree: node("a", 'import { a } from "./loop/loop/hard"; export { a };'),
    links: { loop: ".", "src/up": "..", "self.ts": "self.ts" },
    told: ["self.ts", /too many symbolic links/],
  },
  "nested parentheses": {
    tree: node(nested("(", WRITER, ")")),
    told: ["hard.ts", /nested deeper than the limit/],
  },
  "nested blocks, imported": {
    tree: {
      ...node("a", 'import { a } from "./deep";'),
      "deep.ts": `export function a() ${nested("{", "", "}")}`,
    },
    told: ["deep.ts", /nested deeper than the limit/],
  },
  "a sum of 20,000 terms": { tree: node(`() => ({ out: 1${" + 1".repeat(DEPTH)} })`) },
  "20,000 members in a row": { tree: node(`(s) => s${".a".repeat(DEPTH)}`) },
  "code that the parser tries in 2^40 ways": {
    tree: node(nested("async (", "1", ")", 40)),
    told: ["hard.ts", /past the limit of the parser's attempts/],
  },
  "a broken tsconfig.json": {
    tree: { "tsconfig.json": '{ "compilerOptions": {' },
    told: ["tsconfig.json", /not valid JSON/],
  },
  "a broken package.json": {
    tree: { "package.json": "<<<<<<< HEAD" },
    told: ["package.json", /not valid JSON/],
  },
  "an unreadable file": { links: { "lost.ts": "nowhere" }, told: ["lost.ts", /could not be read/] },
  "a minified bundle": {
    tree: {
      "small.min.js":
        graphWith("").replaceAll("\n", "") +
        times(25_000, (n) => `function f${n}(a,b){return a?f${n + 1}(b,[a]):{x:b}}`),
    },
  },
  "a minified bundle past the limit": {
    tree: { "large.min.js": "var a=function(){return 1};".repeat(200_000) },
    told: ["large.min.js", /larger than the limit of 2 MB/],
  },
  "a video named .ts": {
    tree: {
      "video.ts": Buffer.alloc(30 << 20, "47401100fff28c00", "hex"),
      "clip.ts": Buffer.alloc(1 << 20, "47401100fff28c00", "hex"),
    },
    told: ["video.ts", /larger than the limit of 2 MB/],
  },
};

/** Builder calls that are large but ordinary, each with one conflict on `out`. */
export const LARGE = {
  "a node with 60 independent ifs": inParallel(
    `(state) => { const update = {}; ${times(60, (n) => `if (state.flags[${n}]) update.out = ${n};\n`)} return update; }`,
    WRITER,
  ),
  "1,000 nodes in a row, in one expression":
    times(
      1000,
      (n) => `\n.addNode("n${n}", ${WRITER}).addEdge(${n ? `"n${n - 1}"` : "START"}, "n${n}")`,
    ) + `.addNode("beside", ${WRITER}).addEdge("n998", "beside")`,
  "1,000 nodes in parallel, in one expression": inParallel(...Array<string>(1000).fill(WRITER)),
  "40 routers in parallel":
    inParallel(...Array<string>(40).fill("() => ({})")) +
    times(
      40,
      (n) => `
      .addNode("left${n}", ${WRITER}).addNode("right${n}", () => ({}))
      .addConditionalEdges("n${n}", (state) => (state.flags[${n}] ? "left${n}" : "right${n}"))`,
    ),
};

/** A file that builds a graph with the fields `out` and `flags`, by these calls. */
export function graphWith(calls: string, before = ""): string {
  return `import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
${before}
const State = Annotation.Root({ out: Annotation<number>, flags: Annotation<boolean[]> });
export const graph = new StateGraph(State)${calls}.compile();
`;
}

/** The calls that start these nodes together. */
export function inParallel(...nodes: string[]): string {
  return nodes
    .map((node, index) => `\n.addNode("n${index}", ${node}).addEdge(START, "n${index}")`)
    .join("");
}

function times(count: number, text: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => text(index)).join("");
}
