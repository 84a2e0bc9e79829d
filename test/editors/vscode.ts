import { basename, join } from "node:path";
import type { Browser, FrameLocator, Locator, Page } from "playwright-core";
import { type CodeServer, startBrowser, startCodeServer } from "./code-server";
import { ROOT, type Sandbox } from "./project";

const PATIENCE_MS = 90_000;
/** How long one attempt waits, where an action is repeated until it takes effect. */
const ATTEMPT_MS = 5000;

const SETTINGS = {
  // Nothing asks for the network.
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "typescript.disableAutomaticTypeAcquisition": true,
  "js/ts.tsserver.automaticTypeAcquisition.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "workbench.enableExperiments": false,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  // Every squiggle is Superstep's, and nothing moves or pops up by itself.
  "typescript.validate.enable": false,
  "js/ts.validate.enabled": false,
  "typescript.tsserver.useSyntaxServer": "always",
  "js/ts.tsserver.useSyntaxServer": "always",
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "files.autoSave": "off",
  "files.refactoring.autoSave": false,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "editor.suggestOnTriggerCharacters": false,
  "editor.parameterHints.enabled": false,
};

export interface Options {
  /** A folder or a `.code-workspace` file in the sandbox. Without one, `file` is opened alone. */
  readonly workspace?: string;
  readonly file: string;
  readonly restricted?: boolean;
  readonly settings?: Record<string, unknown>;
  readonly size?: { width: number; height: number };
  readonly scale?: number;
}

/** Real VS Code, worked by keyboard and mouse. */
export class VsCode {
  private constructor(
    readonly page: Page,
    private readonly server: CodeServer,
    private readonly browser: Browser,
  ) {}

