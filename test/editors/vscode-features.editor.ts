import { describe, expect, test } from "vitest";
import { windowForSuite } from "./window";

describe("VS Code on the example project", () => {
  const opened = windowForSuite({ workspace: "newsroom", file: "newsroom/src/state.ts" });

  test("marks the field in the state file", async () => {
    const { code } = opened();
    await expect
      .poll(() => code.squiggledLines("state.ts", "error"))
      .toEqual([expect.stringMatching(/^notes:/)]);
  });

  test("shows an inlay hint after each field", async () => {
    const lines = opened().code.editor("state.ts").locator(".view-line");
    await lines.filter({ hasText: /topic:.*last\svalue/ }).waitFor();
    await expect
      .poll(() => lines.filter({ hasText: "feedback:" }).textContent())
      .toContain("ephemeral");
  });

  test("shows the finding and the channel on hover, and links to the rule's page", async () => {
    const { code } = opened();
    const hover = await code.hover("state.ts", "notes:", "LastValue");
    expect(await hover.innerText()).toContain("START → plan → archive + photos + web");
    await hover.locator("a.code-link", { hasText: "concurrent-write" }).click();
    await code.panel.getByRole("heading", { name: "concurrent-write", level: 1 }).waitFor();
    await code.run("View: Close Editor");
  });

  test("lists findings of files that are not open", async () => {
    const { code } = opened();
    await code.run("Problems: Focus on Problems View");
    await code.page.getByRole("textbox", { name: "Filter Problems" }).fill("headLine");
    await expect
      .poll(() => code.page.locator(".markers-panel").innerText())
      .toMatch(/writing\.ts.*headLine/s);
    await code.run("View: Toggle Panel Visibility");
  });

  test("marks the writes in the node file", async () => {
    const { code } = opened();
    await code.openFile("nodes/research.ts");
    await expect
      .poll(() => code.squiggledLines("research.ts", "error"))
      .toEqual([expect.stringContaining("...pages"), expect.stringContaining("...clippings")]);
  });

  test("drops the squiggle after an unsaved edit in another file, and restores it on revert", async () => {
    const { code, sandbox } = opened();
    await code.openFile("src/state.ts");
    await code.run("View: Split Editor Right");
    await code.openFile("nodes/research.ts");
    await expect.poll(() => code.squiggledLines("state.ts", "error")).toHaveLength(1);

    await code.replaceLine("research.ts", "...clippings", "return { doubts: clippings };");
    await expect.poll(() => code.squiggledLines("state.ts", "error")).toEqual([]);
    expect(sandbox.read("newsroom/src/nodes/research.ts")).toContain("...clippings");

    await code.run("File: Revert File");
    await expect.poll(() => code.squiggledLines("state.ts", "error")).toHaveLength(1);
  });

  test("applies a fix across files", async () => {
    const { code, sandbox } = opened();
    await code.openFixes("state.ts", "notes:", /append/i);
    await code.page.keyboard.press("Enter");
    await expect.poll(() => code.squiggledLines("state.ts", "error")).toEqual([]);
    await expect.poll(() => code.squiggledLines("research.ts", "error")).toEqual([]);

    await code.run("File: Save All Files");
    await expect
      .poll(() => sandbox.read("newsroom/src/state.ts"))
      .toMatch(/notes: Annotation<string\[\]>\(\{\s*reducer/);
    await expect
      .poll(() => sandbox.read("newsroom/src/nodes/research.ts"))
      .not.toContain("...state.notes");
  });
});
