import { format } from "prettier";
import ts from "typescript";
import type { Sample } from "./samples";

type Respelling = (name: string, text: string) => Promise<[name: string, text: string]>;

const LIBRARY_IMPORT = /^import \{ (.*) \} from "@langchain\/langgraph";$/m;

/** Ways to write a program differently that leave its meaning, and so its fixes, as they are. */
export const RESPELLINGS = {
  "tabs, CRLF and a BOM": async (name, text) => [
    name,
    `\uFEFF${await format(text, {
      parser: "typescript",
      useTabs: true,
      semi: false,
      singleQuote: true,
      trailingComma: "none",
      arrowParens: "avoid",
      endOfLine: "crlf",
      printWidth: 50,
    })}`,
  ],
  "a namespace import": async (name, text) => [name, withNamespace(text)],
  CommonJS: async (name, text) => [name.replace(/\.ts$/, ".js"), asCommonJs(name, text)],
} satisfies Record<string, Respelling>;

export async function respell(sample: Sample, way: keyof typeof RESPELLINGS): Promise<Sample> {
  const files = Object.entries(sample.source).map(([name, text]) =>
    name.endsWith(".ts") ? RESPELLINGS[way](name, text) : Promise.resolve([name, text]),
  );
  const source = Object.fromEntries(await Promise.all(files));
  return { ...sample, name: `${sample.name}, with ${way}`, source };
}

function withNamespace(text: string): string {
  const names = LIBRARY_IMPORT.exec(text)?.[1]?.replaceAll(", ", "|");
  if (!names) return text;
  return text
    .replace(LIBRARY_IMPORT, 'import * as lg from "@langchain/langgraph";')
    .replace(new RegExp(`(?<![\\w"]|[^.]\\.)(${names})\\b`, "g"), "lg.$1");
}

/** As a person would write it, which the compiler's own CommonJS is not. */
function asCommonJs(fileName: string, text: string): string {
  const compilerOptions = { target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.Preserve };
  const code = ts.transpileModule(text, { fileName, compilerOptions }).outputText;
  const exported = Array.from(code.matchAll(/^export (?:const|(?:async )?function) (\w+)/gm));
  const body = code
    .replace(/^import (\w+) from (".*");/gm, "const $1 = require($2).default;")
    .replace(
      /^import (?:\* as )?(.*) from (".*");/gm,
      (_, names: string, from: string) =>
        `const ${names.replaceAll(" as ", ": ")} = require(${from});`,
    )
    .replace(/^import (".*");/gm, "require($1);")
    .replace(/^export \{ (\w+) \} from (".*");/gm, "exports.$1 = require($2).$1;")
    .replace(/^export default /m, "exports.default = ")
    .replace(/^export (\{\};)?/gm, "");
  return body + exported.map(([, name]) => `exports.${name} = ${name};\n`).join("");
}
