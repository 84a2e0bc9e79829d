/** Remakes the pictures in `media/` from `examples/`, in real VS Code. */
import { join } from "node:path";
import { ROOT, Sandbox } from "./project";
import { packageExtension } from "./setup";
import { VsCode } from "./vscode";

const SETTINGS = {
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.activityBar.location": "hidden",
  "breadcrumbs.enabled": false,
  "editor.cursorBlinking": "solid",
  "editor.occurrencesHighlight": "off",
  "editor.fontSize": 12,
};

async function main(): Promise<void> {
  packageExtension();
  const sandbox = new Sandbox();
  sandbox.addExamples();
  const code = await VsCode.open(sandbox, {
    workspace: "newsroom",
    file: "newsroom/src/state.ts",
    settings: SETTINGS,
    // A hover gets a quarter of the window's height.
    size: { width: 1000, height: 1700 },
    scale: 1.5,
  });
  try {
    await code.run("View: Close Primary Side Bar");
    await takePictures(code);
  } finally {
    await code.close();
    sandbox.remove();
  }
}

async function takePictures(code: VsCode): Promise<void> {
  const squiggle = code.editor("state.ts").locator(".squiggly-error");
  await squiggle.waitFor({ state: "attached" });
  await code.hover("state.ts", "notes:", "LastValue");
  await save(code, "hover", 480);

  await code.openFixes("state.ts", "notes:", /append/i);
  await save(code, "quick-fix", 340);
  await code.page.keyboard.press("Escape");

  await code.page.setViewportSize({ width: 1440, height: 1040 });
  await code.openFile("src/graph.ts");
  await code.page.locator(".codelens-decoration a").click();
  await code.panel.locator(".chip").first().waitFor();
  await code.clickText("graph.ts", "newsroom");
  await code.run("View: Split Editor Down");
  await code.openFile("src/state.ts");
  await squiggle.waitFor({ state: "attached" });
  await code.editor("state.ts").getByText("ephemeral", { exact: true }).waitFor();
  await code.panel.locator(".chip", { hasText: "concurrent-write" }).click();
  await code.panel.locator(".node.current.flagged").first().waitFor();
  await save(code, "panel");
}

/** Saves the editor area, or as much of its top as `height` says. */
async function save(code: VsCode, name: string, height?: number): Promise<void> {
  const area = await code.page.locator(".part.editor").boundingBox();
  if (!area) throw new Error("The editor area is not on the screen.");
  const path = join(ROOT, "media", `${name}.png`);
  await code.page.screenshot({
    path,
    clip: { ...area, height: height ?? area.height },
    animations: "disabled",
  });
  console.log(path);
}

void main();
