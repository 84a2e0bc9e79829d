import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { type Browser, chromium as playwright } from "playwright-core";
import { ROOT, type Sandbox } from "./project";
import { chromium, codeServer } from "./tools";

export interface CodeServer {
  readonly address: URL;
  stop(): Promise<void>;
}

/** Runs VS Code's server on a free local port, with the packaged extension installed. */
export async function startCodeServer(sandbox: Sandbox, restricted: boolean): Promise<CodeServer> {
  const [program, ...first] = codeServer();
  sandbox.write("code-server.yaml", "auth: none\n");
  const args = [
    ...first,
    `--config=${sandbox.path("code-server.yaml")}`,
    `--user-data-dir=${sandbox.path("vscode")}`,
    `--extensions-dir=${sandbox.path("extensions")}`,
  ];
  const env = { ...sandbox.env, EXTENSIONS_GALLERY: "{}" };
  execFileSync(program, [...args, "--install-extension", join(ROOT, "superstep.vsix")], { env });

  const flags = [
    "--bind-addr=127.0.0.1:0",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-proxy",
  ];
  if (!restricted) flags.push("--disable-workspace-trust");
  const server = spawn(program, [...args, ...flags], { env, detached: true });
  const exited = once(server, "exit");
  const killGroup = (): void => {
    if (server.pid && server.exitCode === null && !server.signalCode)
      process.kill(-server.pid, "SIGKILL");
  };
  process.once("exit", killGroup);

  const address = await new Promise<URL>((resolve, reject) => {
    let output = "";
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        const found = /listening on (http:\/\/127\.0\.0\.1:\d+\/)/.exec(output)?.[1];
        if (found) resolve(new URL(found));
      });
    }
    exited.then(() => reject(new Error(`code-server stopped:\n${output}`)), reject);
  });
  return {
    address,
    async stop() {
      process.off("exit", killGroup);
      killGroup();
      await exited;
    },
  };
}

/** A browser that can reach nothing but 127.0.0.1. */
export function startBrowser(): Promise<Browser> {
  return playwright.launch({
    executablePath: chromium()[0],
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}
