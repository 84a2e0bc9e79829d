import { describe, expect, test } from "vitest";
import { fixesFor } from "../../server/src/fixes/fixes-for";
import { manifestFor, runOnLibrary } from "../support/library";
import { type Tree, workspaceOf } from "../support/workspace";
import { steps, withImports } from "./programs";

function fanOut(field: string, value: string, state = `Annotation.Root({ ${field} })`): string {
  const node = `() => ({ ${field.split(":")[0]}: ${value} })`;
  return withImports(`const State = ${state};\n${steps("State", { a: node, b: node })}`);
}

const NOTES = fanOut("notes: Annotation<string[]>", '["x"]');
const DISABLING = [
  "Disable `concurrent-write` for this line",
  "Disable `concurrent-write` for this file",
];

function menuOf(tree: Tree | string) {
  const workspace = workspaceOf(tree);
  return workspace.fixesFor(workspace.findings[0]!);
}

/** The file after the fix with that title, of the first finding that has one. */
function fixed(tree: Tree | string, title: RegExp, file = "graph.ts") {
  const workspace = workspaceOf(tree);
  const fixes = workspace.findings.flatMap((finding) => workspace.fixesFor(finding));
  workspace.apply(fixes.find((fix) => title.test(fix.title))!);
  return { text: workspace.text(file), rules: workspace.findings.map(({ rule }) => rule) };
}

describe("the menu", () => {
  test.for([
    ["count: Annotation<number>", "1", [/sums/, /maximum/, /^Keep the newest .* drops/], true],
    ["flag: Annotation<boolean>", "true", [/\(or\)/, /\(and\)/, /^Keep the newest/], true],
    ["label: Annotation<string>", '"x"', [/^Keep the newest/], false],
    [
      "list: new EphemeralValue<string[]>()",
      '["x"]',
      [/appends .*checkpointed/, /`guard: false`.*drops/],
      false,
    ],
    [
      "text: new UntrackedValueChannel<string>()",
      '"x"',
      [/`guard: false`/, /^Keep .*checkpointed/],
      false,
    ],
  ] as const)("for %s", ([field, value, titles, preferred]) => {
    const menu = menuOf(fanOut(field, value));
    expect(menu.map(({ title }) => title)).toEqual([
      ...titles.map((it) => expect.stringMatching(it)),
      ...DISABLING,
    ]);
    expect(menu.map((fix) => fix.preferred)).toEqual(
      menu.map((_, index) => preferred && index === 0),
    );
  });

  test("every repair on it removes the conflict", async () => {
    const source = fanOut("count: Annotation<number>", "2");
    const results = [/sums/, /maximum/, /newest/].map(
      async (title) => (await runOnLibrary(fixed(source, title).text)).result,
    );
    expect(await Promise.all(results)).toEqual([{ count: 4 }, { count: 2 }, { count: 2 }]);
  });

  test("a reducer is not preferred where it would hide a cause that cannot be fixed", () => {
    const node = "(state) => { const update = [{ ...state }][0]; return new Command({ update }); }";
    const source = withImports(`const State = Annotation.Root({ notes: Annotation<string[]> });
${steps("State", { first: '() => ({ notes: ["x"] })' }, { a: node, b: node })}`);
    const menu = menuOf(source);
    expect(menu.map(({ title }) => title)).toContainEqual(expect.stringMatching(/appends/));
    expect(menu.filter(({ preferred }) => preferred)).toEqual([]);
  });

  test("a list edge that would stall is not offered", () => {
    const source =
      withImports(`const State = Annotation.Root({ long: Annotation<boolean>, stage: Annotation<string> });
const idle = () => ({});
export const graph = new StateGraph(State)
  .addNode("a", idle).addNode("b", idle).addNode("c", idle)
  .addNode("join", () => ({ stage: "joined" })).addNode("next", () => ({ stage: "done" }))
  .addConditionalEdges(START, (state) => (state.long ? ["a", "b"] : ["a"]))
  .addEdge("b", "c").addEdge("a", "join").addEdge("c", "join").addEdge("join", "next")
  .compile();`);
    const menu = menuOf({ "graph.ts": source, "package.json": manifestFor("0.2.74") });
    expect(menu.map(({ title }) => title)).toEqual([
      expect.stringMatching(/with idle nodes after `a`$/),
      expect.stringMatching(/^Keep the newest/),
      ...DISABLING,
    ]);
  });

  test("nothing in node_modules is edited", () => {
    const workspace = workspaceOf(NOTES, { root: "/project/node_modules/agent" });
    const { findings } = workspace.check([workspace.path("graph.ts")]);
    expect(findings.map(({ rule }) => rule)).toEqual(["concurrent-write"]);
    expect(workspace.fixesFor(findings[0]!)).toEqual([]);
  });

  test("a plain fan-out is fixed without a second check", () => {
    const workspace = workspaceOf(NOTES);
    const context = { ...workspace.fixContext, withEdits: () => expect.unreachable() };
    expect(fixesFor(workspace.findings[0]!, context)[0]?.preferred).toBe(true);
  });

  test("a keep-newest reducer that drops parallel writes can be changed to one that merges", async () => {
    const source = fanOut("notes: Annotation<string[]>({ reducer: (_a, b) => b })", '["x"]');
    const { text, rules } = fixed(source, /^Change the reducer of `notes` to one that appends$/);
    expect([rules, (await runOnLibrary(text)).result]).toEqual([[], { notes: ["x", "x"] }]);
  });
});

