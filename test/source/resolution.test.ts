import { describe, expect, test } from "vitest";
import { type Layout, sourcesInMemory, sourcesOnDisk } from "./sources-of";

const FROM = "apps/web/src/graph.ts";
const aliases = (paths: object, more = {}) => ({ compilerOptions: { paths, ...more } });
const npmWorkspace = { "package.json": { workspaces: ["apps/*", "packages/*"] } };
const core = (manifest: object) => ({
  "packages/core/package.json": { name: "@acme/core", ...manifest },
});

/** What is imported from `FROM`, the file that it names, and the files around them. */
const CASES: Record<string, [specifier: string, target: string, layout?: Layout]> = {
  "no extension": ["./state", "apps/web/src/state.ts"],
  ".js for .ts": ["./state.js", "apps/web/src/state.ts"],
  ".ts itself": ["./state.ts", "apps/web/src/state.ts"],
  ".js for .tsx": ["./state.js", "apps/web/src/state.tsx"],
  ".mjs for .mts": ["./state.mjs", "apps/web/src/state.mts"],
  ".cjs": ["./state.cjs", "apps/web/src/state.cjs"],
  JSON: ["./table.json", "apps/web/src/table.json"],
  "an index file": ["../nodes", "apps/web/nodes/index.ts"],
  "the folder above": ["..", "apps/web/index.js"],
  "code before its declarations": ["./a", "apps/web/src/a.js", { "apps/web/src/a.d.ts": "" }],
  "declarations alone": ["./types", "apps/web/src/types.d.ts"],
  "paths with a wildcard": [
    "@/state",
    "apps/web/src/state.ts",
    { "apps/web/tsconfig.json": aliases({ "@/*": ["./src/*"] }) },
  ],
  "paths to another name": [
    "@state",
    "shared/schema/main.ts",
    { "tsconfig.json": aliases({ "@state": ["./shared/schema/main.ts"] }) },
  ],
  "a folder called lib": [
    "@/lib/state",
    "apps/web/lib/state.js",
    {
      "apps/web/package.json": { name: "web" },
      "apps/web/jsconfig.json": aliases({ "@/*": ["./*"] }),
      "apps/web/src/state.js": "",
    },
  ],
  baseUrl: [
    "state/main",
    "apps/web/src/state/main.ts",
    { "apps/web/tsconfig.json": { compilerOptions: { baseUrl: "src" } } },
  ],
  rootDirs: [
    "./state",
    "apps/web/generated/state.ts",
    { "apps/web/tsconfig.json": { compilerOptions: { rootDirs: ["src", "generated"] } } },
  ],
  "extends, with comments": [
    "~/state",
    "shared/state.ts",
    {
      "apps/web/tsconfig.json":
        '\uFEFF{ /* shared */ "extends": ["missing", "../../config/base"], }',
      "config/base.json": aliases({ "~/*": ["../shared/*"] }),
    },
  ],
  "extends a package of the workspace": [
    "~/state",
    "apps/web/src/state.ts",
    {
      ...npmWorkspace,
      ...core({}),
      "packages/core/base.json": aliases({ "~/*": ["${configDir}/src/*"] }),
      "apps/web/tsconfig.json": { extends: "@acme/core/base.json" },
    },
  ],
  "extends an installed package": [
    "~/state",
    "apps/web/src/state.ts",
    {
      "node_modules/preset/tsconfig.json": aliases({ "~/*": ["${configDir}/src/*"] }),
      "apps/web/tsconfig.json": { extends: "preset" },
    },
  ],
  "the reference that includes the file": [
    "@/state",
    "apps/web/src/state.ts",
    {
      "apps/web/tsconfig.json": {
        files: [],
        references: [{ path: "./a.json" }, { path: "./b.json" }],
      },
      "apps/web/a.json": { include: ["tools"], ...aliases({ "@/*": ["./tools/*"] }) },
      "apps/web/b.json": { include: ["src"], ...aliases({ "@/*": ["./src/*"] }) },
      "apps/web/tools/state.ts": "",
    },
  ],
  "the nearest of several tsconfigs": [
    "@/state",
    "apps/web/src/state.ts",
    {
      "tsconfig.json": aliases({ "@/*": ["./src/*"] }),
      "src/state.ts": "",
      "apps/web/tsconfig.json": aliases({ "@/*": ["./src/*"] }),
    },
  ],
  "a lone tsconfig.base.json": [
    "@libs/state",
    "libs/state/src/index.ts",
    {
      "package.json": {},
      "tsconfig.base.json": aliases({ "@libs/*": ["libs/*/src"] }, { baseUrl: "." }),
    },
  ],
  "a tsconfig that is cut off": [
    "@/state",
    "state.ts",
    { "tsconfig.json": '{ "compilerOptions": { "paths": { "@/*": ["./*"] }, "stri' },
  ],
  "package imports": [
    "#state",
    "apps/web/src/schema.ts",
    { "apps/web/package.json": { imports: { "#state": "./dist/schema.js" } } },
  ],
  "the package's own name, built": [
    "web/state",
    "apps/web/src/state.ts",
    {
      "apps/web/package.json": { name: "web", exports: { "./state": "./dist/state.js" } },
      "apps/web/dist/state.js": "",
    },
  ],
  "a workspace whose main is source": [
    "@acme/core",
    "packages/core/code/main.ts",
    { ...npmWorkspace, ...core({ main: "code/main.ts" }) },
  ],
  "a workspace that is not built": [
    "@acme/core",
    "packages/core/src/index.ts",
    { ...npmWorkspace, ...core({ main: "dist/index.js", types: "dist/index.d.ts" }) },
  ],
  "a workspace that is built": [
    "@acme/core",
    "packages/core/src/index.ts",
    {
      ...npmWorkspace,
      ...core({ main: "dist/index.js" }),
      "packages/core/dist/index.js": "",
      "packages/core/dist/index.d.ts": "",
    },
  ],
  "pnpm, with conditions and a pattern": [
    "@acme/core/graphs/state",
    "packages/core/src/graphs/state.ts",
    {
      "pnpm-workspace.yaml": "packages:\n  - './packages/**'\n  - '!**/test/**'\n",
      ...core({ exports: { "./*": { import: { default: "./dist/esm/*.mjs" } } } }),
    },
  ],
  "outDir and rootDir": [
    "@acme/core",
    "packages/core/code/main.ts",
    {
      ...npmWorkspace,
      ...core({ exports: "./.output/main.js" }),
      "packages/core/tsconfig.json": { compilerOptions: { outDir: ".output", rootDir: "code" } },
    },
  ],
  "a deep import into the build": [
    "@acme/core/dist/state",
    "packages/core/src/state.ts",
    { ...npmWorkspace, ...core({}) },
  ],
  "a condition that names the source": [
    "@acme/core",
    "packages/core/code/main.ts",
    {
      ...npmWorkspace,
      ...core({ exports: { source: "./code/main.ts", default: "./dist/index.js" } }),
    },
  ],
  "a bundle with a name of its own": [
    "@acme/core",
    "packages/core/src/index.ts",
    { ...npmWorkspace, ...core({ exports: "./dist/core.js" }) },
  ],
  "a source folder that only `include` names": [
    "@acme/core",
    "packages/core/code/index.ts",
    {
      ...npmWorkspace,
      ...core({ main: "dist/index.js" }),
      "packages/core/tsconfig.json": { include: ["code"] },
    },
  ],
  "a relative import into a build": [
    "../../../packages/core/dist/state.js",
    "packages/core/src/state.ts",
    { ...npmWorkspace, ...core({}) },
  ],
  "a Lerna workspace": [
    "@acme/core",
    "packages/core/src/index.ts",
    {
      "package.json": {},
      "lerna.json": { packages: ["packages/*"] },
      ...core({ main: "dist/index.js" }),
    },
  ],
  "a workspace's package under another name": [
    "kit",
    "packages/core/src/index.ts",
    {
      ...npmWorkspace,
      ...core({ main: "src/index.ts" }),
      "apps/web/package.json": { dependencies: { kit: "workspace:@acme/core@*" } },
    },
  ],
  "an alias that only a bundler knows": [
    "@/state",
    "apps/web/src/state.js",
    { "apps/web/package.json": {} },
  ],
  "SvelteKit's alias, before its tsconfig is generated": [
    "$lib/state",
    "apps/web/src/lib/state.ts",
    { "apps/web/package.json": {} },
  ],
  "a Deno workspace with `members`": [
    "@acme/core",
    "core/mod.ts",
    {
      "deno.json": { workspace: { members: ["./core"] } },
      "core/deno.json": { name: "@acme/core", exports: "./mod.ts" },
    },
  ],
  "a file: dependency": [
    "kit",
    "vendor/kit/index.js",
    { "apps/web/package.json": { dependencies: { kit: "file:../../vendor/kit" } } },
  ],
  "a Deno import map": [
    "@/state.ts",
    "shared/state.ts",
    { "deno.jsonc": { imports: { "@/": "./shared/" } } },
  ],
  "a Deno workspace": [
    "@acme/core",
    "core/mod.ts",
    {
      "deno.json": { workspace: ["./core"] },
      "core/deno.json": { name: "@acme/core", exports: "./mod.ts" },
    },
  ],
};

