import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { report } from "../../scripts/corpus/report";
import { survey } from "../../scripts/corpus/survey";
import { CASES } from "../cases/cases";

const { source, fixedSource } = CASES.find(({ name }) => name === "chapter-digest")!;
const opaque = (name: string) => `
  import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
  import { ${name} } from "agent-kit";
  new StateGraph(MessagesAnnotation).addNode("a", ${name}).addEdge(START, "a").compile();`;

const folder = mkdtempSync(join(tmpdir(), "superstep-corpus-"));

function write(name: string, text: string) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}

function corpus(...args: string[]) {
  const command = ["--import", "tsx", "scripts/corpus.ts", ...args];
  return spawnSync(process.execPath, command, { encoding: "utf8" });
}

beforeAll(() => {
  write("books/src/graph.ts", source);
  write("books/src/graph.test.ts", fixedSource);
  write("kits/plan.ts", opaque("plan"));
  write("kits/act.ts", opaque("act"));
});
afterAll(() => rmSync(folder, { recursive: true }));

describe("the corpus command", () => {
  it("counts graphs with and without those of tests, and like reasons together", () => {
    const text = report(["books", "kits"].map((name) => survey(join(folder, name))));
    expect(text).toMatch(/^ {2}books +1 +1 +2 +2 +\d+$/m);
    expect(text).toMatch(/^ {2}kits +2 +0 +2 +0 +\d+$/m);
    expect(text).toMatch(/^ {2}Total +3 +1 +4 +2 +\d+$/m);
    expect(text).toMatch(/^ {2}2 × .*\n +kits\/act\.ts:\d+:\d+ .*agent-kit/m);
    expect(text).toMatch(/^ {2}concurrent-write \(error\) +1$/m);
  });

  it("lists the findings that changed since a saved run", () => {
    const saved = join(folder, "saved.json");
    expect(corpus(folder, "--save", saved).status).toBe(0);
    write("books/src/graph.ts", fixedSource);
    write("books/src/copy.ts", source);
    const changed = corpus(folder, "--since", saved).stdout.split("Changed findings\n")[1]!;
    expect(changed.trim().split(/\n +/)).toEqual([
      expect.stringMatching(/^- books\/src\/graph\.ts:\d+:\d+ error concurrent-write/),
      expect.stringMatching(/^\+ books\/src\/copy\.ts:\d+:\d+ error concurrent-write/),
    ]);
  });

  it("names a folder that is not there", () => {
    const { status, stderr } = corpus(join(folder, "absent"));
    expect(status).toBe(2);
    expect(stderr).toContain("absent");
  });
});
