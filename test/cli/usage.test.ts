import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { version } from "../../package.json";
import { RULE_IDS } from "../../server/src/rules/registry";
import { temporaryProject } from "../support/temporary-project";
import { COMMAND, CONFLICT, PACKAGE, superstep } from "./command";

test.each([["--help"], ["-h"], ["help"], ["check", "--help"]])("%s prints the usage", (...args) => {
  expect(superstep(PACKAGE, ...args)).toEqual({
    status: 0,
    stdout: expect.stringContaining("superstep check [paths…]"),
    stderr: "",
  });
});

test("--version prints the package's version", () => {
  expect(superstep(PACKAGE, "--version")).toEqual({
    status: 0,
    stdout: `${version}\n`,
    stderr: "",
  });
});

test("explain prints the rule's page from any folder", () => {
  const page = readFileSync(`${PACKAGE}docs/rules/lost-reducer.md`, "utf8");
  expect(superstep(temporaryProject({}), "explain", "lost-reducer")).toEqual({
    status: 0,
    stdout: page,
    stderr: "",
  });
});

test.each([
  [[], "Missing command. Valid: check, graph, explain"],
  [["chekc"], 'Unknown command "chekc". Did you mean `check`?'],
  [["check", "--fix"], "Unknown option '--fix'."],
  [["check", "--format"], "argument missing"],
  [["check", "--format", "mermaid"], "Valid: pretty, json, github, sarif."],
  [["check", "--fail-on", "warn"], "Valid: error, warning, info, never."],
  [["check", "--stdio"], "`check` has no option --stdio."],
  [["graph", "--format", "sarif"], "Valid: text, json, mermaid."],
  [["graph", "--fail-on", "error"], "`graph` has no option --fail-on."],
  [["explain"], `Missing rule. Valid: ${RULE_IDS.join(", ")}.`],
  [["explain", "lost-reduce"], "Did you mean `lost-reducer`?"],
  [["explain", "lost-reducer", "stalled-join"], "takes one rule"],
  [["check", "src", "lib"], 'The path "lib" could not be read: no such file or directory.'],
  [["graph", "src/graph.ts/x"], 'The path "src/graph.ts/x"'],
  [["check", ""], 'The path ""'],
])("%j is refused in one line", (args, message) => {
  const { status, stdout, stderr } = superstep(temporaryProject(CONFLICT), ...args);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/^superstep: .*\n$/);
  expect(stderr).toContain(message);
});

test("a closed pipe keeps the exit code and prints no error", async () => {
  const child = spawn(process.execPath, [COMMAND, "check"], { cwd: temporaryProject(CONFLICT) });
  child.stdout.destroy();
  const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  expect([status, errors]).toEqual([1, []]);
});

test("--stdio answers as a language server", async () => {
  const child = spawn(process.execPath, [COMMAND, "--stdio", `--clientProcessId=${process.pid}`]);
  const params = { processId: null, rootUri: null, capabilities: {} };
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
  child.stdin.write(`Content-Length: ${request.length}\r\n\r\n${request}`);
  let answer = "";
  for await (const chunk of child.stdout) if ((answer += chunk).includes("hoverProvider")) break;
  child.kill();
  expect(answer).toMatch(/^Content-Length: .*"capabilities"/s);
});
