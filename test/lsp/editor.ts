import { expect, onTestFinished, vi } from "vitest";
import { type ClientOptions, LspClient } from "../support/lsp-client";
import { SAMPLE } from "../support/sample-project";
import { temporaryProject } from "../support/temporary-project";
import type { Tree } from "../support/workspace";

/** A client of the built server. The test fails if the server logs a fault or breaks the protocol. */
export function editorOn(project: Tree | string = SAMPLE, options?: ClientOptions) {
  const client = new LspClient(
    typeof project === "string" ? project : temporaryProject(project),
    options,
  );
  onTestFinished(() => {
    client.stop();
    expect([...client.paramsOf("window/logMessage"), ...client.paramsOf("not protocol")]).toEqual(
      [],
    );
  });
  return client;
}

export function eventually(check: () => unknown) {
  return vi.waitFor(check, { timeout: 30_000, interval: 20 });
}

export function codesOf(diagnostics: readonly { code?: unknown }[] | undefined) {
  return diagnostics?.map(({ code }) => code);
}