const WIRING = `
new StateGraph(State).addNode("a", node).addNode("b", node).addEdge("__start__", "a").addEdge("__start__", "b").compile()`;

describe("formatting and imports", () => {
  /** Fixes a state that is given as lines, and compares the part before the graph. */
  function expectFixed(file: string, before: string[], after: string[], newline = "\n") {
    const rest = `${newline}const node = () => ({ notes: ['x'] })${WIRING.replaceAll('"', "'").replace("\n", `;${newline}`)}`;
    const { text, rules } = fixed({ [file]: before.join(newline) + rest }, /appends/, file);
    expect([text, rules]).toEqual([after.join(newline) + rest, []]);
  }

  test("tabs, single quotes, no semicolons or trailing commas, CRLF, and wide text", () => {
    const head = ["// 状态 🙂", "import { StateGraph } from '@langchain/langgraph'"];
    expectFixed(
      "my graph é.js",
      [
        ...head,
        "import { z } from 'zod'",
        "const State = z.object({",
        "\tnotes: z.array(z.string()) // 笔记",
        "})",
      ],
      [
        ...head,
        "import { registry } from '@langchain/langgraph/zod'",
        "import { z } from 'zod'",
        "const State = z.object({",
        "\tnotes: z.array(z.string()).register(registry, {",
        "\t\treducer: { fn: (current, next) => current.concat(next) },",
        "\t\tdefault: () => []",
        "\t}) // 笔记",
        "})",
      ],
      "\r\n",
    );
  });

  test("a chain with a call on each line, indented by four", () => {
    const head = [
      'import { StateGraph } from "@langchain/langgraph";',
      'import { registry as lgRegistry } from "@langchain/langgraph/zod";',
      'import { z } from "zod";',
      "const State = z.object({",
      "    notes: z",
      "        .array(z.string())",
    ];
    expectFixed(
      "graph.mjs",
      [...head, "        .max(9),", "});"],
      [
        ...head,
        "        .max(9)",
        "        .register(lgRegistry, {",
        "            reducer: { fn: (current, next) => current.concat(next) },",
        "            default: () => [],",
        "        }),",
        "});",
      ],
    );
  });

  const reduced = (name: string) => [
    `  notes: new ${name}(z.array(z.string()), {`,
    "    reducer: (current, next) => current.concat(next),",
    "  }),",
    "});",
  ];
  const PLAIN = ["  notes: z.array(z.string()),", "});"];

  test.for([
    [
      "a sorted list",
      "graph.ts",
      'import { END, StateGraph, StateSchema } from "@langchain/langgraph";',
      'import { END, ReducedValue, StateGraph, StateSchema } from "@langchain/langgraph";',
      "ReducedValue",
    ],
    [
      "a list over several lines",
      "graph.ts",
      'import {\n  StateSchema,\n  StateGraph, // builder\n} from "@langchain/langgraph/web";',
      'import {\n  StateSchema,\n  StateGraph, // builder\n  ReducedValue,\n} from "@langchain/langgraph/web";',
      "ReducedValue",
    ],
    [
      "a namespace",
      "graph.ts",
      'import * as lg from "@langchain/langgraph";\nconst { StateGraph, StateSchema } = lg;',
      undefined,
      "lg.ReducedValue",
    ],
    [
      "require",
      "graph.cjs",
      'const { StateGraph, StateSchema } = require("@langchain/langgraph");',
      'const { ReducedValue, StateGraph, StateSchema } = require("@langchain/langgraph");',
      "ReducedValue",
    ],
    [
      "a required namespace",
      "graph.cjs",
      'const lg = require("@langchain/langgraph");\nconst { StateGraph, StateSchema } = lg;',
      undefined,
      "lg.ReducedValue",
    ],
  ] as const)("importing beside %s", ([, file, before, after, name]) => {
    const zod = file.endsWith("cjs") ? 'const { z } = require("zod");' : 'import { z } from "zod";';
    const state = [zod, "const State = new StateSchema({"];
    expectFixed(file, [before, ...state, ...PLAIN], [after ?? before, ...state, ...reduced(name)]);
  });

  test.for([
    [
      "state.cjs",
      '"use strict";\nconst { z } = require("zod");',
      "exports.State",
      'const { z } = require("zod");\nconst { registry } = require("@langchain/langgraph/zod");',
    ],
    [
      "state.ts",
      'import type { Send } from "npm:@langchain/langgraph@1.7.5";\nimport { z } from "npm:zod@4";',
      "export const State",
      'import { registry } from "npm:@langchain/langgraph@1.7.5/zod";',
    ],
    [
      "state.ts",
      'import { z } from "zod";\nconst registry = new Map();',
      "export const State",
      'import { registry as langGraphRegistry } from "@langchain/langgraph/zod";',
    ],
  ])("a new import in %s that starts %j", ([file, head, declaration, expected]) => {
    const tree = {
      [file!]: `${head}\n${declaration} = z.object({ notes: z.array(z.string()) });`,
      "graph.ts": `import { StateGraph } from "@langchain/langgraph";\nimport { State } from "./${file}";\nconst node = () => ({ notes: ["x"] });${WIRING}`,
    };
    const { text, rules } = fixed(tree, /appends/, file);
    expect(text).toContain(expected);
    expect(rules).toEqual([]);
  });

  test("a file with a byte order mark", () => {
    expect(fixed(`\uFEFF${NOTES}`, /appends/).text.replace("\uFEFF", "")).toBe(
      fixed(NOTES, /appends/).text,
    );
  });

  test("names that are no identifiers stay text", async () => {
    const inner = `const inner = (key: string) => new StateGraph(State).addNode("n", () => ({ [key]: "v" })).addEdge(START, "n").compile();`;
    const source =
      withImports(`const State = Annotation.Root({ "a\\"b": Annotation<string>, class: Annotation<string>, "x-y": Annotation<string> });
${inner}\n${steps("State", { one: 'inner("class")', two: 'inner("x-y")' })}\nexport const input = { 'a"b': "in" };\nexport const run = () => graph.invoke(input);`);
    const { text, rules } = fixed(source, /^Return only/);
    expect([rules, (await runOnLibrary(text)).result]).toEqual([
      [],
      { 'a"b': "in", class: "v", "x-y": "v" },
    ]);
  });
});

