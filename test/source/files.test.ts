import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sourcesInMemory, sourcesOnDisk } from "./sources-of";

const TEXT = "const 名 = '😀';\r\n";
const utf16 = Buffer.from(`\uFEFF${TEXT}`, "utf16le");

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a byte order mark", Buffer.from(`\uFEFF${TEXT}`)],
  ["UTF-16 LE", utf16],
  ["UTF-16 BE", Buffer.from(utf16).swap16()],
])("reads %s", (_name, bytes) => {
  const { sources, path } = sourcesOnDisk({ "a.ts": bytes });
  expect(sources.text(path("a.ts"))).toBe(TEXT);
});

test("a file is parsed again only when its text changes", () => {
  const { sources, path } = sourcesInMemory({ "a.ts": "let a;" });
  const file = path("a.ts");
  const tree = sources.parse(file);
  sources.files.setBuffer(file, "let a;");
  expect(sources.parse(file)).toBe(tree);
  sources.files.setBuffer(file, "let b;");
  expect(sources.parse(file)).toMatchObject({ fileName: file, text: "let b;" });
  sources.files.setBuffer(file, undefined);
  expect(sources.parse(file)).toBe(tree);
});

test("a save of the same size in the same instant is noticed", () => {
  const { sources, path } = sourcesOnDisk({ "a.ts": "" });
  for (let digit = 0; digit < 10; digit++) {
    writeFileSync(path("a.ts"), `${digit}`);
    sources.files.refresh();
    expect(sources.text(path("a.ts"))).toBe(`${digit}`);
  }
});

test("a file that cannot be used says why, and a pipe does not block", () => {
  const { sources, path, discover } = sourcesOnDisk(
    { "big.ts": " ".repeat(3 << 20), "deep.ts": "[".repeat(20_000), "gone.ts": "" },
    { "loop.ts": "loop.ts" },
  );
  execFileSync("mkfifo", [path("pipe.ts")]);
  const names = discover();
  rmSync(path("gone.ts"));
  expect(names.map((name) => [name, sources.parse(path(name))])).toMatchObject([
    ["big.ts", { problem: "is larger than the limit of 2 MB" }],
    ["deep.ts", { problem: expect.stringContaining("is nested deeper than the limit") }],
    ["gone.ts", { problem: "could not be read: no such file or directory" }],
    ["loop.ts", { problem: "could not be read: too many symbolic links encountered" }],
    ["pipe.ts", { text: "" }],
  ]);
});

test("a file that overflows the parser does not change how the next one parses", () => {
  const { sources, path } = sourcesInMemory({
    "deep.ts": `x = (a = 1); ${"[".repeat(20_000)}`,
    "next.ts": "x = (a = 1) => a;",
  });
  sources.parse(path("deep.ts"));
  expect(sources.parse(path("next.ts"))).toMatchObject({ parseDiagnostics: [] });
});
