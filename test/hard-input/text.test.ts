import { expect, test } from "vitest";
import { SAMPLE } from "../support/sample-project";
import { temporaryProject } from "../support/temporary-project";
import { cappedEditorOn, checkBothWays, runCapped } from "./both-ways";

const FOLDER = "my prôject #1 (100%)/源";
const STATE = `${FOLDER}/state.ts`;
const BEFORE = "  /* 😀 中文 */ ";

const SAVED_AS: Record<string, (text: string) => string | Buffer> = {
  "UTF-8": (text) => text,
  "UTF-8 with a BOM and CRLF": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  "UTF-16": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
};

test.each(Object.entries(SAVED_AS))("ranges and fixes are exact in %s", async (_name, save) => {
  const tree = Object.entries(SAMPLE).map(([name, text]) => [
    name.replace("src", FOLDER),
    save(text.replace("  notes:", `${BEFORE}notes:`)),
  ]);
  const root = temporaryProject(Object.fromEntries(tree));
  expect(await checkBothWays(root)).toMatchObject([
    { file: STATE, line: 5, column: BEFORE.length + 1 },
  ]);

  const editor = cappedEditorOn(root);
  const [diagnostic] = await editor.pull(STATE);
  expect(editor.text(STATE, diagnostic!.range)).toBe("notes");
  const lineBreak = /\r?\n/.exec(editor.text(STATE))![0];
  await editor.apply((await editor.actionsAt(STATE, "notes"))[0]!);
  expect(await editor.pull(STATE)).toEqual([]);
  expect(editor.text(STATE)).toContain(`${BEFORE}notes: Annotation<string[]>({`);
  expect(new Set(editor.text(STATE).match(/\r?\n/g))).toEqual(new Set([lineBreak]));
});

test.each(["__proto__", "constructor", "a|b", "<b>", "a`b\\"])(
  "the name %s stays text",
  async (name) => {
    const quoted = JSON.stringify(name);
    const node = JSON.stringify(`${name.replace("|", "_")}!`);
    const root = temporaryProject({
      "graph.ts": `import { Annotation, START, StateGraph } from "@langchain/langgraph";
      const State = Annotation.Root({ [${quoted}]: Annotation<string[]> });
      export const graph = new StateGraph(State)
        .addNode(${node}, () => ({ [${quoted}]: ["x"] }))
        .addNode("other", () => ({ [${quoted}]: ["y"] }))
        .addEdge(START, ${node})
        .addEdge(START, "other")
        .compile();`,
    });
    const reported = await checkBothWays(root);
    expect(reported).toContainEqual(
      expect.objectContaining({ rule: "concurrent-write", fields: [name] }),
    );
    expect(runCapped(root, "check")).toContain(name);
    expect(runCapped(root, "check", "--format", "github")).toContain(name);
    expect(JSON.parse(runCapped(root, "graph", "--format", "json")).graphs[0].fields).toMatchObject(
      [{ name }],
    );
    expect(runCapped(root, "graph", "--format", "mermaid")).not.toMatch(/<b>|a\|b/);

    const hover = await cappedEditorOn(root).ask("hover", "graph.ts", quoted);
    const outsideCode = hover.contents.value.replace(/(`+)[^]*?[^`]\1(?!`)/g, "");
    expect(hover.contents.value).toContain(name);
    expect(outsideCode).not.toContain(name);
  },
);