describe.each(["/project", "C:/Users/Zoë/my project"])("in %s", (root) => {
  test.each(Object.entries(CASES))("%s", (_name, [specifier, target, layout]) => {
    const files = { ...layout, [target]: "", [FROM]: `import { x } from "${specifier}";` };
    const project = sourcesInMemory(files, root);
    expect(project.resolve(specifier, FROM)).toBe(target);
    expect(project.importersOf(target)).toEqual([FROM]);
  });
});

test("installed packages, built-in modules and missing files are not the project's", () => {
  const project = sourcesInMemory({
    "node_modules/kit/index.js": "",
    "fixtures/zod/package.json": { name: "zod" },
    "fixtures/zod/index.js": "",
    "deno.json": { imports: { lib: "npm:lib@1" } },
  });
  for (const specifier of ["kit", "./node_modules/kit", "zod", "lib", "node:fs", "./gone", ""]) {
    expect(project.resolve(specifier, "a.ts"), specifier).toBeUndefined();
  }
});

test.each([
  { "tsconfig.json": { extends: "./tsconfig.json" } },
  { "tsconfig.json": { extends: 1, references: [null, { path: 2 }], include: {} } },
  { "tsconfig.json": { references: [{ path: "." }], ...aliases({ "*": null, "x/*": [1] }) } },
  { "tsconfig.json": aliases([], { baseUrl: 3, customConditions: 4, outDir: [] }) },
  { "package.json": { name: [], workspaces: [1, "", "!"], imports: { "#x": 1 }, exports: 0 } },
  { "package.json": "[".repeat(50_000), "pnpm-workspace.yaml": "packages: [", "deno.json": "7" },
])("nonsense in a manifest resolves nothing and harms nothing: %#", (layout) => {
  const project = sourcesInMemory({ ...layout, "a.ts": 'import "./b"; import "x/y";', "b.ts": "" });
  expect(project.resolve("x/y", "a.ts")).toBeUndefined();
  expect(project.resolve("#x", "a.ts")).toBeUndefined();
  expect(project.importersOf("b.ts")).toEqual(["a.ts"]);
});

