import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { temporaryProject } from "../support/temporary-project";
import type { Tree } from "../support/workspace";
import { CONFLICT, GRAPH, HOSTILE, HOSTILE_NAMES, PARTIAL, STATE, superstep } from "./command";

const check = (tree: Tree, ...args: string[]) =>
  superstep(temporaryProject(tree), "check", ...args);
const jsonOf = (tree: Tree, ...args: string[]) =>
  JSON.parse(check(tree, "--format", "json", ...args).stdout);
const rulesIn = (tree: Tree) =>
  jsonOf(tree).diagnostics.map(({ rule, file }: any) => `${rule} ${file}`);

const WARNING = { ...CONFLICT, "src/graph.ts": GRAPH.replace('notes: ["wiki"]', "nots: []") };

describe("pretty", () => {
  test("shows the place, the message, the code, the writes and the first fix", () => {
    const { status, stdout, stderr } = check(CONFLICT);
    const [{ message, related, fixes }] = jsonOf(CONFLICT).diagnostics;
    expect([status, stderr]).toEqual([1, ""]);
    expect(stdout).toBe(`src/state.ts:4:3 error concurrent-write
  ${message}
    3 | export const State = Annotation.Root({
  > 4 |   notes: Annotation<string[]>,
      |   ^^^^^
    5 | });
  src/graph.ts:5:28 ${related[0].message}
  src/graph.ts:6:29 ${related[1].message}
  fix: ${fixes[0].title}

1 error. 1 graph found in 2 files, 0 only in part.
`);
  });

  test("cuts a long line to a window around the finding", () => {
    const state = STATE.replace("  notes", `/* ${"x".repeat(5000)} */ notes`).replace(
      ">,",
      `>, /* ${"y".repeat(5000)} */`,
    );
    const lines = check({ ...CONFLICT, "src/state.ts": state }).stdout.split("\n");
    const marked = lines.findIndex((line) => line.startsWith("  > 4 | …"));
    expect(lines[marked]!.length).toBeLessThan(140);
    expect(lines[marked + 1]!.indexOf("^^^^^")).toBe(lines[marked]!.indexOf("notes"));
  });

  test.each([
    [{}, "No findings. 0 graphs found in 0 files, 0 only in part."],
    [PARTIAL, "1 info. 1 graph found in 2 files, 1 only in part."],
  ])("ends with what it found (%#)", (tree, line) => {
    const { status, stdout } = check(tree);
    expect([status, stdout.trimEnd().split("\n").at(-1)]).toEqual([0, line]);
  });
});

