import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { code, inlineList, prose, traceBlock } from "../../server/src/ide/markdown";

const renderer = new MarkdownIt({ html: true, linkify: true });
const PIECES = [
  "`",
  "```",
  "<b>",
  "**",
  "_",
  "[a](b)",
  "![",
  "\\",
  "&amp;",
  "~~",
  " ",
  "\n",
  "# ",
  "|",
  "a",
  "資",
  "https://a.test",
  "www.a.com",
  "a@b.com",
];
const texts = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 4 })
  .map((pieces) => pieces.join(""));
const check = (predicate) => fc.assert(fc.property(texts, predicate), { seed: 1, numRuns: 3000 });
const visible = (text) => text.replace(/\s/g, "");

function inlineTokens(markdown) {
  const blocks = renderer.parse(markdown, {});
  expect(blocks.map(({ type }) => type)).toEqual(["paragraph_open", "inline", "paragraph_close"]);
  return blocks[1].children.filter(({ type, content }) => type !== "text" || content !== "");
}

test("any name stays one piece of code", () => {
  check((text) => {
    const tokens = inlineTokens(`**${code(text)}** is`);
    expect(tokens.map(({ type }) => type)).toEqual([
      "strong_open",
      "code_inline",
      "strong_close",
      "text",
    ]);
    expect(visible(tokens[1].content)).toBe(visible(text));
  });
});

test("any reason stays text and code", () => {
  check((text) => {
    const tokens = inlineTokens(`Why ${prose(text)}`);
    expect(tokens.filter(({ type }) => type !== "text" && type !== "code_inline")).toEqual([]);
    const shown = tokens.map(({ content }) => content).join("");
    expect(visible(shown).replaceAll("`", "")).toBe(`Why${visible(text).replaceAll("`", "")}`);
  });
});

test("any trace stays in its block", () => {
  check((text) => {
    expect(renderer.parse(traceBlock(text), {})).toMatchObject([
      { type: "fence", content: `${text}\n` },
    ]);
  });
});

test("long code and long lists are cut", () => {
  expect(code("😀".repeat(100))).toBe(`\`${"😀".repeat(59)}…\``);
  expect(inlineList("abcdefghijklmnop".split(""))).toBe(
    "a, b, c, d, e, f, g, h, i, j, k, l and 4 more",
  );
});
