import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { SAMPLE } from "../support/sample-project";
import { temporaryProject } from "../support/temporary-project";
import { type Tree, workspaceOf } from "../support/workspace";
import {
  cappedEditorOn,
  checkBothWays,
  conflictsIn,
  graphWith,
  inParallel,
  times,
  WRITER,
} from "./both-ways";

const KNOWN_CONFLICT = "src/state.ts notes";
const DEPTH = 20_000;

const node = (code: string, before?: string) => ({
  "hard.ts": graphWith(inParallel(code, WRITER), before),
});
const nested = (open: string, core: string, close: string, depth = DEPTH) =>
  open.repeat(depth) + core + close.repeat(depth);

interface Hard {
  readonly tree?: Tree;
  readonly links?: Record<string, string>;
  /** A file that an `unchecked-step` must name, and words of its reason. */
  readonly told?: [file: string, reason: RegExp];
}

const HARD: Record<string, Hard> = {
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

test.each(Object.entries(HARD))(
  "%s hides no other conflict",
  async (_name, { tree, links, told }) => {
    const reported = await checkBothWays(temporaryProject({ ...SAMPLE, ...tree }, links));
    expect(conflictsIn(reported)).toContain(KNOWN_CONFLICT);
    if (!told) return;
    const [file, reason] = told;
    expect(reported).toContainEqual(
      expect.objectContaining({
        rule: "unchecked-step",
        file,
        message: expect.stringMatching(reason),
      }),
    );
  },
);

test.each([
  ["ENOENT: no such file or directory, open", "no such file or directory"],
  ["EACCES: permission denied, open", "permission denied"],
])("a file that is listed and then gives %s is named", (error, cause) => {
  const workspace = workspaceOf({ ...SAMPLE, "lost.ts": "" });
  const read = workspace.disk.read.bind(workspace.disk);
  vi.spyOn(workspace.disk, "read").mockImplementation((file) => {
    if (file === workspace.path("lost.ts")) throw new Error(error);
    return read(file);
  });
  expect(workspace.findings).toMatchObject([
    { rule: "concurrent-write" },
    {
      rule: "unchecked-step",
      message: expect.stringContaining(`\`lost.ts\` could not be read: ${cause}`),
    },
  ]);
});

test("a folder that is deleted under the server hides no other conflict", async () => {
  const root = temporaryProject({
    ...SAMPLE,
    "old/hard.ts": graphWith(inParallel(WRITER, WRITER)),
  });
  const editor = cappedEditorOn(root);
  expect(await editor.pull("old/hard.ts")).toHaveLength(3);
  rmSync(join(root, "old"), { recursive: true });
  expect(await editor.pull("src/state.ts")).toHaveLength(1);
});
