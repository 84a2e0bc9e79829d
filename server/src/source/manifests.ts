/** The JSON and YAML files that describe a project. Their content is never trusted to be sound. */
import { parse, type ParseError } from "jsonc-parser";
import type * as Yaml from "yaml";
import { weakMemo } from "../model/memo";
import type { Content } from "./content";
import type { Files } from "./files";
import { childOf } from "./paths";
import type { SourceProblem } from "./project";

export const PACKAGE_JSON = "package.json";
export const PNPM_WORKSPACE = "pnpm-workspace.yaml";
export const LERNA_JSON = "lerna.json";
export const LANGGRAPH_JSON = "langgraph.json";
export const DENO_CONFIGS = ["deno.json", "deno.jsonc"];
export const TSCONFIG_NAME = /^[jt]sconfig(?:\..+)?\.json$/;

/** Each of these makes its folder a package or a workspace. */
export const PACKAGE_MARKERS = [PACKAGE_JSON, PNPM_WORKSPACE, ...DENO_CONFIGS];

const MANIFEST_NAMES = new Set([...PACKAGE_MARKERS, LANGGRAPH_JSON, LERNA_JSON]);
const DEPENDENCY_KEYS = [
  "dependencies",
  "devDependencies",
  "optionalDependencies",
  "peerDependencies",
];

export function isManifestName(name: string): boolean {
  return MANIFEST_NAMES.has(name) || TSCONFIG_NAME.test(name);
}

/** Whether the folder has dependencies of its own, declared or installed. */
export function isPackage(files: Files, folder: string): boolean {
  return [...PACKAGE_MARKERS, "node_modules"].some((name) => files.kind(childOf(folder, name)));
}

/** What can be made out in the file, even if it is broken. Nothing if it does not exist. */
export function readManifest(files: Files, file: string): unknown {
  return files.kind(file) === "file" ? parseManifest(files.content(file)).value : undefined;
}

export function manifestProblem(files: Files, file: string): SourceProblem | undefined {
  const { problem } = parseManifest(files.content(file));
  return problem === undefined ? undefined : { file, problem };
}

/** The range or protocol by which the folder's `package.json` depends on a package. */
export function declaredDependency(files: Files, folder: string, name: string): string | undefined {
  const manifest = readManifest(files, childOf(folder, PACKAGE_JSON));
  return DEPENDENCY_KEYS.map((key) => stringAt(manifest, key, name)).find(Boolean);
}

export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (at, key) => (isRecord(at) && Object.hasOwn(at, key) ? at[key] : undefined),
    value,
  );
}

export function stringAt(value: unknown, ...keys: string[]): string | undefined {
  const found = valueAt(value, ...keys);
  return typeof found === "string" ? found : undefined;
}

export function stringsAt(value: unknown, ...keys: string[]): string[] {
  const found = valueAt(value, ...keys);
  return Array.isArray(found) ? found.filter((item) => typeof item === "string") : [];
}

export function entriesAt(value: unknown, ...keys: string[]): [string, unknown][] {
  const found = valueAt(value, ...keys);
  return isRecord(found) ? Object.entries(found) : [];
}

interface ParsedManifest {
  readonly value?: unknown;
  readonly problem?: string;
}

const parseManifest = weakMemo((content: Content): ParsedManifest => {
  if ("problem" in content) return content;
  const isYaml = content.file.endsWith(".yaml");
  try {
    return isYaml ? parseYaml(content.text) : parseJson(content.text);
  } catch {
    return { problem: `is not valid ${isYaml ? "YAML" : "JSON"}` };
  }
});

function parseJson(text: string): ParsedManifest {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const value: unknown = parse(text.replace(/^\uFEFF/, " "), errors, options) ?? {};
  const [error] = errors;
  if (!error) return isRecord(value) ? { value } : { problem: "does not hold a JSON object" };
  const line = text.slice(0, error.offset).split("\n").length;
  return { value, problem: `is not valid JSON at line ${line}` };
}

function parseYaml(text: string): ParsedManifest {
  // Loaded here because few projects need it.
  const yaml = require("yaml") as typeof Yaml;
  return { value: yaml.parse(text, { logLevel: "error" }) };
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
