import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { applyConfig, ConfigError, parseConfig } from "../../server/src/config/config";
import type { Finding } from "../../server/src/rules/finding";

const FILE = "/project/superstep.json";

const schema = readFileSync(new URL("../../superstep.schema.json", import.meta.url), "utf8");
const fitsSchema = new Ajv({ keywords: ["allowComments", "allowTrailingCommas"] }).compile(
  JSON.parse(schema),
);

function mistakeIn(text: string) {
  try {
    parseConfig(FILE, text);
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    const { message, span } = error;
    return { message, file: span.file, at: text.slice(span.start, span.end) };
  }
  throw new Error("The configuration was accepted.");
}

describe("reading", () => {
  test.each([
    ["plain JSON", '{ "rules": { "lost-reducer": "off" } }'],
    ["comments and trailing commas", '// why\n{ /* a */ "rules": { "lost-reducer": "off", }, }'],
    ["a byte order mark and CRLF", '\uFEFF{\r\n"rules": { "lost-reducer": "off" }\r\n}\r\n'],
    ["a schema reference", '{ "$schema": "x.json", "rules": { "lost-reducer": "off" } }'],
  ])("takes %s", (_, text) => {
    expect([...parseConfig(FILE, text).rules]).toEqual([["lost-reducer", "off"]]);
  });

  test.each(["", "// nothing yet\n", "{}"])("takes %j as no settings", (text) => {
    const config = parseConfig(FILE, text);
    expect([config.rules.size, config.ignores("/project/a.ts")]).toEqual([0, false]);
  });

  test.each([
    ["[]", "[]", "The configuration must be an object."],
    ['{ "rule": {} }', '"rule"', 'Unknown key "rule". Did you mean `rules`? Valid: rules, ignore'],
    ['{ "__proto__": {} }', '"__proto__"', 'Unknown key "__proto__".'],
    ['{ "rules": ["x"] }', '["x"]', "`rules` must be an object."],
    [
      '{ "rules": { "concurrent-writes": "off" } }',
      '"concurrent-writes"',
      "Did you mean `concurrent-write`? Valid: concurrent-write, unchecked-step",
    ],
    ['{ "rules": { "constructor": "off" } }', '"constructor"', 'unknown rule "constructor"'],
    [
      '{ "rules": { "lost-reducer": "warn" } }',
      '"warn"',
      '`rules.lost-reducer` cannot be "warn". Valid: error, warning, info, off.',
    ],
    ['{ "rules": { "lost-reducer": 2 } }', "2", "`rules.lost-reducer` cannot be 2."],
    ['{ "rules": { "lost-reducer": ["off"] } }', '["off"]', "cannot be an array."],
    ['{ "ignore": "dist" }', '"dist"', "`ignore` must be a list of globs"],
    ['{ "ignore": ["a", 1] }', "1", "`ignore` must be a list of globs"],
    ['{ "ignore": [""] }', '""', "`ignore` must be a list of globs"],
  ])("refuses %s, as the schema does", (text, at, message) => {
    expect(mistakeIn(text)).toEqual({ file: FILE, at, message: expect.stringContaining(message) });
    expect(fitsSchema(JSON.parse(text))).toBe(false);
  });

  test("points at a syntax error", () => {
    expect(mistakeIn('{ "rules": {} "ignore": [] }')).toMatchObject({
      message: "Not valid JSON: comma expected.",
      at: '"ignore"',
    });
  });

  test("takes the example of the manual, as the schema does", () => {
    const manual = readFileSync(new URL("../../docs/configuration.md", import.meta.url), "utf8");
    const example = /```json\n(.*?)```/s.exec(manual)![1]!;
    expect(parseConfig(FILE, example).rules.size).toBe(2);
    expect(fitsSchema(JSON.parse(example))).toBe(true);
  });
});

describe("ignore", () => {
  test.each([
    [["legacy/**"], "/project/legacy/deep/a.ts", true],
    [["legacy/**"], "/project/src/legacy/a.ts", false],
    [["legacy"], "/project/src/legacy/a.ts", true],
    [["legacy/"], "/project/legacy/a.ts", true],
    [["legacy"], "/project/legacy-new/a.ts", false],
    [["./src/old"], "/project/src/old/a.ts", true],
    [["/old"], "/project/src/old/a.ts", false],
    [["*.test.ts"], "/project/src/a.test.ts", true],
    [["**/*.{test,spec}.ts"], "/project/.hidden/a.spec.ts", true],
    [["src/*.ts"], "/project/src/deep/a.ts", false],
    [["src\\old\\**"], "/project/src/old/a.ts", true],
    [["app/(admin)/**"], "/project/app/(admin)/a.ts", true],
    [["app/[id]/**"], "/project/app/[id]/a.ts", true],
    [["données anciennes"], "/project/données anciennes/a.ts", true],
    [["caf\u00e9"], "/project/cafe\u0301/a.ts", true],
    [["cafe\u0301"], "/project/caf\u00e9/a.ts", true],
    [["legacy", "!legacy/keep.ts"], "/project/legacy/keep.ts", false],
    [["legacy", "!legacy/keep.ts"], "/project/legacy/drop.ts", true],
    [["**"], "/project-two/a.ts", false],
  ])("%j on %s: %s", (ignore, path, ignored) => {
    expect(parseConfig(FILE, JSON.stringify({ ignore })).ignores(path)).toBe(ignored);
  });

  test.each(["C:/", "//host/share/", "/"])("works below %s", (root) => {
    expect(
      parseConfig(`${root}superstep.json`, '{ "ignore": ["old/**"] }').ignores(`${root}old/a.ts`),
    ).toBe(true);
  });
});

describe("applying", () => {
  const span = { file: "/project/old/a.ts", start: 0, end: 1 };
  const finding: Finding = {
    rule: "undeclared-key",
    severity: "warning",
    message: "",
    span,
    fields: [],
    nodes: [],
    related: [],
  };

  test.each([
    [{ rules: { "lost-reducer": "off" } }, "warning"],
    [{ rules: { "undeclared-key": "error" } }, "error"],
    [{ rules: { "undeclared-key": "off" } }, undefined],
    [{ ignore: ["old"] }, undefined],
  ])("%j makes a warning %s", (settings, severity) => {
    expect(applyConfig(finding, parseConfig(FILE, JSON.stringify(settings)))?.severity).toBe(
      severity,
    );
  });
});
