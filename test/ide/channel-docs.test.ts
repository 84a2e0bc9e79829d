import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CHANNEL_DOCS_FILE, channelDocs } from "../../scripts/channel-docs";
import { checkpointsOf, graphOf, libraryIn, THREAD } from "./channel-experiments";

const library = libraryIn(".");
const idle = () => ({});

test("the page is what `npm run docs` writes", async () => {
  expect(readFileSync(CHANNEL_DOCS_FILE, "utf8")).toBe(await channelDocs());
});

describe("versions and triggers are as the page says", () => {
  test.each([
    ["LastValue", 1],
    ["UntrackedValue", 1],
    ["EphemeralValue", 2],
  ])("one write and two idle steps give a %s %i versions", async (name, count) => {
    const steps = [{ write: () => ({ x: 1 }) }, { idle }, { again: idle }];
    const graph = graphOf(library, new (library.channelClass(name))(), steps);
    await graph.invoke({ input: 1 }, THREAD);
    const versions = (await checkpointsOf(graph)).map((at) => at.checkpoint.channel_versions.x);
    expect(new Set(versions.filter(Boolean)).size).toBe(count);
  });

  test.each([
    [false, "EphemeralValue", "NamedBarrierValue"],
    [true, "LastValueAfterFinish", "NamedBarrierValueAfterFinish"],
  ])("with defer %s the triggers are %s and %s", (defer, plain, join) => {
    const { nodes, channels } = graphOf(
      library,
      library.Annotation(),
      [{ a: idle, b: idle }],
      (builder) => builder.addNode("c", idle, { defer }).addEdge(["a", "b"], "c"),
    );
    expect(nodes.c.triggers.map((name) => [name, channels[name].lc_graph_name])).toEqual([
      ["branch:to:c", plain],
      ["join:a+b:c", join],
    ]);
    expect(channels["branch:to:a"].guard).toBe(false);
    expect(channels.__pregel_tasks.lc_graph_name).toBe("Topic");
  });
});
