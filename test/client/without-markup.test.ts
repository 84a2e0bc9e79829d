import { expect, test } from "vitest";
import { withoutMarkup } from "../../client/without-markup";

test("a name is neither an icon nor a link, and looks the same", () => {
  const name = "$(bug) [here](command:superstep.restart) f(x)";
  expect(withoutMarkup(name)).not.toMatch(/\$\(|\]\(/);
  expect(withoutMarkup(name).replaceAll("\u200b", "")).toBe(name);
});
