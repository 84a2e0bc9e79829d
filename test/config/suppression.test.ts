import ts from "typescript";
import { describe, expect, test } from "vitest";
import { isSuppressed, unusedSuppressions } from "../../server/src/config/suppression";
import { readSuppressions } from "../../server/src/config/suppression-comments";
import type { Finding } from "../../server/src/rules/finding";

const FILE = "/project/graph.tsx";

const commentsOf = (text: string) =>
  readSuppressions(ts.createSourceFile(FILE, text, ts.ScriptTarget.Latest, true));

/** A conflict at the word `HERE`. */
function conflictIn(text: string): Finding {
  const start = text.indexOf("HERE");
  const span = { file: FILE, start, end: start + 4 };
  return {
    rule: "concurrent-write",
    severity: "error",
    message: "",
    span,
    fields: [],
    nodes: [],
    related: [],
  };
}

const silences = (text: string) => isSuppressed(conflictIn(text), () => commentsOf(text));

function unusedIn(text: string) {
  const findings = text.includes("HERE") ? [conflictIn(text)] : [];
  return unusedSuppressions(commentsOf(text), findings).map(({ span, message }) => [
    text.slice(span.start, span.end),
    message,
  ]);
}

describe("a comment", () => {
  test.each([
    "// superstep-disable-next-line concurrent-write\nHERE;",
    "//superstep-disable-next-line concurrent-write -- one item, always\r\nHERE;",
    "// superstep-disable-next-line lost-reducer, concurrent-write\nf(1, HERE);",
    "// superstep-disable-next-line concurrent-write\n// eslint-disable-next-line\nHERE;",
    "/* superstep-disable-next-line\n   concurrent-write */\nHERE;",
    "/** superstep-disable-next-line concurrent-write */\nfunction HERE() {}",
    "a\n  // superstep-disable-next-line concurrent-write\n  .b(HERE);",
    "x = {\n  a: /'/,\n  // superstep-disable-next-line concurrent-write\n  HERE };",
    "HERE; // superstep-disable-line concurrent-write",
    "f(HERE, /* superstep-disable-line concurrent-write */);",
    "`${HERE /* superstep-disable-line concurrent-write */}`;",
    "<a>{/* superstep-disable-line concurrent-write */}{HERE}</a>;",
    "#!/usr/bin/env node\n/* superstep-disable concurrent-write */\n\n\nHERE;",
    "HERE;\n/* superstep-disable concurrent-write*/",
  ])("silences %j", (text) => {
    expect(silences(text)).toBe(true);
    expect(unusedIn(text).map(([at]) => at)).toEqual(
      text.includes("lost-") ? ["lost-reducer"] : [],
    );
  });

  test.each([
    "// superstep-disable-next-line concurrent-write\n\nHERE;",
    "// superstep-disable-next-line concurrent-write\na;\nHERE;",
    "HERE; // superstep-disable-next-line concurrent-write",
    "// superstep-disable-line concurrent-write\nHERE;",
    "// superstep-disable-next-line lost-reducer -- concurrent-write\nHERE;",
    "// superstep-disable-next-line\nHERE;",
    "// superstep-disable-nextline concurrent-write\nHERE;",
  ])("does not silence %j, and is reported", (text) => {
    expect(silences(text)).toBe(false);
    expect(unusedIn(text)).toHaveLength(1);
  });

  test.each([
    '"/* superstep-disable concurrent-write */";',
    "`\n// superstep-disable concurrent-write\n`;",
    "`${a} // superstep-disable concurrent-write ${b} /* superstep-disable concurrent-write */`;",
    "x = /[/* superstep-disable concurrent-write */]/;",
    "<a>\n// superstep-disable concurrent-write\n</a>;",
    '<a b="// superstep-disable concurrent-write" />;',
    "// Write superstep-disable concurrent-write to silence it.",
    "/* see // superstep-disable concurrent-write */ superstep-disable;",
  ])("is not found in %j", (text) => {
    expect(commentsOf(text)).toEqual([]);
  });

  test("silences a finding from a marked place in another file, and from no other related place", () => {
    const text = "HERE; // superstep-disable-line concurrent-write";
    const conflict = conflictIn(text);
    const from = (marked: boolean) => {
      const related = [{ span: conflict.span, message: "", marked }];
      const finding = {
        ...conflict,
        span: { ...conflict.span, file: "/project/state.ts" },
        related,
      };
      return isSuppressed(finding, (file) => (file === FILE ? commentsOf(text) : []));
    };
    expect([from(true), from(false)]).toEqual([true, false]);
  });
});

describe("unused-suppression", () => {
  test.each([
    ["// superstep-disable-line stalled-join", undefined, "There is no `stalled-join` finding"],
    ["// superstep-disable-line stalled-joins", "stalled-joins", "Did you mean `stalled-join`?"],
    ["// superstep-disable-line toString", "toString", "`toString` is no rule"],
    ["/* superstep-disable -- legacy */", undefined, "names no rule"],
    ["// superstep-disable-nextline x", undefined, "Did you mean `superstep-disable-next-line`?"],
    ["/* superstep-disable unused-suppression */", undefined, "no `unused-suppression` finding"],
  ])("explains %j", (text, at, message) => {
    expect(unusedIn(text)).toEqual([[at ?? text, expect.stringContaining(message)]]);
  });

  test.each([
    "/* superstep-disable unused-suppression */\n// superstep-disable-line stalled-join",
    "// superstep-disable-next-line unused-suppression\n// superstep-disable-line stalled-join\na;",
    "// superstep-disable-line stalled-join, unused-suppression",
  ])("is itself silenced in %j", (text) => {
    expect(unusedIn(text)).toEqual([]);
  });
});
