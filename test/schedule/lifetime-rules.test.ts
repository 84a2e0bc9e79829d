import { describe, expect, test } from "vitest";
import { findingsOf, type Sketch, tryOnLibrary } from "./graphs";

const SET = '() => ({ value: "set" })';
const READ = '(state) => ({ seen: [state.value ?? "missing"] })';
const ASK = '() => { interrupt("Go on?"); return {}; }';

/** What the readers saw, over all runs on the library. */
async function seenIn(sketch: Sketch) {
  const outcomes = await tryOnLibrary(sketch);
  return [...new Set(outcomes.flatMap(({ result }) => result.seen.flat()))].toSorted((a, b) =>
    String(a).localeCompare(String(b)),
  );
}

describe("expired-read", () => {
  const sketchOf = (rest: Sketch, channel = "new EphemeralValue()"): Sketch => ({
    fields: `value: ${channel}, seen: list()`,
    ...rest,
  });
  const nodes = { set: SET, wait: "idle", read: READ };

  test.each(["new EphemeralValue()", "new AnyValue()", "new Topic()"])(
    "%s two steps on",
    async (channel) => {
      const sketch = sketchOf({ nodes, edges: "START>set set>wait wait>read" }, channel);
      expect(findingsOf("expired-read", sketch)).toMatchObject([
        {
          at: "value",
          fields: ["value"],
          nodes: ["read"],
          message: expect.stringContaining("START → set → wait → read."),
        },
      ]);
      expect(await seenIn(sketch)).toEqual(["missing"]);
    },
  );

  test("the writer's own router, which sees the value only before 0.3", async () => {
    const sketch = sketchOf({
      nodes: { set: SET, yes: '() => ({ seen: ["set"] })', no: '() => ({ seen: ["missing"] })' },
      edges: "START>set",
      routers: { set: '(state) => (state.value ? "yes" : "no")' },
    });
    expect(findingsOf("expired-read", sketch)[0]?.message).toContain(
      "its own node has just written",
    );
    expect(await seenIn(sketch)).toEqual(["missing"]);
    expect(findingsOf("expired-read", sketch, "0.2.74")).toEqual([]);
  });

  test.each<[string, Sketch, string[]]>([
    ["the next step", { nodes, edges: "START>set set>read set>wait" }, ["set"]],
    ["a write on a parallel branch", { nodes, edges: "START>set START>wait wait>read" }, ["set"]],
    [
      "a read that some run gets to in time",
      {
        nodes,
        edges: "START>set wait>read",
        routers: { set: '() => (decide("x") ? "read" : "wait")' },
      },
      ["missing", "set"],
    ],
    [
      "input in the first step",
      {
        nodes: { read: READ },
        edges: "START>read",
        more: 'export const input = { value: "set" };',
      },
      ["set"],
    ],
    [
      "a Send payload",
      {
        nodes,
        edges: "START>set set>wait",
        routers: { wait: '(state) => new Send("read", { value: state.value })' },
      },
      ["set"],
    ],
  ])("is quiet on %s", async (_, rest, seen) => {
    expect(findingsOf("expired-read", sketchOf(rest))).toEqual([]);
    expect(await seenIn(sketchOf(rest))).toEqual(seen);
  });

  test("is quiet where unknown code may write the field", () => {
    const sketch = sketchOf({
      nodes: { ...nodes, wait: "opaque" },
      edges: "START>set set>wait wait>read",
    });
    expect(findingsOf("expired-read", sketch)).toEqual([]);
  });
});

