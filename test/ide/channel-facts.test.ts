import { describe, expect, test } from "vitest";
import {
  CHANNEL_ROWS,
  channelFacts,
  FRAGILE_CLASS,
  FRAGILE_TYPES,
  optionsText,
  UNTRACKED_STORES,
} from "../../server/src/model/channel-facts";
import {
  checkpointsOf,
  graphOf,
  libraryIn,
  mentions,
  observeFacts,
  THREAD,
} from "./channel-experiments";

const newest = libraryIn(".");
const older = [libraryIn("test/libraries/0.4"), libraryIn("test/libraries/0.2")];

describe.each([newest, ...older].map((library) => [library.version.join("."), library]))(
  "channel facts on %s",
  (_, library) => {
    const rows = CHANNEL_ROWS.filter((row) => library.channelClass(row.class));
    test.each(rows.map((row) => [[row.class, ...optionsText(row.options)].join(" "), row]))(
      "%s",
      async (_, row) => {
        const { twoWrites, errorCode, lifetime, checkpoint, resume, nextRun, quirks } =
          channelFacts({ class: row.class, ...row.options }, library.version);
        const stated = { twoWrites, errorCode, lifetime, checkpoint, resume, nextRun, quirks };
        expect(stated).toEqual(await observeFacts(library, row));
      },
    );
  },
);

test("the table has a row for every channel class that the library exports", async () => {
  const channels = await import("@langchain/langgraph/channels");
  const exported = Object.entries(channels)
    .filter(([, value]) => value.prototype instanceof channels.BaseChannel)
    .map(([name]) => name.replace("ValueChannel", "Value"));
  expect(new Set(CHANNEL_ROWS.map((row) => row.class))).toEqual(new Set(exported));
});

describe("an untracked value", () => {
  const untracked = () => new (newest.channelClass("UntrackedValue"))();
  const isStored = async (graph) => mentions(await checkpointsOf(graph), "secret");
  const idle = { idle: () => ({}) };
  const ways = {
    async input() {
      const graph = graphOf(newest, untracked(), [idle]);
      await graph.invoke({ x: "secret" }, THREAD);
      return graph;
    },
    async send() {
      const graph = graphOf(newest, untracked(), [idle], (builder) =>
        builder
          .addNode("worker", () => ({}))
          .addConditionalEdges("idle", () => new newest.Send("worker", { x: "secret" })),
      );
      await graph.invoke({ input: 1 }, THREAD);
      return graph;
    },
    async update() {
      const graph = graphOf(newest, untracked(), [idle]);
      await graph.invoke({ input: 1 }, THREAD);
      await graph.updateState(THREAD, { x: "secret" });
      return graph;
    },
  };

  test("is not stored when a node returns it", async () => {
    const graph = graphOf(newest, untracked(), [{ write: () => ({ x: "secret" }) }, idle]);
    await graph.invoke({ input: 1 }, THREAD);
    expect(await isStored(graph)).toBe(false);
  });

  test.each(Object.entries(UNTRACKED_STORES))("is stored by %s: %s", async (way) => {
    expect(await isStored(await ways[way]())).toBe(true);
  });
});

describe("a value in a checkpoint", () => {
  class Invoice {
    total = 3;
    pay() {}
  }
  const samples = {
    Date: new Date(0),
    URL: new URL("file:///a"),
    Buffer: Buffer.from("a"),
    Promise: Promise.resolve(1),
    TypeError: new TypeError("a"),
    function: () => 1,
    symbol: Symbol("a"),
    bigint: 1n,
  };

  async function reloaded(value) {
    const graph = graphOf(newest, newest.Annotation(), [{ write: () => ({ x: { value } }) }]);
    await graph.invoke({ input: 1 }, THREAD);
    return (await graph.getState(THREAD)).values.x.value;
  }

  async function fateOf(value) {
    const loaded = await reloaded(value).catch(() => null);
    if (loaded === null) return "makes the whole checkpoint unreadable";
    if (loaded === undefined) return "is dropped";
    if (typeof loaded === "string") return "comes back as a string";
    if (loaded.constructor === value.constructor) return "is intact";
    if (loaded.constructor !== Object) return `comes back as a base \`${loaded.constructor.name}\``;
    const keys = Object.keys(loaded).join(", ");
    if (keys === "total") return "comes back as a plain object without its methods";
    return keys ? `comes back as a plain \`{ ${keys} }\` object` : "comes back as `{}`";
  }

  test.each([...FRAGILE_TYPES])("%s %s", async (type, fate) => {
    expect(await fateOf(samples[type])).toBe(fate);
  });

  test("an instance of a class loses its methods", async () => {
    expect(await fateOf(new Invoice())).toBe(FRAGILE_CLASS);
  });

  test.each([new Map([[1, 2]]), new Set([1]), /a/])("%o is intact", async (value) => {
    expect(await fateOf(value)).toBe("is intact");
  });
});
