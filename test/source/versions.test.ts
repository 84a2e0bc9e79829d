import { expect, test } from "vitest";
import { NEWEST_VERSION } from "../../server/src/model/version";
import { type Layout, sourcesInMemory } from "./sources-of";

const LIBRARY = "@langchain/langgraph";
const declares = (range: string, key = "dependencies") => ({ [key]: { [LIBRARY]: range } });
const installed = (version: string, folder = ".") => ({
  [`${folder}/node_modules/${LIBRARY}/package.json`]: { version },
});
const CATALOGS = `catalog:\n  "${LIBRARY}": ^0.3.1\ncatalogs:\n  next:\n    "${LIBRARY}": 1.2.0\n`;

test.each<[string, Layout, readonly number[]]>([
  ["nothing", {}, NEWEST_VERSION],
  ["a tag", { "app/package.json": declares("latest") }, NEWEST_VERSION],
  ["a caret", { "app/package.json": declares("^0.2.67") }, [0, 2, 67]],
  ["a range", { "app/package.json": declares(">=0.4 <2", "peerDependencies") }, [0, 4, 0]],
  ["an alias", { "app/package.json": declares(`npm:${LIBRARY}@~1.1.x`) }, [1, 1, 0]],
  [
    "the workspace's root",
    { "package.json": declares("1.0.1"), "app/package.json": {} },
    [1, 0, 1],
  ],
  [
    "an install",
    { "app/package.json": declares("^0.2.0"), ...installed("0.4.9", "app") },
    [0, 4, 9],
  ],
  [
    "a hoisted install",
    { "app/package.json": declares("^1.0.0"), ...installed("1.4.7") },
    [1, 4, 7],
  ],
  [
    "another's install",
    { "app/package.json": declares("^0.2.1"), ...installed("1.4.7") },
    [0, 2, 1],
  ],
  [
    "a catalog",
    { "app/package.json": declares("catalog:"), "pnpm-workspace.yaml": CATALOGS },
    [0, 3, 1],
  ],
  [
    "a named one",
    { "app/package.json": declares("catalog:next"), "pnpm-workspace.yaml": CATALOGS },
    [1, 2, 0],
  ],
  ["an import map", { "deno.json": { imports: { lg: `npm:${LIBRARY}@^0.4.2` } } }, [0, 4, 2]],
  ["a specifier", { "app/a.ts": `import "npm:${LIBRARY}@0.2.74/prebuilt";` }, [0, 2, 74]],
])("the library's version by %s", (_name, layout, version) => {
  const { sources, path } = sourcesInMemory({ "app/a.ts": "", ...layout });
  expect(sources.libraryVersion(path("app/a.ts"))).toEqual(version);
});

test("Zod's major version", () => {
  const { sources, path } = sourcesInMemory({
    "app/package.json": { dependencies: { zod: "^3.25" } },
  });
  expect(sources.zodMajor(path("app/a.ts"))).toBe(3);
  expect(sources.zodMajor(path("a.ts"))).toBeUndefined();
});

test("the exports that langgraph.json deploys, wherever in the project it is", () => {
  const graphs = {
    a: "../src/a.ts:graph",
    b: { path: "../src/a.ts:other" },
    c: "../src/c.ts",
    d: 1,
  };
  const { sources, path } = sourcesInMemory({ "deploy/langgraph.json": { graphs } });
  expect(sources.deployedExports(path("src/a.ts"))).toEqual(["graph", "other"]);
  expect(sources.deployedExports(path("src/c.ts"))).toEqual(["default"]);
  expect(sources.deployedExports(path("src/d.ts"))).toEqual([]);
});
