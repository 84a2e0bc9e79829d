import { describe, expect, test } from "vitest";
import { codeLensesIn } from "../../server/src/ide/code-lenses";
import { inlayHintsIn } from "../../server/src/ide/inlay-hints";
import { statusOf } from "../../server/src/ide/status";
import { open, RESEARCH, withCursor } from "./cursor";

const PARTLY_KNOWN = `import { run } from "agent-kit";
  const agent = new StateGraph({ x: Annotation() }).addNode("a", run).addEdge(START, "a").compile();`;

const TWO_VARIANTS = `const State = Annotation.Root({ x: Annotation });
  const build = (name) => new StateGraph(State).addNode(name, () => ({})).addEdge(START, name).compile();
  export const one = build("a"), two = build("b");`;

describe("inlay hints", () => {
  /** Each label, after the last characters before it. */
  function hints(source) {
    const { workspace, analysis, file } = open(source);
    return inlayHintsIn(analysis, file).map(
      ({ offset, label }) =>
        `${workspace.textAt({ file, start: offset - 4, end: offset })} ${label}`,
    );
  }

  test("stand after each field of the file", () => {
    expect(hints(withCursor(RESEARCH, "state.ts", "topic"))).toEqual([
      "ing> last value",
      "g>() last value",
      "] }) append",
    ]);
    expect(hints(RESEARCH)).toEqual([]);
  });

  test("tell the kinds of channel apart", () => {
    expect(
      hints(`new StateGraph(Annotation.Root({
        a: new EphemeralValue(), b: Annotation({ reducer: (_, next) => next }), c: null,
        ...new StateSchema({ d: new UntrackedValue() }).getChannels(),
      }));`),
    ).toEqual(["ue() ephemeral", "t }) keep newest", "null no channel", "ue() not checkpointed"]);
  });

  test("come once for a field of several graphs", () => {
    expect(hints(TWO_VARIANTS)).toEqual(["tion last value"]);
  });
});

describe("the code lens", () => {
  function titles(source) {
    const { analysis, file } = open(source);
    return codeLensesIn(analysis, file).map(({ title }) => title);
  }

  test("counts nodes, fields and conflicts, in the file that builds the graph", () => {
    expect(titles(RESEARCH)).toEqual(["4 nodes · 3 fields · 1 conflict"]);
    expect(titles(withCursor(RESEARCH, "state.ts", "topic"))).toEqual([]);
  });

  test("is one for all variants", () => {
    expect(titles(TWO_VARIANTS)).toEqual(["2 nodes · 1 field · 0 conflicts"]);
  });

  test("does not call a graph with gaps free of conflicts", () => {
    expect(titles(PARTLY_KNOWN)).toEqual(["1 node · 1 field · partly understood"]);
  });
});

test("the status says what was not followed, and where", () => {
  const { workspace, analysis } = open(PARTLY_KNOWN);
  const [{ name, gaps }] = statusOf(analysis.graphs);
  expect([name, workspace.textAt(gaps[0].span)]).toEqual(["agent", "run"]);
  expect(gaps[0].reason).toContain("agent-kit");
  expect(statusOf(open(TWO_VARIANTS).analysis.graphs).map(({ gaps }) => gaps)).toEqual([[]]);
});