describe("lost-on-resume", () => {
  const sketchOf = (nodes: Sketch["nodes"], edges: string, breakpoints = ""): Sketch => ({
    fields: "value: new UntrackedValueChannel(), seen: list()",
    nodes,
    edges,
    compile: `{ checkpointer: new MemorySaver(), ${breakpoints} }`,
    more: `export async function run() {
      const config = { configurable: { thread_id: "1" } };
      await graph.invoke({}, config);
      return graph.invoke(${breakpoints ? "null" : 'new Command({ resume: "yes" })'}, config);
    }`,
  });
  const all = { set: SET, ask: ASK, read: READ };
  const plain = { set: SET, read: READ };

  test("names the reader, the interrupt and the write", () => {
    expect(findingsOf("lost-on-resume", sketchOf(all, "START>set set>ask ask>read"))).toMatchObject(
      [
        {
          at: "value",
          nodes: ["read"],
          message: expect.stringContaining(
            "Node `read` reads `value` after the interrupt in `ask`",
          ),
          related: [
            { at: 'interrupt("Go on?")' },
            { message: "Node `set` writes `value`" },
            { at: "value" },
          ],
        },
      ],
    );
  });

  test.each([
    ["an interrupt in between", sketchOf(all, "START>set set>ask ask>read")],
    ["an interrupt beside the writer", sketchOf(all, "START>set START>ask set>read")],
    [
      "a reader that is itself resumed",
      sketchOf(
        { set: SET, read: `(state) => { interrupt("?"); return (${READ})(state); }` },
        "START>set set>read",
      ),
    ],
    ["interruptBefore", sketchOf(plain, "START>set set>read", 'interruptBefore: ["read"]')],
    ["interruptAfter", sketchOf(plain, "START>set set>read", 'interruptAfter: ["set"]')],
  ])("reports %s", async (_, sketch) => {
    expect(findingsOf("lost-on-resume", sketch)).toHaveLength(1);
    expect(await seenIn(sketch)).toEqual(["missing"]);
  });

  test("reports a question that needs the value to be built, since a resume builds it again", async () => {
    const ask = "(state) => { interrupt(state.value.length); }";
    const sketch = sketchOf({ set: SET, ask }, "START>set set>ask");
    expect(findingsOf("lost-on-resume", sketch)).toHaveLength(1);
    expect(await tryOnLibrary(sketch)).toMatchObject([{ error: expect.any(TypeError) }]);
  });

  test.each([
    ["a read before the interrupt", sketchOf(all, "START>set set>read read>ask")],
    ["a read beside the interrupt", sketchOf(all, "START>set set>read set>ask")],
    ["a write after the interrupt", sketchOf(all, "START>ask ask>set set>read")],
    [
      "a second write after it",
      sketchOf({ ...all, again: SET }, "START>set set>ask ask>again again>read"),
    ],
    [
      "a write by the resumed node",
      sketchOf(
        { ...all, ask: '() => { interrupt("?"); return { value: "set" }; }' },
        "START>set set>ask ask>read",
      ),
    ],
    [
      "a breakpoint before the writer",
      sketchOf(plain, "START>set set>read", 'interruptBefore: ["set"]'),
    ],
    [
      "a read only for the question",
      sketchOf(
        { set: SET, ask: '(state) => ({ seen: [interrupt(state.value) && "set"] })' },
        "START>set set>ask",
      ),
    ],
    [
      "a variable that is filled anew",
      sketchOf(
        {
          ...all,
          read: '({ value }) => { if (!value) value = String("set"); return { seen: [value] }; }',
        },
        "START>set set>ask ask>read",
      ),
    ],
    [
      "a variable only for the question",
      sketchOf(
        { set: SET, ask: '({ value }) => ({ seen: [interrupt({ value }) && "set"] })' },
        "START>set set>ask",
      ),
    ],
    [
      "a fallback that is computed",
      sketchOf(
        { ...all, read: '(state) => ({ seen: [state.value ?? ["s", "et"].join("")] })' },
        "START>set set>ask ask>read",
      ),
    ],
    [
      "an interrupt on a way that does not lead to the reader",
      sketchOf(
        {
          ...all,
          ask: `() => {
            if (!process.pid) return new Command({ goto: "read" });
            return { seen: [interrupt("?") && "set"] };
          }, { ends: ["read"] }`,
        },
        "START>set set>ask",
      ),
    ],
    [
      "a reader that makes the value anew",
      sketchOf(
        {
          ...all,
          read: '(state) => { const value = state.value ?? "set"; return { value, seen: [value] }; }',
        },
        "START>set set>ask ask>read",
      ),
    ],
  ])("is quiet on %s", async (_, sketch) => {
    expect(findingsOf("lost-on-resume", sketch)).toEqual([]);
    expect(await seenIn(sketch)).toEqual(["set"]);
  });
});
