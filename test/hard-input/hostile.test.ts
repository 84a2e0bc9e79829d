import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { SAMPLE } from "../support/sample-project";
import { temporaryProject } from "../support/temporary-project";
import { workspaceOf } from "../support/workspace";
import { cappedEditorOn, checkBothWays, conflictsIn } from "./both-ways";
import { graphWith, HOSTILE, inParallel, WRITER } from "./inputs";

const KNOWN_CONFLICT = "src/state.ts notes";

test.each(Object.entries(HOSTILE))(
  "%s hides no other conflict",
  async (_name, { tree, links, told }) => {
    const reported = await checkBothWays(temporaryProject({ ...SAMPLE, ...tree }, links));
    expect(conflictsIn(reported)).toContain(KNOWN_CONFLICT);
    if (!told) return;
    const [file, reason] = told;
    expect(reported).toContainEqual(
      expect.objectContaining({
        rule: "unchecked-step",
        file,
        message: expect.stringMatching(reason),
      }),
    );
  },
);

test.each([
  ["ENOENT: no such file or directory, open", "no such file or directory"],
  ["EACCES: permission denied, open", "permission denied"],
])("a file that is listed and then gives %s is named", (error, cause) => {
  const workspace = workspaceOf({ ...SAMPLE, "lost.ts": "" });
  const read = workspace.disk.read.bind(workspace.disk);
  vi.spyOn(workspace.disk, "read").mockImplementation((file, into) => {
    if (file === workspace.path("lost.ts")) throw new Error(error);
    return read(file, into);
  });
  expect(workspace.findings).toMatchObject([
    { rule: "concurrent-write" },
    {
      rule: "unchecked-step",
      message: expect.stringContaining(`\`lost.ts\` could not be read: ${cause}`),
    },
  ]);
});

test("a folder that is deleted under the server hides no other conflict", async () => {
  const root = temporaryProject({
    ...SAMPLE,
    "old/hard.ts": graphWith(inParallel(WRITER, WRITER)),
  });
  const editor = cappedEditorOn(root);
  expect(await editor.pull("old/hard.ts")).toHaveLength(3);
  rmSync(join(root, "old"), { recursive: true });
  expect(await editor.pull("src/state.ts")).toHaveLength(1);
});
