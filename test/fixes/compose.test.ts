import fc from "fast-check";
import { expect, test } from "vitest";
import { composeEdits } from "../../server/src/fixes/edit/compose";
import { applyEdits, type Edit } from "../../server/src/fixes/fix";
import { workspaceOf } from "../support/workspace";

const TEXT = "abcdefghijklmnopqrstuvwxyz";
const sketches = fc.array(fc.tuple(fc.nat(4), fc.nat(3), fc.string({ maxLength: 4 })), {
  maxLength: 6,
});

test("composed edits do what the two rounds do, and never overlap", () => {
  const workspace = workspaceOf(TEXT);
  const file = workspace.path("graph.ts");
  const editsOf = (sketch: [number, number, string][], { length }: string): Edit[] => {
    let end = -1;
    return sketch
      .map(([gap, size, text]) => ({
        span: { file, start: end + 1 + gap, end: (end += 1 + gap + size) },
        text,
      }))
      .filter(({ span }) => span.end <= length);
  };
  const property = fc.property(sketches, sketches, (one, two) => {
    const first = editsOf(one, TEXT);
    const between = applyEdits(TEXT, first);
    const second = editsOf(two, between);
    const composed = composeEdits(workspace.project, first, second);
    expect(applyEdits(TEXT, composed)).toBe(applyEdits(between, second));
    expect(
      composed.every(({ span }, index) => span.start > (composed[index - 1]?.span.end ?? -1)),
    ).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
