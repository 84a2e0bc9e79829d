import { parseArgs } from "node:util";
import { closestName, didYouMean } from "../rules/closest-name";
import { CommandError } from "./result";

const COMMANDS = ["check", "graph", "explain", "help"] as const;
const CHECK_FORMATS = ["pretty", "json", "github", "sarif"] as const;
const GRAPH_FORMATS = ["text", "json", "mermaid"] as const;
const THRESHOLDS = ["error", "warning", "info", "never"] as const;

const OPTIONS = {
  format: { type: "string" },
  "fail-on": { type: "string" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
  stdio: { type: "boolean" },
  // Editors add these two when they start the server, which reads them itself.
  "node-ipc": { type: "boolean" },
  clientProcessId: { type: "string" },
} as const;

export interface CheckCommand {
  readonly name: "check";
  readonly paths: readonly string[];
  readonly format: (typeof CHECK_FORMATS)[number];
  readonly failOn: (typeof THRESHOLDS)[number];
}

export interface GraphCommand {
  readonly name: "graph";
  readonly paths: readonly string[];
  readonly format: (typeof GRAPH_FORMATS)[number];
}

export type Command =
  | CheckCommand
  | GraphCommand
  | { readonly name: "explain"; readonly rule: string | undefined }
  | { readonly name: "help" }
  | { readonly name: "version" }
  | { readonly name: "serve" };

type Parsed = ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>>;

export function parseCommand(args: string[]): Command {
  const { values, positionals } = parse(args);
  if (values.help) return { name: "help" };
  if (values.version) return { name: "version" };
  const [first, ...operands] = positionals;
  if (first === undefined && (values.stdio || values["node-ipc"])) return { name: "serve" };
  const name = choose("command", first, COMMANDS);
  const paths = operands.length > 0 ? operands : ["."];
  switch (name) {
    case "check": {
      const { format = "pretty", "fail-on": failOn = "warning", ...others } = values;
      refuse(others, name);
      return {
        name,
        paths,
        format: choose("--format", format, CHECK_FORMATS),
        failOn: choose("--fail-on", failOn, THRESHOLDS),
      };
    }
    case "graph": {
      const { format = "text", ...others } = values;
      refuse(others, name);
      return { name, paths, format: choose("--format", format, GRAPH_FORMATS) };
    }
    case "explain":
      refuse(values, name);
      if (operands.length > 1) throw usageError("`explain` takes one rule.");
      return { name, rule: operands[0] };
    case "help":
      return { name };
  }
}

/** The choice that was given, or an error that lists the valid ones. */
export function choose<Choice extends string>(
  what: string,
  given: string | undefined,
  valid: readonly Choice[],
): Choice {
  const choice = valid.find((candidate) => candidate === given);
  if (choice) return choice;
  const mistake =
    given === undefined
      ? `Missing ${what}.`
      : `Unknown ${what} "${given}".${didYouMean(closestName(given, valid))}`;
  throw usageError(`${mistake} Valid: ${valid.join(", ")}.`);
}

function parse(args: string[]): Parsed {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    // Only Node's first sentence names the mistake.
    throw usageError(`${error.message.split(/\.\s/, 1)[0]}.`);
  }
}

function refuse(options: object, command: string): void {
  const [option] = Object.keys(options);
  if (option) throw usageError(`\`${command}\` has no option --${option}.`);
}

function usageError(message: string): CommandError {
  return new CommandError(`${message} See \`superstep --help\`.`);
}
