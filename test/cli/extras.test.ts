import { expect, onTestFinished, test, vi } from "vitest";
import { extras } from "../../server/src/cli/extras";

function* failingAfterOne() {
  yield "first";
  throw new RangeError("too deep");
}

test.each([
  [1, []],
  [undefined, [["superstep: the fixes could not be worked out: RangeError: too deep"]]],
])("asked for %s, it goes no further than needed and tells of a failure", (most, errors) => {
  const spy = vi.spyOn(console, "error").mockReturnValue();
  onTestFinished(() => spy.mockRestore());
  expect(extras("the fixes", failingAfterOne, most)).toEqual(["first"]);
  expect(spy.mock.calls).toEqual(errors);
});
