import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { ROOT, Sandbox } from "./project";
import { neovim } from "./tools";

test("Neovim, set up as the docs say, shows a conflict and its hover, follows edits and fixes it", async () => {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.remove());
  sandbox.addExamples();
  const docs = readFileSync(join(ROOT, "docs/editors.md"), "utf8");
  sandbox.write("init.lua", /```lua\n(.*?)```/s.exec(docs)?.[1] ?? "");
  mkdirSync(sandbox.path("bin"));
  symlinkSync(join(ROOT, "dist/superstep.js"), sandbox.path("bin/superstep"));

  const start = ["--headless", "-n", "-i", "NONE", "-u", sandbox.path("init.lua")];
  const script = [
    "-l",
    join(__dirname, "neovim.lua"),
    "src/state.ts",
    "src/nodes/research.ts",
    sandbox.path("seen.json"),
  ];
  await promisify(execFile)(neovim()[0], [...start, ...script], {
    cwd: sandbox.path("newsroom"),
    env: { ...sandbox.env, PATH: `${sandbox.path("bin")}${delimiter}${process.env.PATH}` },
  });

  expect(JSON.parse(sandbox.read("seen.json"))).toEqual({
    errors: [{ source: "superstep", code: "concurrent-write", text: "notes" }],
    hover: expect.stringContaining("LastValue"),
    fix: expect.stringMatching(/append/i),
  });
  expect(sandbox.read("newsroom/src/state.ts")).toMatch(
    /notes: Annotation<string\[\]>\(\{\s*reducer/,
  );
  expect(sandbox.read("newsroom/src/nodes/research.ts")).not.toContain("...state.notes");
});
