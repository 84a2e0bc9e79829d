import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { describe, expect, test } from "vitest";
import manifest from "../../package.json";

const require = createRequire(import.meta.url);
const HOSTS = {
  "source.ts": "typescript",
  "source.tsx": "tsx",
  "source.js": "javascript",
  "source.js.jsx": "jsx",
};
const { grammars } = manifest.contributes;

await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));

const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  async loadGrammar(scope) {
    const file = HOSTS[scope]
      ? require.resolve(`tm-grammars/grammars/${HOSTS[scope]}.json`)
      : grammars.find(({ scopeName }) => scopeName === scope)?.path;
    return file && textmate.parseRawGrammar(readFileSync(file, "utf8"), file);
  },
  getInjections: (scope) =>
    grammars.filter(({ injectTo }) => injectTo?.includes(scope)).map(({ scopeName }) => scopeName),
});

async function tokensOf(scope, text) {
  const grammar = await registry.loadGrammar(scope);
  let stack = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    stack = ruleStack;
    return tokens.map(({ startIndex, endIndex, scopes }) => ({
      text: line.slice(startIndex, endIndex),
      scopes,
    }));
  });
}

/** The tokens that our grammars colour, each as `kind:text`. */
async function coloured(scope, text) {
  return (await tokensOf(scope, text)).flatMap(({ text, scopes }) => {
    const [, kind] = /^(?!meta|source).*\.(\w+)\.superstep(?:-trace)?$/.exec(scopes.at(-1)) ?? [];
    return kind ? `${kind}:${text}` : [];
  });
}

describe.each(Object.keys(HOSTS))("suppression comments in %s", (scope) => {
  test.each([
    [
      "  // superstep-disable-next-line concurrent-write, lost-reducer -- one wins",
      [
        "directive:superstep-disable-next-line",
        "rule:concurrent-write",
        "rule:lost-reducer",
        "reason:--",
      ],
    ],
    [
      "f(a); //superstep-disable-line undeclared-key",
      ["directive:superstep-disable-line", "rule:undeclared-key"],
    ],
    [
      "/* superstep-disable stalled-join */ stalled;",
      ["directive:superstep-disable", "rule:stalled-join"],
    ],
    ["/** superstep-disable*/", ["directive:superstep-disable"]],
    ["const a = { b: 1, // superstep-disable-line\n c };", ["directive:superstep-disable-line"]],
  ])("colours %j", async (text, expected) => {
    expect(await coloured(scope, text)).toEqual(expected);
  });

  test.each([
    'const text = "// superstep-disable-line concurrent-write";',
    "const text = `\n// superstep-disable-line concurrent-write\n`;",
    "// see superstep-disable-line in the docs",
    "/* Prose.\n superstep-disable concurrent-write */",
    "// superstep-disable-lines concurrent-write",
  ])("leaves %j alone", async (text) => {
    expect(await coloured(scope, text)).toEqual([]);
  });

  test("the comment still ends where it did", async () => {
    const tokens = await tokensOf(
      scope,
      "/* superstep-disable a -- why */ one;\n// superstep-disable-line b\ntwo;",
    );
    const code = tokens.filter(({ scopes }) => !scopes.some((name) => name.includes("comment")));
    expect(code.map(({ text }) => text).join("")).toBe(" one;two;");
  });
});

test.each([
  [
    "START → plan → web + wiki → rate ×2 → END",
    "language:START step:→ node:plan step:→ node:web parallel:+ node:wiki step:→ node:rate count:×2 step:→ language:END",
  ],
  [
    "START → … 9 steps … → a + 7 more",
    "language:START step:→ omitted:… 9 steps … step:→ node:a parallel:+ omitted:7 more",
  ],
  [
    "START → START over + c++ + 查找 资料 + BACKEND",
    "language:START step:→ node:START over parallel:+ node:c++ parallel:+ node:查找 资料 parallel:+ node:BACKEND",
  ],
])("colours the trace %s", async (trace, expected) => {
  expect((await coloured("source.superstep-trace", trace)).join(" ")).toBe(expected);
});
