import { version } from "../../../package.json";
import { type Command, parseCommand } from "./arguments";
import { CommandError, EXIT, type Result } from "./result";
import { printable } from "./terminal";
import { USAGE } from "./usage";

/** Runs the command and sets the exit code. Each command's code is loaded only when it is called. */
export async function main(args: string[]): Promise<void> {
  try {
    const command = parseCommand(args);
    if (command.name === "serve") (await import("../lsp/server")).startServer();
    else print(await run(command));
  } catch (error) {
    fail(error);
  }
}

async function run(command: Exclude<Command, { name: "serve" }>): Promise<Result> {
  switch (command.name) {
    case "help":
      return { output: USAGE };
    case "version":
      return { output: version };
    case "explain":
      return (await import("./explain")).explain(command.rule);
    case "check":
      return (await import("./check")).check(command);
    case "graph":
      return (await import("./graph")).graph(command);
  }
}

function print({ output, failed }: Result): void {
  process.exitCode = failed ? EXIT.findings : EXIT.clean;
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has seen enough, which changes nothing about the result.
    if (error.code !== "EPIPE") fail(new CommandError(`Cannot write the output: ${error.message}`));
  });
  process.stdout.write(`${output}\n`);
}

function fail(error: unknown): void {
  process.exitCode = EXIT.trouble;
  if (error instanceof CommandError) console.error(`superstep: ${printable(error.message)}`);
  else console.error("superstep: internal error.", error);
}
