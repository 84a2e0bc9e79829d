import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import picomatch from "picomatch";
import type { Span } from "../model/span";
import { closestName, didYouMean } from "../rules/closest-name";
import type { Finding, RuleId } from "../rules/finding";
import { RULE_IDS, SEVERITIES } from "../rules/registry";

export const CONFIG_FILE = "superstep.json";

const KEYS = ["rules", "ignore", "$schema"] as const;
const LEVELS = [...SEVERITIES, "off"] as const;

export type Level = (typeof LEVELS)[number];

export interface Config {
  readonly rules: ReadonlyMap<RuleId, Level>;
  /** Whether the `ignore` globs cover this file or folder. The path is absolute, with `/`. */
  readonly ignores: (path: string) => boolean;
}

export const DEFAULT_CONFIG: Config = { rules: new Map(), ignores: () => false };

/** A bad `superstep.json`. The message names the key and the valid values; `span` has the file. */
export class ConfigError extends Error {
  constructor(
    message: string,
    readonly span: Span,
  ) {
    super(message);
  }
}

/** Reads the text of a `superstep.json`. Throws a `ConfigError` for its first mistake. */
export function parseConfig(file: string, text: string): Config {
  let config = DEFAULT_CONFIG;
  for (const [key, value] of propertiesOf(parseJson(file, text), "The configuration", file)) {
    const name = oneOf(KEYS, key, "Unknown key", file);
    if (name === "rules") config = { ...config, rules: readRules(value, file) };
    if (name === "ignore") config = { ...config, ignores: readIgnore(value, file) };
  }
  return config;
}

/** The finding at its configured severity, or nothing if its rule is off or its file ignored. */
export function applyConfig(finding: Finding, config: Config): Finding | undefined {
  const level = config.rules.get(finding.rule) ?? finding.severity;
  if (level === "off" || config.ignores(finding.span.file)) return undefined;
  return level === finding.severity ? finding : { ...finding, severity: level };
}

function parseJson(file: string, text: string): Node {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  // A space in place of the byte order mark keeps the offsets.
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, options);
  const [first] = errors;
  if (!first) return root ?? { type: "object", offset: 0, length: 0 };
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  throw mistake(`Not valid JSON: ${cause.toLowerCase()}.`, first, file);
}

function readRules(node: Node, file: string): Map<RuleId, Level> {
  const rules = new Map<RuleId, Level>();
  for (const [key, value] of propertiesOf(node, "`rules`", file)) {
    const rule = oneOf(RULE_IDS, key, "`rules` has the unknown rule", file);
    rules.set(rule, oneOf(LEVELS, value, `\`rules.${rule}\` cannot be`, file));
  }
  return rules;
}

function readIgnore(node: Node, file: string): Config["ignores"] {
  const expected = '`ignore` must be a list of globs, such as ["legacy/**"].';
  if (node.type !== "array") throw mistake(expected, node, file);
  const globs = (node.children ?? []).map((item) => {
    const glob: unknown = item.value;
    if (typeof glob !== "string" || /^!?$/.test(glob)) throw mistake(expected, item, file);
    const negated = glob.startsWith("!");
    return { negated, matches: matcherOf(negated ? glob.slice(1) : glob) };
  });
  const folder = file.slice(0, file.lastIndexOf("/") + 1);
  return (path) => {
    if (!path.startsWith(folder)) return false;
    // An accent can be stored composed or not, and both look the same.
    const below = path.slice(folder.length).normalize();
    return globs.findLast(({ matches }) => matches(below))?.negated === false;
  };
}

/** As in `.gitignore`, a bare name matches at any depth and a folder covers what is in it. */
function matcherOf(glob: string): (path: string) => boolean {
  const path = glob
    .normalize()
    .replaceAll("\\", "/")
    .replace(/\/+$/, "")
    // Picomatch would take the name of a route group, `(admin)`, for a regular expression.
    .replace(/(?<![!?*+@])\(([^()]*)\)/g, "\\($1\\)");
  const anchored = path.includes("/") ? path.replace(/^\.?\//, "") : `**/${path}`;
  return picomatch([anchored, `${anchored}/**`], { dot: true });
}

function propertiesOf(node: Node, what: string, file: string): [key: Node, value: Node][] {
  if (node.type !== "object") throw mistake(`${what} must be an object.`, node, file);
  return (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    key && value ? [[key, value] satisfies [Node, Node]] : [],
  );
}

function oneOf<T extends string>(valid: readonly T[], node: Node, lead: string, file: string): T {
  const found = valid.find((choice) => choice === node.value);
  if (found) return found;
  const given = node.children ? `an ${node.type}` : JSON.stringify(node.value);
  const suggestion = didYouMean(closestName(String(node.value), valid));
  throw mistake(`${lead} ${given}.${suggestion} Valid: ${valid.join(", ")}.`, node, file);
}

function mistake(message: string, at: Pick<Node, "offset" | "length">, file: string): ConfigError {
  return new ConfigError(message, { file, start: at.offset, end: at.offset + at.length });
}