test("links lead to a file's one real name", () => {
  const project = sourcesOnDisk(
    { "app/a.ts": "", "kit/package.json": { main: "dist/main.js" }, "kit/src/main.ts": "" },
    { "app/loop": ".", "app/node_modules/kit": "../../kit" },
  );
  expect(project.resolve("./loop/loop/a", "app/a.ts")).toBe("app/a.ts");
  expect(project.resolve("kit", "app/a.ts")).toBe("kit/src/main.ts");
});

test("every way to import counts, and a namesake does not", () => {
  const project = sourcesInMemory({
    "state.ts": "",
    "a.ts": "export * from './state.js';",
    "b.cjs": 'const state = require( "./state" );',
    "c.ts": "const state = await import(/* lazy */ `./state`);",
    "d.ts": 'import"./state"',
    "other/state.ts": "",
    "other/e.ts": 'import { x } from "./state";',
  });
  expect(project.importersOf("state.ts")).toEqual(["a.ts", "b.cjs", "c.ts", "d.ts"]);
});

test("answers follow edits, new files and manifests", () => {
  const project = sourcesInMemory({ "a.ts": "", "b/index.ts": "" });
  const { files } = project.sources;
  expect(project.importersOf("b/index.ts")).toEqual([]);
  files.setBuffer(project.path("a.ts"), 'import "./b"; import "@/b";');
  expect(project.importersOf("b/index.ts")).toEqual(["a.ts"]);
  expect(project.resolve("@/b", "a.ts")).toBeUndefined();

  project.disk.write(project.path("b.ts"), "");
  project.disk.write(project.path("tsconfig.json"), JSON.stringify(aliases({ "@/*": ["./*"] })));
  files.refresh([]);
  expect(project.importersOf("b/index.ts")).toEqual([]);
  expect(project.resolve("@/b", "a.ts")).toBe("b.ts");
});
