import { expect, test } from "vitest";
import { normalizePath, parentOf } from "../../server/src/source/paths";
import { sourcesInMemory, sourcesOnDisk } from "./sources-of";

const empty = (...names: string[]) => Object.fromEntries(names.map((name) => [name, ""]));

test("finds code that can run, outside node_modules", () => {
  const code = ["a.cjs", "b.cts", "c.js", "d.jsx", "e.mjs", "f.mts", "g.tsx", "src/h.ts"];
  const others = ["i.d.ts", "j.json", "k.md", "node_modules/l/m.js", ".git/n.js"];
  expect(sourcesInMemory(empty(...others, ...code)).discover()).toEqual(code);
});

test("follows nested ignore files as git does", () => {
  const project = sourcesInMemory({
    ".git/info/exclude": "mine.ts",
    ".gitignore": "\uFEFFbuild/\r\n*.gen.ts\r\n/top.ts\r\n",
    "app/.gitignore": "!keep.gen.ts\n!build/\nlocal.ts",
    ...empty("build/a.ts", "x.gen.ts", "top.ts", "local.ts", "mine.ts", "Build/a.ts"),
    ...empty("app/build/a.ts", "app/keep.gen.ts", "app/y.gen.ts", "app/top.ts", "app/local.ts"),
  });
  const inApp = ["app/build/a.ts", "app/keep.gen.ts", "app/top.ts"];
  expect(project.discover()).toEqual(["Build/a.ts", ...inApp, "local.ts"]);
  expect(project.discover("app")).toEqual(inApp);
});

test("an ignored folder is searched when asked for, and a repository starts afresh", () => {
  const project = sourcesInMemory({
    ".gitignore": "tmp\n*.js",
    ...empty("tmp/demo/a.ts", "inner/.git/HEAD", "inner/b.js"),
  });
  expect(project.discover()).toEqual(["inner/b.js"]);
  expect(project.discover("tmp/demo")).toEqual(["tmp/demo/a.ts"]);
});

test("links are followed once, and never upwards", () => {
  const project = sourcesOnDisk(empty("app/a.ts", "app/sub/b.ts", "shared/c.ts", "far/d.ts"), {
    "app/self": ".",
    "app/up": "..",
    "app/twin": "sub",
    "app/twin.ts": "a.ts",
    "app/one": "../shared",
    "app/two": "../shared",
    "app/ping": "pong",
    "app/pong": "ping",
    "shared/back": "../app",
  });
  expect(project.discover("app")).toEqual(["app/a.ts", "shared/c.ts", "app/sub/b.ts"]);
});

test("an unsaved file exists, even in a folder that does not", () => {
  const project = sourcesInMemory(empty("a.ts"));
  project.sources.files.setBuffer(project.path("new/b.ts"), "");
  expect(project.discover()).toEqual(["a.ts", "new/b.ts"]);
  expect(project.resolve("./new/b", "a.ts")).toBe("new/b.ts");
  project.sources.files.setBuffer(project.path("new/b.ts"), undefined);
  expect(project.discover()).toEqual(["a.ts"]);
});

test.each([
  [["repo/.git/HEAD", "repo/app/package.json", "package.json"], "repo"],
  [["repo/package.json", "repo/app/package.json"], "repo"],
  [["repo/app/deno.json"], "repo/app"],
  [[], "."],
])("with %j the project of repo/app/src/a.ts is %s", (markers, root) => {
  const { sources, path } = sourcesInMemory(empty(...markers, "repo/app/src/a.ts"));
  expect(sources.rootOf(path("repo/app/src/a.ts"))).toBe(path(root));
});

test.each([
  ["c:\\Users\\Zoë\\..\\a b\\", "C:/Users/a b", "C:/Users"],
  ["C:\\a", "C:/a", "C:/"],
  ["d:/", "D:/", "D:/"],
  ["\\\\host\\share\\a.ts", "//host/share/a.ts", "//host/share/"],
  ["/a/./b\\c.ts", "/a/b\\c.ts", "/a"],
  ["/a", "/a", "/"],
])("%s is known as %s", (path, normal, parent) => {
  expect(normalizePath(path)).toBe(normal);
  expect(parentOf(normal)).toBe(parent);
});
