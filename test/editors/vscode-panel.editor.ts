import { describe, expect, test } from "vitest";
import { windowForSuite } from "./window";

describe("the graph panel", () => {
  const opened = windowForSuite({ workspace: "newsroom", file: "newsroom/src/graph.ts" });
  const texts = (selector: string): Promise<string[]> =>
    opened().code.panel.locator(selector).allTextContents();
  const steps = (): Promise<string[]> =>
    opened().code.panel.locator("thead .tasks").allInnerTexts();
  const placeOf = (name: string): Promise<unknown> =>
    opened().code.panel.locator(".node", { hasText: name }).boundingBox();

  test("opens from the code lens, with the graph and its timeline", async () => {
    const { code } = opened();
    await code.page
      .locator(".codelens-decoration a", { hasText: /7\snodes\s·\s8\sfields\s·\s1\sconflict/ })
      .click();
    await expect
      .poll(() => texts(".node > .name"))
      .toEqual([
        "START",
        "plan",
        "web",
        "archive",
        "photos",
        "write",
        "factCheck",
        "review",
        "END",
      ]);
    const kinds = ["static", "route", "send", "join"];
    expect(
      await Promise.all(kinds.map((kind) => code.panel.locator(`.edges .${kind}`).count())),
    ).toEqual([5, 2, 1, 3]);
    expect((await steps()).slice(0, 4).map((step) => step.split("\n").toSorted())).toEqual([
      ["START"],
      ["plan"],
      ["archive", "photos", "web"],
      ["write"],
    ]);
    expect(await texts("tbody .field > :first-child")).toHaveLength(8);
  });

  test("follows the route that the user picks", async () => {
    const { code } = opened();
    await code.panel.getByTitle("Route after write").first().selectOption({ label: "→ END" });
    await expect.poll(async () => (await steps()).at(-1)).toBe("write");
    await code.panel.getByTitle("Back to the longest run").click();
    await expect.poll(steps).toContain("review");
  });

  test("plays a finding's run and lights up the nodes that collide", async () => {
    const { code } = opened();
    await code.panel.locator(".chip", { hasText: "concurrent-write" }).click();
    await expect.poll(() => texts(".node.current.flagged > .name")).toEqual(["web", "archive"]);
    expect(await texts("thead .current .step-badge")).toEqual(["2"]);
    expect((await texts("tr.concerned td.collides .write")).toSorted()).toEqual(["archive", "web"]);
  });

  test("goes to the source of a write, an edge and a node", async () => {
    const { code } = opened();
    await code.panel.locator(".write.collides", { hasText: "archive" }).click();
    await expect.poll(() => code.cursorLine("research.ts")).toContain("...clippings");
    await code.panel.locator(".edge-label", { hasText: "revise" }).click();
    await expect.poll(() => code.cursorLine("checking.ts")).toContain(`? "revise"`);
    await code.panel.locator(".node", { hasText: "factCheck" }).click();
    await expect.poll(() => code.cursorLine("checking.ts")).toContain("function factCheck");
  });

  test("works by keyboard", async () => {
    const { code } = opened();
    await code.panel.locator(".node.start > .name").click();
    await code.panel.locator(".node.start > .name").press("ArrowDown");
    await expect.poll(() => texts(".name:focus")).toEqual(["plan"]);
    const before = await placeOf("plan");
    await code.page.keyboard.press("+");
    await expect.poll(() => placeOf("plan")).not.toEqual(before);
    await code.page.keyboard.press("Enter");
    await expect.poll(() => code.cursorLine("research.ts")).toContain("function plan");
  });

  test("follows an unsaved edit without losing its place, and shows names as text", async () => {
    const { code } = opened();
    const zoom = async (): Promise<string | undefined> =>
      /scale\(.*\)/.exec((await code.panel.locator(".canvas").getAttribute("style")) ?? "")?.[0];
    const before = await zoom();
    await code.openFile("src/graph.ts");
    await code.replaceLine(
      "graph.ts",
      "export const newsroom",
      '\nexport const desk = new StateGraph(Story).addNode("<b>x</b>", plan).addEdge("review", "<b>x</b>")',
    );
    await expect.poll(() => texts(".node > .name")).toContain("<b>x</b>");
    expect(await texts("h1")).toEqual(["desk"]);
    expect(await texts(".chip[aria-pressed=true] b")).toEqual(["notes"]);
    expect(await zoom()).toBe(before);
  });

  test("opens a subgraph and comes back", async () => {
    const { code } = opened();
    await code.panel.getByTitle("Fit the whole graph").click();
    await code.panel.getByTitle("Open the subgraph photoDesk").click();
    await expect.poll(() => texts(".node > .name")).toEqual(["START", "browse", "choose", "END"]);
    await code.panel.getByTitle("Back to desk").click();
    await expect.poll(() => texts(".node > .name")).toContain("factCheck");
  });

  test("runs no script but its own", async () => {
    const blocked = await opened()
      .code.panel.locator("body")
      .evaluate(
        (body) =>
          new Promise((resolve) => {
            document.addEventListener("securitypolicyviolation", (event) =>
              resolve(event.effectiveDirective),
            );
            body.append(
              Object.assign(document.createElement("script"), { text: "document.title = ''" }),
            );
          }),
      );
    expect(blocked).toBe("script-src-elem");
  });
});
