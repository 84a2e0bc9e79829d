import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryProject } from "../support/temporary-project";
import { CONFLICT, PACKAGE } from "./command";

const npm = (cwd: string, ...args: string[]) =>
  spawnSync("npm", ["--offline", ...args], { cwd, encoding: "utf8" });

test("the packed package installs by itself, finds a conflict and explains it", () => {
  const archives = temporaryProject({});
  expect(npm(PACKAGE, "pack", "--ignore-scripts", "--pack-destination", archives).status).toBe(0);
  const project = temporaryProject({ ...CONFLICT, "package.json": "{}" });
  expect(
    npm(project, "install", "--no-audit", join(archives, readdirSync(archives)[0]!)).status,
  ).toBe(0);

  const installed = (...args: string[]) => npm(project, "exec", "--no", "--", "superstep", ...args);
  expect(installed("check")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("src/state.ts:4:3 error concurrent-write"),
  });
  expect(installed("explain", "concurrent-write")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("# concurrent-write"),
  });
  expect(readdirSync(join(project, "node_modules/superstep"))).toContain("superstep.schema.json");
});