describe("json", () => {
  test("has the documented shape, with paths from the working directory", () => {
    const root = temporaryProject({ ...CONFLICT, "package.json": "{}", "docs/a.md": "" });
    const { stdout } = superstep(join(root, "docs"), "check", "../src/state.ts", "--format=json");
    expect(JSON.parse(stdout)).toMatchObject({
      diagnostics: [
        {
          rule: "concurrent-write",
          severity: "error",
          file: "../src/state.ts",
          line: 4,
          column: 3,
          endLine: 4,
          endColumn: 8,
          fields: ["notes"],
          nodes: ["web", "wiki"],
          related: [
            { file: "../src/graph.ts", line: 5, column: 28 },
            { file: "../src/graph.ts", line: 6, column: 29 },
          ],
        },
      ],
      summary: { files: 1, graphs: 1, incomplete: 0 },
    });
  });

  test.each([
    ["a plain file", STATE],
    [
      "a file with BOM, CRLF and emoji",
      `\uFEFF${STATE.replace("  notes", "  /* 😀 笔记 */ notes").replaceAll("\n", "\r\n")}`,
    ],
  ])("carries edits that remove the finding from %s", (_, state) => {
    const root = temporaryProject({ ...CONFLICT, "src/state.ts": state });
    const [{ fixes }] = JSON.parse(superstep(root, "check", "--format", "json").stdout).diagnostics;
    for (const edit of fixes[0].edits.toReversed()) {
      const text = readFileSync(join(root, edit.file), "utf8").replace(/^\uFEFF/, "");
      const offset = (line: number, column: number) =>
        text.split(/(?<=\n)/, line - 1).join("").length + column - 1;
      const [start, end] = [offset(edit.line, edit.column), offset(edit.endLine, edit.endColumn)];
      writeFileSync(join(root, edit.file), text.slice(0, start) + edit.text + text.slice(end));
    }
    expect(readFileSync(join(root, "src/state.ts"), "utf8")).toMatch(
      /notes: Annotation<string\[\]>\(\{\s+reducer:/,
    );
    expect(superstep(root, "check").stdout).toBe(
      "No findings. 1 graph found in 2 files, 0 only in part.\n",
    );
  });
});

test("github annotates the line", () => {
  const [annotation, last] = check(CONFLICT, "--format", "github").stdout.split("\n");
  expect(annotation).toMatch(
    /^::error file=src\/state.ts,line=4,endLine=4,col=3,endColumn=8,title=superstep\(concurrent-write\)::.*`notes`.*%0Asrc\/graph.ts:5:28 /,
  );
  expect(last).toBe("1 error. 1 graph found in 2 files, 0 only in part.");
});

describe("sarif", () => {
  // The schema is of draft 4, which only the older validator of its own package reads.
  const require = createRequire(createRequire(import.meta.url).resolve("@microsoft/jest-sarif"));
  const Ajv = require("ajv");
  const validator = new Ajv({ schemaId: "auto", format: "full" });
  validator.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
  const isValid = validator.compile(require("./schemas/sarif-2.1.0-rtm.5.json"));
  const sarifOf = (tree: Tree) => JSON.parse(check(tree, "--format", "sarif").stdout);

  test.each([{}, CONFLICT, PARTIAL, HOSTILE, { "tsconfig.json": "{ ]" }])(
    "fits the SARIF 2.1.0 schema (%#)",
    (tree) => {
      const log = sarifOf(tree);
      expect(isValid(log) || isValid.errors).toBe(true);
      expect(isValid({ ...log, runs: [{ ...log.runs[0], results: [{ level: "info" }] }] })).toBe(
        false,
      );
    },
  );

  test("locates a result and links it to its rule", () => {
    const [{ tool, results }] = sarifOf(CONFLICT).runs;
    const region = { startLine: 4, startColumn: 3, endLine: 4, endColumn: 8 };
    expect(results).toMatchObject([
      {
        level: "error",
        locations: [{ physicalLocation: { artifactLocation: { uri: "src/state.ts" }, region } }],
        relatedLocations: [{}, {}],
      },
    ]);
    expect(tool.driver.rules[results[0].ruleIndex].id).toBe("concurrent-write");
  });

  test("escapes paths, links and placeholders", () => {
    const { results } = sarifOf(HOSTILE).runs[0];
    expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe(
      "d%C3%A9%20j%C3%A0%2C%20100%25/graph.ts",
    );
    expect(results.map(({ message }: any) => message.text).join()).toContain("\\[a\\](b){{0}}");
  });
});

describe("hostile names", () => {
  test.each(["pretty", "json", "github", "sarif"])("put no control character into %s", (format) => {
    const { status, stdout } = check(HOSTILE, "--format", format);
    expect([status, stdout.match(/(?!\n)\p{Cc}/gu)]).toEqual([1, null]);
  });

  test("come back from json as they are", () => {
    const conflict = jsonOf(HOSTILE).diagnostics.find(
      ({ rule }: any) => rule === "concurrent-write",
    );
    expect([conflict.fields, conflict.nodes.toSorted()]).toEqual([
      ["<i>\u0007"],
      HOSTILE_NAMES.toSorted(),
    ]);
  });

  test("make no annotation of their own", () => {
    const lines = check(HOSTILE, "--format", "github").stdout.trimEnd().split("\n").slice(0, -1);
    expect(lines).toHaveLength(jsonOf(HOSTILE).diagnostics.length);
    for (const line of lines) expect(line).toMatch(/^::\w+ file=dé jà%2C 100%25\/graph.ts,line=/);
    expect(lines.join()).toContain("::error::y%250A");
  });
});

test.each([
  ["an error", CONFLICT, [1, 1, 1, 1, 0]],
  ["a warning", WARNING, [1, 0, 1, 1, 0]],
  ["an info", PARTIAL, [0, 0, 0, 1, 0]],
])("--fail-on decides whether %s fails", (_, tree, statuses) => {
  const options = [
    [],
    ...["error", "warning", "info", "never"].map((level) => ["--fail-on", level]),
  ];
  expect(options.map((args) => check(tree, ...args).status)).toEqual(statuses);
});

describe("configuration", () => {
  test("takes the nearest file", () => {
    const tree = {
      ...CONFLICT,
      "superstep.json": '{ "rules": { "concurrent-write": "off" } }',
      "src/superstep.json": '{ "rules": { "concurrent-write": "info" } }',
    };
    expect(jsonOf(tree).diagnostics).toMatchObject([{ severity: "info" }]);
  });

  test("leaves out ignored files", () => {
    expect(jsonOf({ ...CONFLICT, "superstep.json": '{ "ignore": ["src"] }' })).toEqual({
      diagnostics: [],
      summary: { files: 0, graphs: 0, incomplete: 0 },
    });
  });

  test.each(["check", "graph"])(
    "stops %s with the file, the key and the valid values",
    (command) => {
      const root = temporaryProject({
        ...CONFLICT,
        "superstep.json": '{\n  "rules": {\n    "lost-reducer": "warn" } }',
      });
      expect(superstep(root, command)).toEqual({
        status: 2,
        stdout: "",
        stderr:
          'superstep: superstep.json:3:21: `rules.lost-reducer` cannot be "warn". Valid: error, warning, info, off.\n',
      });
    },
  );

  test("takes a comment at the declaration or at a write", () => {
    const comment = " // superstep-disable-line concurrent-write";
    expect(rulesIn({ ...CONFLICT, "src/state.ts": STATE.replace(">,", `>,${comment}`) })).toEqual(
      [],
    );
    expect(rulesIn({ ...CONFLICT, "src/graph.ts": GRAPH.replace("}))", `}))${comment}`) })).toEqual(
      [],
    );
  });

  test("reports an unused comment in a file that no graph uses", () => {
    expect(rulesIn({ "util.ts": "/* superstep-disable concurrent-write */" })).toEqual([
      "unused-suppression util.ts",
    ]);
  });
});