describe("suppression", () => {
  const state = (field: string) => fanOut("notes:", '["x"]', `Annotation.Root({\n${field}\n})`);
  const FIELD = "  notes: Annotation<string[]>,";

  test.for([
    ["a new comment", FIELD, `  // superstep-disable-next-line concurrent-write\n${FIELD}`, []],
    [
      "a comment above",
      `  // superstep-disable-next-line lost-reducer -- why\n${FIELD}`,
      "lost-reducer, concurrent-write -- why",
      ["unused-suppression"],
    ],
    [
      "a comment beside",
      `${FIELD} // superstep-disable-line lost-reducer`,
      "-line lost-reducer, concurrent-write",
      ["unused-suppression"],
    ],
    [
      "the end of a comment",
      `  /* all\n  findings */${FIELD}`,
      "*/  /* superstep-disable-line concurrent-write */ notes",
      [],
    ],
    [
      "the end of a template",
      `  [\`a\n\`]: Annotation,${FIELD}`,
      "/* superstep-disable-line concurrent-write */ notes",
      [],
    ],
  ] as const)("for the line, with %s", ([, field, expected, left]) => {
    const { text, rules } = fixed(state(field), /`concurrent-write` for this line/);
    expect(text).toContain(expected);
    expect(rules).toEqual(left);
  });

  test("for the file, below a shebang or in the comment that is there", () => {
    const title = /`concurrent-write` for this file/;
    const comment = "/* superstep-disable concurrent-write */\n";
    expect(fixed(`#!/usr/bin/env node\n${NOTES}`, title)).toEqual({
      text: `#!/usr/bin/env node\n${comment}${NOTES}`,
      rules: [],
    });
    expect(fixed(`/* superstep-disable stalled-join */\n${NOTES}`, title).text).toBe(
      `/* superstep-disable stalled-join, concurrent-write */\n${NOTES}`,
    );
  });

  test.for([
    ["// superstep-disable-next-line stalled-join\n", /^Remove the comment/, ""],
    [
      "/* superstep-disable stalled-join, concurrent-write */\n",
      /^Remove `stalled-join`/,
      "/* superstep-disable concurrent-write */\n",
    ],
    [
      "/* superstep-disable concurrent-write, stalled-join */\n",
      /^Remove `stalled-join`/,
      "/* superstep-disable concurrent-write */\n",
    ],
    [
      "/* superstep-disable concurent-write */\n",
      /^Change to/,
      "/* superstep-disable concurrent-write */\n",
    ],
  ] as const)("an unused %j", ([comment, title, expected]) => {
    expect(fixed(comment + NOTES, title).text).toBe(expected + NOTES);
  });
});
