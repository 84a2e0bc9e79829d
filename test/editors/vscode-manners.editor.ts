import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Sandbox } from "./project";
import { windowForSuite } from "./window";

const CONFLICT = `import { Annotation, START, StateGraph } from "@langchain/langgraph";
const State = Annotation.Root({
  winner: Annotation<string>,
});
export const race = new StateGraph(State)
  .addNode("hare", () => ({ winner: "hare" }))
  .addNode("tortoise", () => ({ winner: "tortoise" }))
  .addEdge(START, "hare")
  .addEdge(START, "tortoise")
  .compile();
`;

describe("in Restricted Mode", () => {
  const opened = windowForSuite({
    workspace: "newsroom",
    file: "newsroom/src/state.ts",
    restricted: true,
  });

  test("the squiggle, the hover and the panel work", async () => {
    const { code } = opened();
    await expect.poll(() => code.statusBar.textContent()).toContain("Restricted Mode");
    await expect.poll(() => code.squiggledLines("state.ts", "error")).toHaveLength(1);
    await code.hover("state.ts", "notes:", "LastValue");
    await code.openFile("src/graph.ts");
    await code.run("Superstep: Show Graph");
    await code.panel.locator("td.collides").waitFor();
    await code.panel.getByTitle("Show another graph").click();
    await code.page.getByRole("option", { name: /^photoDesk/ }).click();
    await expect.poll(() => code.panel.locator("h1").textContent()).toBe("photoDesk");
  });
});

describe("with two folders that do not use LangGraph yet", () => {
  const opened = windowForSuite(
    { workspace: "both.code-workspace", file: "site/index.ts" },
    (sandbox) => {
      sandbox.write("site/index.ts", "export const title = 'Races';\n");
      for (const folder of ["site", "agent"]) sandbox.write(`${folder}/package.json`, "{}");
      writeWorkspace(sandbox, {});
    },
  );
  const errors = (): Promise<string | null> =>
    opened().code.statusBar.locator('[id="status.problems"]').getAttribute("aria-label");
  const starts = (): number => logOf(opened().sandbox).split("The server is running.").length - 1;

  test("the server starts only when one of them does", async () => {
    const { code, sandbox } = opened();
    await code.run("Superstep: Show Log");
    await expect.poll(() => logOf(sandbox)).toContain("No use of LangGraph");
    expect(starts()).toBe(0);

    sandbox.write("agent/race.ts", CONFLICT);
    await expect
      .poll(() => {
        // VS Code may not be watching the folder yet.
        sandbox.write("agent/package.json", '{ "dependencies": { "@langchain/langgraph": "^1" } }');
        return starts();
      })
      .toBe(1);
    await expect.poll(errors).toMatch(/Errors: [1-9]/);
    await code.run("View: Toggle Panel Visibility");
  });

  test("a setting applies without a restart", async () => {
    const { code, sandbox } = opened();
    await code.openFile("race.ts");
    const lines = (): Promise<string | null> =>
      code.editor("race.ts").locator(".view-lines").textContent();
    await expect.poll(lines).toMatch(/last\svalue/);
    writeWorkspace(sandbox, { "superstep.inlayHints": false });
    await expect.poll(lines).not.toMatch(/last\svalue/);
    expect(starts()).toBe(1);
  });

  test("the server can be turned off and on, and restarted", async () => {
    const { code, sandbox } = opened();
    writeWorkspace(sandbox, { "superstep.enable": false });
    await expect.poll(errors).toContain("No Problems");
    writeWorkspace(sandbox, {});
    await expect.poll(starts).toBe(2);
    await code.run("Superstep: Restart Server");
    await expect.poll(starts).toBe(3);
    await expect.poll(() => code.squiggledLines("race.ts", "error")).toHaveLength(3);
  });
});

describe("with a lone file", () => {
  const opened = windowForSuite({ file: "my drafts/race.ts" }, (sandbox) =>
    sandbox.write("my drafts/race.ts", CONFLICT),
  );

  test("the conflict is marked", async () => {
    await expect.poll(() => opened().code.squiggledLines("race.ts", "error")).toHaveLength(3);
  });

  test("the language status says when the graph is only partly understood", async () => {
    const { code } = opened();
    await code.replaceLine("race.ts", '.addNode("hare"', '.addNode("hare", require("hares").run)');
    const status = code.statusBar.locator('[id="status.languageStatus"]');
    await expect
      .poll(() => status.getAttribute("aria-label"))
      .toContain("race is only partly understood");
  });
});

function writeWorkspace(sandbox: Sandbox, settings: Record<string, unknown>): void {
  sandbox.write(
    "both.code-workspace",
    JSON.stringify({ folders: [{ path: "site" }, { path: "agent" }], settings }),
  );
}

function logOf(sandbox: Sandbox): string {
  return readdirSync(sandbox.path("vscode/logs"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith("Superstep.log"))
    .map((name) => sandbox.read(`vscode/logs/${name}`))
    .join("");
}
