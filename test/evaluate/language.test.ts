/** Short cases of the JavaScript that people write. Each heading ends with what the checker must say, of `x` unless it names fields. */
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { load, watch } from "../support/library";
import { workspaceOf } from "../support/workspace";

const HEAD = `import { Annotation, Command, END, Send, START, StateGraph } from "@langchain/langgraph";
declare const llm: any;
const S = Annotation.Root({
  x: Annotation(), y: Annotation(), mode: Annotation(), items: Annotation(),
  log: Annotation({ reducer: (all, more) => all.concat(more), default: () => [] }),
});
const w = () => ({ x: 1 });
const n = () => ({});
`;

const SUITES = ["nodes", "routers", "builders", "lists", "semantics", "modules", "packages"];

const llm = {
  invoke: ({ mode }: { mode: string }) =>
    mode === "pear" ? Promise.reject(new Error("down")) : Promise.resolve(),
};
const item = (kind: string) => ({ kind });
const repeated = item("c");
const INPUTS = [[], [item("a")], [item("a"), item("b"), ...Array(10).fill(repeated)]].flatMap(
  (items) => [
    { items, mode: "apple", y: [1] },
    { items, mode: "pear", y: {} },
  ],
);

function withGraph(code: string) {
  const start = "export const graph = new StateGraph(S)";
  if (/^const r\b/m.test(code))
    return `${code}${start}.addNode({ a: w, b: w, c: n, d: () => ({ y: 1 }) }).addConditionalEdges(START, r).compile();`;
  if (!/^const a\b/m.test(code)) return code;
  const other = /^const b\b/m.test(code) ? "b" : "w";
  return `${code}${start}.addNode({ a, b: ${other} }).addEdge(START, "a").addEdge(START, "b").compile();`;
}

describe.each(SUITES)("%s", (suite) => {
  const text = readFileSync(new URL(`${suite}.md`, import.meta.url), "utf8");
  for (const section of text.split(/^## /m).slice(1)) {
    const [, title, verdict, on = "x"] = /^(.*): (\w+)(?: on (.*))?\n/.exec(section)!;
    const fields = verdict === "clean" ? [] : on.split(", ");
    const blocks = [...section.matchAll(/^```\w+(?: (\S+))?\n(.*?)^```/gms)];
    const files = Object.fromEntries(
      blocks.map(([, name, code]) => (name ? [name, code] : ["graph.ts", HEAD + withGraph(code!)])),
    );

    test(`${title} is ${verdict}`, () => {
      const workspace = workspaceOf(files);
      const { findings, sites } = workspace.check([workspace.root]);
      const expected = { clean: [], unchecked: ["info unchecked-step"] }[verdict!];
      const found = findings.map(
        (finding) =>
          `${finding.severity} ${finding.rule === "concurrent-write" ? finding.fields.join() : finding.rule}`,
      );
      expect(found).toEqual(expected ?? fields.map((field) => `${verdict} ${field}`));
      expect(sites.map(({ complete }) => complete)).toEqual([verdict !== "unchecked"]);
    });

    if (suite === "packages" || section.includes("It is not run.")) continue;
    test(`${title} is so on the library`, async () => {
      const made = /Its graph is `(.*)`/.exec(section)?.[1];
      const entry = files["graph.ts"] + (made ? `export const graph = ${made};` : "");
      const { graph } = load({ ...files, "graph.ts": entry }, { globals: { llm } });
      const refused = new Set<string>();
      for (const input of INPUTS) {
        const { error, refusals } = await watch(() => graph.invoke(input), { pastRefusals: true });
        expect(error).toBeUndefined();
        for (const { field } of refusals) refused.add(field);
      }
      expect([...refused].toSorted()).toEqual(fields);
    });
  }
});
