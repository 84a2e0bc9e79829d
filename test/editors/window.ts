import { afterAll, afterEach, beforeAll } from "vitest";
import { Sandbox } from "./project";
import { type Options, VsCode } from "./vscode";

/** One VS Code window for the tests of a suite, which run in order. */
export function windowForSuite(
  options: Options,
  prepare = (sandbox: Sandbox): void => sandbox.addExamples(),
): () => { code: VsCode; sandbox: Sandbox } {
  let sandbox: Sandbox;
  let code: VsCode;
  beforeAll(async () => {
    sandbox = new Sandbox();
    prepare(sandbox);
    code = await VsCode.open(sandbox, options);
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === "fail") await code.keepScreenshot(task.name);
  });
  afterAll(async () => {
    // It is missing if it did not start.
    await code?.close();
    sandbox.remove();
  });
  return () => ({ code, sandbox });
}
