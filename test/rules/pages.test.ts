import { readdirSync, readFileSync } from "node:fs";
import { formatWithOptions } from "node:util";
import { describe, expect, test } from "vitest";
import type { RuleId } from "../../server/src/rules/finding";
import { RULE_IDS, rulePage, RULES, SEVERITIES } from "../../server/src/rules/registry";
import { runOnLibrary } from "../support/library";
import { workspaceOf } from "../support/workspace";

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

function exampleOf(rule: RuleId, heading: "Bad" | "Good") {
  const section = read(rulePage(rule)).split(`\n## ${heading}\n`)[1]!;
  const [, source, output] = /```ts\n(.*?)```\s+```text\n(.*?)\n```/s.exec(section)!;
  return { source: source!, output: output! };
}

/** What the example logs, or the error that it throws. */
async function outputOf(source: string) {
  const [, imports, body] = /^(.*from "[^"]+";\n)(.*)$/s.exec(source)!;
  const lines: string[] = [];
  const log = (...values: unknown[]) =>
    lines.push(formatWithOptions({ breakLength: 100 }, ...values));
  const program = `${imports}export async function run() {${body}}`;
  const { error } = await runOnLibrary(program, { globals: { console: { log } } });
  return error ? String(error) : lines.join("\n");
}

describe.each(RULE_IDS)("the page of %s", (rule) => {
  test("opens with what the registry says, and has every section", () => {
    const { summary, severity } = RULES[rule];
    const page = read(rulePage(rule));
    const opening = `# ${rule}\n\n${summary}. Default: ${severity}`;
    expect(page.slice(0, opening.length)).toBe(opening);
    expect(page.match(/(?<=^## ).*/gm)).toEqual([
      "What it finds",
      "What the library does",
      "Bad",
      "Good",
      "When to silence it",
    ]);
  });

  test("has a bad example that gets this finding and no other", () => {
    const { findings } = workspaceOf(exampleOf(rule, "Bad").source);
    expect(findings.map((finding) => [finding.rule, finding.severity])).toEqual([
      [rule, RULES[rule].severity],
    ]);
  });

  test("has a good example that is fully understood and clean", () => {
    const workspace = workspaceOf(exampleOf(rule, "Good").source);
    const { findings, sites } = workspace.check([workspace.root]);
    expect(findings.map(({ message }) => message)).toEqual([]);
    expect(sites.map(({ complete }) => complete)).toEqual([true]);
  });

  test.each(["Bad", "Good"] as const)("shows what the library makes of %s", async (heading) => {
    const { source, output } = exampleOf(rule, heading);
    const actual = await outputOf(source);
    expect(output.endsWith("…") ? `${actual.slice(0, output.length - 1)}…` : actual).toBe(output);
  });
});

describe("the registry", () => {
  test("has a rule for every page", () => {
    const pages = readdirSync(new URL("../../docs/rules", import.meta.url));
    expect(pages.toSorted()).toEqual(RULE_IDS.map((rule) => `${rule}.md`).toSorted());
  });

  test("runs every rule that reads graphs", () => {
    expect(RULE_IDS.filter((rule) => !RULES[rule].check)).toEqual(["unused-suppression"]);
  });

  test("agrees with the JSON schema", () => {
    const schema = JSON.parse(read("superstep.schema.json"));
    const listed = Object.entries<any>(schema.properties.rules.properties);
    expect(listed.map(([rule, entry]) => [rule, entry.default, entry.description])).toEqual(
      RULE_IDS.map((rule) => [rule, RULES[rule].severity, `${RULES[rule].summary}.`]),
    );
    expect(schema.definitions.level.enum).toEqual([...SEVERITIES, "off"]);
  });

  test("agrees with the README's table", () => {
    const rows = read("README.md").matchAll(
      /^\| \[`?([a-z-]+)`?\]\((docs\/rules\/.*?)\) *\| *(\w+)/gm,
    );
    expect(Array.from(rows, (row) => row.slice(1).join()).toSorted()).toEqual(
      RULE_IDS.map((rule) => [rule, rulePage(rule), RULES[rule].severity].join()).toSorted(),
    );
  });
});