  static async open(sandbox: Sandbox, options: Options): Promise<VsCode> {
    const { workspace, file, restricted = false, size = { width: 1500, height: 950 } } = options;
    sandbox.write(
      "vscode/User/settings.json",
      JSON.stringify({ ...SETTINGS, ...options.settings }),
    );
    const server = await startCodeServer(sandbox, restricted);
    const browser = await startBrowser();
    const page = await browser.newPage({
      locale: "en-US",
      viewport: size,
      deviceScaleFactor: options.scale,
    });
    page.setDefaultTimeout(PATIENCE_MS);

    const address = new URL(server.address);
    const opened = `vscode-remote://${address.host}${sandbox.path(file)}`;
    address.searchParams.set("payload", JSON.stringify([["openFile", opened]]));
    if (!workspace) address.searchParams.set("ew", "true");
    else
      address.searchParams.set(
        workspace.endsWith(".code-workspace") ? "workspace" : "folder",
        sandbox.path(workspace),
      );

    const code = new VsCode(page, server, browser);
    try {
      await page.goto(address.href);
      if (restricted) await page.getByRole("button", { name: /^No, I don't trust/ }).click();
      await code.editor(file).locator(".view-line").first().waitFor();
    } catch (error) {
      await code.keepScreenshot("start");
      await code.close();
      throw error;
    }
    return code;
  }

  async close(): Promise<void> {
    await this.browser.close();
    await this.server.stop();
  }

  async keepScreenshot(name: string): Promise<void> {
    const path = join(ROOT, ".scratch/editors", `${name.replaceAll(/\W+/g, "-")}.png`);
    await this.page.screenshot({ path });
    console.error(`The window at that moment: ${path}`);
  }

  /** The visible editor of a file, named by the end of its path. */
  editor(file: string): Locator {
    return this.page.locator(`.editor-instance .monaco-editor[data-uri$="/${encodeURI(file)}"]`);
  }

  get panel(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready:visible").frameLocator("#active-frame");
  }

  get statusBar(): Locator {
    return this.page.locator(".part.statusbar");
  }

  async run(command: string): Promise<void> {
    await this.choose(`>${command}`, command);
  }

  async openFile(file: string): Promise<void> {
    await this.choose(file, basename(file));
    await this.editor(file).locator(".view-line").first().waitFor();
  }

  /** Puts the cursor into the first occurrence of a text that is on the screen. */
  async clickText(file: string, text: string): Promise<void> {
    await this.until(async () => {
      const lines = this.editor(file).locator(".view-line");
      const point = await lines.evaluateAll(pointInText, text);
      if (!point) throw new Error(`"${text}" is not on the screen in ${file}`);
      await this.page.mouse.click(point.x, point.y);
      // A code lens that arrives meanwhile moves the lines.
      await this.page.evaluate(() => new Promise(requestAnimationFrame));
      if (!(await this.cursorLine(file)).includes(text)) throw new Error(`Missed "${text}"`);
    });
  }

  /** The lines that have a squiggle of this severity, from the top. */
  async squiggledLines(file: string, severity: "error" | "warning"): Promise<string[]> {
    return this.linesMarked(file, `.squiggly-${severity}`);
  }

  async cursorLine(file: string): Promise<string> {
    return (await this.linesMarked(file, ".focused .current-line")).join();
  }

  /** Opens the hover on a text, and waits until it holds `expected`. */
  async hover(file: string, text: string, expected: string): Promise<Locator> {
    const hover = this.page.locator(".monaco-hover:visible", { hasText: expected });
    await this.until(async () => {
      await this.page.keyboard.press("Escape");
      await this.clickText(file, text);
      await this.page.keyboard.press("ControlOrMeta+K");
      await this.page.keyboard.press("ControlOrMeta+I");
      await hover.waitFor({ timeout: ATTEMPT_MS });
    });
    return hover;
  }

  /** Opens the quick-fix menu on a text, and waits until its first entry is `expected`. */
  async openFixes(file: string, text: string, expected: RegExp): Promise<void> {
    const first = this.page.locator(".action-widget .monaco-list-row.action.focused", {
      hasText: expected,
    });
    await this.until(async () => {
      await this.page.keyboard.press("Escape");
      await this.clickText(file, text);
      await this.page.keyboard.press("ControlOrMeta+.");
      await first.waitFor({ timeout: ATTEMPT_MS });
    });
  }

  /** Replaces the line that holds a text, without saving. */
  async replaceLine(file: string, text: string, line: string): Promise<void> {
    await this.clickText(file, text);
    await this.page.keyboard.press("End");
    await this.page.keyboard.press("Shift+Home");
    await this.page.keyboard.press("Delete");
    await this.paste(line);
  }

  /** Unlike typing, pasting closes no brackets and indents nothing. */
  async paste(text: string): Promise<void> {
    await this.page.evaluate((pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      document.activeElement?.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
      );
    }, text);
  }

  private linesMarked(file: string, mark: string): Promise<string[]> {
    return this.editor(file).evaluate((editor, selector) => {
      const tops = [...editor.querySelectorAll(selector)].map(
        (found) => found.parentElement?.style.top,
      );
      return [...editor.querySelectorAll<HTMLElement>(".view-line")]
        .filter((line) => tops.includes(line.style.top))
        .sort((a, b) => a.offsetTop - b.offsetTop)
        .map((line) => line.textContent.replaceAll("\u00a0", " ").trim());
    }, mark);
  }

  private async choose(query: string, label: string): Promise<void> {
    const input = this.page.locator(".quick-input-widget input");
    const row = this.page
      .locator(".quick-input-list .label-name")
      .getByText(label, { exact: true });
    await this.until(async () => {
      await this.page.locator(".command-center-center").click({ timeout: ATTEMPT_MS });
      await input.fill(query, { timeout: ATTEMPT_MS });
      await row
        .first()
        .click({ timeout: ATTEMPT_MS })
        .catch(async (error: unknown) => {
          await this.page.keyboard.press("Escape");
          throw error;
        });
    });
  }

  /** Keys and clicks are lost while VS Code is still loading a feature, so they are tried again. */
  private async until(attempt: () => Promise<void>): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (Date.now() > deadline) throw error;
        await this.page.waitForTimeout(100);
      }
    }
  }
}

/** Runs in the page: a point on the second character of a text. */
function pointInText(lines: HTMLElement[], text: string): { x: number; y: number } | undefined {
  for (const line of lines.sort((a, b) => a.offsetTop - b.offsetTop)) {
    let offset = line.textContent.replaceAll("\u00a0", " ").indexOf(text) + 1;
    if (offset === 0) continue;
    const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) {
      if (offset < node.length) {
        const range = new Range();
        range.setStart(node, offset);
        const { x, y, height } = range.getBoundingClientRect();
        return { x: x + 1, y: y + height / 2 };
      }
      offset -= node.length;
    }
  }
  return undefined;
}
